//! Turns the syntax tree into the typed tree, and reports what the language forbids.
//!
//! The declarations are checked first, in order, and then the bodies, as `schedule` says. A template
//! is instantiated by reading its syntax again in a scope that binds its parameters, so its body is
//! checked only if it is used.
//!
//! | Folder | Job |
//! |---|---|
//! | `items` | Declarations: they alone add to what is global. |
//! | `body` | Statements and expressions. |
//! | `templates` | Patterns, deduction and instances. |
//! | `resolve` | What a name, a type or a call means. |
//! | `values` | Conversions and other operations on typed nodes. |
//!
//! - A node of the error type is *poison*: a fault already reported, or a feature that is an error
//!   only if the entry point reaches it. Whatever uses poison is poison too, and says nothing.
//! - A literal with no suffix keeps a literal type until its context converts it. Every node that
//!   is stored in another goes through `convert` or `concrete` first.
//! - Only the nesting of syntax and of struct instances uses the stack. Instances of functions wait
//!   in a queue until the end of the file.

mod attribute;
mod body;
pub(crate) mod codes;
mod direct3d;
mod heap;
mod inline;
mod items;
mod placement;
mod pointer;
mod resolve;
mod schedule;
mod specialised;
mod templates;
mod unsupported;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use self::items::function::Functions;
use self::items::structure::Records;
use self::items::uniform::Uniforms;
use self::resolve::scope::{Position, Scope, Scopes};
pub(crate) use self::schedule::{Unreadable, check};
use self::templates::Templates;
use crate::base::arena::Handle;
use crate::base::diagnostic::{Report, Reports};
use crate::base::options::{Dialect, Options};
use crate::base::source::Span;
use crate::base::symbol::{Symbol, Symbols};
use crate::front::syntax::{self, Ast};
use crate::model::constant::Constant;
use crate::model::global::Global;
use crate::model::tree::build::{Builder, Node};
use crate::model::tree::{Expression, ExpressionKind, Program};
use crate::model::types::{Numeric, Type, TypeKind};

/// An expression as it was written.
type Written = Handle<syntax::Expression>;

/// Defines the [`Checker`], and the [`State`] that it leaves while the parser has the tree.
macro_rules! checker {
    ($($(#[$comment:meta])* $field:ident: $ty:ty,)*) => {
        struct Checker<'a> {
            ast: &'a Ast,
            symbols: &'a mut Symbols,
            options: &'a Options,
            reports: &'a mut Reports,
            /// Where names are looked up and declared.
            scope: Handle<Scope>,
            /// The expressions, statements, declarations and types that are being checked.
            depth: usize,
            scopes: Scopes,
            $($(#[$comment])* $field: $ty,)*
        }

        struct State {
            scopes: Scopes,
            $($field: $ty,)*
        }

        impl State {
            fn new(symbols: &mut Symbols) -> Self {
                Self { scopes: Scopes::new(symbols), $($field: Default::default(),)* }
            }

            fn resume<'a>(
                self,
                ast: &'a Ast,
                symbols: &'a mut Symbols,
                options: &'a Options,
                reports: &'a mut Reports,
            ) -> Checker<'a> {
                let Self { scopes, $($field,)* } = self;
                let (scope, depth) = (Scopes::FILE, 0);
                Checker { ast, symbols, options, reports, scope, depth, scopes, $($field,)* }
            }
        }

        impl Checker<'_> {
            fn pause(self) -> State {
                State { scopes: self.scopes, $($field: self.$field,)* }
            }
        }
    };
}

checker! {
    program: Program,
    functions: Functions,
    records: Records,
    templates: Templates,
    uniforms: Uniforms,
    heaps: heap::Heaps,
    has_specialisations: bool,
    intrinsics: resolve::unify::Memo,
    /// The `const` globals whose values are known only at run time.
    constant_globals: FxHashSet<Handle<Global>>,
    /// The feature that each of these types needs.
    unsupported_types: FxHashMap<Type, Symbol>,
}

impl Checker<'_> {
    /// Makes room for a program about as large as its syntax, which spares copying it as it grows.
    fn reserve(&mut self) {
        let [expressions, statements, functions] = self.ast.counts();
        self.program.expressions.reserve(expressions * 3 / 2);
        self.program.expression_lists.reserve(expressions);
        self.program.statements.reserve(statements + 16);
        self.program.locals.reserve(statements);
        self.program.functions.reserve(functions + 1);
        self.functions.reserve(functions);
    }

    /// Whether to accept what glslang accepts and DXC does not.
    fn is_lenient(&self) -> bool {
        self.options.conventions.language == Dialect::Glslang
    }

    fn build(&mut self, span: Span) -> Builder<'_> {
        Builder {
            program: &mut self.program,
            symbols: self.symbols,
            span,
        }
    }

    fn node(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> Node {
        self.program.expressions.push(Expression { kind, ty, span })
    }

    fn ty(&self, node: Node) -> Type {
        self.program.expressions[node].ty
    }

    fn span(&self, node: Node) -> Span {
        self.program.expressions[node].span
    }

    fn kind(&self, node: Node) -> ExpressionKind {
        self.program.expressions[node].kind
    }

    fn as_constant(&self, node: Node) -> Option<Constant> {
        match self.kind(node) {
            ExpressionKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The scalar and shape of a number or an enum.
    fn numeric(&self, ty: Type) -> Option<Numeric> {
        match self.program.types[ty] {
            TypeKind::Numeric(numeric) => Some(numeric),
            TypeKind::Enum(_) => self.program.types.numeric(ty),
            _ => None,
        }
    }

    fn show(&self, ty: Type) -> String {
        self.program.types.display(ty, self.symbols).to_string()
    }

    fn text(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol]
    }

    #[cold]
    fn report(&mut self, report: Report) {
        if !self.templates.is_exhausted() {
            self.reports.push(report);
        }
    }

    /// Warns of what hlslc compiles and DXC refuses.
    #[cold]
    fn not_in_dxc(&mut self, span: Span, message: impl Into<String>) {
        if !self.is_lenient() {
            self.report(Report::not_in_dxc(span, message));
        }
    }

    /// Reports an error, and gives the poison that stands for it.
    #[cold]
    fn fail(&mut self, report: Report) -> Node {
        let span = report.span();
        self.report(report);
        self.node(ExpressionKind::Error, Type::ERROR, span)
    }

    /// The first of `nodes` that is poison.
    fn poisoned(&self, nodes: &[Node]) -> Option<Node> {
        let mut nodes = nodes.iter().copied();
        nodes.find(|&node| self.ty(node) == Type::ERROR)
    }

    fn within<T>(&mut self, scope: Handle<Scope>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Does `work` in a new block, which sees the declarations before `horizon`.
    fn in_block_before<T>(&mut self, horizon: Position, work: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.scopes.open_block(self.scope);
        let scope = &mut self.scopes.scopes[block];
        (scope.horizon, scope.sees_ahead) = (horizon, true);
        let result = self.within(block, work);
        self.scopes.close_block(block);
        result
    }
}

/// `1 argument` or `2 arguments`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
