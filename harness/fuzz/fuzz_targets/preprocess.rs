//! The lexer and the preprocessor.

#![no_main]

use shadeproof_fuzz::arbitrary;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lines = [
        "hlslc --emit preprocessed any.hlsl",
        "dxc -P -flegacy-macro-expansion any.hlsl",
        "glslang -E any.hlsl",
    ];
    arbitrary::compile(lines[bytes.len() % lines.len()], bytes).expect("it is refused");
});
