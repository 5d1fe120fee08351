//! A function case's shader in, the parameters, result and body of its `test` out.
//!
//! This reads one declaration of a simple form. It does not use the compiler's parser, so that a
//! fault there cannot change what a case asks, and so that other compilers run the same cases.

use super::types::ScalarType;
use crate::case::MAX_VALUES;

pub(super) struct Signature<'a> {
    pub parameters: Vec<Variable>,
    /// `None` for `void`.
    pub result: Option<Variable>,
    /// What stands before the name, such as `precise float3`.
    pub head: &'a str,
    /// From the opening brace to the end of the file.
    pub body: &'a str,
    pub body_line: usize,
}

pub(super) struct Variable {
    pub name: String,
    pub direction: Direction,
    pub scalar_type: ScalarType,
    /// A vector's one dimension or a matrix's two.
    shape: Vec<usize>,
    array: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    In,
    Out,
    InOut,
}

/// A mistake and its line in the shader.
pub(super) type Unreadable = (usize, String);

const IGNORED_MODIFIERS: [&str; 7] = [
    "const",
    "precise",
    "inline",
    "static",
    "uniform",
    "row_major",
    "column_major",
];

/// Where the last declaration of `name` at the start of a line begins, and where its name does.
pub(super) fn find_function(source: &str, name: &str) -> Option<(usize, usize)> {
    source.rmatch_indices(name).find_map(|(at, _)| {
        let start = source[..at].rfind('\n').map_or(0, |end| end + 1);
        let head = &source[start..at];
        let is_declaration = head.starts_with(|c: char| c.is_ascii_alphabetic() || c == '[')
            && head.ends_with([' ', '\t'])
            && !head.contains(['=', '{', '/'])
            && source[at + name.len()..].trim_start().starts_with('(');
        is_declaration.then_some((start, at))
    })
}

impl<'a> Signature<'a> {
    pub fn read(source: &'a str, defines: &[(String, String)]) -> Result<Self, Unreadable> {
        let line_of = |offset: usize| source[..offset].matches('\n').count() + 1;
        let (start, name) = find_function(source, "test")
            .ok_or((1, "no line starts with a declaration of `test`".to_owned()))?;
        let located = |message| (line_of(start), message);
        let brace = name
            + source[name..]
                .find('{')
                .ok_or_else(|| located("`test` has no body".into()))?;
        let head = &source[start..name];
        let without_attributes = head.rsplit(']').next().unwrap_or(head);
        let mut result = tokens(without_attributes, defines);
        let returns_nothing = result.last().is_some_and(|word| word == "void");
        result.push("shadeproof_result".into());
        let list = tokens(&source[name + "test".len()..brace], defines);
        Ok(Self {
            parameters: parameters(&list).map_err(located)?,
            result: (!returns_nothing)
                .then(|| Variable::read(&mut result.as_slice()))
                .transpose()
                .map_err(located)?,
            head,
            body: &source[brace..],
            body_line: line_of(brace),
        })
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Variable> {
        let parameters = self.parameters.iter();
        parameters.filter(|parameter| parameter.direction != Direction::Out)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Variable> {
        let parameters = self.parameters.iter();
        parameters
            .filter(|parameter| parameter.direction != Direction::In)
            .chain(&self.result)
    }
}

/// Words and single marks, without comments, and with the case's defines replaced.
fn tokens(text: &str, defines: &[(String, String)]) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let end_of = |mark: &str| rest.find(mark).map_or(rest.len(), |at| at + mark.len());
        let length = if rest.starts_with("//") {
            end_of("\n")
        } else if rest.starts_with("/*") {
            end_of("*/")
        } else {
            let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let word = &rest[..word.unwrap_or(rest.len()).max(first.len_utf8())];
            match defines.iter().position(|(name, _)| name == word) {
                Some(index) => {
                    let others = [&defines[..index], &defines[index + 1..]].concat();
                    words.extend(tokens(&defines[index].1, &others));
                }
                None => words.push(word.to_owned()),
            }
            word.len()
        };
        rest = rest[length..].trim_start();
    }
    words
}

fn next<'a>(words: &mut &'a [String]) -> &'a str {
    words.split_off_first().map_or("", String::as_str)
}

fn eat(words: &mut &[String], wanted: &str) -> bool {
    let found = words.first().is_some_and(|word| word == wanted);
    if found {
        next(words);
    }
    found
}

fn parameters(mut words: &[String]) -> Result<Vec<Variable>, String> {
    let words = &mut words;
    let mut parameters = Vec::new();
    eat(words, "(");
    eat(words, "void");
    while !eat(words, ")") {
        parameters.push(Variable::read(words)?);
        eat(words, ",");
    }
    Ok(parameters)
}

fn dimension(word: &str) -> Result<usize, String> {
    let count = word.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| format!("expected a size in the declaration of `test`, found `{word}`"))
}

fn read_type(name: &str, words: &mut &[String]) -> Result<(ScalarType, Vec<usize>), String> {
    let is_template = ["vector", "matrix"].contains(&name) && eat(words, "<");
    let name = if is_template { next(words) } else { name };
    let (scalar_type, mut shape) = ScalarType::split(name).ok_or_else(|| {
        format!("`test` takes and gives scalars, vectors, matrices and arrays, not `{name}`")
    })?;
    if is_template {
        while eat(words, ",") {
            shape.push(dimension(next(words))?);
        }
        eat(words, ">");
    }
    Ok((scalar_type, shape))
}

impl Variable {
    fn read(words: &mut &[String]) -> Result<Self, String> {
        let (mut reads, mut writes) = (false, false);
        let type_name = loop {
            match next(words) {
                "in" => reads = true,
                "out" => writes = true,
                "inout" => (reads, writes) = (true, true),
                word if IGNORED_MODIFIERS.contains(&word) => {}
                word => break word,
            }
        };
        let (scalar_type, shape) = read_type(type_name, words)?;
        let name = next(words).to_owned();
        let mut array = Vec::new();
        while eat(words, "[") {
            array.push(dimension(next(words))?);
            eat(words, "]");
        }
        let mut sizes = array.iter().chain(&shape);
        let count = sizes.try_fold(1_usize, |count, &size| count.checked_mul(size));
        if count.is_none_or(|count| count > MAX_VALUES) {
            return Err(format!("`{name}` has more than {MAX_VALUES} values"));
        }
        let direction = match (reads, writes) {
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        Ok(Self {
            name,
            direction,
            scalar_type,
            shape,
            array,
        })
    }

    pub fn components(&self) -> usize {
        self.array.iter().chain(&self.shape).product()
    }

    pub fn is_scalar(&self) -> bool {
        self.shape.is_empty() && self.array.is_empty()
    }

    /// Such as `float3 x[2]`.
    pub fn declaration(&self) -> String {
        let shape: Vec<_> = self.shape.iter().map(usize::to_string).collect();
        let array: String = self.array.iter().map(|size| format!("[{size}]")).collect();
        let (scalar, name) = (self.scalar_type.name, &self.name);
        format!("{scalar}{} {name}{array}", shape.join("x"))
    }

    /// What selects a component, such as `[1].y`.
    pub fn selector(&self, mut component: usize) -> String {
        let mut parts = Vec::new();
        for (depth, size) in self.array.iter().chain(&self.shape).rev().enumerate() {
            let index = component % size;
            component /= size;
            parts.push(match "xyzw".chars().nth(index) {
                Some(letter) if depth == 0 && self.shape.len() == 1 => format!(".{letter}"),
                _ => format!("[{index}]"),
            });
        }
        parts.into_iter().rev().collect()
    }
}
