//! A function case's shader in, the parameters, result and body of its `test` out.
//!
//! This reads one declaration of a simple form. It does not use the compiler's parser, so that a
//! fault there cannot change what a case asks, and so that other compilers run the same cases.
//! Only a type that is not built in sends it to the preprocessed text's [`Declarations`].

use std::cell::LazyCell;

use super::declarations::{Declarations, past_brackets, scope_of};
use super::types::ScalarType;
use crate::case::MAX_VALUES;

pub(super) struct Signature<'a> {
    pub parameters: Vec<Variable>,
    /// `None` for `void`.
    pub result: Option<Variable>,
    /// What stands before the name, such as `precise float3`.
    pub head: &'a str,
    /// With its braces.
    pub body: &'a str,
    pub body_line: usize,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: String,
    pub direction: Direction,
    element: Element,
    array: Vec<usize>,
}

#[derive(Clone)]
enum Element {
    /// With a vector's one dimension or a matrix's two.
    Numbers(ScalarType, Vec<usize>),
    Struct(String, Vec<Variable>),
}

/// The shader's declarations, or why it could not be preprocessed. Most cases never need them.
pub(super) type Known<'a> =
    LazyCell<Result<Declarations, String>, Box<dyn FnOnce() -> Result<Declarations, String> + 'a>>;

/// Where the names of types are looked up.
#[derive(Clone, Copy)]
struct Scope<'a, 'b> {
    known: &'a Known<'b>,
    namespace: &'a str,
    /// How many structs and typedefs it is within.
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    In,
    Out,
    InOut,
}

/// A mistake and its line in the shader.
pub(super) type Unreadable = (usize, String);

const MAX_TYPE_DEPTH: usize = 16;
const IGNORED_MODIFIERS: [&str; 14] = [
    "struct",
    "export",
    "linear",
    "centroid",
    "nointerpolation",
    "noperspective",
    "sample",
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
    pub fn read(
        source: &'a str,
        defines: &[(String, String)],
        known: &Known<'_>,
    ) -> Result<Self, Unreadable> {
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
        let scope = Scope::new(known, "");
        let list = tokens(&source[name + "test".len()..brace], defines);
        Ok(Self {
            parameters: parameters(&list, scope).map_err(located)?,
            result: result(&tokens(without_attributes, defines), scope).map_err(located)?,
            head,
            body: first_block(&source[brace..]),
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

/// The text of a `test` that passes its arguments to the shader's function `name`.
pub(super) fn forwarder(name: &str, known: &Known<'_>) -> Result<String, String> {
    let [function] = known.as_ref()?.overloads(name)[..] else {
        return Err(match known.as_ref()?.overloads(name).len() {
            0 => format!("the shader defines no function `{name}`"),
            _ => format!("`{name}` is overloaded; write a `test` that calls the one you mean"),
        });
    };
    if function.head.first().is_some_and(|word| word == "template") {
        return Err(format!(
            "`{name}` is a template; write a `test` that calls it"
        ));
    }
    let scope = Scope::new(known, scope_of(name));
    let parameters = parameters(&function.parameters, scope)?;
    let list: Vec<_> = parameters.iter().map(Variable::parameter).collect();
    let names: Vec<_> = parameters.iter().map(|each| each.name.as_str()).collect();
    let call = format!("{name}({})", names.join(", "));
    let (head, body) = match result(&function.head, scope)? {
        Some(result) => (result.type_name(), format!("return {call};")),
        None => ("void".into(), format!("{call};")),
    };
    Ok(format!("\n{head} test({}) {{ {body} }}\n", list.join(", ")))
}

/// Words and single marks, without comments and strings, and with the case's defines replaced.
pub(super) fn tokens(text: &str, defines: &[(String, String)]) -> Vec<String> {
    let mut words = Vec::new();
    for (word, _) in words_of(text) {
        match defines.iter().position(|(name, _)| name == word) {
            Some(index) => {
                let others = [&defines[..index], &defines[index + 1..]].concat();
                words.extend(tokens(&defines[index].1, &others));
            }
            None => words.push(word.to_owned()),
        }
    }
    words
}

/// Each word or mark outside comments and strings, and where it ends.
fn words_of(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let first = rest.chars().next()?;
            let end_of = |mark: &str| rest.find(mark).map_or(rest.len(), |at| at + mark.len());
            let skipped = if rest.starts_with("//") {
                end_of("\n")
            } else if rest.starts_with("/*") {
                end_of("*/")
            } else if let Some(string) = rest.strip_prefix('"') {
                string.find(['"', '\n']).map_or(rest.len(), |end| end + 2)
            } else {
                let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let word;
                (word, rest) = rest.split_at(length.unwrap_or(rest.len()).max(first.len_utf8()));
                return Some((word, text.len() - rest.len()));
            };
            rest = &rest[skipped..];
        }
    })
}

/// The block that `text` starts with. Where macros or `#if` unbalance the braces, that is all of it.
fn first_block(text: &str) -> &str {
    let (mut depth, mut first_end) = (0, None);
    for (word, end) in words_of(text) {
        depth += i32::from(word == "{") - i32::from(word == "}");
        if depth == 0 {
            first_end.get_or_insert(end);
        }
    }
    first_end
        .filter(|_| depth == 0)
        .map_or(text, |end| &text[..end])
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

fn parameters(mut words: &[String], scope: Scope) -> Result<Vec<Variable>, String> {
    let words = &mut words;
    let mut parameters = Vec::new();
    eat(words, "(");
    eat(words, "void");
    while !eat(words, ")") {
        let (direction, element) = scope.read_type(words)?;
        parameters.push(scope.read_variable(words, direction, element)?);
        eat(words, ",");
    }
    Ok(parameters)
}

/// `head` is what stands before a function's name.
fn result(head: &[String], scope: Scope) -> Result<Option<Variable>, String> {
    if head.last().is_some_and(|word| word == "void") {
        return Ok(None);
    }
    let words = [head, &["shadeproof_result".into()]].concat();
    let words = &mut words.as_slice();
    let (direction, element) = scope.read_type(words)?;
    scope.read_variable(words, direction, element).map(Some)
}

fn qualified_name(first: &str, words: &mut &[String]) -> String {
    let mut name = first.to_owned();
    while let [a, b, part, rest @ ..] = *words
        && [a, b] == [":", ":"]
    {
        name += &format!("::{part}");
        *words = rest;
    }
    name
}

impl<'a, 'b> Scope<'a, 'b> {
    fn new(known: &'a Known<'b>, namespace: &'a str) -> Self {
        Self {
            known,
            namespace,
            depth: 0,
        }
    }

    /// The scope of the declaration of a type.
    fn within<'c>(self, qualified: &'c str) -> Scope<'c, 'b>
    where
        'a: 'c,
    {
        Scope {
            known: self.known,
            namespace: scope_of(qualified),
            depth: self.depth + 1,
        }
    }

    fn read_type(self, words: &mut &[String]) -> Result<(Direction, Element), String> {
        let (mut reads, mut writes) = (false, false);
        let name = loop {
            match next(words) {
                "in" => reads = true,
                "out" => writes = true,
                "inout" => (reads, writes) = (true, true),
                word if IGNORED_MODIFIERS.contains(&word) => {}
                word => break word,
            }
        };
        let direction = match (reads, writes) {
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        let is_template = ["vector", "matrix"].contains(&name) && eat(words, "<");
        let name = if is_template { next(words) } else { name };
        let mut element = match ScalarType::split(name) {
            Some((scalar_type, shape)) => Element::Numbers(scalar_type, shape),
            None => self.declared_type(&qualified_name(name, words))?,
        };
        if let (true, Element::Numbers(_, shape)) = (is_template, &mut element) {
            while eat(words, ",") {
                shape.push(self.read_size(words)?);
            }
            eat(words, ">");
        }
        Ok((direction, element))
    }

    fn declared_type(self, name: &str) -> Result<Element, String> {
        if self.depth == MAX_TYPE_DEPTH {
            return Err(format!(
                "`{name}` is within more than {MAX_TYPE_DEPTH} types"
            ));
        }
        let declarations = self.known.as_ref()?;
        let alias = declarations.alias(self.namespace, name);
        let Some((qualified, lines)) = declarations.structure(self.namespace, name) else {
            let (qualified, mut words) = alias.ok_or_else(|| {
                format!("`test` takes and gives scalars, vectors, matrices, structs and arrays, not `{name}`")
            })?;
            return Ok(self.within(&qualified).read_type(&mut words)?.1);
        };
        let (scope, mut members) = (self.within(&qualified), Vec::new());
        for mut words in lines.iter().map(Vec::as_slice) {
            let (direction, element) = scope.read_type(&mut words)?;
            while !words.is_empty() {
                members.push(scope.read_variable(&mut words, direction, element.clone())?);
                next(&mut words);
            }
        }
        if members.is_empty() {
            return Err(format!("`{name}` has no members"));
        }
        Ok(Element::Struct(qualified, members))
    }

    fn read_size(self, words: &mut &[String]) -> Result<usize, String> {
        let name = qualified_name(next(words), words);
        let number = |word: &str| word.trim_end_matches(['u', 'U']).parse().ok();
        let constant = || {
            let (_, value) = self.known.as_ref().ok()?.alias(self.namespace, &name)?;
            number(value.first()?)
        };
        (number(&name).or_else(constant).filter(|&count| count > 0))
            .ok_or_else(|| format!("expected a size in the declaration of `test`, found `{name}`"))
    }

    /// A name and its sizes. It steps over a semantic, a bit-field's width or a default value.
    fn read_variable(
        self,
        words: &mut &[String],
        direction: Direction,
        element: Element,
    ) -> Result<Variable, String> {
        let name = next(words).to_owned();
        let mut array = Vec::new();
        while eat(words, "[") {
            array.push(self.read_size(words)?);
            if !eat(words, "]") {
                return Err(format!(
                    "the size of `{name}` must be one number or constant"
                ));
            }
        }
        while words.first().is_some_and(|word| word != "," && word != ")") {
            *words = &words[past_brackets(words, 0)..];
        }
        let count =
            (array.iter()).try_fold(element.components(), |count, &size| count.checked_mul(size));
        if count.is_none_or(|count| count > MAX_VALUES) {
            return Err(format!("`{name}` has more than {MAX_VALUES} values"));
        }
        Ok(Variable {
            name,
            direction,
            element,
            array,
        })
    }
}

impl Element {
    fn components(&self) -> usize {
        match self {
            Self::Numbers(_, shape) => {
                (shape.iter()).fold(1, |count, &size| size.saturating_mul(count))
            }
            Self::Struct(_, members) => members.iter().map(Variable::components).sum(),
        }
    }
}

impl Variable {
    pub fn components(&self) -> usize {
        self.element.components() * self.array.iter().product::<usize>()
    }

    pub fn is_scalar(&self) -> bool {
        self.array.is_empty()
            && matches!(&self.element, Element::Numbers(_, shape) if shape.is_empty())
    }

    /// Those of a struct, or of an array's structs. Other types have none.
    pub fn members(&self) -> &[Self] {
        match &self.element {
            Element::Numbers(..) => &[],
            Element::Struct(_, members) => members,
        }
    }

    /// Such as `float3 x[2]`.
    pub fn declaration(&self) -> String {
        let array: String = self.array.iter().map(|size| format!("[{size}]")).collect();
        format!("{} {}{array}", self.type_name(), self.name)
    }

    /// Its declaration in a list of parameters.
    pub fn parameter(&self) -> String {
        let direction = match self.direction {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut => "inout ",
        };
        direction.to_owned() + &self.declaration()
    }

    /// The type of each component, in the order of an initialiser.
    pub fn scalar_types(&self) -> Vec<ScalarType> {
        match &self.element {
            Element::Numbers(scalar_type, _) => vec![*scalar_type; self.components()],
            Element::Struct(_, members) => {
                let once: Vec<_> = members.iter().flat_map(Self::scalar_types).collect();
                once.repeat(self.array.iter().product())
            }
        }
    }

    /// What selects a component, such as `[1].colour.y`.
    pub fn selector(&self, component: usize) -> String {
        let size = self.element.components();
        let (element, mut rest) = (indices(&self.array, component / size), component % size);
        match &self.element {
            Element::Numbers(_, shape) if shape.len() == 1 && rest < 4 => {
                format!("{element}.{}", ["x", "y", "z", "w"][rest])
            }
            Element::Numbers(_, shape) => element + &indices(shape, rest),
            Element::Struct(_, members) => {
                for member in members {
                    match rest.checked_sub(member.components()) {
                        Some(later) => rest = later,
                        None => {
                            return format!("{element}.{}{}", member.name, member.selector(rest));
                        }
                    }
                }
                unreachable!("a struct's components are its members'")
            }
        }
    }

    fn type_name(&self) -> String {
        match &self.element {
            Element::Numbers(scalar_type, shape) => {
                let shape: Vec<_> = shape.iter().map(usize::to_string).collect();
                scalar_type.name.to_owned() + &shape.join("x")
            }
            Element::Struct(name, _) => name.clone(),
        }
    }
}

/// Such as `[1][0]`.
fn indices(sizes: &[usize], mut flat: usize) -> String {
    let mut text = String::new();
    for size in sizes.iter().rev() {
        text = format!("[{}]{text}", flat % size);
        flat /= size;
    }
    text
}
