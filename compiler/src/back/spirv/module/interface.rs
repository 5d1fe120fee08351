//! The stage's inputs and outputs. The entry wrapper has taken every decision about them; this
//! writes their decorations and adds the capabilities that those need.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op as Spv, StorageClass};

use super::ModuleWriter;
use super::variable::Declared;
use crate::back::spirv::writer::{Id, version};
use crate::base::arena::Handle;
use crate::base::limits;
use crate::base::options::Stage;
use crate::middle::passes::portable::USE_VULKAN;
use crate::model::global::{Global, Slot, Space, StageVariable};
use crate::model::stage;
use crate::model::types::{Scalar, Type};
use crate::model::varying::Interpolation;

impl ModuleWriter<'_> {
    /// Whether an input that is never read is declared. Some make the shader run for each sample.
    pub fn keeps_input(&self, variable: StageVariable) -> bool {
        self.options.keep_inputs
            || variable.slot == Slot::BuiltIn(stage::BuiltIn::SampleId)
            || variable.interpolation.contains(Interpolation::SAMPLE)
    }

    pub fn declare_stage_variable(
        &mut self,
        global: &Global,
        variable: StageVariable,
        class: StorageClass,
    ) -> Declared {
        if self.naga {
            self.check_built_in_for_naga(global, variable);
        }
        let pointer = self.plain_variable(global, class, None);
        let id = pointer.id;
        match variable.slot {
            Slot::Location { location, index } => {
                self.writer.decorate(id, Decoration::Location, &[location]);
                // naga wants an index on both sources of a blend.
                let implied =
                    class == StorageClass::Output && self.naga && self.blends_two_sources();
                if let Some(index) = index.or(implied.then_some(0)) {
                    self.writer.decorate(id, Decoration::Index, &[index]);
                }
            }
            Slot::BuiltIn(built_in) => {
                self.decorate_built_in(id, super::stage::built_in(built_in), class)
            }
        }
        self.decorate_interpolation(id, variable.interpolation);
        self.apply(variable.annotation, super::inline::Decorated::Id(id));
        for (wanted, decoration) in [
            (variable.patch, Decoration::Patch),
            (variable.per_primitive, Decoration::PerPrimitiveEXT),
            (variable.invariant, Decoration::Invariant),
        ] {
            if wanted {
                self.writer.decorate(id, decoration, &[]);
            }
        }
        if class == StorageClass::Output
            && self.entry_point.stage == Stage::Geometry
            && self.has(Capability::GeometryStreams)
        {
            self.writer
                .decorate(id, Decoration::Stream, &[variable.stream]);
        }
        if self
            .types
            .first_scalar(global.ty)
            .is_some_and(|scalar| scalar.bits() == 16)
        {
            self.require(Capability::StorageInputOutput16);
        }
        if let Some(semantic) = variable.semantic {
            self.annotate(id, Decoration::UserSemantic, &self.symbols[semantic]);
        }
        Declared::Variable(pointer)
    }

    /// The variable of a built-in input that the source need not declare.
    pub fn built_in_input(&mut self, built_in: BuiltIn, scalar: Scalar) -> Id {
        let ty = self.types.scalar(scalar);
        self.typed_built_in_input(built_in, ty)
    }

    pub fn typed_built_in_input(&mut self, built_in: BuiltIn, ty: Type) -> Id {
        self.built_in_variable(built_in).unwrap_or_else(|| {
            let is_integer = self.types.first_scalar(ty).is_some_and(Scalar::is_integer);
            let (ty, id) = (self.type_id(ty), self.writer.id());
            self.global_variable(id, StorageClass::Input, ty, None);
            self.decorate_built_in(id, built_in, StorageClass::Input);
            if self.entry_point.stage == Stage::Pixel && is_integer {
                self.writer.decorate(id, Decoration::Flat, &[]);
            }
            id
        })
    }

    pub fn built_in_variable(&self, built_in: BuiltIn) -> Option<Id> {
        let known = self.built_ins.iter().find(|known| known.0 == built_in);
        known.map(|known| known.1)
    }

    /// Whether [`Self::annotate`] writes anything.
    pub fn annotates(&self) -> bool {
        self.options.conventions.reflection_decorations && !self.naga
    }

    /// Adds text for reflection tools, if that was asked for.
    pub fn annotate(&mut self, id: Id, decoration: Decoration, text: &str) {
        if self.annotates() {
            self.require_extension("SPV_GOOGLE_hlsl_functionality1", None);
            let head = [id, decoration as u32];
            (self.writer.decorations).push_text(Spv::DecorateString, &head, text, &[]);
        }
    }

    fn check_built_in_for_naga(&mut self, global: &Global, variable: StageVariable) {
        let Slot::BuiltIn(built_in) = variable.slot else {
            return;
        };
        let is_twin = |&other: &Handle<Global>| match (&global.space, &self.globals[other].space) {
            _ if matches!(self.declared[other.index()], Declared::Nothing) => false,
            (Space::Input(_), Space::Input(other)) | (Space::Output(_), Space::Output(other)) => {
                other.slot == variable.slot
            }
            _ => false,
        };
        if self.entry_point.interface.iter().any(is_twin) {
            self.not_in_wgpu(
                "a system value that is given twice",
                "declare it once, and copy it",
            );
        }
        let limit = limits::NAGA_CLIP_DISTANCES;
        if built_in == crate::model::stage::BuiltIn::ClipDistance
            && self.types.summary(global.ty).leaves > limit
        {
            self.not_in_wgpu(
                &format!("more than {limit} clip distances"),
                "pass the rest on, and `clip` with them",
            );
        }
    }

    fn blends_two_sources(&self) -> bool {
        self.entry_point.interface.iter().any(|&global| {
            matches!(
                self.globals[global].space,
                Space::Output(StageVariable {
                    slot: Slot::Location { index: Some(1), .. },
                    ..
                })
            )
        })
    }

    fn decorate_interpolation(&mut self, id: Id, interpolation: Interpolation) {
        for (flag, decoration) in [
            (Interpolation::FLAT, Decoration::Flat),
            (Interpolation::NO_PERSPECTIVE, Decoration::NoPerspective),
            (Interpolation::CENTROID, Decoration::Centroid),
            (Interpolation::SAMPLE, Decoration::Sample),
            (Interpolation::PER_VERTEX, Decoration::PerVertexKHR),
        ] {
            if interpolation.contains(flag) {
                self.writer.decorate(id, decoration, &[]);
            }
        }
        if interpolation.contains(Interpolation::SAMPLE) {
            self.require(Capability::SampleRateShading);
        }
        if interpolation.contains(Interpolation::PER_VERTEX) {
            if self.naga {
                return self.not_in_wgpu("`GetAttributeAtVertex`", USE_VULKAN);
            }
            self.require(Capability::FragmentBarycentricKHR);
        }
    }

    pub fn decorate_built_in(&mut self, id: Id, built_in: BuiltIn, class: StorageClass) {
        self.writer
            .decorate(id, Decoration::BuiltIn, &[built_in as u32]);
        if class == StorageClass::Input {
            self.built_ins.push((built_in, id));
        }
        let stage = self.entry_point.stage;
        if self.can_change(built_in) && !self.has_vulkan_memory_model() {
            self.writer.decorate(id, Decoration::Volatile, &[]);
        }
        let is_newer = matches!(
            built_in,
            BuiltIn::CullPrimitiveEXT | BuiltIn::PrimitiveShadingRateKHR
        );
        if is_newer && stage == Stage::Mesh && self.options.nv_mesh_shaders {
            let message = "`VK_NV_mesh_shader` has neither `SV_CullPrimitive` nor `SV_ShadingRate`";
            self.error(crate::back::codes::NOT_IN_VULKAN, message);
        }
        if self.naga && !naga_has(built_in, class) {
            return self.not_in_wgpu(&format!("the built-in `{built_in:?}` here"), USE_VULKAN);
        }
        for &capability in self.capabilities_of(built_in) {
            self.require(capability);
        }
    }

    /// The Vulkan memory model marks each load of a built-in that can change, and not its variable.
    pub fn needs_volatile_loads(&self, variable: Id) -> bool {
        self.has_vulkan_memory_model()
            && (self.built_ins.iter()).any(|&(kind, id)| id == variable && self.can_change(kind))
    }

    /// A call may move a ray to another lane, reporting a hit shortens it, and `discard` may make a
    /// helper of a lane.
    fn can_change(&self, built_in: BuiltIn) -> bool {
        use BuiltIn as B;
        let stage = self.entry_point.stage;
        match built_in {
            B::SubgroupSize
            | B::SubgroupLocalInvocationId
            | B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask
            | B::SMIDNV
            | B::WarpIDNV => stage.is_ray_tracing() && stage != Stage::AnyHit,
            B::RayTmaxKHR => stage == Stage::Intersection,
            B::HelperInvocation => self.writer.version >= version(6),
            _ => false,
        }
    }

    fn capabilities_of(&self, built_in: BuiltIn) -> &'static [Capability] {
        use {BuiltIn as B, Capability as C};
        let stage = self.entry_point.stage;
        let before_geometry = matches!(stage, Stage::Vertex | Stage::Domain);
        let is_core = self.writer.version >= version(5);
        match built_in {
            B::ClipDistance => &[C::ClipDistance],
            B::CullDistance => &[C::CullDistance],
            B::PrimitiveId if stage == Stage::Pixel => &[C::Geometry],
            B::Layer | B::ViewportIndex if stage == Stage::Mesh => &[],
            B::ViewportMaskNV if !self.options.nv_mesh_shaders => &[C::ShaderViewportMaskNV],
            B::RayGeometryIndexKHR => &[C::RayTracingKHR],
            B::Layer if before_geometry && is_core => &[C::ShaderLayer],
            B::ViewportIndex if before_geometry && is_core => &[C::ShaderViewportIndex],
            B::Layer | B::ViewportIndex if before_geometry => &[C::ShaderViewportIndexLayerEXT],
            B::Layer => &[C::Geometry],
            B::ViewportIndex => &[C::MultiViewport],
            B::SampleId | B::SamplePosition => &[C::SampleRateShading],
            B::BaseVertex | B::BaseInstance | B::DrawIndex => &[C::DrawParameters],
            B::ViewIndex => &[C::MultiView],
            B::DeviceIndex => &[C::DeviceGroup],
            B::FragStencilRefEXT => &[C::StencilExportEXT],
            B::FullyCoveredEXT => &[C::FragmentFullyCoveredEXT],
            B::BaryCoordKHR | B::BaryCoordNoPerspKHR => &[C::FragmentBarycentricKHR],
            B::ShadingRateKHR | B::PrimitiveShadingRateKHR => &[C::FragmentShadingRateKHR],
            B::SubgroupSize | B::SubgroupLocalInvocationId | B::SubgroupId | B::NumSubgroups => {
                &[C::GroupNonUniform]
            }
            _ => &[],
        }
    }
}

/// Whether naga reads a built-in and can write it for every backend.
fn naga_has(built_in: BuiltIn, class: StorageClass) -> bool {
    use BuiltIn as B;
    match built_in {
        B::ClipDistance => class == StorageClass::Output,
        B::Position
        | B::FragCoord
        | B::FragDepth
        | B::FrontFacing
        | B::PrimitiveId
        | B::SampleId
        | B::ViewIndex
        | B::VertexIndex
        | B::InstanceIndex
        | B::BaryCoordKHR
        | B::BaryCoordNoPerspKHR
        | B::GlobalInvocationId
        | B::LocalInvocationId
        | B::LocalInvocationIndex
        | B::WorkgroupId
        | B::NumWorkgroups
        | B::NumSubgroups
        | B::SubgroupId
        | B::SubgroupSize
        | B::SubgroupLocalInvocationId => true,
        _ => false,
    }
}
