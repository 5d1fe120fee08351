//! Words from any file in, a parsed module out. What rspirv would panic on is refused first.

use std::iter;

use rspirv::dr::{self, Module};
use rspirv::spirv::Op;

pub(super) const HEADER_WORDS: usize = 5;

/// Operations that `OpSpecConstantOp` cannot name, and whose operands rspirv cannot read there.
const NOT_FOLDABLE: [Op; 4] = [
    Op::Constant,
    Op::SpecConstant,
    Op::SpecConstantOp,
    Op::Switch,
];

pub(super) fn load(words: &[u32]) -> Result<Module, String> {
    for instruction in instructions(words) {
        if let (at, &[first, _, _, folded, ..]) = instruction?
            && first & 0xffff == Op::SpecConstantOp as u32
            && Op::from_u32(folded).is_none_or(|op| NOT_FOLDABLE.contains(&op))
        {
            return Err(malformed(
                at,
                "names an operation that cannot be specialised",
            ));
        }
    }
    dr::load_words(words).map_err(|error| error.to_string())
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
