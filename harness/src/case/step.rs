//! What a case does, in order.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Check, Comparison, Format, Number, ResourceId, ShaderId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    /// The shader must compile. A shader that a draw or dispatch uses needs no such step.
    Compile(ShaderId),
    /// The compiler must refuse the shader, and must not do so by crashing.
    Reject(Rejection),
    Preprocess(Preprocess),
    Dispatch(Dispatch),
    Draw(Box<Draw>),
    /// Sets every texel of a texture's first mip. A depth texture takes the first value.
    Clear(ResourceId, [f64; 4]),
    /// Copies a whole buffer or texture to another of the same size.
    Copy {
        from: ResourceId,
        to: ResourceId,
    },
    Check(Check),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rejection {
    pub shader: ShaderId,
    /// Pieces of text that hlslc's messages must hold. Other compilers have their own wording.
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Preprocess {
    pub shader: ShaderId,
    /// `None` when preprocessing must fail.
    pub output: Option<TextCheck>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TextCheck {
    pub contains: Vec<String>,
    pub lacks: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dispatch {
    pub shader: ShaderId,
    pub arguments: Arguments,
    pub groups: [u32; 3],
}

/// What the shaders of one draw or dispatch are given. Anything that they do not use is ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Arguments {
    /// Where several match a variable, the last one counts.
    pub bindings: Vec<Binding>,
    /// Specialisation constants by id.
    pub constants: Vec<(u32, Number)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Binding {
    pub slot: Slot,
    /// One resource, or the elements of an array of resources.
    pub resources: Vec<ResourceId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Slot {
    /// The HLSL name of a variable or cbuffer. Loose globals are `$Globals`.
    Name(String),
    /// The set and binding that the compiler gave. Where variables share one, a resource goes to
    /// those that can take its kind.
    Vulkan { set: u32, binding: u32 },
    /// A Direct3D register. An array of resources takes consecutive registers, each bound alone.
    Register(Register),
    /// The push constant block, whatever its name.
    PushConstants,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Register {
    pub class: RegisterClass,
    pub index: u32,
    pub space: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RegisterClass {
    B,
    T,
    U,
    S,
}

/// Targets are loaded, never cleared. Pixel inputs are linked to vertex outputs by semantic, or
/// by location in modules that name none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draw {
    pub vertex: ShaderId,
    pub pixel: Option<ShaderId>,
    pub arguments: Arguments,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// A buffer of 32-bit indices.
    pub indices: Option<ResourceId>,
    pub topology: Topology,
    /// Of the index buffer where there is one.
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
    /// By `SV_Target` index.
    pub targets: Vec<Option<Target>>,
    pub depth: Option<Depth>,
    pub front: Winding,
    pub cull: Cull,
    pub sample_mask: u32,
    /// Left, top, width and height. `None` is the whole target.
    pub viewport: Option<[f32; 4]>,
}

impl Draw {
    pub fn has_no_attachment(&self) -> bool {
        self.depth.is_none() && self.targets.iter().all(Option::is_none)
    }

    /// One triangle, with no buffers and no targets.
    pub fn new(vertex: ShaderId, pixel: Option<ShaderId>) -> Self {
        Self {
            vertex,
            pixel,
            arguments: Arguments::default(),
            vertex_buffers: Vec::new(),
            indices: None,
            topology: Topology::TriangleList,
            vertices: 0..3,
            instances: 0..1,
            targets: Vec::new(),
            depth: None,
            front: Winding::Clockwise,
            cull: Cull::None,
            sample_mask: u32::MAX,
            viewport: None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VertexBuffer {
    pub buffer: ResourceId,
    pub stride: u32,
    pub rate: Rate,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rate {
    #[default]
    Vertex,
    Instance,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Attribute {
    pub input: VertexInput,
    pub format: Format,
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum VertexInput {
    /// Such as `TEXCOORD1`. Letter case is ignored, and no index means 0.
    Semantic(String),
    Location(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Topology {
    PointList,
    LineList,
    LineStrip,
    #[default]
    TriangleList,
    TriangleStrip,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cull {
    #[default]
    None,
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Winding {
    /// Direct3D's default.
    Clockwise,
    CounterClockwise,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    pub texture: ResourceId,
    pub blend: Option<Blend>,
}

/// `source * new (operation) destination * old`, for colour and alpha alike.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blend {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub operation: BlendOperation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BlendFactor {
    Zero,
    One,
    Source,
    OneMinusSource,
    SourceAlpha,
    OneMinusSourceAlpha,
    Destination,
    OneMinusDestination,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    SecondSource,
    OneMinusSecondSource,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BlendOperation {
    #[default]
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Depth {
    pub texture: ResourceId,
    pub compare: Comparison,
    pub write: bool,
}
