//! Words from any file in, a parsed module out. What rspirv would panic on is refused first.

use std::iter;

use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{self, Instruction, Module, ModuleHeader};
use rspirv::grammar;
use rspirv::spirv::Op;

pub(super) const HEADER_WORDS: usize = 5;

/// Operations that `OpSpecConstantOp` cannot name, and whose operands rspirv cannot read there.
const NOT_FOLDABLE: [Op; 4] = [
    Op::Constant,
    Op::SpecConstant,
    Op::SpecConstantOp,
    Op::Switch,
];

/// Debug information is left out, since rspirv refuses it and it says nothing that a run needs.
pub(crate) fn load(words: &[u32]) -> Result<Module, String> {
    let mut kept = words[..HEADER_WORDS.min(words.len())].to_vec();
    let mut debug_sets = Vec::new();
    for instruction in instructions(words) {
        let (at, instruction) = instruction?;
        match (Op::from_u32(instruction[0] & 0xffff), instruction) {
            (Some(Op::ExtInstImport), &[_, set, ref name @ ..]) if is_debug_set(name) => {
                debug_sets.push(set)
            }
            (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), &[_, _, _, set, ..])
                if debug_sets.contains(&set) => {}
            _ => kept.extend(instruction),
        }
        if let &[first, _, _, folded, ..] = instruction
            && first & 0xffff == Op::SpecConstantOp as u32
            && Op::from_u32(folded).is_none_or(|op| NOT_FOLDABLE.contains(&op))
        {
            return Err(malformed(
                at,
                "names an operation that cannot be specialised",
            ));
        }
    }
    let mut loader = Loader::default();
    parse_words(kept, &mut loader).map_err(|error| error.to_string())?;
    let mut module = loader.inner.module();
    module.execution_modes.extend(loader.modes_with_ids);
    for global in &mut module.types_global_values {
        if let Some(&(_, class)) = (loader.disguised.iter()).find(|(id, _)| *id == global.result_id)
        {
            global.class = class;
        }
    }
    Ok(module)
}

/// rspirv reads the globals of descriptor heaps and then has no place for them, so they pass through
/// it as `OpUndef`. It has none for `OpExecutionModeId` either.
#[derive(Default)]
struct Loader {
    inner: dr::Loader,
    is_past_globals: bool,
    modes_with_ids: Vec<Instruction>,
    disguised: Vec<(Option<u32>, &'static grammar::Instruction<'static>)>,
}

impl Consumer for Loader {
    fn initialize(&mut self) -> ParseAction {
        self.inner.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.inner.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.inner.consume_header(header)
    }

    fn consume_instruction(&mut self, mut instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::ExecutionModeId => {
                self.modes_with_ids.push(instruction);
                return ParseAction::Continue;
            }
            Op::Function => self.is_past_globals = true,
            Op::UntypedVariableKHR | Op::ConstantSizeOfEXT if !self.is_past_globals => {
                self.disguised
                    .push((instruction.result_id, instruction.class));
                instruction.class = Instruction::new(Op::Undef, None, None, Vec::new()).class;
            }
            _ => {}
        }
        self.inner.consume_instruction(instruction)
    }
}

fn is_debug_set(name: &[u32]) -> bool {
    let name = Vec::from_iter(name.iter().flat_map(|word| word.to_le_bytes()));
    name.starts_with(b"NonSemantic.Shader.DebugInfo.") || name.starts_with(b"OpenCL.DebugInfo.")
}

/// Each instruction, with the index of its first word. An error is the last item.
pub(super) fn instructions(words: &[u32]) -> impl Iterator<Item = Result<(usize, &[u32]), String>> {
    let read = |at: usize| {
        let length = *words.get(at)? as usize >> 16;
        Some(match words.get(at..at + length) {
            None => Err(malformed(at, "is cut short")),
            Some([]) => Err(malformed(at, "has a length of zero")),
            Some(instruction) => Ok((at, instruction)),
        })
    };
    iter::successors(read(HEADER_WORDS), move |last| {
        let (at, instruction) = last.as_ref().ok()?;
        read(at + instruction.len())
    })
}

fn malformed(at: usize, problem: &str) -> String {
    format!("the instruction at byte {} {problem}", at * 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(instruction: &[u32]) -> String {
        let header = [rspirv::spirv::MAGIC_NUMBER, 0x0001_0000, 0, 9, 0];
        load(&[&header, instruction].concat()).unwrap_err()
    }

    #[test]
    fn a_file_that_ends_inside_a_name_is_refused() {
        let said = refusal(&[8 << 16 | Op::Name as u32, 1, u32::from_le_bytes(*b"main")]);
        assert_eq!(said, "the instruction at byte 20 is cut short");
    }

    #[test]
    fn debug_information_is_left_out() {
        let mut options = hlslc::Options::default();
        options.debug_information = hlslc::DebugInformation::WithSource;
        let text = "float main(float a : A) : SV_Target { float b = sqrt(a); return b; }";
        let shader = hlslc::Compiler::new().compile(hlslc::Source::text("a.hlsl", text), &options);
        let module = load(shader.unwrap().words()).unwrap();
        let extended = module
            .all_inst_iter()
            .filter(|each| each.class.opcode == Op::ExtInst);
        assert_eq!(extended.count(), 1);
    }

    #[test]
    fn a_constant_is_no_operation_to_specialise() {
        for op in NOT_FOLDABLE {
            let said = refusal(&[
                7 << 16 | Op::SpecConstantOp as u32,
                1,
                2,
                op as u32,
                3,
                4,
                5,
            ]);
            assert!(said.ends_with("cannot be specialised"), "{said}");
        }
    }
}
