//! The IR: a tree of regions with no phi. Lowering makes it, the passes rewrite it and the emitter
//! reads it.
//!
//! A temporary is assigned once and is visible to the statements after it in its region and to the
//! regions inside those. Anything mutable is a slot. A place is a [`Root`] and a path of indices.
//! Types are the tree's: `float1`, `float1x3`, `int2x2`, `half` and enums all remain, and the
//! emitter chooses how to represent them.
//!
//! After the passes, and so for the emitter:
//!
//! - [`Statement::Exit`] leaves the innermost loop, switch or block, and [`Statement::Continue`]
//!   belongs to the innermost loop. A continuing part is not left by either.
//! - Nothing follows a jump in its region, but a region may follow an `if` whose arms both jump.
//! - Every handle is the result of a [`Code::Resource`] and is used only as a resource operand. No
//!   slot, parameter, result or private global holds one.
//! - An address is a whole slot or parameter, passed to a call, a place in a slot, passed to a ray
//!   query, a stage input, passed to [`Op::Interpolate`], or a payload, passed to [`Op::Stage`].
//! - An operation needs no more than the SPIR-V instruction of its name, on the chosen target.
//! - Every function is reached, or is kept on request, and comes after those that it calls.

mod available;
mod block;
mod builder;
pub(crate) mod debug;
mod identities;
mod lanes;
mod print;
mod usage;
mod validate;
mod walk;

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::block::UNTANGLED_EXITS;
pub(crate) use self::builder::Builder;
pub(crate) use self::print::print;
pub(crate) use self::usage::{Usage, Uses, resource_of};
pub(crate) use self::validate::{Phase, validate};
pub(crate) use self::walk::{exits, for_each_instruction, for_each_statement, jumps};
use crate::base::arena::{Arena, Handle, List, Pool};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::model::constant::{Constant, Constants};
use crate::model::global::{EntryPoint, Global, Space};
use crate::model::inline::Inline;
use crate::model::op::{Atomic, Op};
use crate::model::stage::Exchange;
pub(crate) use crate::model::tree::{Hint, Swizzle};
use crate::model::types::{Access, Object, Type, TypeKind, Types};

#[derive(Debug)]
pub(crate) struct Module {
    pub types: Types,
    pub constants: Constants,
    /// Every global that was declared, whether or not the functions use it.
    pub globals: Arena<Global>,
    /// The globals that hold constants for indexing at run time.
    pub tables: FxHashMap<Constant, Handle<Global>>,
    pub payload_locations: FxHashMap<Handle<Global>, u32>,
    pub inline: Inline,
    pub functions: Arena<Function>,
    pub entries: Vec<Entry>,
    pub debug: debug::Tables,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub function: Handle<Function>,
    pub point: EntryPoint,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: Symbol,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub slots: Arena<Slot>,
    /// Only those that the body names exist; the rest are left over from passes.
    pub instructions: Arena<Instruction>,
    pub operands: Pool<Value>,
    pub body: Region,
    /// Every label is below this number.
    pub labels: u32,
    /// It stays in the module even if nothing calls it.
    pub kept: bool,
    /// Unrolling stopped at its limit, with passes of a loop still to go.
    pub is_unrolled_in_part: bool,
    /// The position of its entry point in the module. Entry points share no function.
    pub entry: usize,
    pub site: Option<Handle<debug::Site>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: Symbol,
    pub ty: Type,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// Read as [`Value::Parameter`].
    Value,
    /// The argument is a [`Code::Address`], reached through [`Root::Parameter`].
    Reference,
}

/// A mutable local. Only those that an instruction names exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub name: Option<Symbol>,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Constant(Constant),
    Temporary(Handle<Instruction>),
    Parameter(u32),
}

pub(crate) type Operands = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub code: Code,
    /// The result's type, or `void`. For an address, the type of the place.
    pub ty: Type,
    pub operands: List<Value>,
    pub flags: Flags,
    pub span: Span,
    pub site: Option<Handle<debug::Site>>,
}

/// In a path, an index selects a field, an element, a row or a component. It is a 32-bit integer,
/// and a constant for a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    Op(Op),
    /// `(path...)`. A specialisation constant is read this way too.
    Load(Root),
    /// `(path..., value)`.
    Store(Root),
    /// `(path..., [comparand], value)`; the old value.
    Atomic(Atomic, Root),
    /// `(path...)`.
    Address(Root),
    /// `([uint index])`; a handle. Arrays of resources have one index, however many dimensions
    /// they were declared with.
    Resource(Handle<Global>),
    /// One operand for each row, element or field. A vector's are scalars and shorter vectors.
    Construct,
    /// `(composite)`; this component, row, element or field.
    Extract(u32),
    /// `(vector, index)`.
    ExtractDynamic,
    /// `(vector)`; a vector.
    Swizzle(Swizzle),
    /// `(vector, other)`; a vector whose components count through both.
    Shuffle(Swizzle),
    Call(Handle<Function>),
    /// `(constant path..., value)`; tells a debugger what that part of the variable now holds.
    Track(Handle<debug::Variable>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Slot(Handle<Slot>),
    Parameter(u32),
    /// Any global but a resource.
    Global(Handle<Global>),
    /// The contents of the buffer whose handle or pointer is the first operand, before the path.
    Buffer,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u8 {
        /// The result flows into something `precise`.
        const PRECISE = 1 << 0;
        /// On a resource: its index may differ between invocations.
        const NON_UNIFORM = 1 << 1;
        /// It was made only for a [`Code::Track`].
        const TRACKING = 1 << 7;
    }
}

pub(crate) type Region = Vec<Statement>;

/// Names a loop, a switch or a block within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub u32);

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Do(Handle<Instruction>),
    If(Box<If>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Block(Box<Block>),
    Exit(Label),
    Continue(Label),
    Return(Option<Value>),
    /// Not a jump: on Direct3D the pixel goes on as a helper lane.
    Discard(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub condition: Value,
    pub then: Region,
    pub otherwise: Region,
    pub hint: Hint,
}

/// Arms do not fall through: reaching the end of one leaves the switch.
#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub label: Label,
    pub selector: Value,
    pub arms: Vec<Arm>,
    pub default: Region,
    pub hint: Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Arm {
    pub values: Vec<Constant>,
    pub body: Region,
}

/// Runs `body` and then `continuing`, again and again. The body's temporaries are not visible in
/// the continuing part.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub label: Label,
    pub body: Region,
    pub continuing: Region,
    /// Tested at the end of the continuing part, whose temporaries it sees: true ends the loop.
    pub until: Option<Value>,
    pub hint: Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub label: Label,
    pub body: Region,
}

impl Value {
    pub fn constant(self) -> Option<Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

impl Code {
    /// The root of the place that the instruction names.
    pub fn root(self) -> Option<Root> {
        match self {
            Self::Load(root) | Self::Store(root) | Self::Atomic(_, root) | Self::Address(root) => {
                Some(root)
            }
            _ => None,
        }
    }

    /// The same access to a place with another root.
    pub fn with_root(self, root: Root) -> Self {
        match self {
            Self::Load(_) => Self::Load(root),
            Self::Store(_) => Self::Store(root),
            Self::Atomic(atomic, _) => Self::Atomic(atomic, root),
            Self::Address(_) => Self::Address(root),
            _ => self,
        }
    }

    /// The operands of an access that name its place.
    pub fn path(self, operands: &[Value]) -> &[Value] {
        let values = match self {
            Self::Atomic(Atomic::CompareExchange, _) => 2,
            Self::Store(_) | Self::Atomic(..) => 1,
            _ => 0,
        };
        &operands[..operands.len() - values]
    }
}

impl Module {
    /// The entry point that `function` runs in.
    pub fn point_of(&self, function: &Function) -> &EntryPoint {
        &self.entries[function.entry].point
    }

    pub fn is_entry(&self, function: Handle<Function>) -> bool {
        self.entries.iter().any(|entry| entry.function == function)
    }

    /// The value of an index that is constant. A negative one is out of every range.
    pub fn constant_index(&self, index: Value) -> Option<u32> {
        Some(self.constants.leaf(index.constant()?, 0) as u32)
    }

    /// Whether the memory that a load of `function` reads stays the same while the shader runs.
    pub fn is_read_only(&self, function: &Function, root: Root, path: &[Value]) -> bool {
        match root {
            Root::Slot(_) | Root::Parameter(_) => false,
            Root::Global(global) => matches!(
                self.globals[global].space,
                Space::Table(_)
                    | Space::Input(_)
                    | Space::Specialisation { .. }
                    | Space::Exchange(Exchange::HitAttributes | Exchange::MeshPayload)
                    | Space::TaskMember {
                        is_output: false,
                        ..
                    }
            ),
            Root::Buffer => matches!(
                self.types[function.type_of(path[0], &self.constants)],
                TypeKind::Object(Object::Buffer {
                    access: Access::Read,
                    ..
                })
            ),
        }
    }
}

impl Function {
    /// A function with no body yet.
    pub fn new(name: Symbol, span: Span, parameters: Vec<Parameter>, result: Type) -> Self {
        Self {
            name,
            span,
            parameters,
            result,
            slots: Arena::new(),
            instructions: Arena::new(),
            operands: Pool::new(),
            body: Region::new(),
            labels: 0,
            kept: false,
            is_unrolled_in_part: false,
            entry: 0,
            site: None,
        }
    }

    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.instructions.reserve(instructions);
        self.operands.reserve(2 * instructions);
    }

    /// A function like this one with no body, for a pass to copy it into.
    pub fn signature(&self) -> Self {
        Self {
            kept: self.kept,
            is_unrolled_in_part: self.is_unrolled_in_part,
            entry: self.entry,
            site: self.site,
            ..Self::new(self.name, self.span, self.parameters.clone(), self.result)
        }
    }

    pub fn operands_of(&self, instruction: Handle<Instruction>) -> &[Value] {
        &self.operands[self.instructions[instruction].operands]
    }

    pub fn type_of(&self, value: Value, constants: &Constants) -> Type {
        match value {
            Value::Constant(constant) => constants.ty(constant),
            Value::Temporary(instruction) => self.instructions[instruction].ty,
            Value::Parameter(index) => self.parameters[index as usize].ty,
        }
    }

    /// Where a value is computed, or else where the function is.
    pub fn span_of(&self, value: Value) -> Span {
        let span = self.definition(value).map(|(made, _)| made.span);
        span.filter(|span| !span.is_none()).unwrap_or(self.span)
    }

    /// The instruction that gives a value, with its operands.
    pub fn definition(&self, value: Value) -> Option<(&Instruction, &[Value])> {
        match value {
            Value::Temporary(handle) => {
                Some((&self.instructions[handle], self.operands_of(handle)))
            }
            _ => None,
        }
    }
}
