//! The whole compiler. A module that spirv-val refuses is a finding.

#![no_main]

use shadeproof_fuzz::{arbitrary, choices};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arbitrary::compile(bytes, choices(bytes));
});
