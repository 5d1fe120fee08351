//! The harness's own parser of HLSL, its printer, its evaluator and its reducer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    shadeproof::fuzzing::evaluate(&String::from_utf8_lossy(bytes));
});
