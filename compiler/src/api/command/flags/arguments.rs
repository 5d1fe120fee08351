//! A cursor over the arguments of another tool's command line, and the flags that all tools share.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;

use crate::{Options, RegisterClass};

#[derive(Clone)]
pub(crate) struct Arguments(VecDeque<String>);

impl Arguments {
    pub(crate) fn new(arguments: Vec<OsString>) -> Result<Self, String> {
        let text = |argument: OsString| {
            let unreadable = |bytes: OsString| format!("{} is not Unicode", bytes.display());
            argument.into_string().map_err(unreadable)
        };
        arguments
            .into_iter()
            .map(text)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Replaces each `@FILE` with the arguments in that file.
    pub(crate) fn with_response_files(self) -> Result<Self, String> {
        let mut expanded = VecDeque::new();
        for argument in self.0 {
            if let Some(path) = argument.strip_prefix('@') {
                let bytes = fs::read(path)
                    .map_err(|error| format!("cannot read the response file {path}: {error}"))?;
                expanded.extend(split_response(&encoding_rs::UTF_8.decode(&bytes).0));
            } else {
                expanded.push_back(argument);
            }
        }
        Ok(Self(expanded))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The next flag or input. Empty arguments, which builds make from unset variables, are skipped.
    pub(crate) fn take(&mut self) -> Option<String> {
        std::iter::from_fn(|| self.0.pop_front()).find(|argument| !argument.is_empty())
    }

    /// Takes the next argument only if `read` makes something of it.
    pub(crate) fn take_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = read(self.0.front()?)?;
        self.0.pop_front();
        Some(value)
    }

    pub(crate) fn take_number(&mut self) -> Option<u32> {
        self.take_if(|text| text.parse().ok())
    }

    /// The argument that must follow `flag`.
    pub(crate) fn value(&mut self, flag: &str) -> Result<String, String> {
        self.0
            .pop_front()
            .ok_or_else(|| format!("{flag} needs a value"))
    }

    /// The value of `flag`: `joined` if something was written against the flag, else what follows.
    pub(crate) fn joined_or_next(&mut self, flag: &str, joined: &str) -> Result<String, String> {
        if joined.is_empty() {
            self.value(flag)
        } else {
            Ok(joined.to_owned())
        }
    }

    pub(crate) fn number(&mut self, flag: &str) -> Result<u32, String> {
        number(flag, &self.value(flag)?)
    }
}

impl<T: Into<String>> FromIterator<T> for Arguments {
    fn from_iter<I: IntoIterator<Item = T>>(arguments: I) -> Self {
        Self(arguments.into_iter().map(Into::into).collect())
    }
}

pub(crate) fn number(flag: &str, text: &str) -> Result<u32, String> {
    text.parse()
        .map_err(|_| format!("{flag} needs a number, not `{text}`"))
}

/// The complaint about a flag that would change the result.
pub(crate) fn unsupported(flag: &str) -> String {
    format!("{flag} is not supported by hlslc")
}

/// `-D NAME` or `-D NAME=VALUE`.
pub(crate) fn define(options: &mut Options, definition: &str) {
    let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
    if !definition.is_empty() {
        options.defines.push((name.to_owned(), value.to_owned()));
    }
}

/// `-U NAME`, which also cancels an earlier `-D`.
pub(crate) fn undefine(options: &mut Options, name: &str) {
    options.defines.retain(|(defined, _)| defined != name);
    options.undefines.push(name.to_owned());
}

pub(crate) fn register_class(letter: &str) -> Option<RegisterClass> {
    match letter {
        "b" => Some(RegisterClass::ConstantBuffer),
        "t" => Some(RegisterClass::ShaderResource),
        "u" => Some(RegisterClass::UnorderedAccess),
        "s" => Some(RegisterClass::Sampler),
        _ => None,
    }
}

/// The class and number of a register such as `t3`.
pub(crate) fn register(text: &str) -> Option<(RegisterClass, u32)> {
    let (letter, number) = text.split_at_checked(1)?;
    Some((register_class(letter)?, number.parse().ok()?))
}

/// Splits at white space outside double quotes. A backslash is itself, since these files hold
/// Windows paths, unless it escapes a quote. A line that starts with `#` is a comment.
fn split_response(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    for line in text.lines().filter(|line| !is_comment(line)) {
        let mut letters = line.chars().peekable();
        let mut word = String::new();
        let mut quoted = false;
        while let Some(letter) = letters.next() {
            match letter {
                '\\' if letters.next_if_eq(&'"').is_some() => word.push('"'),
                '"' => quoted = !quoted,
                _ if letter.is_whitespace() && !quoted => words.push(std::mem::take(&mut word)),
                _ => word.push(letter),
            }
        }
        words.push(word);
    }
    words.retain(|word| !word.is_empty());
    words
}
