//! The files that `shadeproof bless` writes: a PNG, or text with the bits of one value a line.

use std::path::Path;

use super::image;
use crate::case::{Check, Region, Scalar};

const HEADER: &str =
    "# Recorded by `shadeproof bless`, not derived: it shows only that nothing changed.\n";

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "png")
}

pub(super) fn read(path: &Path, scalar: Scalar) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("{error}; `shadeproof bless` records it");
    if is_png(path) {
        return image::decode(&crate::files::read(path).map_err(unreadable)?);
    }
    let mut bytes = Vec::new();
    for (number, line) in (1..).zip(crate::read::read_text(path).map_err(unreadable)?.lines()) {
        let digits = line.split('#').next().unwrap_or_default().trim();
        if !digits.is_empty() {
            let bits = (digits.strip_prefix("0x"))
                .and_then(|digits| u64::from_str_radix(digits, 16).ok())
                .filter(|&bits| bits <= scalar.mask())
                .ok_or_else(|| {
                    format!("line {number} is not the bits of {}", scalar.description())
                })?;
            scalar.append(bits, &mut bytes);
        }
    }
    Ok(bytes)
}

/// What the file at `path` holds when it records `actual`.
pub(crate) fn contents(
    check: &Check,
    path: &Path,
    scalar: Scalar,
    actual: &[u8],
) -> Result<Vec<u8>, String> {
    if !is_png(path) {
        let line = |bytes| {
            let bits = scalar.read(bytes);
            format!("{} # {}\n", scalar.show_bits(bits), scalar.show(bits))
        };
        let lines: String = actual.chunks_exact(scalar.size()).map(line).collect();
        return Ok([HEADER, &lines].concat().into_bytes());
    }
    match check.region {
        Region::Texels {
            size: [width, height, depth],
            ..
        } if scalar == Scalar::Unorm8 && actual.len() == 4 * (width * height * depth) as usize => {
            Ok(image::encode([width, height * depth], actual))
        }
        _ => Err("only an rgba8unorm texture is recorded as a PNG".into()),
    }
}
