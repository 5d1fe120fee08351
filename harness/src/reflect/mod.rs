//! A SPIR-V module in, what a host must bind and link out.
//!
//! Everything that binding needs is read from the module itself, so any compiler's modules run.
//! hlslc's own reflection adds only what SPIR-V cannot say: registers, semantics and lowerings.

mod annotate;
mod edit;
mod index;
mod load;
mod shape;
mod variables;

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionModel, ImageFormat, Word};

pub(crate) use self::edit::Edits;
pub(crate) use self::shape::{Field, Shape};
use crate::case::{Register, Scalar};

#[derive(Clone, Debug)]
pub(crate) struct Interface {
    pub entry: String,
    pub model: ExecutionModel,
    pub workgroup_size: Option<[u32; 3]>,
    pub capabilities: Vec<Capability>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub constants: Vec<Constant>,
}

/// A resource, an array of them, or the push constants.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub id: Word,
    /// As the HLSL has it.
    pub name: String,
    pub set: u32,
    /// What the source asked for, where hlslc moved it.
    pub binding: u32,
    pub register: Option<Register>,
    pub descriptor: Descriptor,
    pub count: Count,
    /// Whether any function refers to it.
    pub used: bool,
    /// Whether it is sampled with a comparison, or is the sampler that does that.
    pub compared: bool,
    /// The members of a buffer.
    pub shape: Option<Shape>,
    /// The least size of a buffer that the module can be given, in bytes.
    pub least_size: u64,
    /// The index of the variable whose counter this is.
    pub counter_of: Option<usize>,
    /// The format that hlslc gave a typed buffer or a storage texture, as `vk::image_format` spells it.
    pub format: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Descriptor {
    Uniform,
    Storage {
        read_only: bool,
    },
    PushConstants,
    Texture(Image),
    StorageTexture(Image, Access),
    Sampler,
    /// What wgpu cannot bind, such as `texel buffers`.
    Unbindable(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub view: View,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Whether the type says that it is a depth texture.
    pub depth: bool,
    pub scalar: Scalar,
    pub format: ImageFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    One,
    Two,
    Three,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
    Atomic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    One,
    Array(u32),
    Unbounded,
}

/// An input or output of a stage.
#[derive(Clone, Debug)]
pub(crate) struct Varying {
    pub id: Word,
    pub name: String,
    pub location: Option<u32>,
    pub built_in: Option<BuiltIn>,
    pub semantic: Option<Semantic>,
    pub shape: Option<Shape>,
    /// How many locations it takes.
    pub locations: u32,
    /// Those of [`INTERPOLATIONS`] that it has.
    pub interpolation: Vec<Decoration>,
    pub used: bool,
}

pub(crate) const INTERPOLATIONS: [Decoration; 4] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Semantic {
    /// In capitals.
    pub name: String,
    pub index: u32,
}

/// A specialisation constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constant {
    pub id: Word,
    /// The number given to `vk::constant_id`.
    pub number: u32,
    pub scalar: Scalar,
}

impl Variable {
    /// A compiler may make each element of an array a variable, named like `tables[1]`. Any other
    /// variable is its own element 0.
    pub fn array_and_element(&self) -> (&str, u32) {
        let parts = self
            .name
            .strip_suffix(']')
            .and_then(|name| name.rsplit_once('['));
        let parts = parts.and_then(|(array, element)| Some((array, element.parse().ok()?)));
        parts.unwrap_or((&self.name, 0))
    }

    pub fn image(&self) -> Option<Image> {
        match self.descriptor {
            Descriptor::Texture(image) | Descriptor::StorageTexture(image, _) => Some(image),
            _ => None,
        }
    }
}

impl Semantic {
    pub fn parse(text: &str) -> Self {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        Self {
            name: name.to_ascii_uppercase(),
            index: text[name.len()..].parse().unwrap_or(0),
        }
    }
}

impl std::fmt::Display for Semantic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.name, self.index)
    }
}

impl Varying {
    /// The location at which it carries `wanted`. A matrix or an array has consecutive indices.
    pub fn location_of(&self, wanted: &Semantic) -> Option<u32> {
        let own = self
            .semantic
            .as_ref()
            .filter(|own| own.name == wanted.name)?;
        let step = wanted.index.checked_sub(own.index)?;
        (step < self.locations).then_some(self.location? + step)
    }
}
