//! Sends each instruction of the IR to its part of the emitter, and writes those that only move
//! values about.

use rspirv::spirv::{Capability, GlslStd450Op as Glsl, Op as Spv, Scope, StorageClass};

use super::FunctionWriter;
use crate::back::layout::Vector;
use crate::back::spirv::module::buffer::{Backing, View};
use crate::back::spirv::module::variable::Declared;
use crate::back::spirv::module::variable::Pointer;
use crate::back::spirv::writer::{Id, Words};
use crate::base::arena::Handle;
use crate::base::limits;
use crate::base::options::Stage;
use crate::base::symbol::Symbol;
use crate::middle::ir::{Code, Flags, Instruction, Root, Swizzle, Value};
use crate::model::op::{Interpolant, Op};
use crate::model::types::Type;

/// The id of an instruction that has no result.
pub(super) const NO_RESULT: Id = 0;

impl FunctionWriter<'_, '_> {
    pub(super) fn instruction(&mut self, handle: Handle<Instruction>) {
        let instruction = &self.function.instructions[handle];
        let operands = self.function.operands_of(handle);
        self.site = instruction.site.or(self.site);
        self.locate(instruction.span);
        self.is_precise = instruction.flags.contains(Flags::PRECISE);
        self.last_result = NO_RESULT;
        let id = match self.module.has_flattened_arrays {
            true => self.for_each_element(instruction, operands),
            false => self.translate(instruction, operands),
        };
        if id == self.last_result && id != NO_RESULT {
            self.module.relax(id, instruction.ty);
        }
        self.temporaries[handle.index()] = id;
    }

    pub(super) fn translate(&mut self, instruction: &Instruction, operands: &[Value]) -> Id {
        let ty = instruction.ty;
        match instruction.code {
            Code::Op(op) => self.operation(op, ty, operands),
            Code::Load(root) => self.load(root, ty, operands),
            Code::Store(root) => {
                let (value, path) = operands.split_last().expect("a store has a value");
                self.store(root, path, *value);
                NO_RESULT
            }
            Code::Atomic(atomic, root) => self.atomic_on_place(atomic, root, operands).id,
            Code::Address(root) => self.pointer_to_place(root, operands),
            // A handle is loaded where it is used, as Vulkan wants.
            Code::Resource(_) => NO_RESULT,
            Code::Track(variable) => {
                self.track(variable, operands);
                NO_RESULT
            }
            Code::Construct => {
                let parts = self.values(operands);
                self.construct(ty, &parts)
            }
            Code::Extract(index) => {
                let whole = self.function.type_of(operands[0], &self.module.constants);
                let id = self.value(operands[0]);
                self.extract(whole, id, index)
            }
            Code::ExtractDynamic => match self.typed(operands[0]).count() {
                1 => self.value(operands[0]),
                _ => self.plain(Spv::VectorExtractDynamic, ty, &[], operands),
            },
            Code::Swizzle(swizzle) => {
                let vector = self.typed(operands[0]);
                self.swizzle(vector, &components(swizzle)).id
            }
            Code::Shuffle(swizzle) => self.shuffle(operands, &components(swizzle)),
            Code::Call(callee) => self.plain(
                Spv::FunctionCall,
                ty,
                &[self.module.function_id(callee)],
                operands,
            ),
        }
    }

    /// A value from its components, rows, elements or fields.
    pub(super) fn construct(&mut self, ty: Type, parts: &[Id]) -> Id {
        match parts {
            [] => self.module.zero(ty),
            &[only] if self.module.types.numeric(ty).is_some() => only,
            _ => {
                self.module.check_limit(
                    parts.len(),
                    limits::COMPOSITE_PARTS,
                    "elements in an initialiser",
                );
                let ty = self.module.type_id(ty);
                self.op(Spv::CompositeConstruct, ty, parts)
            }
        }
    }

    /// A component, row, element or field of a value of the type `whole`.
    pub(super) fn extract(&mut self, whole: Type, id: Id, index: u32) -> Id {
        if self.module.is_its_only_part(whole) {
            return id;
        }
        let part = self.module.types.part(whole, index);
        if self
            .module
            .types
            .part_count(whole)
            .is_some_and(|count| index >= count)
        {
            return self.module.zero(part);
        }
        let ty = self.module.type_id(part);
        self.op(Spv::CompositeExtract, ty, &[id, index])
    }

    pub(super) fn pointer(&mut self, root: Root, path: &[Value]) -> Pointer {
        let (id, class, mut ty) = match root {
            Root::Slot(handle) => {
                let slot = self.function.slots[handle];
                if self.slots[handle.index()] == 0 {
                    let ty = self.module.type_id(slot.ty);
                    let id = self.local(ty);
                    if let Some(name) = slot.name {
                        self.module.writer.name(id, &self.module.symbols[name]);
                    }
                    self.module.relax(id, slot.ty);
                    self.slots[handle.index()] = id;
                }
                (self.slots[handle.index()], StorageClass::Function, slot.ty)
            }
            Root::Parameter(index) => {
                let ty = self.function.parameters[index as usize].ty;
                (self.first_parameter + index, StorageClass::Function, ty)
            }
            Root::Global(global) => match self.module.declared[global.index()] {
                Declared::Variable(pointer) => {
                    (pointer.id, pointer.class, self.module.globals[global].ty)
                }
                Declared::Resource(resource) => (
                    resource.variable,
                    StorageClass::UniformConstant,
                    self.module.globals[global].ty,
                ),
                _ => unreachable!("only a variable has an address"),
            },
            Root::Buffer => unreachable!("a place in a buffer has a layout"),
        };
        let mut chain = Words::from_slice(&[id]);
        for &value in path {
            let index = self.index(value, self.module.types.part_count(ty));
            if !self.module.is_its_only_part(ty) {
                chain.push(self.index_id(index));
            }
            ty = self.module.types.part(ty, index.constant().unwrap_or(0));
        }
        if chain.len() == 1 {
            return Pointer { id, class };
        }
        let pointee = self.module.type_id(ty);
        let pointer = self.module.pointer_type(class, pointee);
        let id = self.op(Spv::AccessChain, pointer, &chain);
        Pointer { id, class }
    }

    fn load(&mut self, root: Root, ty: Type, path: &[Value]) -> Id {
        if let Some((place, part)) = self.place(root, path) {
            return self.load_part(&place, part);
        }
        if let Root::Global(global) = root
            && let Declared::Constant(id) = self.module.declared[global.index()]
        {
            return id;
        }
        let pointer = self.pointer(root, path);
        let ty = self.module.type_id(ty);
        if pointer.class == StorageClass::Input {
            let variable = self.pointer(root, &[]).id;
            return self.load_input(variable, ty, pointer.id);
        }
        self.load_from(
            Backing::new(pointer.id, pointer.class, View::Typed),
            ty,
            pointer.id,
        )
    }

    fn store(&mut self, root: Root, path: &[Value], value: Value) {
        let ty = self.function.type_of(value, &self.module.constants);
        // An inline type has no zero, and may be one that cannot be stored.
        if value.constant().is_some() && self.module.types.inline(ty).is_some() {
            return;
        }
        let value = self.value(value);
        if let Some((place, part)) = self.place(root, path) {
            return self.store_part(&place, part, value);
        }
        let pointer = self.pointer(root, path);
        self.store_to(
            Backing::new(pointer.id, pointer.class, View::Typed),
            pointer.id,
            value,
        );
    }

    fn shuffle(&mut self, operands: &[Value], components: &[u32]) -> Id {
        let [left, right] = [0, 1].map(|index| self.typed(operands[index]));
        if left.count() > 1 && right.count() > 1 && components.len() > 1 {
            let mut words = Words::from_slice(&[left.id, right.id]);
            words.extend_from_slice(components);
            let count = components.len() as u32;
            let vector = Vector {
                count,
                ..left.vector
            };
            return self.compute(Spv::VectorShuffle, vector, &words).id;
        }
        let pick = |this: &mut Self, index: u32| match components[index as usize] {
            component if component < left.count() => this.component(left, component),
            component => this.component(right, component - left.count()),
        };
        self.generate(components.len() as u32, pick).id
    }

    fn operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Id {
        match op {
            Op::MatrixMultiply | Op::Transpose | Op::Determinant => {
                return self.matrix_operation(op, ty, operands);
            }
            Op::Interpolate(at) => return self.interpolate(at, ty, operands),
            Op::Inline(position, _) => return self.inline_instruction(position, ty, operands),
            Op::ReadClock => return self.read_clock(ty, operands[0]),
            Op::IsHelperLane => return self.is_helper_lane().id,
            Op::Wave(op) => return self.wave(op, self.module.vector_of(ty), operands).id,
            Op::Image(op) => return self.image(op, ty, operands),
            Op::BufferLength => return self.buffer_length(operands[0]).id,
            Op::BufferStride => return self.buffer_stride(operands[0]).id,
            Op::IncrementCounter | Op::DecrementCounter => return self.count(op, operands[0]).id,
            Op::RawLoad => return self.raw_load(ty, operands),
            Op::RawAtomic(atomic) => return self.raw_atomic(atomic, operands).id,
            Op::RayQuery(op) => return self.ray_query(op, ty, operands),
            Op::Input(built_in) => return self.input(built_in, ty),
            Op::Stage(op) => return self.stage_operation(op, operands),
            Op::RawStore => self.raw_store(operands),
            Op::RawStoreBits(width) => self.raw_store_bits(width.into(), operands),
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::EmitVertex { stream } => {
                self.emit_to_stream([Spv::EmitVertex, Spv::EmitStreamVertex], stream)
            }
            Op::EndPrimitive { stream } => {
                self.emit_to_stream([Spv::EndPrimitive, Spv::EndStreamPrimitive], stream);
            }
            Op::Printf(format) => self.print(format, operands),
            _ => return self.arithmetic(op, self.module.vector_of(ty), operands).id,
        }
        NO_RESULT
    }

    /// An instruction whose operands are some words and then the IR's.
    pub(super) fn plain(&mut self, op: Spv, ty: Type, head: &[u32], operands: &[Value]) -> Id {
        let mut words = Words::from_slice(head);
        words.extend(self.values(operands));
        let ty = self.module.type_id(ty);
        self.op(op, ty, &words)
    }

    fn interpolate(&mut self, at: Interpolant, ty: Type, operands: &[Value]) -> Id {
        if self.module.entry_point.stage != Stage::Pixel {
            self.wrong_stage("`EvaluateAttributeAtSample` or its kin", "pixel shaders");
        }
        self.module.require(Capability::InterpolationFunction);
        let function = match at {
            Interpolant::Centroid => Glsl::InterpolateAtCentroid,
            Interpolant::Sample => Glsl::InterpolateAtSample,
            Interpolant::Offset => Glsl::InterpolateAtOffset,
            Interpolant::Vertex => unreachable!("the passes load a vertex's value"),
        };
        let arguments = self.values(operands);
        self.glsl(function, self.module.vector_of(ty), &arguments)
            .id
    }

    fn emit_to_stream(&mut self, [only, numbered]: [Spv; 2], stream: u8) {
        if self.module.entry_point.stage != Stage::Geometry {
            self.wrong_stage("an output stream", "geometry shaders");
        }
        if stream > 0 {
            self.module.require(Capability::GeometryStreams);
        }
        if self.module.has(Capability::GeometryStreams) {
            let stream = self.module.uint(stream.into());
            self.code.push(numbered, &[stream.id]);
        } else {
            self.code.push(only, &[]);
        }
    }

    fn read_clock(&mut self, ty: Type, scope: Value) -> Id {
        let number = scope
            .constant()
            .map(|it| self.module.constants.leaf(it, 0) as u32);
        if !matches!(
            number.and_then(Scope::from_u32),
            Some(Scope::Device | Scope::Subgroup)
        ) {
            let message = "a clock's scope is `vk::DeviceScope` or `vk::SubgroupScope`";
            self.module
                .error(crate::back::codes::NOT_IN_VULKAN, message);
        }
        self.module.require(Capability::ShaderClockKHR);
        self.plain(Spv::ReadClockKHR, ty, &[], &[scope])
    }

    fn print(&mut self, format: Symbol, operands: &[Value]) {
        self.module
            .check_limit(operands.len(), limits::PARAMETERS, "arguments in a call");
        self.module
            .require_extension("SPV_KHR_non_semantic_info", Some(6));
        let set = self.module.writer.import("NonSemantic.DebugPrintf");
        let function = rspirv::spirv::NonsemanticDebugprintfOp::DebugPrintf as u32;
        let format = self.module.writer.string(&self.module.symbols[format]);
        self.plain(Spv::ExtInst, Type::VOID, &[set, function, format], operands);
    }
}

fn components(swizzle: Swizzle) -> Words {
    swizzle
        .components()
        .iter()
        .map(|&component| component.into())
        .collect()
}
