//! Joining vertex buffers to a vertex shader, and that to a pixel shader, as Direct3D does: by
//! semantic. Locations decide only where a module names no semantics.

use rspirv::spirv::Decoration;

use crate::case::{Attribute, VertexBuffer, VertexInput};
use crate::reflect::{Edits, Interface, Semantic, Varying};
use crate::stop::Stop;

fn located(varyings: &[Varying]) -> impl Iterator<Item = (u32, &Varying)> {
    varyings
        .iter()
        .filter_map(|varying| Some((varying.location?, varying)))
}

fn label(varying: &Varying) -> String {
    (varying.semantic.as_ref()).map_or_else(|| varying.name.clone(), Semantic::to_string)
}

/// For each buffer, the attributes that the shader takes and their locations.
pub(super) fn attributes(
    vertex: &Interface,
    buffers: &[VertexBuffer],
) -> Result<Vec<Vec<(u32, Attribute)>>, Stop> {
    // Slang names no semantics, and gives out locations in the order of declaration.
    let has_semantics = vertex.inputs.iter().any(|input| input.semantic.is_some());
    let mut in_order =
        located(&vertex.inputs).flat_map(|(first, input)| first..first + input.locations);
    let mut place = |attribute: &Attribute| {
        let location = match &attribute.input {
            VertexInput::Location(location) => *location,
            VertexInput::Semantic(_) if !has_semantics => in_order.next()?,
            VertexInput::Semantic(text) => {
                let semantic = Semantic::parse(text);
                vertex
                    .inputs
                    .iter()
                    .find_map(|input| input.location_of(&semantic))?
            }
        };
        Some((location, attribute.clone()))
    };
    let placed: Vec<Vec<_>> = (buffers.iter())
        .map(|buffer| buffer.attributes.iter().filter_map(&mut place).collect())
        .collect();
    let is_given = |location| placed.iter().flatten().any(|(given, _)| *given == location);
    for (first, input) in located(&vertex.inputs) {
        if input.used && !(first..first + input.locations).all(is_given) {
            let input = label(input);
            return Err(Stop::Refused(format!(
                "no vertex buffer has the attribute {input}"
            )));
        }
    }
    Ok(placed)
}

/// The edits of the vertex shader and of the pixel shader.
pub(super) fn stages(vertex: &Interface, pixel: &Interface) -> Result<[Edits; 2], Stop> {
    let [mut vertex_edits, mut pixel_edits] = [Edits::default(), Edits::default()];
    let ends = located(&vertex.outputs).map(|(first, output)| first + output.locations);
    let mut free = ends.fold(0, u32::max);
    for (own, input) in located(&pixel.inputs) {
        let source = located(&vertex.outputs).find_map(|(first, output)| {
            let location = match (&input.semantic, &output.semantic) {
                (Some(semantic), Some(_)) => output.location_of(semantic)?,
                _ => (first == own).then_some(own)?,
            };
            Some((location, output))
        });
        let location = match source {
            Some((location, output)) => {
                // The pixel shader decides the interpolation, and wgpu wants it said on both sides.
                vertex_edits.set_interpolation(output.id, &input.interpolation);
                location
            }
            None if input.used => {
                let input = label(input);
                return Err(Stop::Refused(format!(
                    "the vertex shader has no output {input}"
                )));
            }
            None => {
                free += input.locations;
                free - input.locations
            }
        };
        pixel_edits.set(input.id, Decoration::Location, location);
    }
    Ok([vertex_edits, pixel_edits])
}

pub(super) fn written_targets(pixel: &Interface) -> Vec<u32> {
    located(&pixel.outputs)
        .flat_map(|(first, output)| first..first + output.locations)
        .collect()
}
