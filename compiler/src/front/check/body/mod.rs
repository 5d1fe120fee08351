//! Checks the body of a function, or an expression that stands outside any.
//!
//! A [`BodyChecker`] holds all that is true of one body only. It adds nodes to the program, and
//! asks the [`Checker`] for types and instances. It gives no name at file scope another meaning,
//! so bodies may be checked in any order.

mod access;
mod builtin_call;
mod call;
mod construct;
mod counted;
mod dxc;
mod ending;
mod expression;
mod local;
mod name;
mod operator;
mod statement;
mod unroll;

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::items::function::Signature;
use super::resolve::scope::{Entity, Scope, Sort, Variable};
use crate::base::arena::Handle;
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::front::syntax;
use crate::front::syntax::Path;
use crate::model::tree::build::{Builder, Node};
use crate::model::tree::{ExpressionKind, Function, Local, LocalKind, Statement};
use crate::model::types::Type;

pub(super) struct BodyChecker<'c, 'a> {
    checker: &'c mut Checker<'a>,
    function: Option<Handle<Function>>,
    /// The statements of every open block, outermost first.
    statements: Vec<Handle<Statement>>,
    /// Whether the next `return` decides the type of the result.
    decides_result: bool,
    loops: u32,
    switches: u32,
    /// Whether a constant condition keeps the current code from running.
    is_dead: bool,
    /// Whether only the type of the current expression matters, so that a call instantiates no body.
    is_unevaluated: bool,
    /// Whether a constant came from what C++ does not take in an integral constant expression.
    is_folded: bool,
    /// The names in `for` loops' headers, where those outlive their loops.
    loop_variables: FxHashSet<Span>,
    /// The selectors of the `switch`es on an enum, which are taken to cover it.
    enum_selectors: Vec<Node>,
    /// See [`counted`].
    integer_twins: FxHashMap<Node, Node>,
}

impl<'a> Checker<'a> {
    /// For expressions in the current scope.
    pub fn evaluator(&mut self) -> BodyChecker<'_, 'a> {
        BodyChecker {
            function: self.scopes[self.scope].function,
            checker: self,
            statements: Vec::new(),
            decides_result: false,
            loops: 0,
            switches: 0,
            is_dead: false,
            is_unevaluated: false,
            is_folded: false,
            loop_variables: FxHashSet::default(),
            enum_selectors: Vec::new(),
            integer_twins: FxHashMap::default(),
        }
    }

    pub fn check_body(&mut self, function: Handle<Function>) {
        let Signature {
            source, horizon, ..
        } = self.functions[function];
        let written = self.written_function(source.declaration);
        let Some(body) = written.body else {
            return;
        };
        if std::mem::replace(&mut self.functions[function].is_checked, true) {
            return;
        }
        let block = self.within(source.scope, |this| {
            let block = this.scopes.open_body(this.scope, function, horizon);
            let checked = this.within(block, |this| {
                let mut checker = this.evaluator();
                checker.decides_result = checker.infers_result(written);
                checker.body(function, body)
            });
            this.scopes.close_block(block);
            checked
        });
        let checked = &mut self.program.functions[function];
        (checked.is_defined, checked.body) = (true, block);
        self.annotate_function(function);
        self.warn_of_atomic_parameter(function);
    }
}

impl BodyChecker<'_, '_> {
    fn body(
        &mut self,
        function: Handle<Function>,
        written: Handle<syntax::Statement>,
    ) -> Option<Handle<Statement>> {
        let syntax::StatementKind::Block(statements) = self.ast[written].kind else {
            return None;
        };
        let checkpoint = self.reports.checkpoint();
        self.declare_parameters(function);
        let block = self.block(statements, self.ast[written].span);
        if !self.reports.has_errors_since(checkpoint) {
            self.check_ending(function, block);
        }
        Some(block)
    }

    fn declare_parameters(&mut self, function: Handle<Function>) {
        let Function {
            parameters,
            result,
            span,
            ..
        } = self.program.functions[function];
        self.program.functions[function].result = self.complete(result, span);
        let written = self.written_function(self.functions[function].source.declaration);
        let pack = self.ast[written.parameters]
            .last()
            .filter(|last| last.packs.is_some());
        let mut elements = Vec::new();
        for index in 0..parameters.len() {
            let local = self.program.local_lists.get(parameters, index);
            let Local {
                name,
                ty,
                span,
                kind,
                ..
            } = self.program.locals[local];
            if kind == LocalKind::This {
                continue;
            }
            let ty = self.complete(ty, span);
            let variable = Entity::Variable(Variable::Local { local, function });
            let entity = self.type_poison(ty).map_or(variable, Entity::Poison);
            match pack.is_some_and(|pack| pack.declarator.path.span == span) {
                true => elements.push(entity),
                false => self.declare(name, span, Sort::Value, entity),
            }
        }
        if let Some(Path {
            name: symbol, span, ..
        }) = pack.map(|pack| pack.declarator.path)
        {
            self.checker
                .declare_pack(self.checker.scope, syntax::Name { symbol, span }, elements);
        }
    }

    /// The operand of `__decltype`.
    fn unevaluated(&mut self, written: super::Written) -> Node {
        let outer = std::mem::replace(&mut self.is_unevaluated, true);
        let node = self.maybe_dead(true, |this| this.expression(written));
        self.is_unevaluated = outer;
        node
    }

    fn this(&self) -> Option<Handle<Local>> {
        let function = self
            .function
            .filter(|&function| self.functions[function].object.is_some())?;
        Some(
            self.program
                .local_lists
                .get(self.program.functions[function].parameters, 0),
        )
    }

    fn within<T>(&mut self, scope: Handle<Scope>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Does `work` in a new block, whose names are then forgotten.
    fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.checker.scopes.open_block(self.checker.scope);
        let result = self.within(block, work);
        self.scopes.close_block(block);
        result
    }

    // These take arguments that read `self`, which a call through `DerefMut` cannot.

    fn build(&mut self, span: Span) -> Builder<'_> {
        self.checker.build(span)
    }

    fn node(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> Node {
        self.checker.node(kind, ty, span)
    }

    fn report(&mut self, report: Report) {
        self.checker.report(report);
    }

    fn not_in_dxc(&mut self, span: Span, message: impl Into<String>) {
        self.checker.not_in_dxc(span, message);
    }

    fn fail(&mut self, report: Report) -> Node {
        self.checker.fail(report)
    }
}

impl<'a> Deref for BodyChecker<'_, 'a> {
    type Target = Checker<'a>;

    fn deref(&self) -> &Self::Target {
        self.checker
    }
}

impl DerefMut for BodyChecker<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.checker
    }
}
