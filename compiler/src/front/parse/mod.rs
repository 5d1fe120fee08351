//! From tokens to a syntax tree, by recursive descent.
//!
//! The parser never backtracks. Where C++'s grammar depends on what a name means, it looks ahead
//! and asks its own table of [`scope`]s, which knows only which names are types or templates.
//!
//! There is always a tree. After an error the rest of the statement or declaration is skipped and
//! an `Error` node stands for it.

mod attribute;
mod binding;
mod body;
pub(crate) mod codes;
mod cursor;
mod declaration;
mod declarator;
mod dependence;
mod effect;
mod expression;
mod lookahead;
mod pack;
mod path;
mod payload;
mod recovery;
mod scope;
mod statement;
mod structure;
mod types;

use smallvec::SmallVec;

use self::body::Skipped;
use self::scope::Scopes;
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::Reports;
use crate::base::options::Options;
use crate::base::source::Span;
use crate::base::symbol::Symbols;
use crate::front::lex::Token;
use crate::front::preprocess::Preprocessed;
use crate::front::syntax::{Ast, Element, Node, PackMatrix};

/// A file's tree, and what it takes to read the bodies that are not yet in it.
pub(crate) struct Syntax<'a> {
    pub(crate) ast: Ast,
    source: &'a Preprocessed,
    options: &'a Options,
    scopes: Scopes,
    skipped: Vec<Skipped>,
}

/// When the bodies of functions are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bodies {
    Now,
    /// When [`Syntax::read`] asks for them. Until then only their braces are matched.
    Later,
}

pub(crate) fn parse<'a>(
    source: &'a Preprocessed,
    bodies: Bodies,
    symbols: &mut Symbols,
    options: &'a Options,
    reports: &mut Reports,
) -> Syntax<'a> {
    let mut syntax = Syntax {
        ast: Ast::for_tokens(source.tokens.len() / 4),
        source,
        options,
        scopes: Scopes::new(),
        skipped: Vec::new(),
    };
    let mut parser = Parser::new(&mut syntax, 0, symbols, reports);
    parser.bodies = bodies;
    parser.ast.root = parser.file();
    syntax
}

struct Parser<'a> {
    tokens: &'a [Token],
    packings: &'a [(usize, PackMatrix)],
    options: &'a Options,
    symbols: &'a mut Symbols,
    reports: &'a mut Reports,
    ast: &'a mut Ast,
    scopes: &'a mut Scopes,
    skipped: &'a mut Vec<Skipped>,
    bodies: Bodies,
    dependence: dependence::Dependence,
    position: usize,
    /// The token at `position`, or what is left of it after a `>` has been taken from a `>>`.
    current: Token,
    previous: Span,
    /// Whether a `>` would close template arguments, and so is not an operator.
    is_in_angles: bool,
    /// Whether the declarations being read are in a `cbuffer` or a `tbuffer`.
    is_in_buffer: bool,
    /// Whether a struct's base is being read, which needs no `typename`.
    is_in_base: bool,
    /// How many nodes will stand above the one being read.
    depth: usize,
    /// The greatest depth within the operand being read, which grows as operators wrap it.
    deepest: usize,
    /// The position of the latest error. No second one is reported there.
    last_error: Option<usize>,
}

/// An error that is already in the reports.
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// The elements of a list that is still being read.
type Items<T> = SmallVec<[T; 4]>;

impl<'a> Parser<'a> {
    fn new(
        syntax: &'a mut Syntax<'_>,
        position: usize,
        symbols: &'a mut Symbols,
        reports: &'a mut Reports,
    ) -> Self {
        let Syntax {
            source, options, ..
        } = *syntax;
        Self {
            tokens: &source.tokens,
            packings: &source.packings,
            options,
            symbols,
            reports,
            ast: &mut syntax.ast,
            scopes: &mut syntax.scopes,
            skipped: &mut syntax.skipped,
            bodies: Bodies::Now,
            dependence: Default::default(),
            position,
            current: source.tokens[position],
            previous: Span::NONE,
            is_in_angles: false,
            is_in_buffer: false,
            is_in_base: false,
            depth: 0,
            deepest: 0,
            last_error: None,
        }
    }

    fn node<T: Node>(&mut self, node: T) -> Handle<T> {
        T::arena(self.ast).push(node)
    }

    #[inline]
    fn list<T: Element + Copy>(&mut self, elements: &[T]) -> List<T> {
        match elements {
            [] => List::EMPTY,
            _ => T::pool(self.ast).push(elements.iter().copied()),
        }
    }
}
