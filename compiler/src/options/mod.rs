//! Everything that decides what a compile produces, besides the source.

mod conventions;
mod target;

pub use self::conventions::{BufferLayout, Conventions, Dialect, RegisterClass, Shift};
pub use self::target::{Lowerings, Target, VulkanVersion};

/// The options of one compile. The default is DXC's behaviour with HLSL 2021, for Vulkan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The function to compile.
    pub entry: String,
    /// The name that the module gives it, if that differs.
    pub output_entry: Option<String>,
    /// `None` infers the stage from the entry point's attributes and semantics.
    pub stage: Option<Stage>,
    /// Macros, each a name and its replacement.
    pub defines: Vec<(String, String)>,
    pub version: HlslVersion,
    /// The major and minor shader model, which only the predefined macros show.
    pub shader_model: (u8, u8),
    /// Makes `half` and the `min16` types 16 bits wide, and enables `float16_t` and its kin.
    pub enable_16bit_types: bool,
    pub conventions: Conventions,
    pub target: Target,
    pub vulkan: VulkanVersion,
    /// Lowerings beyond those that the target needs.
    pub lowerings: Lowerings,
    /// Makes results that Vulkan leaves open equal Direct3D's.
    pub exact: bool,
    /// Treats all arithmetic as `precise`.
    pub ieee_strict: bool,
    /// Without it, only what a valid module needs is done.
    pub optimise: bool,
    /// Keeps functions that the entry point does not reach.
    pub keep_uncalled: bool,
    /// Keeps resources that the entry point does not use.
    pub keep_resources: bool,
    /// Keeps stage inputs that the entry point does not use.
    pub keep_inputs: bool,
    /// Records the source line of each instruction, for debuggers.
    pub line_information: bool,
}

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
}

/// A version of the language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum HlslVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry: "main".into(),
            output_entry: None,
            stage: None,
            defines: Vec::new(),
            version: HlslVersion::default(),
            shader_model: (6, 7),
            enable_16bit_types: false,
            conventions: Conventions::dxc(),
            target: Target::default(),
            vulkan: VulkanVersion::default(),
            lowerings: Lowerings::default(),
            exact: false,
            ieee_strict: false,
            optimise: true,
            keep_uncalled: false,
            keep_resources: false,
            keep_inputs: false,
            line_information: false,
        }
    }
}
