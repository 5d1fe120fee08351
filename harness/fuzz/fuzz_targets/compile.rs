//! The whole compiler, for every target and product. A module that spirv-val refuses is a finding.

#![no_main]

use shadeproof_fuzz::arbitrary::{self, Random};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The flags change with the length, so that any shader serves as a seed as it is.
    let mut random = Random(bytes.len() as u64);
    let line = arbitrary::command_line(&String::from_utf8_lossy(bytes), &mut random);
    arbitrary::compile(&line, bytes).expect("it is refused");
});
