//! Builds the wrapper itself, and the functions behind a geometry shader's streams.

use super::Wrapper;
use super::port::Direction;
use super::signature::{Signature, Source};
use crate::base::arena::Handle;
use crate::base::options::Stage;
use crate::base::symbol::Symbol;
use crate::model::global::{Slot, Space};
use crate::model::op::{Barrier, Op};
use crate::model::stage::{BuiltIn, Exchange};
use crate::model::tree::build::{Node, Nodes};
use crate::model::tree::{ExpressionKind, Function, LocalKind, Statement, Stream};
use crate::model::types::{Scalar, Type, TypeKind};
use crate::model::varying::Varying;

type Statements = Vec<Handle<Statement>>;

impl Wrapper<'_> {
    pub(super) fn wrapper_function(
        &mut self,
        name: Symbol,
        entry: &Signature,
        patch: Option<&Signature>,
    ) -> Handle<Function> {
        let mut body = self.call(entry);
        if let Some(patch) = patch {
            self.call_for_patch(patch, &mut body);
        }
        let position = (Direction::Output, Slot::BuiltIn(BuiltIn::Position));
        if self.stage == Stage::Vertex
            && self.options.switches().require_position
            && !self.variables.contains_key(&position)
        {
            let ty = self.build.vector_type(Scalar::FLOAT, 4);
            let position = self.implicit(Direction::Output, BuiltIn::Position, ty);
            let zero = self.build.zero(ty);
            let assignment = self.build.assign(position, zero);
            body.push(self.build.evaluate(assignment));
        }
        self.function(name, &[], &body)
    }

    pub(super) fn stream_functions(&mut self) -> Vec<Stream> {
        let mut streams = Vec::<Stream>::new();
        for index in 0..self.streams.len() {
            let (ty, port) = self.streams[index];
            if streams.iter().any(|stream| stream.ty == ty) {
                continue;
            }
            let vertex = self.build.temporary("vertex", self.ports[port].ty);
            let append = self.stream_function("@Append", ty, Some(vertex));
            let restart = self.stream_function("@RestartStrip", ty, None);
            streams.push(Stream {
                ty,
                append,
                restart,
            });
        }
        streams
    }

    /// Loads the arguments, calls the function and stores what it gives.
    fn call(&mut self, signature: &Signature) -> Statements {
        let mut body = Statements::new();
        let mut arguments = Nodes::new();
        for parameter in &signature.parameters {
            let local = &self.build.program.locals[parameter.local];
            let (name, ty) = (self.build.symbols[local.name].to_owned(), local.ty);
            let (argument, steps) = self.argument(parameter.source, &name, ty);
            self.add_moves(ty, &steps, &mut body);
            arguments.push(argument);
        }
        let function = signature.function;
        let result = self.build.program.functions[function].result;
        let call = ExpressionKind::Call {
            function,
            arguments: self
                .build
                .program
                .expression_lists
                .push(arguments.iter().copied()),
        };
        let call = self.build.node(call, result);
        let steps = match signature.result {
            Some(port) => self.store(port, call),
            None => Nodes::from_slice(&[call]),
        };
        self.add_moves(result, &steps, &mut body);
        for (parameter, argument) in signature.parameters.iter().zip(arguments) {
            if let Some(port) = parameter.destination {
                let steps = self.store(port, argument);
                self.add_moves(self.build.ty(argument), &steps, &mut body);
            }
        }
        body
    }

    /// What is passed for a parameter, and the steps that fill it.
    fn argument(&mut self, source: Option<Source>, name: &str, ty: Type) -> (Node, Nodes) {
        let space = match source {
            Some(Source::Exchange(exchange))
                if !(exchange == Exchange::MeshPayload && self.options.nv_mesh_shaders) =>
            {
                Space::Exchange(exchange)
            }
            Some(Source::MeshOutput(port)) => self.mesh_output(port),
            Some(Source::MeshIndices) => self.mesh_indices(name, ty),
            _ => {
                let argument = self.build.temporary(name, ty);
                let steps = match source {
                    Some(Source::Port(port)) => self.load(port, argument),
                    Some(Source::Value(value)) => {
                        Nodes::from_slice(&[self.build.assign(argument, value)])
                    }
                    Some(_) => self.load_task_members(argument),
                    None => Nodes::new(),
                };
                return (argument, steps);
            }
        };
        let global = self.build.new_global(name, ty, space);
        self.exchanges.push(global);
        (self.build.global(global), Nodes::new())
    }

    /// The first invocation computes the patch constants, once the control points that it reads
    /// are written.
    fn call_for_patch(&mut self, patch: &Signature, body: &mut Statements) {
        let reads_outputs = patch.parameters.iter().any(|parameter| {
            matches!(parameter.source, Some(Source::Port(port)) if self.ports[port].direction == Direction::Output)
        });
        if reads_outputs {
            let barrier = Op::Barrier(Barrier {
                workgroup_memory: false,
                device_memory: false,
                synchronise: true,
            });
            let barrier = self.build.operation(barrier, Type::VOID, &[]);
            body.push(self.build.evaluate(barrier));
        }
        let invocation = self.invocation();
        let call = self.call(patch);
        body.push(self.if_equal(invocation, 0, &call));
    }

    /// `Append` if there is a vertex, else `RestartStrip`, for all the streams of type `ty`.
    fn stream_function(&mut self, name: &str, ty: Type, vertex: Option<Node>) -> Handle<Function> {
        let stream = self.build.temporary("stream", ty);
        let of_type = self.streams.iter().filter(|each| each.0 == ty);
        let ports: Vec<_> = of_type.map(|each| each.1).collect();
        let mut body = Statements::new();
        for &port in &ports {
            let number = self.ports[port].stream();
            let (mut steps, op) = match vertex {
                Some(vertex) => (
                    self.store(port, vertex),
                    Op::EmitVertex {
                        stream: number as u8,
                    },
                ),
                None => (
                    Nodes::new(),
                    Op::EndPrimitive {
                        stream: number as u8,
                    },
                ),
            };
            steps.push(self.build.operation(op, Type::VOID, &[]));
            let steps = self.evaluate_all(&steps);
            match ports.len() {
                1 => body = steps,
                _ => body.push(self.if_equal(stream, number, &steps)),
            }
        }
        let parameters: Nodes = [stream].into_iter().chain(vertex).collect();
        let name = self.build.symbols.intern(name);
        self.function(name, &parameters, &body)
    }

    /// The moves of a struct are a block of their own, as in glslang's tree.
    fn add_moves(&mut self, ty: Type, steps: &[Node], body: &mut Statements) {
        let statements = self.evaluate_all(steps);
        let is_struct = matches!(self.build.program.types[ty], TypeKind::Struct(_));
        if statements.len() > 1 || (is_struct && !statements.is_empty()) {
            body.push(self.build.block(&statements));
        } else {
            body.extend(statements);
        }
    }

    fn evaluate_all(&mut self, steps: &[Node]) -> Statements {
        steps
            .iter()
            .map(|&step| self.build.evaluate(step))
            .collect()
    }

    fn if_equal(
        &mut self,
        value: Node,
        number: u32,
        body: &[Handle<Statement>],
    ) -> Handle<Statement> {
        let value = self.build.convert(value, Type::UINT);
        let number = self.build.integer(Type::UINT, number.into());
        let condition = self.build.compare(Op::Equal, value, number);
        let body = self.build.block(body);
        self.build.if_then(condition, body)
    }

    /// A function that returns nothing. Its `parameters` are temporaries.
    fn function(
        &mut self,
        name: Symbol,
        parameters: &[Node],
        body: &[Handle<Statement>],
    ) -> Handle<Function> {
        let body = self.build.block(body);
        let program = &mut *self.build.program;
        let locals = parameters.iter().map(|&node| {
            let ExpressionKind::Local(local) = program.expressions[node].kind else {
                unreachable!("a temporary is a local");
            };
            program.locals[local].kind = LocalKind::In;
            local
        });
        let parameters = program.local_lists.push(locals);
        program.functions.push(Function {
            name,
            span: self.build.span,
            parameters,
            result: Type::VOID,
            result_varying: Varying::default(),
            precise: false,
            is_exported: false,
            attributes: Vec::new(),
            is_defined: true,
            body: Some(body),
        })
    }
}
