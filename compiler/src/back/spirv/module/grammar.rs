//! Checks the operands of inline SPIR-V against SPIR-V's grammar: their number, and which are ids.
//!
//! What the grammar does not know passes, since it may be newer.

use rspirv::dr::Operand;
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::{Capability, ImageOperands, MemoryAccess};

use super::ModuleWriter;
use crate::back::codes;
use crate::model::inline::Word;
use crate::model::types::{ScalarKind, Type};

/// An operand as the shader gave it.
#[derive(Clone, Copy)]
pub(crate) enum Given {
    /// With the type of its value, if that is known.
    Id(Option<Type>),
    /// One word.
    Literal(u32),
    Float,
    Text,
}

impl ModuleWriter<'_> {
    pub fn given(&mut self, words: &[Word]) -> Vec<Given> {
        let given = words.iter().flat_map(|&word| match word {
            Word::Literal(constant) if self.is_float(self.constants.ty(constant)) => {
                vec![Given::Float]
            }
            Word::Literal(_) => Vec::from_iter(self.words(&[word]).into_iter().map(Given::Literal)),
            Word::Text(_) => vec![Given::Text],
            Word::Value(_) | Word::Type(_) => vec![Given::Id(None)],
        });
        given.collect()
    }

    /// `results` counts the ids before the operands: none, a type's own, or a value's and its type's.
    pub fn check_instruction(&mut self, opcode: u32, results: usize, given: &[Given]) {
        use OperandKind::{IdResult, IdResultType};
        let Some(grammar) = INSTRUCTION_TABLE.lookup_opcode(opcode as _) else {
            return;
        };
        let is_result = |each: &LogicalOperand| matches!(each.kind, IdResult | IdResultType);
        let expected = grammar.operands.partition_point(is_result);
        let fault = match expected {
            _ if expected == results => self.fault(&grammar.operands[expected..], given),
            0 => Some("has no result".into()),
            1 => Some("gives no value".into()),
            _ => Some("gives a value".into()),
        };
        self.refuse(
            &format!("Op{}", grammar.opname),
            grammar.capabilities,
            fault,
        );
    }

    /// `operand` is an execution mode, a decoration or a built-in, if its number is known.
    pub fn check_enumerant(&mut self, operand: Option<Operand>, words: &[Word]) {
        if let Some(operand) = operand {
            let given = self.given(words);
            let fault = self.fault(&operand.additional_operands(), &given);
            self.refuse(
                &operand.to_string(),
                &operand.required_capabilities(),
                fault,
            );
        }
    }

    fn refuse(&mut self, name: &str, capabilities: &[Capability], fault: Option<String>) {
        let is_for_kernels = matches!(capabilities, [Capability::Kernel]) && !self.options.linkage;
        if let Some(fault) = fault.or(is_for_kernels.then(|| "is only for OpenCL".into())) {
            self.error(codes::NOT_IN_VULKAN, format!("SPIR-V's `{name}` {fault}"));
        }
    }

    fn fault(&self, expected: &[LogicalOperand], given: &[Given]) -> Option<String> {
        use OperandKind as Kind;
        let mut waiting = Vec::from_iter(expected.iter().rev().cloned());
        for (position, &operand) in (1..).zip(given) {
            let Some(next) = waiting.pop() else {
                return Some(format!("has no operand {position}"));
            };
            let (fits, wanted) = match (next.kind, operand) {
                (Kind::IdScope | Kind::IdMemorySemantics, Given::Id(Some(ty))) => {
                    (self.is_word(ty), "a 32-bit integer")
                }
                (Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics, _) => {
                    (matches!(operand, Given::Id(_)), "an id")
                }
                (Kind::LiteralFloat, _) => (
                    matches!(operand, Given::Float | Given::Literal(_)),
                    "a literal number",
                ),
                (Kind::LiteralString, _) => (matches!(operand, Given::Text), "a string"),
                // The length of each of these, or what follows it, depends on more than is known here.
                (
                    Kind::LiteralContextDependentNumber
                    | Kind::LiteralSpecConstantOpInteger
                    | Kind::PairIdRefIdRef
                    | Kind::PairIdRefLiteralInteger
                    | Kind::PairLiteralIntegerIdRef
                    | Kind::Decoration
                    | Kind::ExecutionMode
                    | Kind::LoopControl
                    | Kind::TensorAddressingOperands
                    | Kind::TensorOperands,
                    _,
                ) => return None,
                _ => (matches!(operand, Given::Literal(_)), "a literal integer"),
            };
            if !fits {
                return Some(format!("takes {wanted} as operand {position}"));
            }
            if next.quantifier == OperandQuantifier::ZeroOrMore {
                waiting.push(next.clone());
            }
            if let Given::Literal(bits) = operand {
                waiting.extend(operands_of_mask(next.kind, bits)?.into_iter().rev());
            }
        }
        let is_short = (waiting.iter()).any(|each| each.quantifier == OperandQuantifier::One);
        is_short.then(|| format!("lacks operand {}", given.len() + 1))
    }

    fn is_float(&self, ty: Type) -> bool {
        self.types
            .numeric(ty)
            .is_some_and(|it| it.scalar.kind == ScalarKind::Float)
    }

    fn is_word(&self, ty: Type) -> bool {
        self.types.numeric(ty).is_none_or(|it| {
            it.shape.count() == 1 && it.scalar.is_integer() && it.scalar.bits() == 32
        })
    }
}

/// Those that follow a literal, in the order of its bits. `None` if a bit is unknown.
fn operands_of_mask(kind: OperandKind, bits: u32) -> Option<Vec<LogicalOperand>> {
    let mut operands = Vec::new();
    for bit in (0..u32::BITS).map(|shift| bits & 1 << shift) {
        let mask = match kind {
            OperandKind::MemoryAccess => Operand::MemoryAccess(MemoryAccess::from_bits(bit)?),
            OperandKind::ImageOperands => Operand::ImageOperands(ImageOperands::from_bits(bit)?),
            _ => break,
        };
        operands.extend(mask.additional_operands());
    }
    Some(operands)
}
