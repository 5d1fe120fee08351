//! Words from any file in, a parsed module out. What rspirv would panic on is refused first.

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
    let mut at = HEADER_WORDS;
    while let Some(&first) = words.get(at) {
        let malformed = |problem| format!("the instruction at byte {} {problem}", at * 4);
        let instruction = words.get(at..at + (first >> 16) as usize);
        match instruction.ok_or_else(|| malformed("is cut short"))? {
            [] => return Err(malformed("has a length of zero")),
            &[_, _, _, folded, ..]
                if first & 0xffff == Op::SpecConstantOp as u32
                    && Op::from_u32(folded).is_none_or(|op| NOT_FOLDABLE.contains(&op)) =>
            {
                return Err(malformed("names an operation that cannot be specialised"));
            }
            instruction => at += instruction.len(),
        }
    }
    dr::load_words(words).map_err(|error| error.to_string())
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
