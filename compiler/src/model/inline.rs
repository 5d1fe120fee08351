//! What a shader writes in SPIR-V's own numbers, and the values that the host specialises.
//!
//! Only the emitter gives these a meaning. The tree and the IR refer to them by their positions.

use rustc_hash::FxHashMap;

use crate::base::arena::Handle;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::model::constant::Constant;
use crate::model::global::Global;
use crate::model::op::{Effect, Op};
use crate::model::types::Type;
use crate::model::varying::Annotation;

#[derive(Clone, Debug, Default)]
pub(crate) struct Inline {
    instructions: Vec<Instruction>,
    annotations: Vec<Vec<Note>>,
    specialised: Vec<Specialised>,
    pub globals: FxHashMap<Handle<Global>, Annotation>,
    /// By name and place, which together tell functions apart.
    pub functions: FxHashMap<(Symbol, Span), Annotation>,
    /// What is declared together with a type.
    pub types: FxHashMap<Type, Vec<Annotation>>,
    /// The opcode and the operands of each `vk::ext_type`.
    pub numbered_types: FxHashMap<u32, (u32, Vec<Word>)>,
}

/// What an [`Op::Inline`] stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Instruction {
    /// `None` only declares what its annotation needs.
    pub opcode: Option<u32>,
    /// The extended instruction set that the opcode belongs to.
    pub set: Option<Symbol>,
    pub operands: Vec<Operand>,
    /// Its decorations go on the result.
    pub annotation: Option<Annotation>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    /// The id of the operation's next operand.
    Value,
    /// A pointer to the operation's next operand, which is an l-value in the tree. In the IR it is
    /// an address or a handle.
    Reference,
    Fixed(Word),
}

/// An operand that is known at compile time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Word {
    Literal(Constant),
    Text(Symbol),
    /// The id of a [`Specialised`] value, which may be a plain constant.
    Value(u32),
    Type(Type),
}

/// One attribute.
#[derive(Clone, Debug)]
pub(crate) enum Note {
    Capability(u32),
    Extension(Symbol),
    Decoration(u32, Vec<Word>),
    Mode(u32, Vec<Word>),
}

/// A value that is constant once the host has set the specialisation constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Specialised {
    Constant(Constant),
    Global(Handle<Global>),
    /// On two 32-bit integers, with a result of this type.
    Operation(Op, Type, [u32; 2]),
}

impl Inline {
    /// The operation that stands for a new instruction.
    pub fn add_instruction(&mut self, instruction: Instruction, effect: Effect) -> Op {
        self.instructions.push(instruction);
        Op::Inline(self.instructions.len() as u32 - 1, effect)
    }

    pub fn instruction(&self, position: u32) -> &Instruction {
        &self.instructions[position as usize]
    }

    pub fn add_annotation(&mut self, notes: Vec<Note>) -> Annotation {
        self.annotations.push(notes);
        Annotation(self.annotations.len() as u32 - 1)
    }

    pub fn notes(&self, annotation: Option<Annotation>) -> &[Note] {
        annotation.map_or(&[], |Annotation(position)| {
            &self.annotations[position as usize]
        })
    }

    /// Equal values get one position, so that arrays whose lengths they are have one type.
    pub fn add_specialised(&mut self, value: Specialised) -> u32 {
        let known = self.specialised.iter().position(|&each| each == value);
        known.unwrap_or_else(|| {
            self.specialised.push(value);
            self.specialised.len() - 1
        }) as u32
    }

    pub fn specialised(&self, position: u32) -> Specialised {
        self.specialised[position as usize]
    }
}

impl Instruction {
    /// For each operand of the operation, whether it is passed by reference.
    pub fn references(&self) -> impl Iterator<Item = bool> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Value => Some(false),
            Operand::Reference => Some(true),
            Operand::Fixed(_) => None,
        })
    }
}
