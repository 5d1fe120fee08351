//! The choices that a host program can see and that compilers make differently.

/// Bindings, packing, names and leniency. Conventions never change a computed value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conventions {
    /// Which programs are accepted, and which attributes and macros exist.
    pub language: Dialect,
    /// How variables and types are named in the module.
    pub names: Dialect,
    /// How resources without a register are numbered, and how locations are given out.
    pub numbering: Dialect,
    /// How image types are declared: their guessed formats and their depth operand.
    pub images: Dialect,
    /// Whether a resource without a register gets a free binding. If not, it gets binding 0.
    pub automatic_bindings: bool,
    /// Added to register numbers to make bindings.
    pub shifts: Vec<Shift>,
    /// The set of a resource that names no space.
    pub default_set: u32,
    /// The binding and set of the buffer of loose globals.
    pub globals_binding: Option<(u32, u32)>,
    /// Gives each element of an array of resources its own variable and binding.
    pub flatten_resource_arrays: bool,
    /// Gives out locations in the alphabetical order of semantics, not in declaration order.
    pub alphabetical_locations: bool,
    pub layout: BufferLayout,
    /// Matrices in buffers are `row_major` unless they say otherwise.
    pub row_major: bool,
    /// The operands of `##` are expanded before they are pasted, as in FXC.
    pub expand_before_pasting: bool,
    /// Direct3D 9's semantics, such as `POSITION` and `COLOR`, are system values.
    pub direct3d9: bool,
    /// Negates the y of the position that is written.
    pub invert_y: bool,
    /// A pixel shader's `SV_Position.w` is w, as on Direct3D, not Vulkan's 1/w.
    pub direct3d_position_w: bool,
    /// `SV_InstanceID` counts from zero, as on Direct3D, whatever the first instance.
    pub subtract_base_instance: bool,
    /// `SV_VertexID` leaves out the base vertex, as on Direct3D.
    pub subtract_base_vertex: bool,
    /// Records semantics, counter buffers and HLSL types in the module, for reflection tools.
    pub reflection_decorations: bool,
}

/// A compiler whose habit is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    Dxc,
    Glslang,
}

/// The rules that give members of buffers their offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferLayout {
    /// DXC's default: std140 and std430, with vectors aligned to their components.
    Relaxed,
    /// glslang's default: relaxed, and a member may fill the last row of an array or a matrix.
    Glslang,
    /// Direct3D's packing.
    DirectX,
    /// Strict std140 and std430.
    Gl,
    /// Everything aligned to its scalars.
    Scalar,
}

/// The letter of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum RegisterClass {
    /// `b`
    ConstantBuffer,
    /// `t`
    ShaderResource,
    /// `u`
    UnorderedAccess,
    /// `s`
    Sampler,
}

/// An amount added to the registers of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shift {
    pub class: RegisterClass,
    /// `None` is every space.
    pub space: Option<u32>,
    pub amount: u32,
}

impl Shift {
    pub fn new(class: RegisterClass, space: Option<u32>, amount: u32) -> Self {
        Self {
            class,
            space,
            amount,
        }
    }
}

impl Conventions {
    /// What `dxc -spirv` does.
    pub fn dxc() -> Self {
        Self {
            language: Dialect::Dxc,
            names: Dialect::Dxc,
            numbering: Dialect::Dxc,
            images: Dialect::Dxc,
            automatic_bindings: true,
            shifts: Vec::new(),
            default_set: 0,
            globals_binding: None,
            flatten_resource_arrays: false,
            alphabetical_locations: false,
            layout: BufferLayout::Relaxed,
            row_major: false,
            expand_before_pasting: false,
            direct3d9: false,
            invert_y: false,
            direct3d_position_w: false,
            subtract_base_instance: false,
            subtract_base_vertex: false,
            reflection_decorations: false,
        }
    }

    /// What `glslang -D -V` does.
    pub fn glslang() -> Self {
        Self {
            language: Dialect::Glslang,
            names: Dialect::Glslang,
            numbering: Dialect::Glslang,
            images: Dialect::Glslang,
            automatic_bindings: false,
            layout: BufferLayout::Glslang,
            expand_before_pasting: true,
            ..Self::dxc()
        }
    }
}
