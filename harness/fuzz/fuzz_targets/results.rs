//! Result files, the history that they make, its regressions and its dashboard.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    shadeproof::fuzzing::record(&String::from_utf8_lossy(bytes)).unwrap();
});
