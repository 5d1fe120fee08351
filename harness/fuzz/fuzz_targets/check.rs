//! The parser, the checker and the tree printer.

#![no_main]

use shadeproof_fuzz::arbitrary;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let version = ["2016", "2018", "2021", "202x"][bytes.len() % 4];
    let line = format!("hlslc --emit tree --hlsl-version {version} -DT=float3 any.hlsl");
    arbitrary::compile(&line, bytes).expect("it is refused");
});
