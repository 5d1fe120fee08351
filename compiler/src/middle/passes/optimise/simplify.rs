//! Copies a function in one forward walk that forwards stores to loads, folds constants, shares
//! equal computations, takes branches whose conditions are known and drops stores that are
//! overwritten at once. It leaves unused instructions for pruning.

use smallvec::SmallVec;

use super::contents::{self, Contents, constant_prefix};
use crate::base::arena::Handle;
use crate::base::limits;
use crate::middle::ir::{
    Arm, Block, Builder, Code, Flags, Function, Hint, If, Instruction, Label, Loop, Module,
    Operands, Region, Root, Statement, Switch, Value, exits, for_each_instruction,
    for_each_statement, jumps,
};
use crate::middle::passes::legalise::verify;
use crate::model::types::{Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loops {
    Keep,
    /// A loop that holds an unresolved resource or offset is unrolled as far as its condition is
    /// known, unless it is marked `[loop]`.
    Unroll,
}

pub(crate) fn simplify(module: &mut Module, source: &Function, loops: Loops) -> Function {
    let mut builder = Builder::new(module, source.signature());
    builder.function.slots = source.slots.clone();
    builder.function.reserve(source.instructions.len());
    builder.share_computations(match loops {
        Loops::Keep => source.instructions.len(),
        Loops::Unroll => source.instructions.len() + limits::UNROLLED_INSTRUCTIONS / 16,
    });
    let contents = Contents::new(source);
    let mut simplifier = Simplifier {
        temporaries: vec![builder.zero(Type::VOID); source.instructions.len()],
        targets: vec![Target::default(); source.labels as usize],
        unread: vec![Unread::default(); contents.len()],
        stretch: 0,
        budget: source.instructions.len() + limits::UNROLLED_INSTRUCTIONS,
        builder,
        source,
        contents,
        loops,
    };
    simplifier.statements(&source.body);
    simplifier.builder.finish()
}

struct Simplifier<'a> {
    builder: Builder<'a>,
    source: &'a Function,
    contents: Contents,
    loops: Loops,
    temporaries: Vec<Value>,
    targets: Vec<Target>,
    /// By variable.
    unread: Vec<Unread>,
    /// Numbers the runs of statements without control flow.
    stretch: u32,
    /// The instructions that may still be copied before unrolling stops.
    budget: usize,
}

/// What a label of the source has become.
#[derive(Clone, Copy, Default)]
struct Target {
    exit: u32,
    /// In an unrolled pass through a loop, the block that `continue` leaves.
    pass: Option<Label>,
    /// A known condition has kept the loop going.
    goes_on: bool,
}

/// The stores of one stretch to one variable that nothing has read yet.
#[derive(Clone, Default)]
struct Unread {
    stretch: u32,
    stores: SmallVec<[Handle<Instruction>; 2]>,
}

impl Simplifier<'_> {
    fn value(&self, value: Value) -> Value {
        match value {
            Value::Temporary(handle) => self.temporaries[handle.index()],
            _ => value,
        }
    }

    fn rename(&mut self, label: Label) -> Label {
        let new = self.builder.label();
        self.targets[label.0 as usize] = Target {
            exit: new.0,
            ..Target::default()
        };
        new
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.builder.is_closed() {
                return;
            }
            match statement {
                &Statement::Do(handle) => {
                    self.temporaries[handle.index()] = self.instruction(handle)
                }
                Statement::If(branch) => self.branch(branch),
                Statement::Switch(switch) => self.switch(switch),
                Statement::Loop(cycle) => self.cycle(cycle),
                Statement::Block(block) => {
                    let label = self.rename(block.label);
                    self.block(label, |this| this.statements(&block.body));
                }
                jump => self.jump(jump),
            }
        }
    }

    fn jump(&mut self, jump: &Statement) {
        let target = |label: Label| self.targets[label.0 as usize];
        let jump = match *jump {
            Statement::Exit(label) => Statement::Exit(Label(target(label).exit)),
            Statement::Continue(label) => match target(label) {
                Target {
                    pass: Some(pass), ..
                } => Statement::Exit(pass),
                Target { exit, .. } => Statement::Continue(Label(exit)),
            },
            Statement::Return(value) => Statement::Return(value.map(|value| self.value(value))),
            _ => jump.clone(),
        };
        self.builder.push(jump);
    }

    /// A region that may or may not run. Nothing that is learnt in it outlasts it.
    fn region(&mut self, statements: &[Statement]) -> Region {
        let (outer, mark) = (self.builder.open(), self.contents.mark());
        self.stretch += 1;
        self.statements(statements);
        self.stretch += 1;
        self.contents.undo(mark);
        self.builder.close(outer)
    }

    /// Forgets what a region of the copy may write.
    fn forget_writes(&mut self, region: &[Statement]) {
        let writes = writes(
            self.builder.module,
            &self.builder.function,
            &self.contents,
            region,
        );
        for (variable, prefix) in writes {
            self.contents.forget(&mut self.builder, variable, &prefix);
        }
    }

    fn branch(&mut self, branch: &If) {
        let condition = self.value(branch.condition);
        if let Some(known) = self.builder.module.constant_index(condition) {
            let (taken, skipped) = match known {
                0 => (&branch.otherwise, &branch.then),
                _ => (&branch.then, &branch.otherwise),
            };
            if let Some(&Statement::Exit(label)) = skipped.last() {
                self.targets[label.0 as usize].goes_on = true;
            }
            return self.statements(taken);
        }
        let arms = [self.region(&branch.then), self.region(&branch.otherwise)];
        let reaching = arms.iter().filter(|arm| !jumps(arm));
        let writes: Vec<_> = reaching
            .flat_map(|arm| {
                writes(
                    self.builder.module,
                    &self.builder.function,
                    &self.contents,
                    arm,
                )
            })
            .collect();
        let [then, otherwise] = arms;
        self.builder.branch(condition, then, otherwise, branch.hint);
        for (variable, prefix) in writes {
            self.contents.forget(&mut self.builder, variable, &prefix);
        }
    }

    fn switch(&mut self, switch: &Switch) {
        let (label, selector) = (self.rename(switch.label), self.value(switch.selector));
        if let Value::Constant(known) = selector {
            let arm = switch.arms.iter().find(|arm| arm.values.contains(&known));
            let body = arm.map_or(&switch.default, |arm| &arm.body);
            return self.block(label, |this| this.statements(body));
        }
        let arms = switch.arms.iter().map(|arm| Arm {
            values: arm.values.clone(),
            body: self.region(&arm.body),
        });
        let copy = Statement::Switch(Box::new(Switch {
            arms: arms.collect(),
            default: self.region(&switch.default),
            label,
            selector,
            hint: switch.hint,
        }));
        self.forget_writes(std::slice::from_ref(&copy));
        self.builder.push(copy);
    }

    /// A block that is left only at its end dissolves, and what is known there stays known.
    fn block(&mut self, label: Label, build: impl FnOnce(&mut Self)) {
        let (outer, mark) = (self.builder.open(), self.contents.mark());
        build(self);
        let mut body = self.builder.close(outer);
        body.pop_if(|last| matches!(*last, Statement::Exit(target) if target == label));
        if exits(&body, label) == 0 {
            return self.builder.append(body);
        }
        self.stretch += 1;
        self.contents.undo(mark);
        self.forget_writes(&body);
        self.builder.block(label, body);
    }

    fn cycle(&mut self, cycle: &Loop) {
        if self.loops == Loops::Keep || cycle.hint == Hint::Keep || !self.is_unresolved(cycle) {
            return self.rolled(cycle);
        }
        let whole = self.builder.label();
        self.block(whole, |this| {
            while this.budget > 0 && this.unrolled_pass(cycle, whole) {}
            if !this.builder.is_closed() {
                this.builder.function.is_unrolled_in_part |= this.budget == 0;
                this.rolled(cycle);
            }
        });
    }

    fn is_unresolved(&self, cycle: &Loop) -> bool {
        let mut found = false;
        for_each_instruction(&cycle.body, |handle| {
            found |= verify::needs_resolving(self.builder.module, self.source, handle);
        });
        found
    }

    /// Copies one pass through a loop, and tells whether another is known to follow.
    fn unrolled_pass(&mut self, cycle: &Loop, whole: Label) -> bool {
        let (pass, index) = (self.builder.label(), cycle.label.0 as usize);
        self.budget -= 1;
        self.targets[index] = Target {
            exit: whole.0,
            pass: Some(pass),
            goes_on: false,
        };
        self.block(pass, |this| this.statements(&cycle.body));
        self.statements(&cycle.continuing);
        if self.builder.is_closed() {
            return false;
        }
        if let Some(until) = cycle.until {
            self.branch(&If {
                condition: until,
                then: vec![Statement::Exit(cycle.label)],
                otherwise: Region::new(),
                hint: Hint::None,
            });
        }
        self.targets[index].goes_on && !self.builder.is_closed()
    }

    fn rolled(&mut self, cycle: &Loop) {
        for part in [&cycle.body, &cycle.continuing] {
            for (variable, prefix) in writes(self.builder.module, self.source, &self.contents, part)
            {
                self.contents.forget(&mut self.builder, variable, &prefix);
            }
        }
        let label = self.rename(cycle.label);
        let body = self.region(&cycle.body);
        let mut repeats = !jumps(&body);
        for_each_statement(&body, &mut |each| {
            repeats |= matches!(*each, Statement::Continue(target) if target == label);
        });
        if !repeats {
            return self
                .builder
                .push(Statement::Block(Box::new(Block { label, body })));
        }
        let copy = Loop {
            label,
            body,
            continuing: self.region(&cycle.continuing),
            until: cycle.until.map(|until| self.value(until)),
            hint: cycle.hint,
        };
        self.builder.push(Statement::Loop(Box::new(copy)));
    }

    fn instruction(&mut self, handle: Handle<Instruction>) -> Value {
        let Instruction {
            code,
            ty,
            flags,
            span,
            ..
        } = self.source.instructions[handle];
        let originals = self.source.operands_of(handle);
        let operands: Operands = originals.iter().map(|&each| self.value(each)).collect();
        (self.builder.span, self.builder.flags) = (span, flags);
        self.builder.site = self.source.instructions[handle].site;
        let is_tracking = flags.contains(Flags::TRACKING);
        self.budget = self.budget.saturating_sub(usize::from(!is_tracking));
        let Some(root) = code.root() else {
            let projected = match code {
                Code::Extract(index) if self.is_aggregate(operands[0]) => {
                    let index = self.builder.uint(index);
                    contents::project(&mut self.builder, operands[0], index)
                }
                _ => None,
            };
            return projected.unwrap_or_else(|| self.builder.emit(code, ty, &operands));
        };
        let path = code.path(&operands);
        let is_newly_known = |(new, old): (&Value, &Value)| new != old && new.constant().is_some();
        if path.iter().zip(originals).any(is_newly_known)
            && let Some(settled) = self.settled(code, ty, root, path)
        {
            return settled;
        }
        match (code, self.contents.variable(root)) {
            // What only a debugger reads keeps no store.
            (Code::Load(_), Some(variable)) if is_tracking => {
                let known = self.contents.recall(&mut self.builder, variable, path, ty);
                known.unwrap_or_else(|| self.builder.emit(code, ty, path))
            }
            (Code::Load(_), Some(variable)) => self.load(root, variable, path, ty),
            (Code::Store(_), Some(variable)) => {
                self.store(root, variable, path, operands[path.len()])
            }
            (Code::Address(_), Some(variable)) if self.is_query(ty) => {
                self.unread[variable].stores.clear();
                let original = self.contents.original_query(&self.builder, variable);
                let (root, path) = original.unwrap_or((root, operands));
                self.builder.emit(Code::Address(root), ty, &path)
            }
            (_, Some(variable)) => {
                self.unread[variable].stores.clear();
                let prefix = constant_prefix(self.builder.module, path);
                self.contents.forget(&mut self.builder, variable, &prefix);
                self.builder.emit(code, ty, &operands)
            }
            (_, None) => self.builder.emit(code, ty, &operands),
        }
    }

    fn is_query(&self, ty: Type) -> bool {
        matches!(self.builder.module.types[ty], TypeKind::RayQuery { .. })
    }

    fn is_aggregate(&self, value: Value) -> bool {
        self.builder
            .module
            .types
            .summary(self.builder.type_of(value))
            .depth
            > 0
    }

    /// The result of an access that constant indices settle: it is outside its array, or it reads a
    /// table.
    fn settled(&mut self, code: Code, ty: Type, root: Root, path: &[Value]) -> Option<Value> {
        let (module, function) = (&mut *self.builder.module, &self.builder.function);
        let (mut whole, indices) = match root {
            _ if matches!(code, Code::Address(_)) => return None,
            Root::Slot(slot) => (function.slots[slot].ty, path),
            Root::Parameter(index) => (function.parameters[index as usize].ty, path),
            Root::Global(global) => (module.globals[global].ty, path),
            Root::Buffer => {
                let buffer = function.type_of(path[0], &module.constants);
                (module.types.contents(buffer)?, &path[1..])
            }
        };
        for &index in indices {
            let index = module.constant_index(index).unwrap_or(0);
            if module
                .types
                .part_count(whole)
                .is_some_and(|count| index >= count)
            {
                return Some(self.builder.zero(ty));
            }
            whole = module.types.part(whole, index);
        }
        let Root::Global(global) = root else {
            return None;
        };
        let crate::model::global::Space::Table(table) = module.globals[global].space else {
            return None;
        };
        path.iter()
            .try_fold(Value::Constant(table), |whole, &index| {
                let index = self.builder.module.constant_index(index)?;
                Some(self.builder.extract(whole, index))
            })
    }

    fn load(&mut self, root: Root, variable: usize, path: &[Value], ty: Type) -> Value {
        if let Some(value) = self.contents.recall(&mut self.builder, variable, path, ty)
            && !(self.is_query(ty) && value.constant().is_some())
        {
            return value;
        }
        self.unread[variable].stores.clear();
        let value = self.builder.emit(Code::Load(root), ty, path);
        if path.iter().all(|index| index.constant().is_some()) {
            self.contents
                .learn(&mut self.builder, variable, path, value);
        }
        value
    }

    fn store(&mut self, root: Root, variable: usize, path: &[Value], value: Value) -> Value {
        // A ray query has no value to begin with.
        if self.is_query(self.builder.type_of(value)) && value.constant().is_some() {
            return value;
        }
        let unread = &mut self.unread[variable];
        if unread.stretch != self.stretch {
            unread.stretch = self.stretch;
            unread.stores.clear();
        }
        if path.is_empty() {
            // This leaves an instruction with no effect, for pruning.
            for overwritten in unread.stores.drain(..) {
                self.builder.function.instructions[overwritten].code = Code::Construct;
            }
        }
        let store = self.builder.store(root, path, value);
        if let Value::Temporary(handle) = store {
            unread.stores.push(handle);
        }
        self.contents
            .learn(&mut self.builder, variable, path, value);
        store
    }
}

/// The variables that a region may write, each with the part of it that is known.
fn writes(
    module: &Module,
    function: &Function,
    contents: &Contents,
    region: &[Statement],
) -> Vec<(usize, SmallVec<[u32; 4]>)> {
    let mut writes = Vec::new();
    for_each_instruction(region, |handle| {
        let Instruction { code, ty, .. } = function.instructions[handle];
        // Using a ray query does not change which one a variable names.
        if !matches!(module.types[ty], TypeKind::RayQuery { .. })
            && let Code::Store(root) | Code::Atomic(_, root) | Code::Address(root) = code
            && let Some(variable) = contents.variable(root)
        {
            let path = code.path(function.operands_of(handle));
            writes.push((variable, constant_prefix(module, path)));
        }
    });
    writes
}
