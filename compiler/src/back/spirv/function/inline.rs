//! Instructions of inline SPIR-V, and the pointers into buffers that they take.

use rspirv::spirv::Op as Spv;

use super::FunctionWriter;
use super::instruction::NO_RESULT;
use super::place::{Part, Place};
use crate::back::codes;
use crate::back::spirv::module::buffer::{View, stored};
use crate::back::spirv::module::grammar::Given;
use crate::back::spirv::module::inline::Decorated;
use crate::back::spirv::module::resource::Form;
use crate::back::spirv::module::types::UINT;
use crate::back::spirv::writer::{Id, Words};
use crate::middle::ir::{Root, Value};
use crate::model::inline::Operand;
use crate::model::types::Type;

const NO_POINTER: &str = "the layout of this buffer gives this part of it no pointer";

impl FunctionWriter<'_, '_> {
    pub(super) fn inline_instruction(&mut self, position: u32, ty: Type, values: &[Value]) -> Id {
        let instruction = self.module.inline.instruction(position);
        let Some(opcode) = instruction.opcode else {
            self.module
                .apply(instruction.annotation, Decorated::Nothing);
            return NO_RESULT;
        };
        self.module.refuse_inline_for_naga();
        let (mut words, mut values) = (Words::new(), values.iter());
        let has_result = ty != Type::VOID || instruction.set.is_some();
        let id = if has_result {
            self.module.writer.id()
        } else {
            NO_RESULT
        };
        if has_result {
            words.extend([self.module.type_id(ty), id]);
        }
        if let Some(set) = instruction.set {
            words.extend([self.module.writer.import(&self.module.symbols[set]), opcode]);
        } else {
            self.module.imply_for_opcode(opcode);
        }
        let mut given = Vec::new();
        for &operand in &instruction.operands {
            if let Operand::Fixed(word) = operand {
                words.extend(self.module.words(&[word]));
                given.extend(self.module.given(&[word]));
            } else if let Some(&value) = values.next() {
                words.push(self.inline_operand(operand, value));
                let ty = self.function.type_of(value, &self.module.constants);
                given.push(Given::Id(Some(ty)));
            }
        }
        if instruction.set.is_none() {
            let results = if has_result { 2 } else { 0 };
            self.module.check_instruction(opcode, results, &given);
        }
        self.code.push_numbered(
            instruction.set.map_or(opcode, |_| Spv::ExtInst as u32),
            &words,
        );
        let target = if has_result {
            Decorated::Id(id)
        } else {
            Decorated::Nothing
        };
        self.module.apply(instruction.annotation, target);
        id
    }

    /// The pointer to a place, which may have a layout.
    pub(super) fn pointer_to_place(&mut self, root: Root, path: &[Value]) -> Id {
        let Some((place, part)) = self.place(root, path) else {
            return self.pointer(root, path).id;
        };
        let pointee = match (place.memory.view, part) {
            (View::Typed, Part::Vector(vector)) => self.module.vector_type(stored(vector)),
            (View::Typed, Part::Whole(layout)) => self.module.stored_type(layout),
            (View::Words, Part::Vector(UINT)) => {
                return self.word_pointer(place.memory, place.address);
            }
            _ => {
                self.module.error(codes::NOT_IN_VULKAN, NO_POINTER);
                return NO_RESULT;
            }
        };
        if place.chain.is_empty() {
            // The whole of a block, whose type is its own.
            let block = self.resource(path[0]).map(|_| self.buffer(path[0]).2.ty);
            return self.memory_pointer(place.memory, &[], block.unwrap_or(pointee));
        }
        self.memory_pointer(place.memory, &place.chain, pointee)
    }

    /// The pointer to a value of an inline type in a buffer, and the id of that type.
    pub(super) fn opaque_pointer(&mut self, place: &Place, ty: Type) -> (Id, Id) {
        if place.memory.view != View::Typed {
            self.module.error(codes::NOT_IN_VULKAN, NO_POINTER);
        }
        let ty = self.module.type_id(ty);
        (self.memory_pointer(place.memory, &place.chain, ty), ty)
    }

    /// A buffer is a pointer however it is passed.
    fn inline_operand(&mut self, operand: Operand, value: Value) -> Id {
        if self.resource(value).is_none() {
            return self.value(value);
        }
        let bound = self.handle(value);
        let ty = match (bound.resource.form, operand) {
            (Form::Buffer(block) | Form::Texels(_, block), _) => {
                let (_, memory, _) = self.buffer(value);
                return self.memory_pointer(memory, &[], block.ty);
            }
            (Form::Texture(texture), Operand::Reference) => self.module.descriptor_type(texture),
            (Form::Opaque(ty), Operand::Reference) => ty,
            (Form::Combined, _) => {
                let message = "a combined sampler has no id of its own";
                self.module.error(codes::NOT_IN_VULKAN, message);
                return NO_RESULT;
            }
            _ => return self.load_descriptor(bound),
        };
        self.descriptor_pointer(bound, bound.resource.variable, ty)
    }
}
