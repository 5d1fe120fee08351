//! naga refuses a constant that is an infinity, a NaN or a 16-bit integer. Each function computes
//! those that it needs from 32-bit integers, at its start.
//!
//! A browser evaluates an expression of constants as it compiles, and refuses one that has no finite
//! value. It may also drop the sign of a zero. For it, such a constant passes through a variable.

use std::mem;

use rustc_hash::FxHashMap;

use super::{each_function, rebuild_entries};
use crate::base::options::Options;
use crate::middle::ir::{
    Builder, Code, Instruction, Module, Operands, Region, Root, Statement, Usage, Uses, Value,
};
use crate::model::constant::{Constant, Number};
use crate::model::global::Space;
use crate::model::op::{Effect, Op};
use crate::model::types::{Scalar, Shape, Width};

/// Whether naga takes a constant with these bits.
pub(crate) fn is_literal(scalar: Scalar, bits: u64) -> bool {
    match Number::from_bits(scalar, bits) {
        Number::Float(value) => value.is_finite(),
        Number::Integer(_) => scalar.bits() != 16,
    }
}

pub(super) fn compute_at_run_time(module: &mut Module, options: &Options) {
    let hides = options.switches().standard_wgsl;
    store_initial_values(module, hides);
    each_function(module, |module, mut function| {
        let mut body = mem::take(&mut function.body);
        let mut computer = Computer {
            builder: Builder::new(module, function),
            known: FxHashMap::default(),
            hides,
        };
        computer.region(&mut body);
        computer.builder.append(body);
        computer.builder.finish()
    });
}

/// A global whose initial value cannot be declared is given it by the entry point.
fn store_initial_values(module: &mut Module, hides: bool) {
    let usage = Usage::of(module);
    let mut stored = Vec::new();
    for handle in module.globals.handles() {
        if let Space::Table(initial)
        | Space::Private {
            initial: Some(initial),
            ..
        } = module.globals[handle].space
            && usage[handle].contains(Uses::ANY)
            && !is_declarable(module, initial, hides)
        {
            module.globals[handle].space = Space::Private {
                initial: None,
                precise: false,
            };
            stored.push((Root::Global(handle), Value::Constant(initial)));
        }
    }
    rebuild_entries(module, |builder, body| {
        for &(root, value) in &stored {
            builder.store(root, &[], value);
        }
        builder.append(body);
    });
}

fn is_declarable(module: &mut Module, constant: Constant, hides: bool) -> bool {
    let Module {
        types, constants, ..
    } = module;
    let ty = constants.ty(constant);
    if let Some(numeric) = types.numeric(ty) {
        let mut leaves = (0..numeric.shape.count()).map(|index| constants.leaf(constant, index));
        return leaves.all(|bits| {
            is_literal(numeric.scalar, bits) && !(hides && is_negative_zero(numeric.scalar, bits))
        });
    }
    constants.is_zero(constant)
        || (0..types.part_count(ty).unwrap_or(0)).all(|index| {
            let part = module.constants.part(&mut module.types, constant, index);
            is_declarable(module, part, hides)
        })
}

fn is_negative_zero(scalar: Scalar, bits: u64) -> bool {
    bits != 0 && Number::from_bits(scalar, bits) == Number::Float(0.0)
}

struct Computer<'m> {
    builder: Builder<'m>,
    known: FxHashMap<Constant, Value>,
    /// The reader evaluates constant expressions.
    hides: bool,
}

impl Computer<'_> {
    fn region(&mut self, region: &mut Region) {
        for statement in region {
            if let Statement::Do(handle) = *statement {
                let Instruction {
                    code,
                    operands: list,
                    ..
                } = self.builder.function.instructions[handle];
                if self.hides
                    && may_fail_to_fold(&self.builder, code, &self.builder.function.operands[list])
                {
                    let first = self.value(self.builder.function.operands[list][0]);
                    self.builder.function.operands[list][0] = hidden(&mut self.builder, first);
                }
                for index in 0..list.len() {
                    let value = self.value(self.builder.function.operands[list][index]);
                    self.builder.function.operands[list][index] = value;
                }
            }
            if let Some(value) = statement.value_mut() {
                *value = self.value(*value);
            }
            statement.regions_mut().for_each(|inner| self.region(inner));
        }
    }

    fn value(&mut self, value: Value) -> Value {
        let Value::Constant(constant) = value else {
            return value;
        };
        if let Some(&known) = self.known.get(&constant) {
            return known;
        }
        let computed = match is_declarable(self.builder.module, constant, self.hides) {
            true => value,
            false => self.computed(constant),
        };
        self.known.insert(constant, computed);
        computed
    }

    fn computed(&mut self, constant: Constant) -> Value {
        let Module {
            types, constants, ..
        } = &*self.builder.module;
        let (ty, bits) = (constants.ty(constant), constants.leaf(constant, 0));
        let Some(numeric) = types
            .numeric(ty)
            .filter(|numeric| numeric.shape == Shape::Scalar)
        else {
            let parts: Operands = (0..types.part_count(ty).unwrap_or(0))
                .map(|index| {
                    let part = self.builder.extract(Value::Constant(constant), index);
                    self.value(part)
                })
                .collect();
            return self.builder.emit_as_is(Code::Construct, ty, &parts);
        };
        let wide = Scalar::new(numeric.scalar.kind, Width::Bits32);
        let bits = match numeric.scalar.bits() {
            32 => bits,
            _ => Number::from_bits(numeric.scalar, bits).to_bits(wide),
        };
        let builder = &mut self.builder;
        let (mut word, wide) = (builder.uint(bits as u32), builder.vector_type(wide, 1));
        if self.hides {
            word = hidden(builder, word);
        }
        let value = builder.emit_as_is(Code::Op(Op::Bitcast), wide, &[word]);
        builder.op(Op::Convert, ty, &[value])
    }
}

/// The builder has folded every operation on constants that has an ordinary value.
fn may_fail_to_fold(builder: &Builder, code: Code, operands: &[Value]) -> bool {
    let is_constant = |value: &Value| value.constant().is_some();
    match (code, operands) {
        (Code::Op(Op::SmoothStep), &[Value::Constant(low), Value::Constant(high), _]) => {
            let leaf = |constant, index| {
                builder
                    .module
                    .constants
                    .number(&builder.module.types, constant, index)
            };
            (0..builder.count_of(operands[0])).any(|index| leaf(low, index) == leaf(high, index))
        }
        (Code::Op(op), [_, ..]) => op.effect() == Effect::None && operands.iter().all(is_constant),
        _ => false,
    }
}

fn hidden(builder: &mut Builder, value: Value) -> Value {
    let ty = builder.type_of(value);
    let slot = builder.slot(None, ty);
    builder.store(slot, &[], value);
    builder.emit(Code::Load(slot), ty, &[])
}
