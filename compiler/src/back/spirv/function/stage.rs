//! The instructions of the ray-tracing and mesh pipelines, and the stages that may use each.

use rspirv::spirv::{self, Capability, Op as Spv, RayFlags};

use super::FunctionWriter;
use super::instruction::NO_RESULT;
use crate::back::spirv::module::stage;
use crate::back::spirv::module::types::UINT;
use crate::back::spirv::writer::{Id, Words};
use crate::base::options::Stage::{self, *};
use crate::middle::ir::Value;
use crate::model::op::Op;
use crate::model::stage::{BuiltIn, StageOp};
use crate::model::types::{Scalar, Type};

impl FunctionWriter<'_, '_> {
    pub(super) fn input(&mut self, built_in: BuiltIn, ty: Type) -> Id {
        use BuiltIn as B;
        let (what, stages): (_, &[Stage]) = match built_in {
            B::LocalInvocationIndex => ("`DispatchMesh`", &[Amplification]),
            B::LaunchId | B::LaunchSize => (
                "the index or the dimensions of a dispatch of rays",
                &[
                    RayGeneration,
                    Intersection,
                    AnyHit,
                    ClosestHit,
                    Miss,
                    Callable,
                ],
            ),
            B::WorldRayOrigin | B::WorldRayDirection | B::RayStart | B::RayEnd | B::RayFlags => {
                ("the current ray", &[Intersection, AnyHit, ClosestHit, Miss])
            }
            B::HitKind => ("`HitKind`", &[AnyHit, ClosestHit]),
            _ => (
                "the object that a ray meets",
                &[Intersection, AnyHit, ClosestHit],
            ),
        };
        self.require_stage(what, stages);
        let built_in = stage::built_in(built_in);
        let variable = self.module.typed_built_in_input(built_in, ty);
        let ty = self.module.type_id(ty);
        self.load_input(variable, ty, variable)
    }

    pub(super) fn stage_operation(&mut self, op: StageOp, operands: &[Value]) -> Id {
        let stages: &[Stage] = match op {
            StageOp::TraceRay => &[RayGeneration, ClosestHit, Miss],
            StageOp::CallShader => &[RayGeneration, ClosestHit, Miss, Callable],
            StageOp::ReportHit => &[Intersection],
            StageOp::IgnoreHit | StageOp::AcceptHitAndEndSearch => &[AnyHit],
            StageOp::SetMeshOutputCounts => &[Mesh],
            StageOp::DispatchMesh => &[Amplification],
        };
        self.require_stage(&format!("`{op:?}`"), stages);
        let is_nv = self.module.options.nv_ray_tracing;
        match op {
            StageOp::TraceRay => {
                self.require_ray_flags(operands[2]);
                let scene = self.handle(operands[1]);
                let mut words = Words::from_slice(&[self.load_handle(scene)]);
                words.extend(self.values(&operands[2..]));
                words.push(self.outgoing(operands[0]));
                self.code.push(
                    if is_nv {
                        Spv::TraceNV
                    } else {
                        Spv::TraceRayKHR
                    },
                    &words,
                );
            }
            StageOp::CallShader => {
                let words = [self.value(operands[1]), self.outgoing(operands[0])];
                self.code.push(
                    if is_nv {
                        Spv::ExecuteCallableNV
                    } else {
                        Spv::ExecuteCallableKHR
                    },
                    &words,
                );
            }
            StageOp::ReportHit => {
                let (ty, words) = (self.module.type_id(Type::BOOL), self.values(&operands[1..]));
                return self.op(Spv::ReportIntersectionKHR, ty, &words);
            }
            StageOp::IgnoreHit if is_nv => self.code.push(Spv::IgnoreIntersectionNV, &[]),
            StageOp::IgnoreHit => self.terminate(Spv::IgnoreIntersectionKHR, &[]),
            StageOp::AcceptHitAndEndSearch if is_nv => self.code.push(Spv::TerminateRayNV, &[]),
            StageOp::AcceptHitAndEndSearch => self.terminate(Spv::TerminateRayKHR, &[]),
            StageOp::SetMeshOutputCounts if self.module.options.nv_mesh_shaders => {
                let output = self.module.count_output(spirv::BuiltIn::PrimitiveCountNV);
                let count = self.value(operands[1]);
                self.code.push(Spv::Store, &[output, count]);
            }
            StageOp::SetMeshOutputCounts => {
                let counts = self.values(operands);
                self.code.push(Spv::SetMeshOutputsEXT, &counts);
            }
            StageOp::DispatchMesh => {
                self.module.mesh_payload = Some(self.value(operands[0]));
                let groups = self.value(operands[1]);
                if let Some(variable) = self.module.mesh_groups {
                    self.code.push(Spv::Store, &[variable, groups]);
                }
            }
        }
        NO_RESULT
    }

    /// Ends an amplification shader. SPIR-V's launch ends the shader and `DispatchMesh` does not, so
    /// the launch waits until here.
    pub(super) fn launch_meshes(&mut self, variable: Id) {
        let ty = self.module.types.vector(Scalar::UINT, 3);
        let ty_id = self.module.type_id(ty);
        let groups = self.op(Spv::Load, ty_id, &[variable]);
        let mut words: Words = (0..3).map(|axis| self.extract(ty, groups, axis)).collect();
        if !self.module.options.nv_mesh_shaders {
            words.extend(self.module.mesh_payload);
            return self.terminate(Spv::EmitMeshTasksEXT, &words);
        }
        let area = self.compute(Spv::IMul, UINT, &words[..2]);
        let count = self.compute(Spv::IMul, UINT, &[area.id, words[2]]);
        let output = self.module.count_output(spirv::BuiltIn::TaskCountNV);
        self.code.push(Spv::Store, &[output, count.id]);
        self.terminate(Spv::Return, &[]);
    }

    /// Some flags need a capability of their own. Those set only at run time cannot be seen.
    pub(super) fn require_ray_flags(&mut self, flags: Value) {
        if let Some((instruction, operands)) = self.function.definition(flags)
            && instruction.code == crate::middle::ir::Code::Op(Op::BitOr)
        {
            let constants = operands.iter().filter(|each| each.constant().is_some());
            return constants.for_each(|&each| self.require_ray_flags(each));
        }
        let bits = flags
            .constant()
            .map_or(0, |it| self.module.constants.leaf(it, 0));
        let flags = RayFlags::from_bits_truncate(bits as u32);
        if flags.intersects(RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR)
            && !self.module.options.nv_ray_tracing
        {
            self.module
                .require(Capability::RayTraversalPrimitiveCullingKHR);
        }
        if flags.contains(RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT) {
            self.module
                .require(Capability::RayTracingOpacityMicromapEXT);
        }
    }

    /// `VK_NV_ray_tracing` names a payload by its location.
    fn outgoing(&mut self, payload: Value) -> Id {
        let variable = self.value(payload);
        let location = self
            .module
            .outgoing
            .iter()
            .position(|&each| each == variable);
        match location.filter(|_| self.module.options.nv_ray_tracing) {
            Some(location) => self.module.uint(location as u32).id,
            None => variable,
        }
    }

    fn require_stage(&mut self, what: &str, stages: &[Stage]) {
        if !stages.contains(&self.module.entry_point.stage) {
            let names: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
            let names = match names.split_last() {
                Some((last, [_, ..])) => {
                    format!("{} and {last}", names[..names.len() - 1].join(", "))
                }
                _ => names.concat(),
            };
            self.wrong_stage(what, &format!("{names} shaders"));
        }
        match stages[0].is_ray_tracing() {
            true => self.module.require_ray_tracing(),
            false => self.module.require_mesh_shaders(),
        }
    }
}
