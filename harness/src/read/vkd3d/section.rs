//! Cuts a file into sections, and a line into words.

use std::path::Path;

use crate::case::Unrunnable;
use crate::read::c_number;
use crate::read::place::{Place, invalid, unsupported};

pub(super) struct Section<'a> {
    pub place: Place<'a>,
    /// What stands between the brackets.
    pub header: &'a str,
    lines: Vec<(Place<'a>, &'a str)>,
}

/// A `[` in the first column opens a section, even within a shader.
pub(super) fn split<'a>(path: &'a Path, text: &'a str) -> Result<Vec<Section<'a>>, Unrunnable> {
    let mut sections: Vec<Section<'a>> = Vec::new();
    for (place, line) in Place::lines(path, text) {
        let line = if line.starts_with('%') { "" } else { line };
        if let Some(opened) = line.strip_prefix('[') {
            let Some((header, _)) = opened.split_once(']') else {
                return invalid(format!("{place}: the section's header lacks its `]`"));
            };
            sections.push(Section {
                place,
                header,
                lines: Vec::new(),
            });
        } else if let Some(section) = sections.last_mut() {
            section.lines.push((place, line));
        } else if !line.trim().is_empty() {
            return invalid(format!("{place}: text stands before the first section"));
        }
    }
    Ok(sections)
}

impl<'a> Section<'a> {
    pub fn source(&self) -> String {
        self.lines
            .iter()
            .flat_map(|&(_, line)| [line, "\n"])
            .collect()
    }

    /// Calls `read` for each line that is not blank, and locates any problem that it finds.
    pub fn each_line(
        &self,
        mut read: impl FnMut(Place<'a>, Words<'a>) -> Result<(), Unrunnable>,
    ) -> Result<(), Unrunnable> {
        for &(place, line) in &self.lines {
            let code = &line[..line.find(['%', '#']).unwrap_or(line.len())];
            let words = Words::new(code.trim_end().trim_end_matches(';'));
            if !words.is_empty() {
                read(place, words).map_err(|problem| place.blame(problem))?;
            }
        }
        Ok(())
    }
}

/// The rest of a line. White space and commas part its words, and a `(` ends one.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.trim_matches(is_separator))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn rest(self) -> &'a str {
        self.0
    }

    /// Empty only at the end of the line. A stray `(` is a word by itself.
    pub fn word(&mut self) -> &'a str {
        let end = self.0.find(|letter| is_separator(letter) || letter == '(');
        let (word, rest) = self.0.split_at(end.map_or(self.0.len(), |end| end.max(1)));
        *self = Self::new(rest);
        word
    }

    /// Passes over the words of `phrase` if they come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let found = phrase.split(' ').all(|word| ahead.word() == word);
        if found {
            *self = ahead;
        }
        found
    }

    pub fn count(&mut self) -> Result<u32, Unrunnable> {
        c_number::count(self.word())
    }

    /// What stands in the parentheses that come next, if any do.
    pub fn group(&mut self) -> Result<Option<Self>, Unrunnable> {
        if !self.0.starts_with('(') {
            return Ok(None);
        }
        let mut depth = 0;
        for (index, letter) in self.0.char_indices() {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            if depth == 0 {
                let inside = Self::new(&self.0[1..index]);
                *self = Self::new(&self.0[index + 1..]);
                return Ok(Some(inside));
            }
        }
        invalid("a `(` lacks its `)`")
    }

    /// The words of a list in parentheses.
    pub fn list(&mut self) -> Result<Vec<&'a str>, Unrunnable> {
        match self.group()? {
            Some(inside) => Ok(inside.all()),
            None => invalid(format!("expected `(`, found `{}`", self.0)),
        }
    }

    pub fn all(mut self) -> Vec<&'a str> {
        std::iter::from_fn(|| Some(self.word()).filter(|word| !word.is_empty())).collect()
    }

    /// Words that nothing has read may change the meaning, so they skip the file.
    pub fn end(self) -> Result<(), Unrunnable> {
        if self.is_empty() {
            return Ok(());
        }
        unsupported(format!("`{}`", self.0))
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == ','
}
