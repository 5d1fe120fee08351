//! The parser, the checker and the tree printer.

#![no_main]

use shadeproof_fuzz::{arbitrary, choices};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    arbitrary::print(bytes, choices(bytes), hlslc::Form::Tree);
});
