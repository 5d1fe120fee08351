//! Cuts a file into its parts, as `split-file` does, and finds the lines that are meant for lit.

use std::path::Path;

use crate::case::Unrunnable;
use crate::read::place::{Place, invalid, unsupported};

const KEYWORDS: [&str; 6] = [
    "RUN",
    "REQUIRES",
    "UNSUPPORTED",
    "XFAIL",
    "REDEFINE",
    "DEFINE",
];

pub(super) struct Script<'a> {
    pub lines: Vec<(Place<'a>, &'a str)>,
    parts: Vec<Part<'a>>,
    directives: Vec<Directive<'a>>,
}

pub(super) struct Part<'a> {
    /// Of the line that opens it.
    pub place: Place<'a>,
    name: &'a str,
    pub text: String,
}

struct Directive<'a> {
    place: Place<'a>,
    keyword: &'static str,
    text: String,
}

impl<'a> Script<'a> {
    pub fn read(path: &'a Path, text: &'a str) -> Result<Self, Unrunnable> {
        let mut script = Self {
            lines: Vec::new(),
            parts: Vec::new(),
            directives: Vec::new(),
        };
        for (place, line) in Place::lines(path, text) {
            script.lines.push((place, line));
            if let Some(name) = line.strip_prefix("#--- ").or(line.strip_prefix("//--- ")) {
                let (name, text) = (name.trim(), String::new());
                script.parts.push(Part { place, name, text });
            } else if let Some(part) = script.parts.last_mut() {
                part.text.extend([line, "\n"]);
            }
            script
                .find_directive(place, line)
                .map_err(|problem| place.blame(problem))?;
        }
        Ok(script)
    }

    /// The text after each `KEYWORD:`, with continued lines joined.
    pub fn directives(&self, keyword: &str) -> impl Iterator<Item = (Place<'a>, &str)> {
        self.directives
            .iter()
            .filter(move |directive| directive.keyword == keyword)
            .map(|directive| (directive.place, directive.text.as_str()))
    }

    /// The part that a `RUN` line names as `%t/NAME`.
    pub fn part(&self, argument: &str) -> Result<&Part<'a>, Unrunnable> {
        let Some(name) = argument.strip_prefix("%t/") else {
            return unsupported(format!("the outside file `{argument}`"));
        };
        match self.parts.iter().find(|part| part.name == name) {
            Some(part) => Ok(part),
            None => invalid(format!("the file has no part called `{name}`")),
        }
    }

    /// lit looks for its keywords anywhere in a line, in a comment or not.
    fn find_directive(&mut self, place: Place<'a>, line: &str) -> Result<(), Unrunnable> {
        let found = KEYWORDS.into_iter().find_map(|keyword| {
            let text = line.split_once(keyword)?.1.strip_prefix(':')?;
            Some((keyword, text.trim().to_owned()))
        });
        match (found, self.directives.last_mut()) {
            (None, _) => {}
            (Some((keyword @ ("DEFINE" | "REDEFINE"), _)), _) => {
                return unsupported(format!("`{keyword}`"));
            }
            (Some((keyword, text)), Some(last))
                if last.keyword == keyword && last.text.ends_with('\\') =>
            {
                last.text.pop();
                last.text.extend([" ", &text]);
            }
            (Some((keyword, text)), _) => self.directives.push(Directive {
                place,
                keyword,
                text,
            }),
        }
        Ok(())
    }
}
