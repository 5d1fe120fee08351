//! Statements as written.

use super::{Attribute, Declaration, Expression};
use crate::base::arena::{Handle, List};
use crate::base::source::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    /// `[unroll]` and the like. Those of an `if` are on its arms, and those of a declaration on
    /// the declaration.
    pub(crate) attributes: List<Attribute>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StatementKind {
    /// A lone `;`.
    Empty,
    Expression(Handle<Expression>),
    Declaration(Handle<Declaration>),
    Block(List<Handle<Statement>>),
    /// `if`, then every `else if`, then the last `else`.
    If {
        arms: List<Arm>,
        otherwise: Option<Handle<Statement>>,
    },
    /// All the cases share one scope.
    Switch {
        selector: Condition,
        /// What stands before the first label. It never runs, but may declare variables.
        preamble: List<Handle<Statement>>,
        cases: List<Case>,
    },
    For {
        /// An `Expression` or `Declaration` statement.
        initialiser: Option<Handle<Statement>>,
        condition: Option<Condition>,
        step: Option<Handle<Expression>>,
        body: Handle<Statement>,
    },
    While {
        condition: Condition,
        body: Handle<Statement>,
    },
    DoWhile {
        body: Handle<Statement>,
        condition: Handle<Expression>,
    },
    Break,
    Continue,
    Discard,
    Return(Option<Handle<Expression>>),
    /// The body of a function, which the parser has passed over and knows by this number.
    Unread(u32),
    Error,
}

/// What `if`, `switch`, `for` and `while` test.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Expression(Handle<Expression>),
    /// `if (float x = f())`: a `Variables` declaration of one initialised variable.
    Declaration(Handle<Declaration>),
}

/// One `if (condition) body` of a chain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub(crate) attributes: List<Attribute>,
    pub(crate) condition: Condition,
    pub(crate) body: Handle<Statement>,
}

/// One label of a `switch` and the statements up to the next, which may be none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    /// `None` for `default`.
    pub(crate) value: Option<Handle<Expression>>,
    pub(crate) body: List<Handle<Statement>>,
    /// The span of the label.
    pub(crate) span: Span,
}
