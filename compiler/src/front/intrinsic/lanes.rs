//! Wave and quad functions that are no single core operation.

use super::{Argument, Node, Nodes, Site};
use crate::base::arena::Handle;
use crate::model::builtins::{Lanes, Role};
use crate::model::op::{Combine, Op, Scan, WaveOp};
use crate::model::tree::{
    ExpressionKind, Function, Hint, LocalKind, Statement, StatementKind, Test,
};
use crate::model::types::{Scalar, ScalarKind, Type};

impl Site<'_> {
    pub(super) fn lanes(&mut self, lanes: Lanes) -> Node {
        let [x] = self.arguments();
        match lanes {
            Lanes::Read(op) => {
                let lane = self.serving(Role::Lane);
                self.read(op, x, lane)
            }
            Lanes::AllEqual => {
                let x = self.keep(x);
                self.map_components(x, |site, part| {
                    site.wave(WaveOp::AllEqual, Type::BOOL, &[part])
                })
            }
            Lanes::CountBits(scan) => {
                let ballot = self.ballot(x);
                self.wave(WaveOp::CountBits(scan), Type::UINT, &[ballot])
            }
            Lanes::QuadAny => self.across_quad(x, Op::LogicalOr),
            Lanes::QuadAll => self.across_quad(x, Op::LogicalAnd),
            Lanes::Match => self.for_each_group(None),
            Lanes::MultiPrefix(combine) => self.for_each_group(Some(combine)),
        }
    }

    fn wave(&mut self, op: WaveOp, ty: Type, operands: &[Node]) -> Node {
        self.operation(Op::Wave(op), ty, operands)
    }

    fn ballot(&mut self, truth: Node) -> Node {
        let ty = self.vector_type(Scalar::UINT, 4);
        self.wave(WaveOp::Ballot, ty, &[truth])
    }

    /// Another lane's `value`. A `bool` travels as a `uint`, since naga moves only numbers.
    fn read(&mut self, op: WaveOp, value: Node, lane: Option<Node>) -> Node {
        let scalar = self.numeric(value).scalar;
        let number = match scalar.kind {
            ScalarKind::Bool => self.convert_scalar(value, Scalar::UINT),
            _ => value,
        };
        let operands: Nodes = [number].into_iter().chain(lane).collect();
        let read = self.apply(Op::Wave(op), &operands);
        self.convert_scalar(read, scalar)
    }

    fn across_quad(&mut self, truth: Node, join: Op) -> Node {
        let swaps = [WaveOp::QuadReadAcrossX, WaveOp::QuadReadAcrossY].into_iter();
        swaps.fold(truth, |own, swap| {
            let own = self.keep(own);
            let other = self.read(swap, own, None);
            self.apply(join, &[own, other])
        })
    }

    /// The prefix of the argument over the lanes in which `member` is true.
    fn prefix_among(&mut self, member: Node, combine: Combine) -> Node {
        let [x] = self.arguments();
        let identity = match combine {
            Combine::Product => 1,
            Combine::And => -1,
            _ => 0,
        };
        let identity = self.builder.integer(self.result, identity);
        let x = self.builder.convert(x, self.result);
        let x = self.select(member, x, identity);
        self.apply(Op::Wave(WaveOp::Combine(combine, Scan::Prefix)), &[x])
    }

    /// What is equal in the lanes of one group: the active part of the mask, or the value's bits.
    fn group_key(&mut self) -> Node {
        let [x] = self.arguments();
        let key = match self.serving(Role::Mask) {
            Some(mask) => {
                let everyone = self.integer(Type::BOOL, 1);
                let active = self.ballot(everyone);
                self.apply(Op::BitAnd, &[mask, active])
            }
            None if self.numeric(x).scalar.kind == ScalarKind::Float => self.unsigned(x),
            None => x,
        };
        self.keep(key)
    }

    /// Calls a new function that goes through the groups of lanes with equal keys, and gives each
    /// lane its `prefix` within its group, or else the group's mask.
    ///
    /// Every lane stays in the loop until all are served, so that the result does not depend on
    /// where a driver lets lanes reconverge.
    fn for_each_group(&mut self, prefix: Option<Combine>) -> Node {
        let (mut arguments, mut parameters) = (Nodes::new(), Vec::new());
        for index in 0..self.arguments.len() {
            let Argument { role, node, .. } = self.arguments[index];
            let name = if role == Role::Mask { "mask" } else { "x" };
            let parameter = self
                .builder
                .new_local(name, self.builder.ty(node), LocalKind::In);
            self.arguments[index].node = self.local(parameter);
            parameters.push(parameter);
            arguments.push(node);
        }
        let key = self.group_key();
        let [result, waiting] = [("@result", self.result, 0), ("@waiting", Type::BOOL, 1)].map(
            |(name, ty, initial)| {
                let initial = self.integer(ty, initial);
                self.builder.store(name, initial, &mut self.steps)
            },
        );
        let start = self.take_steps();

        let member = self.next_group(key, waiting);
        let value = match prefix {
            Some(combine) => self.prefix_among(member, combine),
            None => self.ballot(member),
        };
        let value = self.select(member, value, result);
        self.output(result, value);
        let still_waiting = self.compare(Op::NotEqual, waiting, member);
        self.output(waiting, still_waiting);
        let rounds = StatementKind::Loop {
            test: Test::After,
            condition: Some(self.wave(WaveOp::AnyTrue, Type::BOOL, &[waiting])),
            step: None,
            body: self.take_steps(),
            hint: Hint::None,
        };
        let [rounds, end] =
            [rounds, StatementKind::Return(Some(result))].map(|kind| self.statement(kind));
        let function = Function {
            is_defined: true,
            name: self.builder.symbols.intern(self.name),
            span: self.span,
            parameters: self.program.local_lists.push(parameters),
            result: self.result,
            result_varying: Default::default(),
            precise: false,
            is_exported: false,
            attributes: Vec::new(),
            body: Some(self.block(&[start, rounds, end])),
        };
        let call = ExpressionKind::Call {
            function: self.program.functions.push(function),
            arguments: self.program.expression_lists.push(arguments),
        };
        self.builder.node(call, self.result)
    }

    /// Whether this lane's key is that of the first lane that is still waiting.
    fn next_group(&mut self, key: Node, waiting: Node) -> Node {
        let own = self.wave(WaveOp::LaneIndex, Type::UINT, &[]);
        let last = self.like(own, u32::MAX);
        let candidate = self.select(waiting, own, last);
        let lowest = WaveOp::Combine(Combine::Min, Scan::Active);
        let leader = self.wave(lowest, Type::UINT, &[candidate]);
        let wanted = self.read(WaveOp::ReadLaneAt, key, Some(leader));
        let equal = self.compare(Op::Equal, key, wanted);
        let member = self.test_components(equal, Op::LogicalAnd, Op::All);
        self.keep(member)
    }

    /// The steps so far, as a statement.
    fn take_steps(&mut self) -> Handle<Statement> {
        let steps = std::mem::take(&mut self.steps);
        let sequence = self.sequence(Type::VOID, &steps);
        self.evaluate(sequence)
    }
}
