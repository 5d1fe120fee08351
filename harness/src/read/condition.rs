//! The conditions of both outside suites: names joined by `&`, `|`, `!` and parentheses, where `&`
//! binds tighter than `|` and either may be doubled.

use crate::case::Unrunnable;

const OPERATORS: [char; 5] = ['&', '|', '!', '(', ')'];
const MAX_DEPTH: usize = 64;

/// Ordered so that "and" is the least of its operands and "or" the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    False,
    /// It depends on something that the file's reader cannot know, such as the driver.
    Unknown,
    True,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

/// Evaluates `text`, asking `lookup` about every name in it.
pub(super) fn evaluate(text: &str, lookup: impl FnMut(&str) -> Truth) -> Result<Truth, Unrunnable> {
    let mut parser = Parser { rest: text, lookup };
    parser
        .any(0)
        .filter(|_| parser.rest.trim().is_empty())
        .ok_or_else(|| Unrunnable::Invalid(format!("`{}` is not a condition", text.trim())))
}

struct Parser<'a, Lookup> {
    rest: &'a str,
    lookup: Lookup,
}

impl<Lookup: FnMut(&str) -> Truth> Parser<'_, Lookup> {
    fn any(&mut self, depth: usize) -> Option<Truth> {
        let mut truth = self.all(depth)?;
        while self.eat("||") || self.eat("|") {
            truth = truth.max(self.all(depth)?);
        }
        Some(truth)
    }

    fn all(&mut self, depth: usize) -> Option<Truth> {
        let mut truth = self.operand(depth)?;
        while self.eat("&&") || self.eat("&") {
            truth = truth.min(self.operand(depth)?);
        }
        Some(truth)
    }

    fn operand(&mut self, depth: usize) -> Option<Truth> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat("!") {
            return Some(match self.operand(depth + 1)? {
                Truth::Unknown => Truth::Unknown,
                known => (known == Truth::False).into(),
            });
        }
        if self.eat("(") {
            return self.any(depth + 1).filter(|_| self.eat(")"));
        }
        let end = self.rest.find(OPERATORS).unwrap_or(self.rest.len());
        let name = self.rest[..end].trim();
        self.rest = &self.rest[end..];
        (!name.is_empty()).then(|| (self.lookup)(name))
    }

    fn eat(&mut self, operator: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(operator);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn truth(text: &str) -> Result<Truth, Unrunnable> {
        evaluate(text, |name| match name {
            "yes" => Truth::True,
            "no" => Truth::False,
            _ => Truth::Unknown,
        })
    }

    #[test]
    fn follows_precedence_and_keeps_doubt() {
        for (text, expected) in [
            ("yes | yes & no", Truth::True),
            ("(yes || yes) && no", Truth::False),
            ("!no&!(no)", Truth::True),
            ("!maybe", Truth::Unknown),
            ("maybe && no", Truth::False),
            ("maybe || yes", Truth::True),
        ] {
            assert_eq!(truth(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn refuses_malformed_text() {
        for text in ["", "yes &", "(yes", "yes)", &"(".repeat(100_000)] {
            assert!(truth(text).is_err());
        }
    }
}
