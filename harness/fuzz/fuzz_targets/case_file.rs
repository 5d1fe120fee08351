//! The readers of all three formats of case file.

#![no_main]

use shadeproof::fuzzing::read_case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_case(&String::from_utf8_lossy(bytes));
});
