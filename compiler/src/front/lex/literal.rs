//! The values of literals, for the parser and for `#if`. An error is the text of a message.

use crate::front::syntax::{FloatSuffix, IntegerSuffix, Literal};

/// The value of a `Number` token.
pub(crate) fn number(text: &str) -> Result<Literal, String> {
    match *text.as_bytes() {
        [digit @ b'0'..=b'9'] => Ok(Literal::Integer {
            value: u64::from(digit - b'0'),
            suffix: IntegerSuffix::None,
            is_decimal: true,
        }),
        [b'0', b'x' | b'X', ..] if text.contains(['p', 'P']) => float(text),
        [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
        [b'0', b'b' | b'B', ..] => integer(&text[2..], 2),
        _ => match text.as_bytes().get(count_digits(text)) {
            Some(b'.' | b'e' | b'E' | b'f' | b'F' | b'h' | b'H') => float(text),
            _ if text.starts_with('0') => integer(text, 8),
            _ => integer(text, 10),
        },
    }
}

/// Whether a float is written as `1f` or `1.0lf`.
pub(crate) fn has_suffix_not_in_dxc(text: &str) -> bool {
    matches!(
        text.as_bytes()[count_digits(text)..],
        [b'f' | b'F' | b'h' | b'H'] | [.., b'l' | b'L', _]
    )
}

/// The value of a `Character` token. An escape gives a signed byte.
pub(crate) fn character(text: &str) -> Result<i32, String> {
    let mut characters = Unescaped(&text[1..text.len() - 1]);
    match (characters.next(), characters.next()) {
        (Some(value @ ..=0xff), None) if text.contains('\\') => Ok((value as i8).into()),
        (Some(value), None) => Ok(value as i32),
        _ => Err("a character literal must hold exactly one character".to_owned()),
    }
}

/// The text between the quotes of a `String` token, with its escapes decoded.
pub(crate) fn string(text: &str) -> String {
    Unescaped(&text[1..text.len() - 1])
        .map(|value| char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Whether a numeric escape in a `String` token is more than a byte.
pub(crate) fn has_wide_escape(text: &str) -> bool {
    let is_wide = |value: &u32| *value > 0xff;
    Unescaped(text).filter(is_wide).count() > text.chars().map(u32::from).filter(is_wide).count()
}

/// The spelling of a string literal whose value is `text`.
pub(crate) fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n"))
}

fn count_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn integer(text: &str, radix: u32) -> Result<Literal, String> {
    let length = text.find(|c: char| !c.is_digit(radix.max(10)));
    let (digits, suffix) = text.split_at(length.unwrap_or(text.len()));
    let suffix = match suffix.as_bytes() {
        [] => IntegerSuffix::None,
        [b'u' | b'U'] => IntegerSuffix::Unsigned,
        _ => match suffix.to_ascii_lowercase().as_str() {
            "l" => IntegerSuffix::Long,
            "ul" | "lu" => IntegerSuffix::UnsignedLong,
            "ll" => IntegerSuffix::LongLong,
            "ull" | "llu" => IntegerSuffix::UnsignedLongLong,
            _ => return Err(format!("`{suffix:.20}` is not a suffix of integers")),
        },
    };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "this integer does not fit in 64 bits".to_owned(),
        _ if radix == 8 => "an integer that starts with 0 is octal, and has no 8 or 9".to_owned(),
        _ => format!("this is not an integer in base {radix}"),
    })?;
    Ok(Literal::Integer {
        value,
        suffix,
        is_decimal: radix == 10,
    })
}

fn float(text: &str) -> Result<Literal, String> {
    let (digits, suffix) = match text.strip_prefix("1.#INF") {
        Some(suffix) => ("inf", suffix),
        None => {
            let suffix = text.bytes().rev().take_while(u8::is_ascii_alphabetic);
            text.split_at(text.len() - suffix.count())
        }
    };
    let suffix = match suffix {
        "" => FloatSuffix::None,
        "f" | "F" => FloatSuffix::Float,
        "h" | "H" => FloatSuffix::Half,
        "l" | "L" | "lf" | "LF" => FloatSuffix::Double,
        _ => return Err(format!("`{suffix:.20}` is not a suffix of floats")),
    };
    let value = match (
        digits.strip_prefix("0x").or(digits.strip_prefix("0X")),
        suffix,
    ) {
        (Some(digits), _) => hexadecimal_float(digits),
        (None, FloatSuffix::Float) => digits.parse::<f32>().map(f64::from).ok(),
        (None, _) => digits.parse().ok(),
    };
    match value {
        Some(value) => Ok(Literal::Float { value, suffix }),
        None => Err("this is not a floating-point number".to_owned()),
    }
}

/// `1.8p-3`, after the `0x`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent
        .parse::<i32>()
        .ok()?
        .saturating_sub(4 * fraction.len() as i32);
    Some(libm::ldexp(digits as f64, exponent))
}

/// The characters of quoted text. An unknown escape is the character after the backslash.
struct Unescaped<'a>(&'a str);

impl Unescaped<'_> {
    fn take(&mut self) -> Option<char> {
        let mut characters = self.0.chars();
        let first = characters.next();
        self.0 = characters.as_str();
        first
    }

    fn digits(&mut self, mut value: u32, radix: u32, most: usize) -> u32 {
        for digit in self.0.chars().take(most).map_while(|c| c.to_digit(radix)) {
            value = value * radix + digit;
            self.0 = &self.0[1..];
        }
        value
    }
}

impl Iterator for Unescaped<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let first = self.take()?;
        if first != '\\' {
            return Some(first.into());
        }
        Some(match self.take().unwrap_or('\\') {
            'a' => 7,
            'b' => 8,
            'e' => 27,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'x' => self.digits(0, 16, 8),
            digit @ '0'..='7' => self.digits(digit as u32 - '0' as u32, 8, 2),
            other => other.into(),
        })
    }
}
