//! Capabilities and extensions, and the errors for what a target or a stage cannot do.

use rspirv::spirv::{Capability, ExecutionMode, Op as Spv};

use super::ModuleWriter;
use super::like_dxc::DEMOTE;
use crate::back::codes;
use crate::back::spirv::writer::version;
use crate::base::diagnostic::{Code, Report};
use crate::base::limits;
use crate::base::options::Denormals;
use crate::middle::ir;
use crate::middle::passes::portable::{USE_VULKAN, cannot_express, ignores};
use crate::model::op::Op;
use crate::model::stage::{Mode, StageOp};

impl ModuleWriter<'_> {
    /// Declares a capability, with the extension or the version that brings it.
    pub fn require(&mut self, capability: Capability) {
        if self.naga
            && let Some((feature, help)) = refused_by_naga(capability)
        {
            return self.not_in_wgpu(feature, help);
        }
        if self.wgsl
            && let Some((feature, help)) = missing_from_wgsl(capability)
        {
            return self.not_in_wgpu(feature, help);
        }
        // wgpu reads the instructions on quads, and refuses only to be told of them.
        let is_unsaid = self.naga && !self.wgsl && capability == Capability::GroupNonUniformQuad;
        if self.has(capability) || is_unsaid {
            return;
        }
        if self.naga && capability == Capability::Float64 {
            self.not_in_msl("`double`", "use `float`");
        }
        self.writer.capabilities.push(capability);
        // Its extension is not defined for earlier versions.
        if capability == Capability::VulkanMemoryModel {
            self.writer.version = self.writer.version.max(version(3));
        }
        if let Some((mut extension, core)) = extension_of(capability) {
            if extension == DERIVATIVES
                && !self.options.permits(extension)
                && self.options.asks_for(NV_DERIVATIVES)
            {
                extension = NV_DERIVATIVES;
            }
            self.require_extension(extension, core);
        }
    }

    /// `core` is the minor version of SPIR-V from which the extension is not needed.
    pub fn require_extension(&mut self, extension: &'static str, core: Option<u32>) {
        let is_core = core.is_some_and(|minor| self.writer.version >= version(minor));
        if self.writer.extensions.contains(&extension) {
            return;
        }
        if !is_core {
            self.writer.extensions.push(extension);
        }
        // DXC declares this one even where it is core.
        if !is_core || extension == DESCRIPTOR_INDEXING {
            self.check_permitted(extension);
        }
    }

    pub fn require_mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        if self.naga && !naga_has(mode) {
            return self.not_in_wgpu(&format!("the execution mode `{mode:?}`"), USE_VULKAN);
        }
        match mode {
            ExecutionMode::EarlyFragmentTests if self.wgsl => {
                let help =
                    "remove it; the depth test is early anyway if the shader has no side effect";
                self.not_in_wgpu("`earlydepthstencil`", help);
            }
            ExecutionMode::LocalSize
                if self.naga && operands.iter().any(|&size| size > limits::NAGA_GROUP_SIDE) =>
            {
                let feature = format!(
                    "a group of more than {} threads along one axis",
                    limits::NAGA_GROUP_SIDE
                );
                self.not_in_wgpu(&feature, "dispatch more groups");
            }
            ExecutionMode::PostDepthCoverage => {
                self.require(Capability::SampleMaskPostDepthCoverage)
            }
            ExecutionMode::StencilRefReplacingEXT => self.require(Capability::StencilExportEXT),
            ExecutionMode::RequireFullQuadsKHR => self.require(Capability::QuadControlKHR),
            ExecutionMode::MaximallyReconvergesKHR => {
                self.require_extension("SPV_KHR_maximal_reconvergence", None)
            }
            ExecutionMode::EarlyAndLateFragmentTestsAMD => {
                self.require_extension(EARLY_AND_LATE_TESTS, None)
            }
            ExecutionMode::StencilRefUnchangedFrontAMD
            | ExecutionMode::StencilRefGreaterFrontAMD
            | ExecutionMode::StencilRefLessFrontAMD
            | ExecutionMode::StencilRefUnchangedBackAMD
            | ExecutionMode::StencilRefGreaterBackAMD
            | ExecutionMode::StencilRefLessBackAMD => {
                self.require(Capability::StencilExportEXT);
                self.require_extension(EARLY_AND_LATE_TESTS, None);
            }
            _ => {}
        }
        self.modes.push(mode);
        let head = [self.entry_id, mode as u32];
        (self.writer.modes).push_joined(Spv::ExecutionMode, &head, operands);
    }

    /// Whether the entry point calls other shaders. Its waves may then be regrouped, so Vulkan
    /// forbids it to ask for reconvergence.
    fn may_repack(&self) -> bool {
        use StageOp::{CallShader, ReportHit, TraceRay};
        let mut found = false;
        for (_, function) in self.functions.iter().filter(|it| it.1.entry == self.entry) {
            ir::for_each_instruction(&function.body, |handle| {
                let code = function.instructions[handle].code;
                found |= matches!(
                    code,
                    ir::Code::Op(Op::Stage(TraceRay | CallShader | ReportHit))
                );
            });
        }
        found
    }

    /// The modes that the options add to every entry point.
    pub fn require_asked_modes(&mut self) {
        if self.options.maximal_reconvergence
            && !self.entry_point.modes.contains(&Mode::MaximallyReconverges)
            && !self.may_repack()
        {
            self.require_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        let (capability, mode) = match self.options.denormals {
            Denormals::Any => return,
            Denormals::Preserve => (Capability::DenormPreserve, ExecutionMode::DenormPreserve),
            Denormals::Flush => (
                Capability::DenormFlushToZero,
                ExecutionMode::DenormFlushToZero,
            ),
        };
        self.require(capability);
        self.require_mode(mode, &[32]);
    }

    /// Whether a pixel that is discarded goes on as a helper lane. Every Vulkan 1.3 device can.
    pub fn demotes(&self) -> bool {
        self.writer.version >= version(6) || (self.options.asks_for(DEMOTE) && !self.naga)
    }

    pub fn require_with_mode(&mut self, capability: Capability, mode: ExecutionMode) {
        self.require(capability);
        if !self.modes.contains(&mode) && self.has(capability) {
            self.require_mode(mode, &[]);
        }
    }

    pub fn has_vulkan_memory_model(&self) -> bool {
        self.has(Capability::VulkanMemoryModel)
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.writer.capabilities.contains(&capability)
    }

    pub fn require_compute_derivatives(&mut self, what: &str) {
        let (capability, mode) = match self.workgroup_size().unwrap_or([1; 3]) {
            [x, 1, 1] if x % 4 == 0 => (
                Capability::ComputeDerivativeGroupLinearKHR,
                ExecutionMode::DerivativeGroupLinearKHR,
            ),
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => (
                Capability::ComputeDerivativeGroupQuadsKHR,
                ExecutionMode::DerivativeGroupQuadsKHR,
            ),
            _ => {
                let message = format!("{what} needs a workgroup that divides into quads");
                let help = "make x and y of `numthreads` even, or x a multiple of 4 and y and z 1";
                let report = Report::error(codes::WRONG_STAGE, self.span, message);
                return self.reports.push(report.help(help));
            }
        };
        self.require_with_mode(capability, mode);
    }

    #[cold]
    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        self.reports.push(Report::error(code, self.span, message));
    }

    #[cold]
    pub fn wrong_stage(&mut self, what: &str, allowed: &str) {
        let stage = self.entry_point.stage.name();
        let article = if stage.starts_with(['a', 'i']) {
            "an"
        } else {
            "a"
        };
        let message = format!("{article} {stage} shader cannot use {what}");
        let report = Report::error(codes::WRONG_STAGE, self.span, message);
        self.reports
            .push(report.note(format!("only {allowed} can")));
    }

    #[cold]
    pub fn not_in_direct3d(&mut self, what: &str) {
        let code = crate::front::check::codes::NOT_IN_DIRECT3D;
        let report = Report::warning(code, self.span, format!("Direct3D refuses {what}"));
        self.reports.push(report.advice_if(true));
    }

    #[cold]
    pub fn not_in_wgpu(&mut self, feature: &str, help: &str) {
        let report = cannot_express(self.options, self.span, feature, help);
        self.reports.push(report);
    }

    #[cold]
    pub fn ignored_by_wgpu(&mut self, feature: &str, consequence: &str) {
        let report = ignores(self.options, self.span, feature, consequence);
        self.reports.push(report);
    }

    /// The error is held back until MSL is asked for.
    #[cold]
    pub fn not_in_msl(&mut self, feature: &str, help: &str) {
        let message = format!("the Metal Shading Language cannot express {feature}");
        let report = Report::error(codes::NOT_IN_MSL, self.span, message);
        self.reports.hold(report.help(help));
    }

    pub fn check_limit(&mut self, count: usize, limit: usize, what: &str) -> bool {
        if count > limit {
            self.error(
                codes::MODULE_LIMIT,
                format!("SPIR-V allows at most {limit} {what}"),
            );
        }
        count <= limit
    }
}

pub(crate) const GROUP_STAGES: &str = "compute, amplification and mesh shaders";

const DESCRIPTOR_INDEXING: &str = "SPV_EXT_descriptor_indexing";
const DERIVATIVES: &str = "SPV_KHR_compute_shader_derivatives";
const NV_DERIVATIVES: &str = "SPV_NV_compute_shader_derivatives";
const EARLY_AND_LATE_TESTS: &str = "SPV_AMD_shader_early_and_late_fragment_tests";

fn naga_has(mode: ExecutionMode) -> bool {
    use ExecutionMode as M;
    matches!(
        mode,
        M::OriginUpperLeft
            | M::LocalSize
            | M::EarlyFragmentTests
            | M::DepthReplacing
            | M::DepthGreater
            | M::DepthLess
            | M::DepthUnchanged
    )
}

/// The extension that brings a capability, and the minor version of SPIR-V that took it in.
pub(super) fn extension_of(capability: Capability) -> Option<(&'static str, Option<u32>)> {
    use Capability as C;
    Some(match capability {
        C::StorageBuffer16BitAccess
        | C::UniformAndStorageBuffer16BitAccess
        | C::StoragePushConstant16
        | C::StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(3)),
        C::DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(3)),
        C::MultiView => ("SPV_KHR_multiview", Some(3)),
        C::DeviceGroup => ("SPV_KHR_device_group", Some(3)),
        C::SignedZeroInfNanPreserve | C::DenormPreserve | C::DenormFlushToZero => {
            ("SPV_KHR_float_controls", Some(4))
        }
        C::ShaderNonUniform | C::RuntimeDescriptorArray => (DESCRIPTOR_INDEXING, Some(5)),
        C::DemoteToHelperInvocation => (DEMOTE, Some(6)),
        C::ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        C::StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        C::SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", None),
        C::FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        C::FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        C::FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", None),
        C::FragmentShaderPixelInterlockEXT => ("SPV_EXT_fragment_shader_interlock", None),
        C::Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        C::AtomicFloat32AddEXT => ("SPV_EXT_shader_atomic_float_add", None),
        C::RayQueryKHR => ("SPV_KHR_ray_query", None),
        C::RayTracingKHR => ("SPV_KHR_ray_tracing", None),
        C::RayTracingNV => ("SPV_NV_ray_tracing", None),
        C::RayTracingOpacityMicromapEXT => ("SPV_EXT_opacity_micromap", None),
        C::MeshShadingEXT => ("SPV_EXT_mesh_shader", None),
        C::MeshShadingNV => ("SPV_NV_mesh_shader", None),
        C::ShaderViewportMaskNV => ("SPV_NV_viewport_array2", None),
        C::PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(5)),
        C::VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", Some(5)),
        C::ShaderClockKHR => ("SPV_KHR_shader_clock", None),
        C::QuadControlKHR => ("SPV_KHR_quad_control", None),
        C::ComputeDerivativeGroupLinearKHR | C::ComputeDerivativeGroupQuadsKHR => {
            (DERIVATIVES, None)
        }
        _ => return None,
    })
}

/// The feature behind a capability that naga refuses, and the way round it.
fn refused_by_naga(capability: Capability) -> Option<(&'static str, &'static str)> {
    use Capability as C;
    Some(match capability {
        C::MinLod => (
            "a clamp on the level of detail",
            "set the sampler's `lod_min_clamp`, or use `SampleLevel`",
        ),
        C::InterpolationFunction => (
            "`EvaluateAttributeAtSample` and its kin",
            "move the value with `ddx` and `ddy`",
        ),
        C::InputAttachment => ("subpass inputs", "bind a texture and `Load` from it"),
        C::ComputeDerivativeGroupLinearKHR | C::ComputeDerivativeGroupQuadsKHR => (
            "derivatives in a compute shader",
            "use `SampleLevel` or `SampleGrad`",
        ),
        C::StoragePushConstant16 => ("16-bit push constants", "use 32-bit types"),
        C::StorageImageMultisample => ("writable multisampled textures", "render to the texture"),
        C::PhysicalStorageBufferAddresses => ("buffer addresses", "bind the buffer"),
        C::VulkanMemoryModel => ("the Vulkan memory model", USE_VULKAN),
        C::ShaderClockKHR => ("`vk::ReadClock`", USE_VULKAN),
        C::Int64ImageEXT => ("64-bit texels", "use a structured buffer"),
        C::RayQueryKHR => ("ray queries", USE_VULKAN),
        C::FragmentShaderPixelInterlockEXT => ("rasterizer-ordered views", USE_VULKAN),

        _ => return None,
    })
}

/// The feature behind a capability that naga has and a browser lacks, and the way round it.
fn missing_from_wgsl(capability: Capability) -> Option<(&'static str, &'static str)> {
    use Capability as C;
    Some(match capability {
        C::Float64 => ("`double`", "use `float`"),
        C::Int64 | C::Int64Atomics => ("64-bit integers", "use a `uint2`"),
        C::MultiView => (
            "`SV_ViewID`",
            "draw each view by itself, with its number in a constant buffer",
        ),
        C::FragmentBarycentricKHR => (
            "`SV_Barycentrics`",
            "pass the weights from the vertex shader",
        ),

        _ => return None,
    })
}
