//! Passing over the body of a function, and coming back to read it.
//!
//! Most of a shader is functions in headers that its entry point never calls. Their trees need not
//! exist all at once, or at all. A body that is read late gets the tree that it would have got in
//! its place, since the [`scope`](super::scope)s then hide what was declared after it.

use super::scope::Context;
use super::{Bodies, Parser, Syntax};
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::{Place, Reports};
use crate::base::symbol::Symbols;
use crate::front::syntax::{Mark, Statement, StatementKind, Type, TypeKind};

/// What the parser knew at a body that it passed over.
#[derive(Clone, Copy)]
pub(super) struct Skipped {
    node: Handle<Statement>,
    position: u32,
    depth: u32,
    context: Context,
    is_in_buffer: bool,
    place: Place,
}

impl Syntax<'_> {
    /// The bodies that are still to be read.
    pub(crate) fn unread(&self) -> Vec<Handle<Statement>> {
        let nodes = self.skipped.iter().map(|body| body.node);
        nodes.filter(|&node| self.ast.is_unread(node)).collect()
    }

    /// Reads `body`, unless that has been done.
    pub(crate) fn read(
        &mut self,
        body: Handle<Statement>,
        symbols: &mut Symbols,
        reports: &mut Reports,
    ) {
        let StatementKind::Unread(index) = self.ast[body].kind else {
            return;
        };
        let skipped = self.skipped[index as usize];
        let checkpoint = reports.checkpoint();
        self.scopes.return_to(skipped.context);
        let mut parser = Parser::new(self, skipped.position as usize, symbols, reports);
        (parser.depth, parser.is_in_buffer) = (skipped.depth as usize, skipped.is_in_buffer);
        let read = parser.statement();
        self.scopes.forget_blocks();
        self.ast.replace(body, self.ast[read]);
        reports.move_to(skipped.place, checkpoint);
    }

    /// Takes back the room of `bodies`, which are all that was read since `mark`. What they declare
    /// may be needed again, and then they stay.
    pub(crate) fn discard(&mut self, bodies: impl Iterator<Item = Handle<Statement>>, mark: Mark) {
        if self.ast.has_definitions_since(mark) {
            return;
        }
        self.ast.truncate(mark);
        for body in bodies {
            let kind = StatementKind::Empty;
            self.ast.replace(
                body,
                Statement {
                    kind,
                    ..self.ast[body]
                },
            );
        }
    }
}

impl Parser<'_> {
    /// The body that starts at the current token, of a function whose result is `result`.
    pub(super) fn function_body(&mut self, result: Handle<Type>) -> Handle<Statement> {
        // The checker comes to a template's body, or to one that decides the result, in the middle
        // of other work, when the tree cannot grow.
        let may_wait = self.bodies == Bodies::Later
            && !self.is_in_template()
            && !matches!(self.ast[result].kind, TypeKind::Auto);
        let end = may_wait.then(|| self.after_brackets(self.position));
        let Some(end) = end.flatten() else {
            let outer = std::mem::replace(&mut self.bodies, Bodies::Now);
            let body = self.statement();
            self.bodies = outer;
            return body;
        };
        let (start, position) = (self.current.span, self.position as u32);
        self.skip_to(end);
        let node = self.node(Statement {
            kind: StatementKind::Unread(self.skipped.len() as u32),
            attributes: List::EMPTY,
            span: self.since(start),
        });
        self.skipped.push(Skipped {
            node,
            position,
            depth: self.depth as u32,
            context: self.scopes.context(),
            is_in_buffer: self.is_in_buffer,
            place: self.reports.hold_place(),
        });
        node
    }
}
