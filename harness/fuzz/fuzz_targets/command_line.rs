//! The four command lines. The first line of the input is one, and the rest is its shader.

#![no_main]

use shadeproof_fuzz::arbitrary;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let end = bytes.iter().position(|&byte| byte == b'\n');
    let (line, shader) = bytes.split_at(end.unwrap_or(bytes.len()));
    // A response file would be read from the disk.
    if !line.contains(&b'@') {
        arbitrary::compile(&String::from_utf8_lossy(line), shader);
    }
});
