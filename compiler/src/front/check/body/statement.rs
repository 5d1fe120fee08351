//! Checks statements. Each adds what it becomes, which may be nothing, to the open block.

use rustc_hash::FxHashMap;

use super::BodyChecker;
use super::dxc::{declaration_of, declared_by};
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::Report;
use crate::base::options::HlslVersion;
use crate::base::source::Span;
use crate::front::check::resolve::scope::Poison;
use crate::front::check::{Written, codes};
use crate::front::syntax::{self, Arm, Condition, DeclarationKind, StatementKind as Kind};
use crate::model::constant::Constant;
use crate::model::tree::build::{Node, Nodes};
use crate::model::tree::{Branch, Case, ExpressionKind, Hint, Statement, StatementKind, Test};
use crate::model::types::{Scalar, ScalarKind, Shape, Type};

type Statements = List<Handle<syntax::Statement>>;

/// The parts of any of the three loops.
struct Loop {
    test: Test,
    condition: Option<Condition>,
    step: Option<Written>,
    body: Handle<syntax::Statement>,
    attributes: List<syntax::Attribute>,
}

impl BodyChecker<'_, '_> {
    pub fn add_statement(&mut self, kind: StatementKind, span: Span) {
        let statement = self.program.statements.push(Statement { kind, span });
        self.statements.push(statement);
    }

    /// A block of `statements`, which declare their names in the current scope.
    pub fn block(&mut self, statements: Statements, span: Span) -> Handle<Statement> {
        let kind = StatementKind::Block(self.statement_list(statements));
        self.program.statements.push(Statement { kind, span })
    }

    fn statement_list(&mut self, statements: Statements) -> List<Handle<Statement>> {
        let start = self.statements.len();
        for &statement in &self.ast[statements] {
            self.statement(statement);
        }
        self.checker
            .program
            .statement_lists
            .push(self.statements.drain(start..))
    }

    /// The body of an `if` or a loop.
    fn substatement(&mut self, written: Handle<syntax::Statement>) -> Handle<Statement> {
        let start = self.statements.len();
        self.in_block(|this| this.statement(written));
        if self.statements.len() == start + 1 {
            return self.statements.remove(start);
        }
        let kind = StatementKind::Block(
            self.checker
                .program
                .statement_lists
                .push(self.statements.drain(start..)),
        );
        let span = self.ast[written].span;
        self.program.statements.push(Statement { kind, span })
    }

    fn statement(&mut self, written: Handle<syntax::Statement>) {
        let written = &self.ast[written];
        let (span, hint) = (written.span, self.hint(written.attributes));
        let parts = |test, condition, step, body| Loop {
            test,
            condition,
            step,
            body,
            attributes: written.attributes,
        };
        self.depth += 1;
        match written.kind {
            Kind::Empty | Kind::Error | Kind::Unread(_) => {}
            Kind::Expression(expression) => {
                let node = self.discarded(expression);
                self.add_statement(StatementKind::Expression(node), span);
            }
            Kind::Declaration(declaration) => self.local_declaration(declaration),
            Kind::Block(statements) => {
                let block = self.in_block(|this| this.block(statements, span));
                self.statements.push(block);
            }
            Kind::If { arms, otherwise } => self.if_chain(&self.ast[arms], otherwise, span),
            Kind::Switch {
                selector,
                preamble,
                cases,
            } => {
                self.in_block(|this| this.switch(selector, preamble, &this.ast[cases], hint, span));
            }
            Kind::For {
                initialiser,
                condition,
                step,
                body,
            } => {
                let parts = parts(Test::Before, condition, step, body);
                self.for_loop(initialiser, &parts, hint, span);
            }
            Kind::While { condition, body } => {
                let parts = parts(Test::Before, Some(condition), None, body);
                self.any_loop(&parts, hint, span);
            }
            Kind::DoWhile { body, condition } => {
                let condition = Some(Condition::Expression(condition));
                self.any_loop(&parts(Test::After, condition, None, body), hint, span);
            }
            Kind::Break if self.loops + self.switches == 0 => {
                self.misplaced_jump("`break` is not inside a loop or a `switch`", span);
            }
            Kind::Continue if self.loops == 0 => {
                self.misplaced_jump("`continue` is not inside a loop", span);
            }
            Kind::Break => self.add_statement(StatementKind::Break, span),
            Kind::Continue => self.add_statement(StatementKind::Continue, span),
            Kind::Discard => self.add_statement(StatementKind::Discard, span),
            Kind::Return(value) => self.return_statement(value, span),
        }
        self.depth -= 1;
    }

    #[cold]
    fn misplaced_jump(&mut self, message: &str, span: Span) {
        self.report(Report::error(codes::MISPLACED_JUMP, span, message));
    }

    /// An expression whose value is not used.
    fn discarded(&mut self, written: Written) -> Node {
        let node = self.expression(written);
        match self.ty(node) {
            Type::ERROR => self.convert(node, Type::VOID),
            _ => self.concrete(node),
        }
    }

    /// The value that a statement tests. A variable that it declares joins the current scope.
    fn condition(&mut self, condition: Condition) -> Node {
        let declaration = match condition {
            Condition::Expression(expression) => return self.expression(expression),
            Condition::Declaration(declaration) => declaration,
        };
        let start = self.statements.len();
        self.local_declaration(declaration);
        let span = self.ast[declaration].span;
        let mut steps = Nodes::new();
        for statement in self.statements.split_off(start) {
            if let StatementKind::Declare {
                local,
                value: Some(value),
            } = self.program.statements[statement].kind
            {
                let target = self.build(span).local(local);
                steps.push(self.node(
                    ExpressionKind::Assign { target, value },
                    self.ty(target),
                    span,
                ));
            }
        }
        let value = match self.ast[declaration].kind {
            DeclarationKind::Variables { declarators, .. } if !declarators.is_empty() => {
                self.value_named(&self.ast[declarators][0].path, span)
            }
            _ => self.poison(Poison::Reported, span),
        };
        if steps.is_empty() || self.ty(value) == Type::ERROR {
            return value;
        }
        steps.push(value);
        let ty = self.ty(value);
        self.build(span).sequence(ty, &steps)
    }

    fn if_chain(&mut self, arms: &[Arm], otherwise: Option<Handle<syntax::Statement>>, span: Span) {
        let (mut hint, mut is_decided) = (Hint::None, false);
        let mut branches = smallvec::SmallVec::<[Branch; 4]>::new();
        // What a condition declares is in scope in the rest of the chain.
        let mut blocks = Vec::new();
        let outer = self.scope;
        for arm in arms {
            if let Condition::Declaration(_) = arm.condition {
                self.scope = self.checker.scopes.open_block(self.checker.scope);
                blocks.push(self.scope);
            }
            self.check_redeclared(arm.body, declared_by(arm.condition));
            let own_hint = self.hint(arm.attributes);
            if hint == Hint::None {
                hint = own_hint;
            }
            let condition = self.maybe_dead(is_decided, |this| this.condition(arm.condition));
            let condition = self.test(condition);
            let known = self.truth(condition);
            let is_dead = is_decided || known == Some(false);
            let body = self.maybe_dead(is_dead, |this| this.substatement(arm.body));
            branches.push(Branch { condition, body });
            is_decided |= known == Some(true);
        }
        let otherwise =
            otherwise.map(|body| self.maybe_dead(is_decided, |this| this.substatement(body)));
        blocks
            .into_iter()
            .rev()
            .for_each(|block| self.scopes.close_block(block));
        self.scope = outer;
        let branches = self.program.branches.push(branches);
        self.add_statement(
            StatementKind::If {
                branches,
                otherwise,
                hint,
            },
            span,
        );
    }

    fn for_loop(
        &mut self,
        first: Option<Handle<syntax::Statement>>,
        parts: &Loop,
        hint: Hint,
        span: Span,
    ) {
        let whole = |this: &mut Self| {
            first.into_iter().for_each(|first| this.statement(first));
            this.any_loop(parts, hint, span);
        };
        if self.options.version >= HlslVersion::V2021 || self.is_lenient() {
            self.check_redeclared(
                parts.body,
                first.and_then(|first| declaration_of(self.ast, first)),
            );
            return self.in_block(whole);
        }
        if let Some(Kind::Declaration(declaration)) = first.map(|first| self.ast[first].kind)
            && let DeclarationKind::Variables { declarators, .. } = self.ast[declaration].kind
        {
            let names = self.ast[declarators].iter().map(|each| each.path.span);
            self.loop_variables.extend(names);
        }
        whole(self);
    }

    fn any_loop(&mut self, parts: &Loop, hint: Hint, span: Span) {
        self.check_redeclared(parts.body, parts.condition.and_then(declared_by));
        let kind = self.in_block(|this| {
            let condition = parts.condition.map(|condition| {
                let node = this.condition(condition);
                this.test(node)
            });
            let step = parts.step.map(|step| this.discarded(step));
            this.loops += 1;
            let mut body = this.substatement(parts.body);
            this.loops -= 1;
            if let Some(limit) = this.pass_limit(parts.attributes) {
                body = this.limit_passes(body, limit, span);
            }
            StatementKind::Loop {
                test: parts.test,
                condition,
                step,
                body,
                hint,
            }
        });
        self.add_statement(kind, span);
    }

    fn switch(
        &mut self,
        selector: Condition,
        preamble: Statements,
        written: &[syntax::Case],
        hint: Hint,
        span: Span,
    ) {
        let tested = self.condition(selector);
        let selector = self.selector(tested);
        self.check_jumps(preamble, written);
        self.switches += 1;
        self.statement_list(preamble);
        let mut seen = FxHashMap::default();
        let mut cases = Vec::new();
        let (mut values, mut default) = (Vec::new(), false);
        for (index, case) in written.iter().enumerate() {
            let label = self.label(
                case,
                [tested, selector].map(|node| self.ty(node)),
                &mut seen,
            );
            values.extend(label);
            default |= case.value.is_none();
            if case.body.is_empty() && index + 1 < written.len() {
                continue;
            }
            let is_skipped = self
                .as_constant(selector)
                .is_some_and(|known| !values.contains(&known));
            cases.push(Case {
                values: self.program.case_values.push(values.drain(..)),
                default: std::mem::take(&mut default),
                body: self.maybe_dead(is_skipped, |this| this.statement_list(case.body)),
            });
        }
        self.switches -= 1;
        if self.is_enum(self.ty(tested)) {
            self.enum_selectors.push(selector);
        }
        let cases = self.program.cases.push(cases);
        self.add_statement(
            StatementKind::Switch {
                selector,
                cases,
                hint,
            },
            span,
        );
    }

    fn selector(&mut self, node: Node) -> Node {
        if self
            .numeric(self.ty(node))
            .is_some_and(|each| each.shape != Shape::Scalar && each.shape.count() == 1)
        {
            self.not_in_dxc(self.span(node), "DXC needs a scalar to switch on");
        }
        let node = self.concrete(node);
        let scalar = match self.numeric(self.ty(node)) {
            Some(numeric) if numeric.shape.count() > 1 => return self.test(node),
            Some(numeric) if numeric.scalar.bits() == 64 && numeric.scalar.is_integer() => {
                numeric.scalar
            }
            Some(numeric) if numeric.scalar.kind == ScalarKind::Uint => Scalar::UINT,
            Some(_) => Scalar::INT,
            None => return self.convert(node, Type::INT),
        };
        let ty = self.program.types.scalar(scalar);
        self.checker.cast(node, ty, self.checker.span(node))
    }

    /// The value of a `case`, unless it is in error. The selector was `tested` and is now `ty`.
    /// `seen` holds `None` for `default`.
    fn label(
        &mut self,
        case: &syntax::Case,
        [tested, ty]: [Type; 2],
        seen: &mut FxHashMap<Option<Constant>, Span>,
    ) -> Option<Constant> {
        let value = match case.value {
            Some(written) => {
                let node = self.integral_expression(written, "a case's value");
                let own = self.ty(node);
                if own != tested && (self.is_scoped_enum(own) || self.is_scoped_enum(tested)) {
                    self.not_in_dxc(
                        case.span,
                        "DXC does not convert a scoped enum in a `switch`",
                    );
                }
                let value = self.integer_of(node, "a case's value")?;
                self.numeric(ty)?;
                let node = self.build(case.span).integer(ty, value as i64);
                Some(self.as_constant(node)?)
            }
            None => None,
        };
        if let Some(earlier) = seen.insert(value, case.span) {
            let message = "this `switch` already has this label";
            let report = Report::error(codes::DUPLICATE_CASE, case.span, message);
            self.report(report.label(earlier, "first used here"));
        }
        value
    }

    fn return_statement(&mut self, value: Option<Written>, span: Span) {
        let function = self.function.expect("statements are in functions");
        if let (true, Some(value)) = (std::mem::take(&mut self.decides_result), value) {
            let value = self.discarded(value);
            self.program.functions[function].result = self.ty(value);
            if self.ty(value) == Type::VOID {
                self.add_statement(StatementKind::Expression(value), span);
            }
            let value = Some(value).filter(|&value| self.ty(value) != Type::VOID);
            return self.add_statement(StatementKind::Return(value), span);
        }
        let function = &self.program.functions[function];
        let (result, name, declared) = (function.result, function.name, function.span);
        let complaint = match value {
            Some(value) if result != Type::VOID => {
                self.check_not_list(value);
                let value = self.expression_of(value, result);
                return self.add_statement(StatementKind::Return(Some(value)), span);
            }
            Some(value) => {
                let node = self.discarded(value);
                self.add_statement(StatementKind::Expression(node), span);
                (![Type::VOID, Type::ERROR].contains(&self.ty(node)))
                    .then(|| "cannot return a value".into())
            }
            None => (![Type::VOID, Type::ERROR].contains(&result))
                .then(|| format!("must return a `{}`", self.show(result))),
        };
        if let Some(complaint) = complaint {
            let message = format!("`{}` {complaint}", self.text(name));
            let report = Report::error(codes::RETURN_VALUE, span, message);
            self.report(report.label(
                declared,
                format!("declared to return `{}`", self.show(result)),
            ));
        }
        self.add_statement(StatementKind::Return(None), span);
    }
}
