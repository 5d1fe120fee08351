//! Numbers as C's `strtol` and `strtod` read them, which is how both outside suites write theirs.

use crate::case::{Class, Number, Scalar, Unrunnable};

/// The bits of `text` as a `scalar`.
pub(super) fn bits(text: &str, scalar: Scalar) -> Result<u64, Unrunnable> {
    let bits = match (scalar, scalar.class()) {
        // Read directly, because going through `f64` would round twice.
        (Scalar::F32, _) if let Ok(number) = text.parse::<f32>() => Some(number.to_bits().into()),
        (_, Class::Float) => float(text).map(|number| scalar.encode(number)),
        _ => integer(text).and_then(|number| Number::Integer(number).bits(scalar)),
    };
    bits.ok_or_else(|| Unrunnable::Invalid(format!("`{text}` is not {}", scalar.description())))
}

/// The bytes of several numbers of one type.
pub(super) fn bytes(
    texts: impl IntoIterator<Item = impl AsRef<str>>,
    scalar: Scalar,
) -> Result<Vec<u8>, Unrunnable> {
    let mut bytes = Vec::new();
    for text in texts {
        scalar.append(bits(text.as_ref(), scalar)?, &mut bytes);
    }
    Ok(bytes)
}

/// A size, an index or a mask.
pub(super) fn count(text: &str) -> Result<u32, Unrunnable> {
    integer(text)
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| Unrunnable::Invalid(format!("`{text}` is not an unsigned 32-bit integer")))
}

pub(super) fn integer(text: &str) -> Option<i128> {
    let (negative, text) = split_sign(text);
    let (radix, digits) = match (strip_hexadecimal(text), text.strip_prefix('0')) {
        (Some(digits), _) => (16, digits),
        (_, Some(digits)) if !digits.is_empty() => (8, digits),
        _ => (10, text),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if negative { -magnitude } else { magnitude })
}

fn float(text: &str) -> Option<f64> {
    let (negative, unsigned) = split_sign(text);
    let Some(digits) = strip_hexadecimal(unsigned) else {
        return text.parse().ok();
    };
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i32;
    let magnitude = libm::ldexp(mantissa as f64, exponent);
    Some(if negative { -magnitude } else { magnitude })
}

fn split_sign(text: &str) -> (bool, &str) {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    (text.starts_with('-'), unsigned)
}

fn strip_hexadecimal(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for (text, scalar, expected) in [
            ("-1", Scalar::U32, 0xffff_ffff),
            ("0X1f", Scalar::I16, 31),
            ("010", Scalar::U32, 8),
            ("18446744073709551615", Scalar::U64, u64::MAX),
            ("-0", Scalar::F32, 0x8000_0000),
            (".5", Scalar::F32, 0x3f00_0000),
            ("-Inf", Scalar::F32, 0xff80_0000),
            ("-NAN", Scalar::F32, 0xffc0_0000),
            ("1e100", Scalar::F32, 0x7f80_0000),
            ("-0x1.8p+1", Scalar::F32, 0xc040_0000),
            ("0x0.0000000000001p-1022", Scalar::F64, 1),
        ] {
            assert_eq!(bits(text, scalar), Ok(expected), "{text}");
        }
    }

    #[test]
    fn refuses_what_does_not_fit() {
        for (text, scalar) in [
            ("65536", Scalar::U16),
            ("1.5", Scalar::I32),
            ("", Scalar::F32),
        ] {
            assert!(bits(text, scalar).is_err(), "{text}");
        }
    }
}
