//! The readers of every format of case file: our own, offload-test-suite's, vkd3d's and Amber's.
//! Then the binding of what they read.

#![no_main]

use shadeproof::fuzzing::read_case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_case(&String::from_utf8_lossy(bytes));
});
