//! A shader and how to compile it, in terms that every compiler can be told.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shader {
    /// Names the source in messages, and is where its includes are looked for. It need not exist.
    pub path: PathBuf,
    pub source: Source,
    pub stage: Stage,
    pub entry: String,
    pub settings: Settings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    Hlsl(String),
    /// A module that some compiler has already built.
    Spirv(Vec<u32>),
    Other(Language, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Language {
    Glsl,
    Wgsl,
    /// SPIR-V as text.
    Assembly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    Vertex,
    Pixel,
    Compute,
    Geometry,
    Hull,
    Domain,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    pub const ALL: [Self; 14] = [
        Self::Vertex,
        Self::Pixel,
        Self::Compute,
        Self::Geometry,
        Self::Hull,
        Self::Domain,
        Self::Amplification,
        Self::Mesh,
        Self::RayGeneration,
        Self::Intersection,
        Self::AnyHit,
        Self::ClosestHit,
        Self::Miss,
        Self::Callable,
    ];

    /// That of a GLSL file, which is also glslang's name for the stage.
    pub fn extension(self) -> &'static str {
        const EXTENSIONS: [&str; 14] = [
            "vert", "frag", "comp", "geom", "tesc", "tese", "task", "mesh", "rgen", "rint",
            "rahit", "rchit", "rmiss", "rcall",
        ];
        EXTENSIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Pixel => "pixel",
            Self::Compute => "compute",
            Self::Geometry => "geometry",
            Self::Hull => "hull",
            Self::Domain => "domain",
            Self::Amplification => "amplification",
            Self::Mesh => "mesh",
            Self::RayGeneration => "raygeneration",
            Self::Intersection => "intersection",
            Self::AnyHit => "anyhit",
            Self::ClosestHit => "closesthit",
            Self::Miss => "miss",
            Self::Callable => "callable",
        }
    }

    /// Whether it is a stage of a ray pipeline, and so compiled as a library.
    pub fn traces(self) -> bool {
        use Stage::{AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
        matches!(
            self,
            RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable
        )
    }
}

/// The default is DXC's with no flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub defines: Vec<(String, String)>,
    pub include_directories: Vec<PathBuf>,
    pub version: HlslVersion,
    /// Major and minor. `None` is the newest.
    pub shader_model: Option<(u8, u8)>,
    pub layout: Layout,
    pub flags: Vec<Flag>,
    #[serde(default)]
    pub heap_strides: HeapStrides,
    /// What GLSL or assembly is built for, as `spirv-as` spells it: `spv1.3`, `vulkan1.2`.
    pub environment: Option<String>,
    /// Flags of `spirv-opt`, which the module then goes through.
    pub passes: Vec<String>,
}

/// The bytes of a slot in each heap of `SPV_EXT_descriptor_heap`. `None` is the device's own size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HeapStrides {
    pub resource: Option<u32>,
    pub sampler: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum HlslVersion {
    #[serde(rename = "2016")]
    V2016,
    #[serde(rename = "2017")]
    V2017,
    #[serde(rename = "2018")]
    V2018,
    #[default]
    #[serde(rename = "2021")]
    V2021,
    #[serde(rename = "202x")]
    V202x,
}

/// The rules that place the members of buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    #[default]
    Default,
    DirectX,
    Gl,
    Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Flag {
    /// hlslc's `--exact`.
    Exact,
    /// `-enable-16bit-types`.
    #[serde(rename = "16bit-types")]
    SixteenBitTypes,
    /// `-Zpr`.
    RowMajor,
    /// `-Od`.
    Unoptimized,
    /// `-fvk-use-dx-position-w`.
    DxPositionW,
    /// `-fspv-target-env=vulkan1.3`.
    #[serde(rename = "vulkan-1.3")]
    Vulkan13,
    /// `-fvk-invert-y`, for the stages that can give a position.
    InvertY,
    /// `-fvk-support-nonzero-base-vertex` and `-fvk-support-nonzero-base-instance`.
    ZeroBasedIds,
    /// `-flegacy-macro-expansion`.
    LegacyMacroExpansion,
    /// `-flegacy-resource-reservation`.
    LegacyResourceReservation,
    /// `-fspv-use-legacy-buffer-matrix-order`.
    LegacyMatrixOrder,
    /// `-Gis`.
    IeeeStrict,
    /// The module gets that execution mode, from the compiler or else from the harness.
    MaximalReconvergence,
    /// `-fspv-use-descriptor-heap`.
    NativeHeaps,
    /// `-Gec`.
    BackwardCompatible,
    /// hlslc's `--deny not-in-direct3d,not-in-dxc`. Other compilers keep their own verdicts.
    Direct3dErrors,
    /// glslang's bindings, layout and leniency, with `--auto-map-bindings`.
    GlslangConventions,
    /// A vertex shader also stores its outputs in a buffer. It asks nothing of the compiler.
    CaptureOutputs,
}
