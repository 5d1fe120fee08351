//! Rewrites the typed tree in place, so that lowering meets only core operations.
//!
//! Only what the entry point reaches is expanded, unless uncalled functions are kept.

pub(crate) mod build;
pub(crate) mod entry;
mod intrinsic;
mod reach;

use self::build::Builder;
use crate::arena::Handle;
use crate::constant::Constant;
use crate::diagnostic::Reports;
use crate::options::Options;
use crate::symbol::Symbols;
use crate::tree::{Expression, ExpressionKind, Program};

/// Wraps the entry point, then expands every intrinsic and method that it reaches.
pub(crate) fn expand(
    program: &mut Program,
    symbols: &mut Symbols,
    options: &Options,
    reports: &mut Reports,
) {
    entry::wrap(program, symbols, options, reports);
    let mut reach = reach::Reach::new(program, options.keep_uncalled);
    while let Some(call) = reach.next_builtin(program) {
        let span = program.expressions[call].span;
        let builder = Builder {
            program,
            symbols,
            span,
        };
        let expanded = intrinsic::expand(builder, options, call);
        program.expressions[call] = program.expressions[expanded];
    }
}

/// The value of `call`, a `Builtin` node, if its arguments are constants and it can be computed.
pub(crate) fn fold(
    program: &mut Program,
    symbols: &mut Symbols,
    options: &Options,
    call: Handle<Expression>,
) -> Option<Constant> {
    let constant =
        |program: &Program, node: Handle<Expression>| match program.expressions[node].kind {
            ExpressionKind::Constant(constant) => Some(constant),
            _ => None,
        };
    let Expression { kind, span, .. } = program.expressions[call];
    let ExpressionKind::Builtin { builtin, arguments } = kind else {
        return None;
    };
    let mut arguments = program.expression_lists[arguments].iter();
    if !builtin.meaning().is_pure() || !arguments.all(|&each| constant(program, each).is_some()) {
        return None;
    }
    let builder = Builder {
        program,
        symbols,
        span,
    };
    let expanded = intrinsic::expand(builder, options, call);
    constant(program, expanded)
}
