//! Removes the code that nothing observable depends on.
//!
//! Everything starts dead. Effects are live, and so is whatever a live statement needs: its
//! operands, the control flow around it, the jumps of that control flow and the stores to the slots
//! that it reads, back to one that must have replaced the whole slot. A loop is taken to end
//! unless it watches memory that others write.

use crate::base::arena::Handle;
use crate::middle::ir::{
    Code, Function, Instruction, Module, Region, Root, Statement, Value, for_each_statement,
};
use crate::model::op::{Effect, ImageOp, Op};

/// By function: whether a call does nothing but give a result and write its references.
#[derive(Default)]
pub(crate) struct Purity(Vec<bool>);

impl Purity {
    /// Takes in the next function of the module.
    pub fn record(&mut self, module: &Module, function: &Function) {
        let mut is_pure = true;
        for_each_statement(&function.body, &mut |statement| match *statement {
            Statement::Do(handle) => {
                is_pure &= !self.has_effect(function.instructions[handle].code)
                    && !watches_memory(module, function, handle);
            }
            Statement::Discard(_) => is_pure = false,
            _ => {}
        });
        self.0.push(is_pure);
    }

    fn has_effect(&self, code: Code) -> bool {
        match code {
            Code::Op(op) => op.effect() == Effect::Writes,
            Code::Store(Root::Global(_) | Root::Buffer) | Code::Atomic(..) => true,
            Code::Call(callee) => !self.0[callee.index()],
            _ => false,
        }
    }
}

fn watches_memory(module: &Module, function: &Function, handle: Handle<Instruction>) -> bool {
    use crate::model::global::Space;
    use crate::model::types::{Access, Object};
    let operands = function.operands_of(handle);
    match function.instructions[handle].code {
        Code::Load(Root::Global(global)) => {
            matches!(module.globals[global].space, Space::Workgroup)
        }
        Code::Load(Root::Buffer) | Code::Op(Op::RawLoad | Op::Image(ImageOp::Load { .. })) => {
            match module
                .types
                .object(function.type_of(operands[0], &module.constants))
            {
                Some(Object::Buffer { access, .. }) => access != Access::Read,
                Some(Object::Image(image)) => image.access != Access::Read,
                // Anything may write what a pointer points to.
                _ => true,
            }
        }
        _ => false,
    }
}

pub(crate) fn prune(module: &Module, function: &mut Function, purity: &Purity) {
    let first_control = function.instructions.len() + function.slots.len();
    let mut graph = Graph {
        module,
        function,
        purity,
        nodes: vec![Node::default(); first_control],
        links: Vec::new(),
        targets: vec![NONE; function.labels as usize],
        waiting: Vec::new(),
        contents: Vec::from_iter(function.instructions.len() as u32..first_control as u32),
        replaced: Vec::new(),
    };
    graph.region(&function.body, NONE, NONE);
    graph.mark();
    if function.site.is_some() {
        graph.keep_tracks();
    }
    let nodes = graph.nodes;
    sweep(&mut function.body, &nodes, &mut { first_control });
}

const NONE: u32 = u32::MAX;

/// The most instructions that stay only so that a debugger can see one value.
const TRACKED_MOVES: usize = 32;

/// An instruction, a slot, or any other statement; they are numbered in that order.
#[derive(Clone, Copy)]
struct Node {
    is_live: bool,
    /// The statement whose region holds it.
    parent: u32,
    /// The first link of the list of what else it needs.
    needs: u32,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            is_live: false,
            parent: NONE,
            needs: NONE,
        }
    }
}

struct Graph<'a> {
    module: &'a Module,
    function: &'a Function,
    purity: &'a Purity,
    nodes: Vec<Node>,
    /// A node that is needed, and the next link.
    links: Vec<(u32, u32)>,
    /// By label.
    targets: Vec<u32>,
    waiting: Vec<u32>,
    /// By slot, the node that needs every store which a load here may see: the last store to all
    /// of it in the regions that are open, or else the slot.
    contents: Vec<u32>,
    /// Slots, and what `contents` had for them, latest last.
    replaced: Vec<(usize, u32)>,
}

impl Graph<'_> {
    fn need(&mut self, node: u32, needed: u32) {
        let first = std::mem::replace(
            &mut self.nodes[node as usize].needs,
            self.links.len() as u32,
        );
        self.links.push((needed, first));
    }

    fn region(&mut self, region: &[Statement], parent: u32, outer_cycle: u32) {
        let mark = self.replaced.len();
        for statement in region {
            if let Statement::Do(handle) = *statement {
                self.nodes[handle.index()].parent = parent;
                self.instruction(handle, outer_cycle);
                continue;
            }
            let node = self.nodes.len() as u32;
            self.nodes.push(Node {
                parent,
                ..Node::default()
            });
            if let Some(Value::Temporary(handle)) = statement.value() {
                self.need(node, handle.index() as u32);
            }
            if let Some(label) = statement.label() {
                self.targets[label.0 as usize] = node;
            }
            let mut cycle = outer_cycle;
            match *statement {
                Statement::Exit(label) | Statement::Continue(label) => {
                    self.need(self.targets[label.0 as usize], node);
                }
                Statement::Return(_) | Statement::Discard(_) => self.waiting.push(node),
                Statement::Loop(_) => cycle = node,
                _ => {}
            }
            for inner in statement.regions() {
                self.region(inner, node, cycle);
            }
        }
        for (slot, earlier) in self.replaced.drain(mark..).rev() {
            self.contents[slot] = earlier;
        }
    }

    fn instruction(&mut self, handle: Handle<Instruction>, cycle: u32) {
        let (function, node) = (self.function, handle.index() as u32);
        let code = function.instructions[handle].code;
        if self.purity.has_effect(code) {
            self.waiting.push(node);
        }
        if cycle != NONE && watches_memory(self.module, function, handle) {
            self.waiting.push(cycle);
        }
        match code {
            Code::Store(root) => {
                self.writes(node, root);
                if let (Root::Slot(slot), [_]) = (root, function.operands_of(handle)) {
                    let earlier = std::mem::replace(&mut self.contents[slot.index()], node);
                    self.replaced.push((slot.index(), earlier));
                }
            }
            Code::Call(_) => {
                for &argument in function.operands_of(handle) {
                    let definition = function.definition(argument);
                    if let Some(Code::Address(root)) = definition.map(|(address, _)| address.code) {
                        self.writes(node, root);
                    }
                }
            }
            Code::Load(Root::Slot(slot))
            | Code::Address(Root::Slot(slot))
            | Code::Atomic(_, Root::Slot(slot)) => self.need(node, self.contents[slot.index()]),
            _ => {}
        }
    }

    fn writes(&mut self, node: u32, root: Root) {
        match root {
            Root::Slot(slot) => self.need(self.contents[slot.index()], node),
            _ => self.waiting.push(node),
        }
    }

    /// A track stays if its control flow does, and its value is there for the taking.
    fn keep_tracks(&mut self) {
        for (handle, instruction) in self.function.instructions.iter() {
            let parent = self.nodes.get(self.nodes[handle.index()].parent as usize);
            let mut needed = Vec::new();
            if matches!(instruction.code, Code::Track(_))
                && parent.is_none_or(|parent| parent.is_live)
                && self.is_free(handle, &mut needed)
            {
                needed
                    .into_iter()
                    .for_each(|node| self.nodes[node].is_live = true);
            }
        }
    }

    /// Whether an instruction only moves live values about. It adds the dead nodes that it needs.
    fn is_free(&self, handle: Handle<Instruction>, needed: &mut Vec<usize>) -> bool {
        if self.nodes[handle.index()].is_live {
            return true;
        }
        let function = self.function;
        let (Instruction { code, ty, .. }, operands) =
            (function.instructions[handle], function.operands_of(handle));
        let moves = match code {
            Code::Load(Root::Slot(_)) => {
                let contents = self.links.get(self.nodes[handle.index()].needs as usize);
                contents.is_some_and(|&(node, _)| self.nodes[node as usize].is_live)
            }
            // A constant among the parts of a struct might need a capability of its own.
            Code::Construct => {
                self.module.types.numeric(ty).is_some()
                    || operands.iter().all(|each| each.constant().is_none())
            }
            Code::Load(Root::Parameter(_)) | Code::Track(_) => true,
            Code::Extract(_) | Code::Swizzle(_) | Code::Shuffle(_) => true,
            _ => false,
        };
        needed.push(handle.index());
        moves
            && needed.len() <= TRACKED_MOVES
            && operands.iter().all(|&operand| match operand {
                Value::Temporary(operand) => self.is_free(operand, needed),
                _ => true,
            })
    }

    fn mark(&mut self) {
        while let Some(index) = self.waiting.pop() {
            let Some(node) = self
                .nodes
                .get_mut(index as usize)
                .filter(|node| !node.is_live)
            else {
                continue;
            };
            node.is_live = true;
            self.waiting.push(node.parent);
            let mut link = node.needs;
            while let Some(&(needed, next)) = self.links.get(link as usize) {
                self.waiting.push(needed);
                link = next;
            }
            if (index as usize) < self.function.instructions.len() {
                for operand in self
                    .function
                    .operands_of(Handle::from_index(index as usize))
                {
                    if let Value::Temporary(handle) = operand {
                        self.waiting.push(handle.index() as u32);
                    }
                }
            }
        }
    }
}

/// `next` is the number of the next statement that is not an instruction.
fn sweep(region: &mut Region, nodes: &[Node], next: &mut usize) {
    region.retain_mut(|statement| {
        if let Statement::Do(handle) = statement {
            return nodes[handle.index()].is_live;
        }
        let is_live = nodes[*next].is_live;
        *next += 1;
        for inner in statement.regions_mut() {
            sweep(inner, nodes, next);
        }
        is_live
    });
}
