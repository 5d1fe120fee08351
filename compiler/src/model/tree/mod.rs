//! The typed tree: what checking produces, expansion rewrites in place and lowering reads.
//!
//! Names are resolved, templates are instantiated, methods are functions whose first parameter is
//! `this`, and every conversion is a node. No literal type is left. An expression that is constant
//! is a [`ExpressionKind::Constant`], and a node may be shared only if it has no side effects.
//!
//! A chain such as `a + b + ...` may be very deep through its first operands, conversions included,
//! so every walk follows first operands in a loop. All other nesting is bounded by `limits`.

pub(crate) mod build;
mod expression;
pub(crate) mod print;
mod statement;

pub(crate) use self::expression::{Expression, ExpressionKind, Fixity, Swizzle};
pub(crate) use self::statement::{Branch, Case, Hint, Statement, StatementKind, Test};
use crate::base::arena::{Arena, Handle, List, Pool};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::model::attribute::AttributeKind;
use crate::model::constant::{Constant, Constants};
use crate::model::global::{EntryPoint, Global};
use crate::model::inline::Inline;
use crate::model::stage::Exchange;
use crate::model::types::{Type, Types};
use crate::model::varying::Varying;

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub types: Types,
    pub constants: Constants,
    pub globals: Arena<Global>,
    pub inline: Inline,
    /// The initialisers of statics that are not constant, in the order in which they run. A static
    /// local's is a guarded statement in its function instead.
    pub initialisers: Vec<Initialiser>,
    pub functions: Arena<Function>,
    /// The locals and parameters of every function.
    pub locals: Arena<Local>,
    pub expressions: Arena<Expression>,
    pub statements: Arena<Statement>,
    pub local_lists: Pool<Handle<Local>>,
    pub expression_lists: Pool<Handle<Expression>>,
    pub statement_lists: Pool<Handle<Statement>>,
    pub branches: Pool<Branch>,
    pub cases: Pool<Case>,
    pub case_values: Pool<Constant>,
    /// The user's functions that are to be entry points.
    pub chosen: Vec<Handle<Function>>,
    /// Each `uniform` parameter of those, with what reads the global that stands for it.
    pub uniform_arguments: Vec<(Handle<Local>, Handle<Expression>)>,
    /// Expansion makes one for each chosen function.
    pub entries: Vec<Entry>,
    /// The structs that are marked `[raypayload]`.
    pub ray_payloads: Vec<Type>,
    /// The globals through which intrinsics pass values of each type to other shaders.
    pub exchanges: Vec<(Exchange, Type, Handle<Global>)>,
}

/// How much of a [`Program`] its bodies had filled.
#[derive(Clone, Copy)]
pub(crate) struct Mark([usize; 8]);

impl Program {
    pub fn mark(&self) -> Mark {
        Mark([
            self.locals.len(),
            self.expressions.len(),
            self.statements.len(),
            self.expression_lists.len(),
            self.statement_lists.len(),
            self.branches.len(),
            self.cases.len(),
            self.case_values.len(),
        ])
    }

    /// Forgets the nodes that were added after `mark`.
    pub fn truncate(&mut self, Mark(lengths): Mark) {
        self.locals.truncate(lengths[0]);
        self.expressions.truncate(lengths[1]);
        self.statements.truncate(lengths[2]);
        self.expression_lists.truncate(lengths[3]);
        self.statement_lists.truncate(lengths[4]);
        self.branches.truncate(lengths[5]);
        self.cases.truncate(lengths[6]);
        self.case_values.truncate(lengths[7]);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Initialiser {
    pub global: Handle<Global>,
    pub value: Handle<Expression>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// Takes nothing and returns nothing: it moves the stage's inputs and outputs.
    pub wrapper: Handle<Function>,
    pub point: EntryPoint,
    pub streams: Vec<Stream>,
}

impl Entry {
    /// The functions that its code starts from.
    pub fn roots(&self) -> impl Iterator<Item = Handle<Function>> {
        let streams = self.streams.iter();
        let streams = streams.flat_map(|stream| [stream.append, stream.restart]);
        streams.chain([self.wrapper])
    }
}

/// What `Append` and `RestartStrip` call for one type of stream.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream {
    pub ty: Type,
    /// Takes the stream and the vertex.
    pub append: Handle<Function>,
    /// Takes the stream.
    pub restart: Handle<Function>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// With its namespaces and struct, such as `Light::shade`.
    pub name: Symbol,
    /// The name, where the function is defined.
    pub span: Span,
    pub parameters: List<Handle<Local>>,
    pub result: Type,
    pub result_varying: Varying,
    pub precise: bool,
    pub is_exported: bool,
    pub attributes: Vec<Attribute>,
    /// One that is only declared is an error only if the entry point reaches it.
    pub is_defined: bool,
    /// `None` also if nothing reaches it.
    pub body: Option<Handle<Statement>>,
}

impl Function {
    /// Of several, the last counts.
    pub fn attribute(&self, kind: AttributeKind) -> Option<&Attribute> {
        self.attributes.iter().rfind(|each| each.kind == kind)
    }
}

/// A function's attribute, such as `numthreads`. The entry wrapper gives it its meaning.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
    pub arguments: Vec<AttributeArgument>,
    /// If the host specialises any argument, the positions of their values. `arguments` are the defaults.
    pub specialised: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttributeArgument {
    Constant(Constant),
    String(Symbol),
}

#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub name: Symbol,
    pub ty: Type,
    pub span: Span,
    pub kind: LocalKind,
    pub is_const: bool,
    pub precise: bool,
    /// Only a parameter has one, and only if it says something.
    pub varying: Option<Box<Varying>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LocalKind {
    Variable,
    In,
    /// `in`, except on the entry point, where it is a global.
    Uniform,
    Out,
    InOut,
    /// A method's object. It is passed by reference, and may be an r-value.
    This,
}
