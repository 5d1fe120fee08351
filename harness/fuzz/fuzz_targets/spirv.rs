//! Both readers of SPIR-V: the listing, and the harness's reflection.

#![no_main]

use hlslc::{listing, words_from_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(words) = words_from_bytes(bytes) {
        drop(listing(&words));
        shadeproof::fuzzing::reflect(&words);
    }
});
