//! Flattens a parameter or a result into the elements that cross the stage's interface.
//!
//! An element is a scalar, a vector, a matrix or an array of those, with one semantic.

use smallvec::SmallVec;

use super::semantic::{self, Meaning, Points, SemanticName};
use super::variables::Piece;
use super::{Wrapper, codes};
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::options::Stage;
use crate::base::source::Span;
use crate::model::types::{FieldRole, Type, TypeKind};
use crate::model::varying::{Annotation, Interpolation, Varying};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    Input,
    Output,
}

/// How many of a value an invocation sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rate {
    Single,
    /// One for each of this many vertices.
    Vertices(u32),
    /// One for each of this many primitives of a mesh shader.
    Primitives(u32),
    Patch,
    /// One for each vertex appended to this stream.
    Stream(u32),
}

/// A parameter or a result, in one direction.
#[derive(Debug)]
pub(super) struct Port {
    pub direction: Direction,
    pub rate: Rate,
    pub point: Points,
    /// The type of one vertex, if there are several.
    pub ty: Type,
    pub elements: Vec<Element>,
    /// The variables behind the elements, once they are declared.
    pub pieces: Vec<Piece>,
}

/// The fields, array elements and rows that lead to a part of a value.
pub(super) type Path = SmallVec<[u32; 4]>;

#[derive(Clone, Debug)]
pub(super) struct Element {
    pub path: Path,
    pub ty: Type,
    /// As the source reaches it, such as `input.lights[1].colour`.
    pub name: String,
    pub span: Span,
    pub semantic: Option<SemanticName>,
    pub meaning: Meaning,
    pub interpolation: Interpolation,
    /// The interpolation is not that of a struct around it.
    pub has_own_interpolation: bool,
    pub precise: bool,
    pub location: Option<u32>,
    /// The location is that of a struct around it.
    pub is_located_by_struct: bool,
    pub index: Option<u32>,
    pub per_primitive: bool,
    pub annotation: Option<Annotation>,
}

/// A parameter, a result, or a part of one.
#[derive(Clone)]
pub(super) struct Declared {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub varying: Varying,
    pub has_own_interpolation: bool,
    pub precise: bool,
}

/// What a declaration hands out, in turn, to the elements inside it.
#[derive(Default)]
struct Inherited {
    semantic: Option<SemanticName>,
    location: Option<u32>,
}

impl Port {
    pub fn stream(&self) -> u32 {
        match self.rate {
            Rate::Stream(number) => number,
            _ => 0,
        }
    }
}

impl Wrapper<'_> {
    /// Adds a port and returns its position in `self.ports`.
    pub(super) fn add_port(&mut self, direction: Direction, rate: Rate, value: Declared) -> usize {
        let mut port = Port {
            direction,
            rate,
            point: point(self.stage, direction, rate),
            ty: value.ty,
            elements: Vec::new(),
            pieces: Vec::new(),
        };
        if self.build.program.types.summary(value.ty).leaves > limits::STAGE_SCALARS {
            let message = format!("`{}` is too large to pass between stages", value.name);
            let note = format!("the limit is {} scalars", limits::STAGE_SCALARS);
            let report = Report::error(codes::INTERFACE_TYPE, value.span, message);
            self.reports.push(report.note(note));
        } else {
            self.flatten(&mut port, value, Path::new(), &mut Inherited::default());
        }
        self.ports.push(port);
        self.ports.len() - 1
    }

    fn flatten(&mut self, port: &mut Port, value: Declared, path: Path, outer: &mut Inherited) {
        let types = &self.build.program.types;
        if types.summary(value.ty).leaves == 0 {
            return;
        }
        let mut innermost = value.ty;
        let mut is_bounded = true;
        while let TypeKind::Array {
            element, length, ..
        } = types[innermost]
        {
            is_bounded &= length.is_some();
            innermost = element;
        }
        match types[innermost] {
            TypeKind::Struct(_) if is_bounded => self.flatten_parts(port, value, path, outer),
            TypeKind::Numeric(_) | TypeKind::Enum(_) if is_bounded => {
                let element = self.element(port.point, value, path, outer);
                port.elements.push(element);
            }
            _ => {
                let ty = types.display(value.ty, self.build.symbols);
                let message = format!("a `{ty}` cannot be {}", port.point.describe());
                let report = Report::error(codes::INTERFACE_TYPE, value.span, message);
                self.reports.push(report);
            }
        }
    }

    fn flatten_parts(
        &mut self,
        port: &mut Port,
        whole: Declared,
        path: Path,
        outer: &mut Inherited,
    ) {
        let gives_semantic = outer.semantic.is_none();
        if gives_semantic {
            outer.semantic = self.written_semantic(&whole);
        }
        let gives_location = outer.location.is_none();
        outer.location = outer.location.or(whole.varying.location);
        let types = &self.build.program.types;
        let count = types.part_count(whole.ty).unwrap_or(0);
        for index in 0..count {
            let part = self.declared_part(&whole, index);
            let path = path.iter().copied().chain([index]).collect();
            self.flatten(port, part, path, outer);
        }
        outer.semantic.take_if(|_| gives_semantic);
        outer.location.take_if(|_| gives_location);
    }

    fn declared_part(&mut self, whole: &Declared, index: u32) -> Declared {
        let types = &mut self.build.program.types;
        let ty = types.part(whole.ty, index);
        let (name, span, mut varying, precise) = match types.fields(whole.ty).get(index as usize) {
            Some(field) => {
                let name = match field.role {
                    FieldRole::Base => whole.name.clone(),
                    _ => format!("{}.{}", whole.name, &self.build.symbols[field.name]),
                };
                // The fields of a built-in struct are declared nowhere.
                let span = if field.span.is_none() {
                    whole.span
                } else {
                    field.span
                };
                (name, span, field.varying, field.precise)
            }
            None => {
                let name = format!("{}[{index}]", whole.name);
                (name, whole.span, Varying::default(), false)
            }
        };
        let has_own_interpolation = !varying.interpolation.is_empty();
        if !has_own_interpolation {
            varying.interpolation = whole.varying.interpolation;
        }
        Declared {
            name,
            ty,
            span,
            varying,
            has_own_interpolation,
            precise: precise || whole.precise,
        }
    }

    fn written_semantic(&self, value: &Declared) -> Option<SemanticName> {
        let text = value.varying.semantic?.text;
        Some(SemanticName::parse(&self.build.symbols[text]))
    }

    fn check_interpolation(&mut self, value: &Declared) {
        let written = value.varying.interpolation;
        let is_mixed = written.contains(Interpolation::FLAT) && written != Interpolation::FLAT;
        if is_mixed && !self.is_lenient() {
            let message =
                "`nointerpolation` cannot be combined with another interpolation modifier";
            let report = Report::error(codes::INTERPOLATION, value.span, message);
            self.reports.push(report);
        }
    }

    fn element(
        &mut self,
        point: Points,
        value: Declared,
        path: Path,
        outer: &mut Inherited,
    ) -> Element {
        self.check_interpolation(&value);
        let count = self.location_count(value.ty);
        // Direct3D lets the outer semantic win, and glslang the inner.
        let written = self.written_semantic(&value);
        let semantic = match &mut outer.semantic {
            Some(next) if written.is_none() || !self.is_lenient() => {
                let following = next.advanced(count);
                Some(std::mem::replace(next, following))
            }
            _ => written,
        };
        let span = value.varying.semantic.map_or(value.span, |own| own.span);
        let meaning = match value.varying.built_in {
            Some(name) => {
                let name = self.build.symbols[name].to_owned();
                self.vulkan_meaning(point, &name, value.span)
            }
            None => self.meaning(point, semantic.as_ref(), &value.name, span),
        };
        let location = value.varying.location.or(outer.location);
        if let Some(next) = outer.location.as_mut().filter(|_| meaning.has_location()) {
            *next = next.saturating_add(count);
        }
        Element {
            path,
            ty: value.ty,
            name: value.name,
            span,
            semantic,
            meaning,
            interpolation: value.varying.interpolation,
            annotation: value.varying.annotation,
            has_own_interpolation: value.has_own_interpolation,
            precise: value.precise,
            location,
            is_located_by_struct: location != value.varying.location,
            index: value.varying.index,
            per_primitive: point == Points::MESH_PRIMITIVE_OUT,
        }
    }

    fn vulkan_meaning(&mut self, point: Points, name: &str, span: Span) -> Meaning {
        let table = semantic::VULKAN_BUILT_INS;
        semantic::look_up(table, name, point).unwrap_or_else(|| {
            self.reports.push(misplaced(table, name, point, span));
            Meaning::Absent
        })
    }

    fn meaning(
        &mut self,
        point: Points,
        semantic: Option<&SemanticName>,
        name: &str,
        span: Span,
    ) -> Meaning {
        let system_value = semantic.filter(|semantic| semantic.is_system_value());
        let known = match (system_value, semantic) {
            (Some(semantic), _) => semantic.meaning(semantic::SYSTEM_VALUES, point),
            (_, Some(semantic)) if self.options.conventions.direct3d9 => {
                semantic.meaning(semantic::DIRECT3D_9, point)
            }
            _ => None,
        };
        if let Some(meaning) = known {
            return meaning;
        }
        let is_located = Points::LOCATED.contains(point);
        let unconnected = || format!("`{name}` cannot be {}", point.describe());
        let report = match (system_value, semantic) {
            _ if is_located && self.is_lenient() => return Meaning::Ordinary,
            _ if self.is_lenient() => Report::warning(codes::UNCONNECTED, span, unconnected())
                .note("such an input reads as zero, and such an output is dropped"),
            (Some(semantic), _) => misplaced(semantic::SYSTEM_VALUES, &semantic.text, point, span),
            _ if !is_located => Report::error(codes::MISPLACED_SEMANTIC, span, unconnected())
                .note("only system values can stand here"),
            (_, None) => {
                let name = name.replace(super::signature::RESULT, "return");
                Report::error(
                    codes::MISSING_SEMANTIC,
                    span,
                    format!("`{name}` has no semantic"),
                )
                .note(format!("it is {}", point.describe()))
            }
            (_, Some(semantic)) if point == Points::PIXEL_OUT => {
                let message = format!("`{}` names no render target", semantic.text);
                Report::error(codes::MISPLACED_SEMANTIC, span, message)
                    .help("use `SV_Target`, or turn on Direct3D 9's semantics with `-Gec`")
            }
            (_, Some(_)) => return Meaning::Ordinary,
        };
        self.reports.push(report);
        Meaning::Absent
    }
}

fn misplaced(table: &[semantic::Row], text: &str, point: Points, span: Span) -> Report {
    let semantic = SemanticName::parse(text);
    let names = table.iter().map(|row| row.0);
    let error = |message| Report::error(codes::MISPLACED_SEMANTIC, span, message);
    if names
        .clone()
        .any(|name| name.eq_ignore_ascii_case(semantic.name()))
    {
        error(format!("`{text}` cannot be {}", point.describe()))
    } else {
        error(format!("`{text}` is not a supported system value")).suggest(semantic.name(), names)
    }
}

fn point(stage: Stage, direction: Direction, rate: Rate) -> Points {
    use Direction::{Input, Output};
    match (stage, direction, rate) {
        (Stage::Vertex, Input, _) => Points::VERTEX_IN,
        (Stage::Vertex, Output, _) => Points::VERTEX_OUT,
        (Stage::Hull, Input, Rate::Vertices(_)) => Points::HULL_POINT_IN,
        (Stage::Hull, Input, _) => Points::HULL_IN,
        (Stage::Hull, Output, Rate::Patch) => Points::PATCH_OUT,
        (Stage::Hull, Output, _) => Points::HULL_POINT_OUT,
        (Stage::Domain, Input, Rate::Vertices(_)) => Points::DOMAIN_POINT_IN,
        (Stage::Domain, Input, _) => Points::PATCH_IN,
        (Stage::Domain, Output, _) => Points::DOMAIN_OUT,
        (Stage::Geometry, Input, Rate::Vertices(_)) => Points::GEOMETRY_VERTEX_IN,
        (Stage::Geometry, Input, _) => Points::GEOMETRY_IN,
        (Stage::Geometry, Output, Rate::Stream(_)) => Points::GEOMETRY_OUT,
        (Stage::Pixel, Input, _) => Points::PIXEL_IN,
        (Stage::Pixel, Output, _) => Points::PIXEL_OUT,
        (Stage::Amplification, Input, _) => Points::AMPLIFICATION_IN,
        (Stage::Mesh, Input, _) => Points::MESH_IN,
        (Stage::Mesh, Output, Rate::Vertices(_)) => Points::MESH_VERTEX_OUT,
        (Stage::Mesh, Output, Rate::Primitives(_)) => Points::MESH_PRIMITIVE_OUT,
        (_, Input, _) => Points::COMPUTE_IN,
        (_, Output, _) => Points::NOWHERE,
    }
}
