//! Everything that decides what a compile produces, besides the source.

mod conventions;
mod stage;
mod target;

use std::path::PathBuf;

pub use self::conventions::{
    BufferLayout, Conventions, Dialect, RegisterBinding, RegisterClass, Shift, ShiftScope,
};
pub(crate) use self::stage::STAGES;
pub use self::stage::Stage;
#[cfg(feature = "cli")]
pub(crate) use self::stage::StageNames;
pub use self::target::{Lowerings, Target, VulkanVersion};

/// The options of one compile. The default is DXC's behaviour with HLSL 2021, for Vulkan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The function to compile.
    pub entry: String,
    /// Whether to compile that function, or others.
    pub entry_points: EntryPoints,
    /// The name that the module gives it, if that differs.
    pub output_entry: Option<String>,
    /// `None` infers the stage from the entry point's attributes and semantics.
    pub stage: Option<Stage>,
    /// Macros, each a name and its replacement.
    pub defines: Vec<(String, String)>,
    /// Predefined macros to leave undefined.
    pub undefines: Vec<String>,
    /// The folders that `#include` searches, in order.
    pub include_paths: Vec<PathBuf>,
    /// Source text that is read before the shader, such as `#define` and `#include` lines.
    pub preamble: String,
    /// `#line` directives have no effect.
    pub ignore_line_directives: bool,
    /// The version of the language.
    pub version: HlslVersion,
    /// The major and minor shader model that a profile names. The predefined macros show it, and
    /// from 5.1 it rules out `tex2D` and its kin. `None` shows as 6.7 and rules out nothing.
    pub shader_model: Option<(u8, u8)>,
    /// Makes `half` and the `min16` types 16 bits wide, and enables `float16_t` and its kin.
    pub enable_16bit_types: bool,
    /// Bindings, packing and names.
    pub conventions: Conventions,
    /// Who reads the module.
    pub target: Target,
    /// The oldest Vulkan that must accept the module.
    pub vulkan: VulkanVersion,
    /// Writes mesh and amplification shaders for `VK_NV_mesh_shader`, not `VK_EXT_mesh_shader`.
    pub nv_mesh_shaders: bool,
    /// Writes ray tracing for `VK_NV_ray_tracing`, not `VK_KHR_ray_tracing_pipeline`.
    pub nv_ray_tracing: bool,
    /// Keeps a library's `export` functions for a SPIR-V linker. Vulkan takes the module only once
    /// it is linked.
    pub linkage: bool,
    /// The SPIR-V extensions that DXC may use, where `KHR` is all of Khronos's. Empty is all. Naming
    /// one may select code that uses it, and needing another gives the warning `not-in-dxc`.
    pub extensions: Vec<String>,
    /// Asks that lanes which diverge come together again as early as they can.
    pub maximal_reconvergence: bool,
    /// What the device must do with 32-bit denormal numbers.
    pub denormals: Denormals,
    /// Lowerings beyond those that the target needs.
    pub lowerings: Lowerings,
    /// Makes results that Vulkan leaves open equal Direct3D's.
    pub exact: bool,
    /// Treats all arithmetic as `precise`.
    pub ieee_strict: bool,
    /// Uses the Vulkan memory model, which needs the device feature `vulkanMemoryModel`.
    pub vulkan_memory_model: bool,
    /// Without it, only what a valid module needs is done.
    pub optimise: bool,
    /// Keeps functions that the entry point does not reach.
    pub keep_uncalled: bool,
    /// Skips the bodies of functions that the entry points do not reach, so that errors in them go
    /// unreported. The module is the same.
    pub reached_only: bool,
    /// Keeps resources that the entry point does not use.
    pub keep_resources: bool,
    /// `keep_resources` leaves out push constants, as DXC's `-fspv-preserve-bindings` does.
    pub(crate) keep_only_bindings: bool,
    /// Keeps stage inputs that the entry point does not use.
    pub keep_inputs: bool,
    /// Records the source line of each instruction, for debuggers.
    pub line_information: bool,
    /// With `line_information`, records the text of the files too, as DXC's `-Zi` does.
    pub(crate) source_text: bool,
    /// Records scopes, variables and inlined calls, for source-level debuggers such as RenderDoc.
    /// It changes no value and no binding. For a target that naga reads, only lines are recorded.
    pub debug_information: DebugInformation,
    /// Records the names of variables, types and functions, which reflection tools read.
    pub debug_names: bool,
    /// What becomes of a warning that `warning_levels` does not name.
    pub warnings: WarningLevel,
    /// What becomes of single warnings, each given by its name or its code. The last match counts.
    pub warning_levels: Vec<(String, WarningLevel)>,
}

/// Which functions become the module's entry points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryPoints {
    /// The one that [`Options::entry`] names.
    #[default]
    One,
    /// These, which agree on bindings, and on locations wherever their semantics are the same.
    Linked(Vec<String>),
    /// Each that has a `[shader]` attribute, as under DXC's `lib` profiles.
    Library,
    /// [`Self::One`] if the source declares that function, and otherwise [`Self::Library`].
    Any,
}

/// How much of `NonSemantic.Shader.DebugInfo.100` a module has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugInformation {
    /// None of it.
    #[default]
    None,
    /// All but the text of the source files.
    WithoutSource,
    /// All of it.
    WithSource,
}

/// What becomes of denormal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Denormals {
    /// The device chooses.
    #[default]
    Any,
    /// They are kept.
    Preserve,
    /// They become zero.
    Flush,
}

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningLevel {
    /// It is dropped.
    Allow,
    /// It is reported.
    #[default]
    Warn,
    /// It is an error.
    Deny,
}

/// A version of the language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum HlslVersion {
    /// The nearest to FXC's language.
    V2016,
    /// Adds enums.
    V2017,
    /// The last in which `&&`, `||` and `?:` take vectors and evaluate every operand.
    V2018,
    /// Adds templates, operator overloading, bit-fields and short-circuiting.
    #[default]
    V2021,
    /// The next version, in which an unsuffixed literal has a concrete type.
    V202x,
}

impl Options {
    pub(crate) fn tracks_variables(&self) -> bool {
        self.debug_information != DebugInformation::None && !self.switches().naga_subset
    }

    pub(crate) fn records_lines(&self) -> bool {
        self.line_information || self.debug_information != DebugInformation::None
    }

    /// Whether [`Self::extensions`] has this very name.
    pub(crate) fn asks_for(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    pub(crate) fn permits(&self, extension: &str) -> bool {
        self.extensions.is_empty()
            || self.asks_for(extension)
            || (extension.starts_with("SPV_KHR_") && self.asks_for("KHR"))
    }

    /// The shader model that the macros and the module state. DXC promotes FXC's to its own first.
    pub(crate) fn stated_model(&self) -> (u8, u8) {
        self.shader_model.unwrap_or((6, 7)).max((6, 0))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry: "main".into(),
            entry_points: EntryPoints::default(),
            output_entry: None,
            stage: None,
            defines: Vec::new(),
            undefines: Vec::new(),
            include_paths: Vec::new(),
            preamble: String::new(),
            ignore_line_directives: false,
            version: HlslVersion::default(),
            shader_model: None,
            enable_16bit_types: false,
            conventions: Conventions::dxc(),
            target: Target::default(),
            vulkan: VulkanVersion::default(),
            nv_mesh_shaders: false,
            nv_ray_tracing: false,
            linkage: false,
            extensions: Vec::new(),
            maximal_reconvergence: false,
            denormals: Denormals::default(),
            lowerings: Lowerings::default(),
            exact: false,
            ieee_strict: false,
            vulkan_memory_model: false,
            optimise: true,
            keep_uncalled: false,
            reached_only: false,
            keep_resources: false,
            keep_only_bindings: false,
            keep_inputs: false,
            line_information: false,
            source_text: false,
            debug_information: DebugInformation::default(),
            debug_names: true,
            warnings: WarningLevel::default(),
            warning_levels: Vec::new(),
        }
    }
}
