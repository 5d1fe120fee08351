//! Finds the functions and the initialisers of statics that the entry point needs.
//!
//! Recursion, missing bodies and unsupported features are errors only here, so a shared header may
//! hold them as long as this entry point leaves them alone.

use super::codes;
use crate::arena::Handle;
use crate::diagnostic::{Report, Reports};
use crate::global::Global;
use crate::op::{Effect, Op};
use crate::options::Options;
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};
use crate::tree::{
    Expression, ExpressionKind, Function, Initialiser, LocalKind, Program, Statement, StatementKind,
};

pub(super) struct Reached {
    /// Each after those that it calls.
    pub functions: Vec<Handle<Function>>,
    pub initialisers: Vec<Initialiser>,
}

pub(super) fn reach(
    program: &Program,
    symbols: &Symbols,
    options: &Options,
    reports: &mut Reports,
) -> Option<Reached> {
    let entry = program.entry.as_ref()?;
    let mut search = Search {
        program,
        symbols,
        reports,
        states: vec![State::Unseen; program.functions.len()],
        used: vec![false; program.globals.len()],
        order: Vec::new(),
    };
    for stream in &entry.streams {
        search.visit(Uses::call(stream.append));
        search.visit(Uses::call(stream.restart));
    }
    search.visit(Uses::of_function(program, entry.wrapper));
    if options.keep_uncalled {
        for (handle, function) in program.functions.iter() {
            if function.body.is_some() && handle != entry.wrapper {
                search.visit(Uses::call(handle));
            }
        }
    }
    let initialisers = search.initialisers();
    search.order.push(entry.wrapper);
    let functions = search.order;
    (!reports.has_errors()).then_some(Reached {
        functions,
        initialisers,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Open,
    Done,
}

struct Search<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
    reports: &'a mut Reports,
    states: Vec<State>,
    used: Vec<bool>,
    order: Vec<Handle<Function>>,
}

impl Search<'_> {
    fn visit(&mut self, uses: Uses) {
        let mut stack = vec![(None::<Handle<Function>>, self.note(uses))];
        while let Some((caller, calls)) = stack.last_mut() {
            let Some((callee, span)) = calls.pop() else {
                if let Some(function) = *caller {
                    self.states[function.index()] = State::Done;
                    self.order.push(function);
                }
                stack.pop();
                continue;
            };
            let function = &self.program.functions[callee];
            let name = &self.symbols[function.name];
            match self.states[callee.index()] {
                State::Done => {}
                State::Open => self.reports.push(
                    Report::error(codes::RECURSION, span, format!("`{name}` is recursive"))
                        .label(function.span, "this function is already running")
                        .note("a shader has no call stack; write the recursion as a loop"),
                ),
                State::Unseen if function.body.is_none() => {
                    self.states[callee.index()] = State::Done;
                    let message = format!("`{name}` is called but never defined");
                    self.reports.push(
                        Report::error(codes::UNDEFINED_FUNCTION, span, message)
                            .label(function.span, "declared here"),
                    );
                }
                State::Unseen => {
                    self.states[callee.index()] = State::Open;
                    let calls = self.note(Uses::of_function(self.program, callee));
                    stack.push((Some(callee), calls));
                }
            }
        }
    }

    /// Takes in all but the calls, which it returns.
    fn note(&mut self, uses: Uses) -> Vec<(Handle<Function>, Span)> {
        for global in uses.globals {
            self.used[global.index()] = true;
        }
        for &(feature, span) in uses.unsupported.iter().rev() {
            let message = format!("{} is not supported", &self.symbols[feature]);
            self.reports
                .push(Report::error(codes::UNSUPPORTED, span, message));
        }
        uses.calls
    }

    /// An initialiser runs if its static is used or if it changes something else. Each may need
    /// others, most often earlier ones.
    fn initialisers(&mut self) -> Vec<Initialiser> {
        let all = &self.program.initialisers;
        let mut harmless = vec![false; self.program.functions.len()];
        let mut needed = vec![false; all.len()];
        for Initialiser { global, value } in all {
            let uses = Uses::of(self.program, Vec::new(), vec![*value]);
            self.used[global.index()] |= self.has_effects(uses, &mut harmless);
        }
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for (initialiser, needed) in all.iter().zip(&mut needed).rev() {
                if !*needed && self.used[initialiser.global.index()] {
                    (*needed, is_growing) = (true, true);
                    self.visit(Uses::of(self.program, Vec::new(), vec![initialiser.value]));
                }
            }
        }
        let kept = all.iter().zip(needed).filter(|&(_, needed)| needed);
        kept.map(|(&initialiser, _)| initialiser).collect()
    }

    fn has_effects(&self, uses: Uses, harmless: &mut [bool]) -> bool {
        let (mut waiting, mut assumed) = (vec![uses], Vec::new());
        while let Some(uses) = waiting.pop() {
            if uses.writes {
                for function in assumed {
                    harmless[function] = false;
                }
                return true;
            }
            for (callee, _) in uses.calls {
                if !std::mem::replace(&mut harmless[callee.index()], true) {
                    assumed.push(callee.index());
                    waiting.push(Uses::of_function(self.program, callee));
                }
            }
        }
        false
    }
}

/// What some code names by itself, last first.
#[derive(Default)]
struct Uses {
    calls: Vec<(Handle<Function>, Span)>,
    globals: Vec<Handle<Global>>,
    unsupported: Vec<(Symbol, Span)>,
    /// It may change something that is not a local.
    writes: bool,
}

impl Uses {
    fn call(function: Handle<Function>) -> Self {
        Self {
            calls: vec![(function, Span::NONE)],
            ..Self::default()
        }
    }

    fn of_function(program: &Program, function: Handle<Function>) -> Self {
        let body = program.functions[function].body;
        Self::of(program, body.into_iter().collect(), Vec::new())
    }

    fn of(
        program: &Program,
        mut statements: Vec<Handle<Statement>>,
        mut expressions: Vec<Handle<Expression>>,
    ) -> Self {
        let mut uses = Self::default();
        loop {
            if let Some(expression) = expressions.pop() {
                uses.expression(program, expression, &mut expressions);
            } else if let Some(statement) = statements.pop() {
                uses.statement(program, statement, &mut statements, &mut expressions);
            } else {
                return uses;
            }
        }
    }

    fn statement(
        &mut self,
        program: &Program,
        statement: Handle<Statement>,
        statements: &mut Vec<Handle<Statement>>,
        expressions: &mut Vec<Handle<Expression>>,
    ) {
        match program.statements[statement].kind {
            StatementKind::Expression(value) => expressions.push(value),
            StatementKind::Declare { value, .. } | StatementKind::Return(value) => {
                expressions.extend(value);
            }
            StatementKind::Block(list) => statements.extend(&program.statement_lists[list]),
            StatementKind::If {
                branches,
                otherwise,
                ..
            } => {
                for branch in &program.branches[branches] {
                    expressions.push(branch.condition);
                    statements.push(branch.body);
                }
                statements.extend(otherwise);
            }
            StatementKind::Loop {
                condition,
                step,
                body,
                ..
            } => {
                expressions.extend(condition.into_iter().chain(step));
                statements.push(body);
            }
            StatementKind::Switch {
                selector, cases, ..
            } => {
                expressions.push(selector);
                for case in &program.cases[cases] {
                    statements.extend(&program.statement_lists[case.body]);
                }
            }
            StatementKind::Discard => self.writes = true,
            StatementKind::Break | StatementKind::Continue => {}
        }
    }

    fn expression(
        &mut self,
        program: &Program,
        expression: Handle<Expression>,
        rest: &mut Vec<Handle<Expression>>,
    ) {
        use ExpressionKind as Kind;
        let Expression { kind, span, .. } = program.expressions[expression];
        match kind {
            Kind::Error | Kind::Constant(_) | Kind::String(_) | Kind::Local(_) => {}
            Kind::Unsupported(feature) => self.unsupported.push((feature, span)),
            Kind::Global(global) => self.globals.push(global),
            Kind::Contents(only)
            | Kind::Field { base: only, .. }
            | Kind::BitField { unit: only, .. }
            | Kind::Swizzle { base: only, .. }
            | Kind::Splat(only)
            | Kind::Truncate(only) => rest.push(only),
            Kind::DiscardIf(condition) => {
                self.writes = true;
                rest.push(condition);
            }
            Kind::Index { base, index } => rest.extend([base, index]),
            Kind::Texel { image, coordinate } => rest.extend([image, coordinate]),
            Kind::ShortCircuit { left, right, .. } => rest.extend([left, right]),
            Kind::Conditional {
                condition,
                then,
                otherwise,
            } => rest.extend([condition, then, otherwise]),
            Kind::Assign { target, value } | Kind::CompoundAssign { target, value, .. } => {
                self.writes |= !is_in_local(program, target);
                rest.extend([target, value]);
            }
            Kind::Step { target, .. } => {
                self.writes |= !is_in_local(program, target);
                rest.push(target);
            }
            Kind::Operation { op, operands } => {
                self.writes |= op.effect() == Effect::Writes && !matches!(op, Op::RayQuery(_));
                rest.extend(&program.expression_lists[operands]);
            }
            Kind::Call {
                function,
                arguments,
            } => {
                self.calls.push((function, span));
                let parameters = &program.local_lists[program.functions[function].parameters];
                let arguments = &program.expression_lists[arguments];
                self.writes |= parameters.iter().zip(arguments).any(|(&local, &argument)| {
                    let kind = program.locals[local].kind;
                    matches!(kind, LocalKind::Out | LocalKind::InOut | LocalKind::This)
                        && !is_in_local(program, argument)
                });
                rest.extend(arguments);
            }
            Kind::Builtin {
                arguments: list, ..
            }
            | Kind::Construct(list)
            | Kind::Sequence(list) => rest.extend(&program.expression_lists[list]),
        }
    }
}

/// Whether a write to the expression would stay within the function.
fn is_in_local(program: &Program, mut expression: Handle<Expression>) -> bool {
    use ExpressionKind as Kind;
    loop {
        match program.expressions[expression].kind {
            Kind::Field { base, .. }
            | Kind::BitField { unit: base, .. }
            | Kind::Index { base, .. }
            | Kind::Swizzle { base, .. } => expression = base,
            Kind::Global(_) | Kind::Contents(_) | Kind::Texel { .. } => return false,
            _ => return true,
        }
    }
}
