//! A module as source text, to be compiled into a host program.

#[derive(Clone, Debug)]
pub(crate) enum Array {
    /// Words and commas only, to be included between braces.
    Numbers,
    /// Words between braces.
    Initializer,
    /// A C header that defines `uint32_t` words under this name.
    Words(String),
    /// A C header that defines bytes under this name, as DXC's `-Fh` does.
    Bytes(String),
    /// The same as `Words`, but `static` and with its own `#include`.
    StandaloneWords(String),
    Rust(String),
}

impl Array {
    pub(crate) fn text(&self, words: &[u32]) -> String {
        let hexadecimal = || {
            rows(
                words.iter().map(|word| format!("{word:#010x}")).collect(),
                8,
            )
        };
        let count = words.len();
        match self {
            Self::Numbers => format!("{}\n", hexadecimal()),
            Self::Initializer => format!("{{\n{}\n}}\n", hexadecimal()),
            Self::Words(name) => format!(
                "#pragma once\nconst uint32_t {name}[] = {{\n{}\n}};\n",
                hexadecimal()
            ),
            Self::Bytes(name) => {
                let bytes = words.iter().flat_map(|word| word.to_le_bytes());
                let bytes = rows(bytes.map(|byte| format!("{byte:#04x}")).collect(), 16);
                format!("const unsigned char {name}[] = {{\n{bytes}\n}};\n")
            }
            Self::StandaloneWords(name) => format!(
                "#pragma once\n#include <stdint.h>\n\n\
                 static const uint32_t {name}[{count}] = {{\n{}\n}};\n",
                hexadecimal()
            ),
            Self::Rust(name) => format!(
                "pub static {name}: [u32; {count}] = [\n{},\n];\n",
                hexadecimal()
            ),
        }
    }
}

/// Accepts a name that is an identifier in both C and Rust.
pub(crate) fn checked_name(name: &str) -> Result<String, String> {
    if name == identifier(name) {
        Ok(name.to_owned())
    } else {
        Err(format!("`{name}` cannot be the name of an array"))
    }
}

/// `stem`, unless nothing of it would be left in an identifier. Then its code points stand for it:
/// `u8272` for `色`.
pub(crate) fn legible(stem: &str) -> String {
    if stem.contains(|letter: char| letter.is_ascii_alphanumeric()) {
        return stem.to_owned();
    }
    let points = stem.chars().map(|letter| format!("u{:04x}", letter as u32));
    points.collect::<Vec<_>>().join("_")
}

/// The identifier nearest to `text`: `blur_frag` for `blur.frag`.
pub(crate) fn identifier(text: &str) -> String {
    let name = text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|letter: char| !letter.is_ascii_digit()) {
        name
    } else {
        format!("_{name}")
    }
}

fn rows(numbers: Vec<String>, per_row: usize) -> String {
    let rows = numbers.chunks(per_row).map(|row| row.join(", "));
    format!("    {}", rows.collect::<Vec<_>>().join(",\n    "))
}
