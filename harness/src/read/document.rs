//! TOML text in, a tree out in which every value knows its line and key.
//!
//! Each accessor gives the value or a [`Mistake`] that locates it, so readers hold no positions.

use std::fmt::Display;
use std::sync::Arc;

use serde::de::value::{Error as NameError, StrDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What is wrong in a file, as `FILE:LINE: KEY: MESSAGE`.
#[derive(Clone, Debug)]
pub(crate) struct Mistake(pub String);

pub(crate) type Read<T> = Result<T, Mistake>;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    line: usize,
    /// Shared by the elements of a list.
    key: Arc<Key>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Text(String),
    Integer(i128),
    Float(f64),
    Boolean(bool),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

#[derive(Debug)]
struct Key {
    file: Arc<str>,
    /// Empty at the root.
    dotted: String,
}

impl Node {
    pub fn parse(file: &str, text: &str) -> Read<Self> {
        let line_starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let line_of = |offset| line_starts.partition_point(|&start| start <= offset) + 1;
        let table = DeTable::parse(text).map_err(|error| {
            let line = error.span().map_or(1, |span| line_of(span.start));
            Mistake(format!("{file}:{line}: {}", error.message()))
        })?;
        let key = Arc::new(Key {
            file: file.into(),
            dotted: String::new(),
        });
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Self::convert(root, key, &line_of)
    }

    fn convert(
        value: Spanned<DeValue<'_>>,
        key: Arc<Key>,
        line_of: &impl Fn(usize) -> usize,
    ) -> Read<Self> {
        let mut node = Self {
            kind: Kind::Boolean(false),
            line: line_of(value.span().start),
            key,
        };
        node.kind = match value.into_inner() {
            DeValue::String(text) => Kind::Text(text.into_owned()),
            DeValue::Boolean(value) => Kind::Boolean(value),
            DeValue::Integer(digits) => {
                Kind::Integer(node.locate(i128::from_str_radix(digits.as_str(), digits.radix()))?)
            }
            DeValue::Float(digits) => Kind::Float(node.locate(digits.as_str().parse())?),
            DeValue::Datetime(_) => return Err(node.mistake("a date is not a value here")),
            DeValue::Array(items) => {
                let convert = |item| Self::convert(item, node.key.clone(), line_of);
                Kind::List(items.into_iter().map(convert).collect::<Read<_>>()?)
            }
            DeValue::Table(entries) => {
                let convert = |(name, value): (Spanned<std::borrow::Cow<'_, str>>, _)| {
                    let name = name.into_inner().into_owned();
                    let child = Self::convert(value, node.key.child(&name), line_of)?;
                    Ok((name, child))
                };
                Kind::Table(entries.into_iter().map(convert).collect::<Read<_>>()?)
            }
        };
        Ok(node)
    }

    /// `FILE:LINE`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.key.file, self.line)
    }

    /// `FILE:LINE: KEY`.
    pub fn origin(&self) -> String {
        match self.key.dotted.as_str() {
            "" => self.place(),
            dotted => format!("{}: {dotted}", self.place()),
        }
    }

    pub fn mistake(&self, message: impl Display) -> Mistake {
        Mistake(format!("{}: {message}", self.origin()))
    }

    /// Makes an error a mistake in this value.
    pub fn locate<T>(&self, result: Result<T, impl Display>) -> Read<T> {
        result.map_err(|error| self.mistake(error))
    }

    pub fn expected(&self, wanted: &str) -> Mistake {
        let found = match self.kind {
            Kind::Text(_) => "a string",
            Kind::Integer(_) => "an integer",
            Kind::Float(_) => "a float",
            Kind::Boolean(_) => "a boolean",
            Kind::List(_) => "a list",
            Kind::Table(_) => "a table",
        };
        self.mistake(format!("expected {wanted}, found {found}"))
    }

    pub fn text(&self) -> Read<&str> {
        match &self.kind {
            Kind::Text(text) => Ok(text),
            _ => Err(self.expected("a string")),
        }
    }

    /// A string, number or boolean as a shader or a test's name would spell it.
    pub fn spelling(&self) -> Read<String> {
        match &self.kind {
            Kind::Text(text) => Ok(text.clone()),
            Kind::Integer(number) => Ok(number.to_string()),
            Kind::Float(number) => Ok(format!("{number:?}")),
            Kind::Boolean(value) => Ok(value.to_string()),
            _ => Err(self.expected("a string or a number")),
        }
    }

    pub fn boolean(&self) -> Read<bool> {
        match self.kind {
            Kind::Boolean(value) => Ok(value),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn integer<T: TryFrom<i128>>(&self) -> Read<T> {
        match self.kind {
            Kind::Integer(number) => {
                T::try_from(number).map_err(|_| self.mistake(format!("{number} is out of range")))
            }
            _ => Err(self.expected("an integer")),
        }
    }

    pub fn number(&self) -> Read<f64> {
        match self.kind {
            Kind::Integer(number) => Ok(number as f64),
            Kind::Float(number) => Ok(number),
            _ => Err(self.expected("a number")),
        }
    }

    /// The variant of an enum that the value names.
    pub fn choice<T: serde::de::DeserializeOwned>(&self) -> Read<T> {
        T::deserialize(StrDeserializer::<NameError>::new(&self.spelling()?))
            .map_err(|error| self.mistake(error.to_string().replace(" variant", " value")))
    }

    /// The elements of a list. Any other value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            Kind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn each<'a, T>(&'a self, read: impl FnMut(&'a Self) -> Read<T>) -> Read<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    pub fn exactly<T, const N: usize>(&self, read: impl Fn(&Self) -> Read<T>) -> Read<[T; N]> {
        let items = self.each(read)?.try_into();
        items.map_err(|_| self.mistake(format!("expected a list of {N}")))
    }

    /// One to three integers, with `rest` for the axes that are left out.
    pub fn axes(&self, rest: u32) -> Read<[u32; 3]> {
        let mut axes = self.each(Self::integer)?;
        if !(1..=3).contains(&axes.len()) {
            return Err(self.mistake("expected one, two or three numbers"));
        }
        axes.resize(3, rest);
        Ok([axes[0], axes[1], axes[2]])
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub fn entries(&self) -> Read<&[(String, Self)]> {
        match &self.kind {
            Kind::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// Refuses anything but a table whose keys are all among `keys`.
    pub fn allow(&self, keys: &[&str]) -> Read<()> {
        let mut entries = self.entries()?.iter();
        match entries.find(|(name, _)| !keys.contains(&name.as_str())) {
            Some((_, value)) => Err(value.mistake(format!(
                "unknown key; the keys here are {}",
                keys.join(", ")
            ))),
            None => Ok(()),
        }
    }

    /// The one of `keys` that the table has, if any.
    pub fn one_of<'k>(&self, keys: &[&'k str]) -> Read<Option<(&'k str, &Self)>> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((_, second))) => {
                Err(second.mistake(format!("cannot be used with `{first}`")))
            }
            (first, _) => Ok(first),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Kind::Table(entries) = &self.kind else {
            return None;
        };
        let (_, value) = entries.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    pub fn require(&self, key: &str) -> Read<&Self> {
        self.get(key)
            .ok_or_else(|| self.mistake(format!("the key `{key}` is missing")))
    }

    pub fn optional<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Self) -> Read<T>,
    ) -> Read<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The entries of the table at `key`, or none.
    pub fn entries_of(&self, key: &str) -> Read<&[(String, Self)]> {
        Ok(self.optional(key, Self::entries)?.unwrap_or_default())
    }

    /// The elements of the list at `key`, or none.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map(Self::items).unwrap_or_default()
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let Kind::Table(entries) = &mut self.kind else {
            return None;
        };
        let index = entries.iter().position(|(name, _)| name == key)?;
        Some(entries.remove(index).1)
    }

    /// Merges tables, and replaces anything else.
    pub fn overlay(&mut self, top: &Self) {
        let (Kind::Table(entries), Kind::Table(added)) = (&mut self.kind, &top.kind) else {
            *self = top.clone();
            return;
        };
        for (name, value) in added {
            match entries.iter_mut().find(|(existing, _)| existing == name) {
                Some((_, existing)) => existing.overlay(value),
                None => entries.push((name.clone(), value.clone())),
            }
        }
    }

    /// Replaces each string that equals `placeholder`.
    pub fn substitute(&mut self, placeholder: &str, value: &Self) {
        let descend = |child: &mut Self| child.substitute(placeholder, value);
        match &mut self.kind {
            Kind::Text(text) if text == placeholder => self.kind = value.kind.clone(),
            Kind::List(items) => items.iter_mut().for_each(descend),
            Kind::Table(entries) => entries.iter_mut().map(|(_, child)| child).for_each(descend),
            _ => {}
        }
    }
}

impl Key {
    fn child(&self, name: &str) -> Arc<Self> {
        let separator = if self.dotted.is_empty() { "" } else { "." };
        Arc::new(Self {
            file: self.file.clone(),
            dotted: format!("{}{separator}{name}", self.dotted),
        })
    }
}
