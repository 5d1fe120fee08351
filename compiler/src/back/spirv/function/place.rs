//! Places in buffers, and the loads and stores of whole values at them.
//!
//! One walk serves a buffer that is declared with its types and one that is declared as words. It
//! builds an access chain for the first and a byte address for the second.

use rspirv::spirv::{Op as Spv, StorageClass};

use super::FunctionWriter;
use super::handle::Bound;
use super::raw::Address;
use crate::back::layout::{Array, Layout, Matrix, Parts, Vector};
use crate::back::spirv::module::buffer::{Backing, Block, View, stored};
use crate::back::spirv::module::constant::Typed;
use crate::back::spirv::module::resource::Form;
use crate::back::spirv::module::types::UINT;
use crate::back::spirv::module::variable::Declared;
use crate::back::spirv::writer::{Id, Words};
use crate::base::arena::Handle;
use crate::middle::ir::{Root, Value};
use crate::model::op::Op;
use crate::model::types::{Majorness, Type, TypeKind};

/// An array of more scalars than this is copied by a loop.
const UNROLLED_SCALARS: u32 = 128;

#[derive(Clone)]
pub(super) struct Place {
    pub memory: Backing,
    /// For a typed view.
    pub chain: Words,
    /// For the other views.
    pub address: Address,
}

/// What lies at a place.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Whole(Handle<Layout>),
    Vector(Vector),
    /// A row of the matrix at the place, whose columns are stored.
    ScatteredRow(Matrix, Index),
}

#[derive(Clone, Copy)]
pub(super) enum Index {
    Constant(u32),
    Dynamic(Typed),
}

impl Place {
    pub fn new(memory: Backing, address: Address) -> Self {
        Self {
            memory,
            chain: Words::new(),
            address,
        }
    }
}

impl Index {
    pub fn constant(self) -> Option<u32> {
        match self {
            Self::Constant(index) => Some(index),
            Self::Dynamic(_) => None,
        }
    }
}

impl FunctionWriter<'_, '_> {
    /// An index into something of `length` parts. A constant one is kept in range, as naga demands.
    pub(super) fn index(&mut self, value: Value, length: Option<u32>) -> Index {
        match value {
            Value::Constant(constant) => {
                let last = length.map_or(i32::MAX as u32, |length| length.saturating_sub(1));
                Index::Constant((self.module.constants.leaf(constant, 0) as u32).min(last))
            }
            _ => Index::Dynamic(self.typed(value)),
        }
    }

    pub(super) fn index_id(&mut self, index: Index) -> Id {
        match index {
            Index::Constant(index) => self.module.uint(index).id,
            Index::Dynamic(index) => index.id,
        }
    }

    /// The memory of a buffer, and how it is declared.
    pub(super) fn buffer(&mut self, handle: Value) -> (Bound, Backing, Block) {
        let bound = self.handle(handle);
        let (Form::Buffer(block) | Form::Texels(_, block)) = bound.resource.form else {
            unreachable!("only a buffer has contents");
        };
        let memory = match block.copy {
            Some(copy) => Backing::new(copy, StorageClass::Private, View::Words),
            None => Backing {
                sharing: self.module.sharing(bound.resource.descriptor),
                ..bound.memory(bound.resource.variable, block.class, block.view)
            },
        };
        (bound, memory, block)
    }

    /// The place that a root and a path name, if it has a layout.
    pub(super) fn place(&mut self, root: Root, operands: &[Value]) -> Option<(Place, Part)> {
        let (memory, layout, path) = match root {
            Root::Buffer if let Some((memory, layout)) = self.pointed_to(operands[0]) => {
                (memory, layout, &operands[1..])
            }
            Root::Buffer => {
                let (_, memory, block) = self.buffer(operands[0]);
                (memory, block.layout, &operands[1..])
            }
            Root::Global(global) => match self.module.declared[global.index()] {
                Declared::Words(memory, layout) => (memory, layout, operands),
                _ => return None,
            },
            Root::Slot(_) | Root::Parameter(_) => return None,
        };
        let mut place = Place::new(memory, Address::ZERO);
        if memory.view == View::Typed
            && !matches!(self.module.layouts[layout].parts, Parts::Struct(_))
        {
            self.enter_member(&mut place, 0, 0);
        }
        let mut part = self.part(layout);
        for &index in path {
            part = self.enter(&mut place, part, index);
        }
        Some((place, part))
    }

    /// The pointer to what an access chain names in some memory.
    pub(super) fn memory_pointer(&mut self, memory: Backing, chain: &[Id], pointee: Id) -> Id {
        let memory = self.out_of_heap(memory).unwrap_or(memory);
        let mut operands = Words::from_slice(&[memory.variable]);
        operands.extend(memory.index);
        operands.extend_from_slice(chain);
        if operands.len() == 1 {
            return memory.variable;
        }
        let ty = self.module.pointer_type(memory.class, pointee);
        self.derive(Spv::AccessChain, ty, &operands, memory.non_uniform)
    }

    pub(super) fn load_part(&mut self, place: &Place, part: Part) -> Id {
        let layout = match part {
            Part::Vector(vector) => return self.load_vector(place, vector).id,
            Part::ScatteredRow(matrix, row) => {
                let load = |this: &mut Self, column| {
                    let mut place = place.clone();
                    let scalar =
                        this.enter_scattered(&mut place, matrix, row, Index::Constant(column));
                    this.load_vector(&place, scalar)
                };
                return self.generate(matrix.vectors, load).id;
            }
            Part::Whole(layout) => layout,
        };
        let ty = self.module.layouts[layout].ty;
        match self.module.layouts[layout].parts {
            _ if self.module.types.summary(ty).leaves == 0 => self.module.zero(ty),
            Parts::Vector(vector) => {
                let value = self.load_vector(place, vector);
                self.bitcast(value, self.module.vector_of(ty).scalar).id
            }
            Parts::Opaque => {
                let (pointer, ty) = self.opaque_pointer(place, ty);
                self.load_from(place.memory, ty, pointer)
            }
            Parts::Matrix(matrix) if matrix.is_native() && place.memory.view == View::Typed => {
                let stored = self.module.stored_matrix(matrix);
                let pointer = self.memory_pointer(place.memory, &place.chain, stored);
                let (value, ty) = (
                    self.load_from(place.memory, stored, pointer),
                    self.module.type_id(ty),
                );
                self.reorder(matrix, value, ty)
            }
            Parts::Matrix(matrix)
                if matrix.is_native() && matrix.majorness == Majorness::Column =>
            {
                self.load_columns(place, matrix, ty)
            }
            Parts::Array(array) if self.module.types.summary(ty).leaves > UNROLLED_SCALARS => {
                let ty = self.module.type_id(ty);
                let copy = self.local(ty);
                self.for_each_in_copy(place, array, copy, |this, place, part, pointer, _| {
                    let element = this.load_part(place, part);
                    this.code.push(Spv::Store, &[pointer, element]);
                });
                self.op(Spv::Load, ty, &[copy])
            }
            _ => {
                let mut parts = Words::new();
                self.for_each_part(place, layout, |this, place, part, _| {
                    parts.push(this.load_part(place, part))
                });
                self.construct(ty, &parts)
            }
        }
    }

    pub(super) fn store_part(&mut self, place: &Place, part: Part, id: Id) {
        let layout = match part {
            Part::Vector(vector) => return self.store_vector(place, Typed { id, vector }),
            Part::ScatteredRow(matrix, row) => {
                let vector = Vector::new(matrix.vector.scalar, matrix.vectors);
                for column in 0..matrix.vectors {
                    let mut place = place.clone();
                    self.enter_scattered(&mut place, matrix, row, Index::Constant(column));
                    let scalar = self.component(Typed { id, vector }, column);
                    self.store_vector(&place, scalar);
                }
                return;
            }
            Part::Whole(layout) => layout,
        };
        let ty = self.module.layouts[layout].ty;
        match self.module.layouts[layout].parts {
            _ if self.module.types.summary(ty).leaves == 0 => {}
            Parts::Vector(stored) => {
                let vector = self.module.vector_of(ty);
                let value = self.bitcast(Typed { id, vector }, stored.scalar);
                self.store_vector(place, value);
            }
            Parts::Opaque => {
                let (pointer, _) = self.opaque_pointer(place, ty);
                self.store_to(place.memory, pointer, id)
            }
            Parts::Matrix(matrix) if matrix.is_native() && place.memory.view == View::Typed => {
                let stored = self.module.stored_matrix(matrix);
                let pointer = self.memory_pointer(place.memory, &place.chain, stored);
                let value = self.reorder(matrix, id, stored);
                self.store_to(place.memory, pointer, value);
            }
            Parts::Array(array) if self.module.types.summary(ty).leaves > UNROLLED_SCALARS => {
                let ty = self.module.type_id(ty);
                let copy = self.local(ty);
                self.code.push(Spv::Store, &[copy, id]);
                self.for_each_in_copy(place, array, copy, |this, place, part, pointer, ty| {
                    let element = this.op(Spv::Load, ty, &[pointer]);
                    this.store_part(place, part, element);
                });
            }
            _ => self.for_each_part(place, layout, |this, place, part, index| {
                let value = this.extract(ty, id, index);
                this.store_part(place, part, value);
            }),
        }
    }

    /// The number of elements in a buffer, or of words in a byte-address or typed one.
    pub(super) fn buffer_length(&mut self, handle: Value) -> Typed {
        let (_, memory, block) = self.buffer(handle);
        let pointer = self.memory_pointer(memory, &[], block.ty);
        let length = self.compute(Spv::ArrayLength, UINT, &[pointer, 0]);
        match self.stride(block).max(1) {
            _ if block.view == View::Typed => length,
            stride if stride % 4 == 0 => self.binary_with(Op::Divide, length, (stride / 4).into()),
            stride => {
                let bytes = self.binary_with(Op::Multiply, length, 4);
                self.binary_with(Op::Divide, bytes, stride.into())
            }
        }
    }

    pub(super) fn buffer_stride(&mut self, handle: Value) -> Typed {
        let (_, _, block) = self.buffer(handle);
        self.module.uint(self.stride(block))
    }

    pub(super) fn part(&self, layout: Handle<Layout>) -> Part {
        let ty = self.module.layouts[layout].ty;
        match self.module.layouts[layout].parts {
            // An enum may be stored with another sign than it has.
            Parts::Vector(vector) if !matches!(self.module.types[ty], TypeKind::Enum(_)) => {
                Part::Vector(vector)
            }
            _ => Part::Whole(layout),
        }
    }

    fn stride(&self, block: Block) -> u32 {
        match self.module.layouts[block.layout].parts {
            Parts::Array(array) => array.stride,
            _ => 0,
        }
    }

    /// Moves a place to the component, row, element or field that `index` names.
    fn enter(&mut self, place: &mut Place, part: Part, index: Value) -> Part {
        match part {
            Part::Vector(vector) => {
                let index = self.index(index, Some(vector.count));
                Part::Vector(self.enter_component(place, vector, index))
            }
            Part::ScatteredRow(matrix, row) => {
                let column = self.index(index, Some(matrix.vectors));
                Part::Vector(self.enter_scattered(place, matrix, row, column))
            }
            Part::Whole(layout) => {
                let index = self.index(
                    index,
                    self.module.types.part_count(self.module.layouts[layout].ty),
                );
                self.enter_whole(place, layout, index)
            }
        }
    }

    fn enter_whole(&mut self, place: &mut Place, layout: Handle<Layout>, index: Index) -> Part {
        match self.module.layouts[layout].parts {
            Parts::Vector(vector) => Part::Vector(self.enter_component(place, vector, index)),
            Parts::Opaque => unreachable!("an inline type has no parts"),
            Parts::Array(array) => {
                self.advance(place, index, array.stride);
                self.part(array.element)
            }
            Parts::Struct(ref members) => {
                let index = index.constant().expect("a field's index is a constant");
                let member = members[index as usize];
                self.enter_member(place, index, member.offset);
                self.part(member.layout)
            }
            Parts::Matrix(matrix) => {
                let is_decorated =
                    matrix.is_native() && place.memory.view == View::Typed && !self.module.naga;
                if matrix.majorness == Majorness::Column && !is_decorated {
                    return Part::ScatteredRow(matrix, index);
                }
                if matrix.majorness == Majorness::Column {
                    place.memory.moved_by(matrix.vector.scalar_size());
                }
                self.enter_stored_vector(place, matrix, index);
                Part::Vector(Vector::new(matrix.vector.scalar, matrix.shape().1))
            }
        }
    }

    fn enter_scattered(
        &mut self,
        place: &mut Place,
        matrix: Matrix,
        row: Index,
        column: Index,
    ) -> Vector {
        self.enter_stored_vector(place, matrix, column);
        self.enter_component(place, matrix.vector, row)
    }

    fn enter_stored_vector(&mut self, place: &mut Place, matrix: Matrix, index: Index) {
        if matrix.vectors > 1 {
            self.advance(place, index, matrix.stride);
        }
    }

    fn enter_component(&mut self, place: &mut Place, vector: Vector, index: Index) -> Vector {
        if vector.count > 1 {
            self.advance(place, index, vector.scalar_size());
        }
        Vector::new(vector.scalar, 1)
    }

    fn enter_member(&mut self, place: &mut Place, index: u32, offset: u32) {
        place.memory.moved_by(offset);
        match place.memory.view {
            View::Typed => place.chain.push(self.module.uint(index).id),
            _ => place.address = place.address.plus(offset),
        }
    }

    fn advance(&mut self, place: &mut Place, index: Index, stride: u32) {
        place
            .memory
            .moved_by(stride.wrapping_mul(index.constant().unwrap_or(1)));
        match place.memory.view {
            View::Typed => place.chain.push(self.index_id(index)),
            _ => place.address = self.stepped(place.address, index, stride),
        }
    }

    fn for_each_part(
        &mut self,
        place: &Place,
        layout: Handle<Layout>,
        mut visit: impl FnMut(&mut Self, &Place, Part, u32),
    ) {
        if self
            .module
            .types
            .specialised_length(self.module.layouts[layout].ty)
            .is_some()
        {
            let message =
                "an array in a buffer cannot be copied whole if its length is specialised";
            self.module
                .error(crate::back::codes::NOT_IN_VULKAN, message);
        }
        for index in 0..self
            .module
            .types
            .part_count(self.module.layouts[layout].ty)
            .unwrap_or(0)
        {
            let mut place = place.clone();
            let part = self.enter_whole(&mut place, layout, Index::Constant(index));
            visit(self, &place, part, index);
        }
    }

    /// Loops over an array, giving `visit` each element's place, and its pointer and type in `copy`.
    fn for_each_in_copy(
        &mut self,
        place: &Place,
        array: Array,
        copy: Id,
        visit: impl FnOnce(&mut Self, &Place, Part, Id, Id),
    ) {
        let ty = self.module.type_id(self.module.layouts[array.element].ty);
        self.repeated(array.length.unwrap_or(1), |this, index| {
            let mut place = place.clone();
            this.advance(&mut place, Index::Dynamic(index), array.stride);
            let copy = Backing::new(copy, StorageClass::Function, View::Typed);
            let pointer = this.memory_pointer(copy, &[index.id], ty);
            visit(this, &place, this.part(array.element), pointer, ty);
        });
    }

    /// Turns a matrix into its stored form or back, which is of the type `ty`.
    fn reorder(&mut self, matrix: Matrix, value: Id, ty: Id) -> Id {
        match matrix.majorness {
            Majorness::Column if self.module.naga => self.transpose(ty, value),
            _ => value,
        }
    }

    /// Reads a matrix a column at a time, which takes fewer loads than a scalar at a time.
    fn load_columns(&mut self, place: &Place, matrix: Matrix, ty: Type) -> Id {
        let load = |index| {
            let mut place = place.clone();
            self.enter_stored_vector(&mut place, matrix, Index::Constant(index));
            self.load_vector(&place, matrix.vector).id
        };
        let columns: Words = (0..matrix.vectors).map(load).collect();
        let stored = self.module.stored_matrix(Matrix {
            majorness: Majorness::Row,
            ..matrix
        });
        let (transposed, ty) = (
            self.op(Spv::CompositeConstruct, stored, &columns),
            self.module.type_id(ty),
        );
        self.transpose(ty, transposed)
    }

    pub(super) fn load_vector(&mut self, place: &Place, vector: Vector) -> Typed {
        let value = match place.memory.view {
            View::Typed => {
                let ty = self.module.vector_type(stored(vector));
                let pointer = self.memory_pointer(place.memory, &place.chain, ty);
                Typed {
                    id: self.load_from(place.memory, ty, pointer),
                    vector: stored(vector),
                }
            }
            _ => self.load_words(place.memory, place.address, stored(vector)),
        };
        self.convert(value, vector.scalar)
    }

    pub(super) fn store_vector(&mut self, place: &Place, value: Typed) {
        let value = self.convert(value, stored(value.vector).scalar);
        if place.memory.view != View::Typed {
            return self.store_words(place.memory, place.address, value);
        }
        let ty = self.module.vector_type(value.vector);
        let pointer = self.memory_pointer(place.memory, &place.chain, ty);
        self.store_to(place.memory, pointer, value.id);
    }
}
