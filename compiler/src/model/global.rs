//! Global variables and the entry point: what a host program sees of a shader.
//!
//! The typed tree and the IR share these. Checking records what the source asks for, the entry
//! wrapper adds the stage's inputs and outputs, and numbers are handed out only when emitting.

use bitflags::bitflags;

use crate::base::arena::Handle;
use crate::base::options::{Options, Stage};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::model::constant::Constant;
use crate::model::format::Stated;
use crate::model::stage::{BuiltIn, Exchange, Mode};
use crate::model::types::{Majorness, Type};
use crate::model::varying::{Annotation, Interpolation};

/// The bytes in a row of a constant buffer, which Direct3D calls a register.
pub(crate) const ROW: u32 = 16;

/// Globals are kept in the order of their declarations, used or not, as automatic bindings need.
#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: Symbol,
    pub ty: Type,
    pub span: Span,
    pub space: Space,
}

#[derive(Clone, Debug)]
pub(crate) enum Space {
    /// A `static`. It starts as `initial`, or as zero, and then its initialiser runs if it has one.
    Private {
        initial: Option<Constant>,
        precise: bool,
    },
    /// A constant that is indexed at run time. Lowering makes these.
    Table(Constant),
    Workgroup,
    /// The global's type is an object or arrays of one. Checking splits up anything else.
    Resource(Resource),
    Input(StageVariable),
    Output(StageVariable),
    /// Inline SPIR-V gives its storage class, and perhaps a built-in.
    Inline {
        class: u32,
        built_in: Option<u32>,
    },
    Specialisation {
        id: u32,
        default: Constant,
    },
    Exchange(Exchange),
    /// A mesh shader's array of vertices, indices or primitives. The passes turn each store to it
    /// into stores to these outputs.
    MeshOutput(Vec<MeshPart>),
    /// A part of a payload of type `whole`, as `VK_NV_mesh_shader` passes it.
    TaskMember {
        whole: Type,
        path: Vec<u32>,
        is_output: bool,
    },
}

/// Where a part of each of a mesh shader's vertices or primitives goes.
#[derive(Clone, Debug)]
pub(crate) struct MeshPart {
    /// The fields and elements that lead to it.
    pub path: Vec<u32>,
    pub output: Handle<Global>,
    pub packing: MeshPacking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshPacking {
    /// It is an element of the output.
    Whole,
    /// Likewise, with its y negated.
    InvertedY,
    /// Its scalars lie in an element of the output, from this one on.
    ScalarsFrom(u32),
    /// The output is one array of the scalars of all.
    Flat,
}

/// What a resource's declaration asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resource {
    pub origin: Origin,
    pub register: Option<Register>,
    /// The space of `register(t0, space1)` or `register(space1)`.
    pub register_space: Option<u32>,
    /// From `vk::binding`.
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub counter_binding: Option<u32>,
    pub input_attachment: Option<u32>,
    pub format: Option<Stated>,
    /// For a structured buffer of matrices.
    pub majorness: Majorness,
    pub flags: ResourceFlags,
    /// For a block, how many of the globals that follow it are declared inside it.
    pub encloses: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A variable of an object type.
    #[default]
    Variable,
    /// A `cbuffer` or `tbuffer`, whose members are in scope by themselves.
    Block,
    /// The constant buffer that gathers loose globals and `uniform` parameters.
    LooseGlobals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    /// The letter, in lower case.
    pub class: u8,
    pub number: u32,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ResourceFlags: u16 {
        const PUSH_CONSTANT = 1 << 0;
        const COHERENT = 1 << 1;
        const COMBINED_IMAGE_SAMPLER = 1 << 2;
        const UNORM = 1 << 3;
        const SNORM = 1 << 4;
        /// Push constants that were declared as a struct, not as a buffer of one.
        const BARE_STRUCT = 1 << 7;
        /// From `spv::nonreadable` and `spv::nonwritable`.
        const NOT_READ = 1 << 8;
        const NOT_WRITTEN = 1 << 9;
        /// It was split from a global struct.
        const STRUCT_MEMBER = 1 << 5;
        /// Code that the entry point reaches names it, even if the passes remove that code.
        const REFERENCED = 1 << 6;
        /// It lies in the shader table.
        const SHADER_RECORD = 1 << 14;
        /// It is a depth texture even if nothing compares with it.
        const DEPTH = 1 << 15;
        /// It is a descriptor heap, seen as an array of one type.
        const HEAP = 1 << 8;
    }
}

impl ResourceFlags {
    /// A buffer with either has no descriptor.
    pub const UNBOUND: Self = Self::PUSH_CONSTANT.union(Self::SHADER_RECORD);
}

/// The format that `vk::image_format` spells so.
pub(crate) fn image_format(name: &str) -> Option<Stated> {
    Stated::named(name)
}

/// An input or output with every decision taken: its type is the one that Vulkan wants, and the
/// emitter only writes these decorations and adds the capabilities that they need.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StageVariable {
    pub slot: Slot,
    /// With its index, if it has one. Reflection reports it.
    pub semantic: Option<Symbol>,
    pub interpolation: Interpolation,
    pub patch: bool,
    pub per_primitive: bool,
    /// The source gives this built-in a type that DXC refuses, if the shader reads it.
    pub is_mistyped: bool,
    pub invariant: bool,
    pub annotation: Option<Annotation>,
    pub stream: u32,
}

impl StageVariable {
    /// One that the source does not declare.
    pub fn plain(slot: Slot) -> Self {
        Self {
            slot,
            semantic: None,
            interpolation: Interpolation::empty(),
            patch: false,
            per_primitive: false,
            is_mistyped: false,
            invariant: false,
            annotation: None,
            stream: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Location { location: u32, index: Option<u32> },
    BuiltIn(BuiltIn),
}

/// An entry point as the module declares it.
#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub name: Symbol,
    pub stage: Stage,
    pub modes: Vec<Mode>,
    /// Its inputs and outputs, which no other entry point shares.
    pub interface: Vec<Handle<Global>>,
    /// It is no shader, but a function that a library exports. Its stage is then compute.
    pub is_export: bool,
}

impl EntryPoint {
    /// From shader model 6.6, a quad of a group with several rows is two threads by two. In a group
    /// two threads wide, those are four in order anyway.
    pub fn has_square_quads(&self, options: &Options) -> bool {
        let is_square = |[x, y, _]: [u32; 3]| x > 2 && x % 2 == 0 && y % 2 == 0;
        options.stated_model() >= (6, 6) && self.group_size().is_some_and(is_square)
    }

    pub fn group_size(&self) -> Option<[u32; 3]> {
        self.modes.iter().find_map(|mode| match *mode {
            Mode::GroupSize(size) | Mode::SpecialisedGroupSize(_, size) => Some(size),
            _ => None,
        })
    }
}
