//! A SPIR-V module in, what a host must bind and link out.
//!
//! Everything that binding needs is read from the module itself, so any compiler's modules run.
//! hlslc's own reflection adds only what SPIR-V cannot say: registers, semantics and lowerings.

mod amend;
mod annotate;
mod capabilities;
mod edit;
mod index;
mod load;
mod shape;
mod variables;

use rspirv::spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, ImageFormat, StorageClass, Word,
};

pub(crate) use self::amend::Amendment;
pub(crate) use self::edit::Edits;
pub(crate) use self::load::load;
pub(crate) use self::shape::{Field, Shape};
use crate::case::{Format, Register, Scalar};

/// The id of a [`Variable`] that stands for a heap of `SPV_EXT_descriptor_heap`.
pub(crate) const NO_VARIABLE: Word = 0;
const RESOURCE_HEAP: &str = "ResourceDescriptorHeap";
const SAMPLER_HEAP: &str = "SamplerDescriptorHeap";

#[derive(Clone, Debug)]
pub(crate) struct Interface {
    pub entry: String,
    pub model: ExecutionModel,
    /// The id of the entry point's function.
    pub function: Word,
    /// Each with its first operand, if that is a number.
    pub modes: Vec<(ExecutionMode, Option<u32>)>,
    pub workgroup_size: Option<[u32; 3]>,
    pub capabilities: Vec<Capability>,
    /// Those of the capabilities that the module is as valid without.
    pub idle_capabilities: Vec<Capability>,
    /// The widths of the module's floats, in bits.
    pub float_widths: Vec<u32>,
    /// The memory in which floats are exchanged, loaded or stored atomically, and their width.
    pub float_atomics: Vec<(StorageClass, u32)>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub constants: Vec<Constant>,
    /// What hlslc says that a browser needs for it.
    pub webgpu_features: Vec<&'static str>,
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
    /// The sampler that the source declares beside a combined texture, which the module leaves out.
    pub partner: Option<Box<Variable>>,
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
    TexelBuffer(Texels),
    /// A texture and its sampler.
    Combined(Image),
    /// With its input attachment index.
    Subpass(Image, u32),
    Scene,
    ShaderRecord,
    /// What no host can bind, such as `resources inside structs`.
    Unbindable(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Texels {
    pub writable: bool,
    /// The format of its element type, for a buffer that has none of its own.
    pub format: Format,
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
    /// How many locations it takes, for one vertex or primitive.
    pub locations: u32,
    /// Whether there is one for a whole patch.
    pub patch: bool,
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
            Descriptor::Texture(image)
            | Descriptor::StorageTexture(image, _)
            | Descriptor::Combined(image)
            | Descriptor::Subpass(image, _) => Some(image),
            _ => None,
        }
    }

    pub fn is_counter(&self) -> bool {
        self.counter_of.is_some() || self.name.starts_with("counter.")
    }

    /// Whether it is one of the arrays that stand for a descriptor heap or for its counters.
    pub fn is_heap(&self) -> bool {
        [RESOURCE_HEAP, SAMPLER_HEAP]
            .iter()
            .any(|heap| self.name.contains(heap))
    }
}

impl Descriptor {
    /// Its kind in the plural, where wgpu has no such binding.
    pub fn beyond_wgpu(self) -> Option<&'static str> {
        Some(match self {
            Self::TexelBuffer(_) => "texel buffers",
            Self::Combined(_) => "combined image samplers",
            Self::Subpass(..) => "subpass inputs",
            Self::Scene => "acceleration structures",
            Self::ShaderRecord => "shader records",
            Self::Unbindable(what) => what,
            _ => return None,
        })
    }
}

impl Interface {
    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.modes.iter().any(|&(own, _)| own == mode)
    }
}

/// The format that a module declares for an image, unless it leaves that open.
pub(crate) fn declared_format(format: ImageFormat) -> Option<Format> {
    match format {
        ImageFormat::R11fG11fB10f => Format::from_image_format("r11g11b10f"),
        _ => Format::from_image_format(&format!("{format:?}").to_lowercase()),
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
