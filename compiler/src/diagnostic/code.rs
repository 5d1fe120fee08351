//! The stable numbers of errors and warnings.

use std::fmt;

/// A kind of error or warning. It prints as `E0201`, or as `W0301` if a flag can silence it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code(pub(crate) &'static CodeEntry);

/// What [`codes!`] records about a [`Code`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CodeEntry {
    pub(crate) number: u16,
    pub(crate) summary: &'static str,
    /// For a warning, the `NAME` in `-Wno-NAME`.
    pub(crate) flag: Option<&'static str>,
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = if self.0.flag.is_some() { 'W' } else { 'E' };
        write!(formatter, "{letter}{:04}", self.0.number)
    }
}

/// Declares a stage's codes as constants, and `ALL` as the list of them.
///
/// ```text
/// codes! {
///     UNDECLARED = 301, "A name is used but not declared.";
///     TRUNCATION = 302, "A vector is implicitly truncated.", warning "conversion";
/// }
/// ```
macro_rules! codes {
    (@flag) => { None };
    (@flag $flag:literal) => { Some($flag) };
    ($($name:ident = $number:literal, $summary:literal $(, warning $flag:literal)?;)*) => {
        $(
            #[doc = $summary]
            pub(crate) const $name: $crate::diagnostic::Code =
                $crate::diagnostic::Code(&$crate::diagnostic::CodeEntry {
                    number: $number,
                    summary: $summary,
                    flag: $crate::diagnostic::codes!(@flag $($flag)?),
                });
        )*

        /// Every code of this stage.
        pub(crate) const ALL: &[$crate::diagnostic::Code] = &[$($name),*];
    };
}

pub(crate) use codes;

/// Every code of the compiler, by stage.
const STAGES: &[&[Code]] = &[
    crate::preprocess::codes::ALL,
    crate::parse::codes::ALL,
    crate::check::codes::ALL,
    crate::builtins::ALL,
    crate::expand::entry::codes::ALL,
    crate::lower::codes::ALL,
    crate::passes::codes::ALL,
    crate::emit::codes::ALL,
];

/// Whether `-Wno-NAME` with this name silences anything.
pub(crate) fn is_warning_flag(name: &str) -> bool {
    let mut codes = STAGES.iter().copied().flatten();
    codes.any(|code| code.0.flag == Some(name))
}

#[cfg(test)]
mod tests {
    use super::STAGES;

    const HEADING: &str = "| Code | Flag | Meaning |\n|---|---|---|\n";

    #[test]
    fn the_manual_lists_each_code_once() {
        let mut codes = STAGES.concat();
        codes.sort_by_key(|code| code.0.number);
        let mut expected = String::new();
        for code in &codes {
            let flag = code
                .0
                .flag
                .map(|flag| format!("`{flag}`"))
                .unwrap_or_default();
            expected += &format!("| {code} | {flag} | {} |\n", code.0.summary);
        }
        assert!(
            codes.is_sorted_by(|a, b| a.0.number < b.0.number),
            "{expected}"
        );

        crate::manual::assert_page_ends_with("diagnostics.md", HEADING, &expected);
    }
}
