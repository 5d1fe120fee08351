//! Operations across the lanes of a wave.

use rspirv::spirv::{BuiltIn, Capability, GroupOperation, Op as Spv, Scope};

use super::FunctionWriter;
use super::build::by_kind;
use crate::back::layout::Vector;
use crate::back::spirv::module::constant::Typed;
use crate::back::spirv::writer::Words;
use crate::base::options::Stage;
use crate::middle::ir::Value;
use crate::model::op::{Combine, Scan, WaveOp};
use crate::model::types::{Scalar, ScalarKind};

const BOOL: Vector = Vector::new(Scalar::BOOL, 1);

impl FunctionWriter<'_, '_> {
    pub(super) fn wave(&mut self, op: WaveOp, result: Vector, operands: &[Value]) -> Typed {
        self.module.require(Capability::GroupNonUniform);
        let options = self.module.options;
        if op.reads_quad()
            && self.module.entry_point.has_square_quads(options)
            && !(self.module.naga || options.nv_mesh_shaders || self.is_uncalled)
        {
            self.module.require_compute_derivatives("a quad operation");
        }
        let mut arguments = self.values(operands);
        let instruction = match op {
            WaveOp::LaneIndex => {
                return self.built_in(BuiltIn::SubgroupLocalInvocationId, Scalar::UINT);
            }
            WaveOp::LaneCount => return self.built_in(BuiltIn::SubgroupSize, Scalar::UINT),
            WaveOp::WaveIndex => return self.wave_of_group(BuiltIn::SubgroupId),
            WaveOp::WaveCount => return self.wave_of_group(BuiltIn::NumSubgroups),
            WaveOp::IsFirstLane => Spv::GroupNonUniformElect,
            WaveOp::AnyTrue => Spv::GroupNonUniformAny,
            WaveOp::AllTrue => Spv::GroupNonUniformAll,
            WaveOp::AllEqual => Spv::GroupNonUniformAllEqual,
            WaveOp::Ballot => Spv::GroupNonUniformBallot,
            WaveOp::CountBits(scan) => {
                arguments.insert(0, group_operation(scan));
                Spv::GroupNonUniformBallotBitCount
            }
            WaveOp::Combine(combine, scan) => {
                arguments.insert(0, group_operation(scan));
                combination(combine, result.scalar.kind)
            }
            WaveOp::ReadLaneFirst => Spv::GroupNonUniformBroadcastFirst,
            WaveOp::ReadLaneAt => Spv::GroupNonUniformShuffle,
            WaveOp::QuadReadLaneAt => Spv::GroupNonUniformQuadBroadcast,
            WaveOp::QuadReadAcrossX => self.swap(&mut arguments, 0),
            WaveOp::QuadReadAcrossY => self.swap(&mut arguments, 1),
            WaveOp::QuadReadAcrossDiagonal => self.swap(&mut arguments, 2),
        };
        let value = self.across(instruction, result, &arguments);
        self.wrapped(value)
    }

    fn swap(&mut self, arguments: &mut Words, direction: u32) -> Spv {
        arguments.push(self.module.uint(direction).id);
        Spv::GroupNonUniformQuadSwap
    }

    pub(super) fn is_helper_lane(&mut self) -> Typed {
        if self.module.entry_point.stage != Stage::Pixel {
            return self.module.splat(BOOL, 0);
        }
        // Then no lane becomes a helper after it has started.
        if !self.module.demotes() {
            return self.built_in(BuiltIn::HelperInvocation, Scalar::BOOL);
        }
        self.module.require(Capability::DemoteToHelperInvocation);
        self.module
            .require_extension("SPV_EXT_demote_to_helper_invocation", None);
        self.compute(Spv::IsHelperInvocationEXT, BOOL, &[])
    }

    fn built_in(&mut self, built_in: BuiltIn, scalar: Scalar) -> Typed {
        let variable = self.module.built_in_input(built_in, scalar);
        let vector = Vector::new(scalar, 1);
        let ty = self.module.vector_type(vector);
        let id = self.load_input(variable, ty, variable);
        Typed { id, vector }
    }

    fn wave_of_group(&mut self, built_in: BuiltIn) -> Typed {
        if !self.module.entry_point.stage.has_groups() {
            self.wrong_stage(
                "the index or the count of a group's waves",
                crate::back::spirv::module::features::GROUP_STAGES,
            );
        }
        let is_flat = self
            .module
            .workgroup_size()
            .is_none_or(|[_, y, z]| y == 1 && z == 1);
        if built_in == BuiltIn::SubgroupId && self.module.naga && !is_flat {
            let help = "make y and z of `numthreads` 1";
            self.module.not_in_wgpu(
                "the index of a wave in a workgroup of several dimensions",
                help,
            );
        }
        self.built_in(built_in, Scalar::UINT)
    }

    fn across(&mut self, op: Spv, result: Vector, arguments: &[u32]) -> Typed {
        self.module.require(match op {
            Spv::GroupNonUniformElect => Capability::GroupNonUniform,
            Spv::GroupNonUniformAny | Spv::GroupNonUniformAll | Spv::GroupNonUniformAllEqual => {
                Capability::GroupNonUniformVote
            }
            Spv::GroupNonUniformBallot
            | Spv::GroupNonUniformBallotBitCount
            | Spv::GroupNonUniformBroadcastFirst => Capability::GroupNonUniformBallot,
            Spv::GroupNonUniformShuffle => Capability::GroupNonUniformShuffle,
            Spv::GroupNonUniformQuadBroadcast | Spv::GroupNonUniformQuadSwap => {
                Capability::GroupNonUniformQuad
            }
            _ => Capability::GroupNonUniformArithmetic,
        });
        let mut operands = Words::from_slice(&[self.module.uint(Scope::Subgroup as u32).id]);
        operands.extend_from_slice(arguments);
        self.compute(op, result, &operands)
    }
}

fn group_operation(scan: Scan) -> u32 {
    match scan {
        Scan::Active => GroupOperation::Reduce as u32,
        Scan::Prefix => GroupOperation::ExclusiveScan as u32,
    }
}

fn combination(combine: Combine, kind: ScalarKind) -> Spv {
    match combine {
        Combine::Sum => by_kind(
            kind,
            Spv::GroupNonUniformFAdd,
            Spv::GroupNonUniformIAdd,
            Spv::GroupNonUniformIAdd,
        ),
        Combine::Product => by_kind(
            kind,
            Spv::GroupNonUniformFMul,
            Spv::GroupNonUniformIMul,
            Spv::GroupNonUniformIMul,
        ),
        Combine::Min => by_kind(
            kind,
            Spv::GroupNonUniformFMin,
            Spv::GroupNonUniformSMin,
            Spv::GroupNonUniformUMin,
        ),
        Combine::Max => by_kind(
            kind,
            Spv::GroupNonUniformFMax,
            Spv::GroupNonUniformSMax,
            Spv::GroupNonUniformUMax,
        ),
        Combine::And => Spv::GroupNonUniformBitwiseAnd,
        Combine::Or => Spv::GroupNonUniformBitwiseOr,
        Combine::Xor => Spv::GroupNonUniformBitwiseXor,
    }
}
