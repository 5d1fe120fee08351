//! How memory that is not a variable of the module is reached, through an address or a heap, and
//! what loads and stores say about the memory that they touch.

use rspirv::spirv::{
    Capability, Decoration, ImageOperands, MemoryAccess, Op as Spv, Scope, StorageClass,
};

use super::FunctionWriter;
use super::handle::Bound;
use super::image::ImageCall;
use crate::back::layout::{Layout, Placement, Rules, Vector};
use crate::back::spirv::module::buffer::{Backing, Sharing, View};
use crate::back::spirv::module::texture::Texture;
use crate::back::spirv::writer::{Id, Words};
use crate::base::arena::Handle;
use crate::middle::ir::Value;
use crate::model::types::{Majorness, Pointer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
}

impl FunctionWriter<'_, '_> {
    /// The memory that a value points to, if it is a `vk::BufferPointer`. It has the layout of a
    /// structured buffer. A matrix by itself has its rows one after another.
    pub(super) fn pointed_to(&mut self, value: Value) -> Option<(Backing, Handle<Layout>)> {
        let ty = self.function.type_of(value, &self.module.constants);
        let Pointer { pointee, alignment } = self.module.types.pointer(ty)?;
        self.module
            .require(Capability::PhysicalStorageBufferAddresses);
        let rules = Rules::new(self.module.options.conventions.layout, false);
        let layout = self.module.layout(pointee, rules, Majorness::Row)?;
        let standard = self.module.layout_standard();
        let view = match self
            .module
            .layouts
            .fits(layout, standard, Placement::Storage)
        {
            true => View::Typed,
            false => View::Words,
        };
        let class = StorageClass::PhysicalStorageBuffer;
        let ty = self.module.addressed_type(layout, view);
        let (ty, address) = (self.module.pointer_type(class, ty), self.value(value));
        let pointer = self.reuse([address, ty, Spv::ConvertUToPtr as u32], |this| {
            this.op(Spv::ConvertUToPtr, ty, &[address])
        });
        let memory = Backing {
            alignment: alignment.max(self.module.layouts.occupied(layout).1),
            sharing: Sharing::Group,
            ..Backing::new(pointer, class, view)
        };
        Some((memory, layout))
    }

    /// The same memory with a pointer in place of its variable and index, if it is in a heap of
    /// `SPV_EXT_descriptor_heap`.
    pub(super) fn out_of_heap(&mut self, memory: Backing) -> Option<Backing> {
        let view = self.module.heaps.views.get(&memory.variable)?.clone();
        let untyped = self.module.untyped_pointer(StorageClass::UniformConstant);
        let operands = [view.array, view.heap, memory.index?];
        let mut variable = self.op(Spv::UntypedAccessChainKHR, untyped, &operands);
        if let Some((pointer, decorations)) = view.data {
            variable = self.op(Spv::BufferPointerEXT, pointer, &[variable]);
            for decoration in decorations {
                self.module.writer.decorate(variable, decoration, &[]);
            }
        }
        if memory.non_uniform {
            self.module
                .writer
                .decorate(variable, Decoration::NonUniform, &[]);
        }
        Some(Backing {
            variable,
            index: None,
            ..memory
        })
    }

    /// Loads through `pointer`, which points into `memory`.
    pub(super) fn load_from(&mut self, memory: Backing, ty: Id, pointer: Id) -> Id {
        let mut operands = self.memory_operands(memory, Direction::Load);
        operands.insert(0, pointer);
        self.op(Spv::Load, ty, &operands)
    }

    /// Loads through `pointer`, which points into an input.
    pub(super) fn load_input(&mut self, variable: Id, ty: Id, pointer: Id) -> Id {
        match self.module.needs_volatile_loads(variable) {
            true => self.op(Spv::Load, ty, &[pointer, MemoryAccess::VOLATILE.bits()]),
            false => self.op(Spv::Load, ty, &[pointer]),
        }
    }

    pub(super) fn store_to(&mut self, memory: Backing, pointer: Id, value: Id) {
        let operands = self.memory_operands(memory, Direction::Store);
        self.code
            .push_joined(Spv::Store, &[pointer, value], &operands);
    }

    /// Adds the last image operands, which the Vulkan memory model needs.
    pub(super) fn share_texel(&mut self, call: &mut ImageCall, bound: Bound, direction: Direction) {
        let sharing = self.module.sharing(bound.resource.descriptor);
        if sharing == Sharing::None || !self.module.has_vulkan_memory_model() {
            return;
        }
        if sharing == Sharing::Device {
            let flush = match direction {
                Direction::Load => ImageOperands::MAKE_TEXEL_VISIBLE,
                Direction::Store => ImageOperands::MAKE_TEXEL_AVAILABLE,
            };
            call.add(flush, &[self.scope(Scope::Device)]);
        }
        call.add(ImageOperands::NON_PRIVATE_TEXEL, &[]);
    }

    /// `texel` is the pointer to the image, a coordinate and a sample.
    pub(super) fn texel_pointer(&mut self, bound: Bound, texture: Texture, texel: [Id; 3]) -> Id {
        if self.module.is_in_native_heap(bound.resource.descriptor) {
            let ty = self.module.untyped_pointer(StorageClass::Image);
            let operands = [&[texture.ty][..], &texel].concat();
            return self.derive(
                Spv::UntypedImageTexelPointerEXT,
                ty,
                &operands,
                bound.non_uniform,
            );
        }
        let scalar = self.module.vector_type(Vector::new(texture.scalar, 1));
        let ty = self.module.pointer_type(StorageClass::Image, scalar);
        self.derive(Spv::ImageTexelPointer, ty, &texel, bound.non_uniform)
    }

    /// Under the Vulkan memory model, `Device` needs a feature and `QueueFamily` means what it did.
    pub(super) fn scope(&mut self, scope: Scope) -> Id {
        let scope = match scope {
            Scope::Device if self.module.has_vulkan_memory_model() => Scope::QueueFamily,
            _ => scope,
        };
        self.module.uint(scope as u32).id
    }

    fn memory_operands(&mut self, memory: Backing, direction: Direction) -> Words {
        let (mut mask, mut operands) = (MemoryAccess::empty(), Words::new());
        if memory.class == StorageClass::PhysicalStorageBuffer {
            mask |= MemoryAccess::ALIGNED;
            operands.push(if memory.view == View::Typed {
                memory.alignment
            } else {
                4
            });
        }
        if memory.sharing != Sharing::None && self.module.has_vulkan_memory_model() {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
            if memory.sharing == Sharing::Device {
                mask |= match direction {
                    Direction::Load => MemoryAccess::MAKE_POINTER_VISIBLE,
                    Direction::Store => MemoryAccess::MAKE_POINTER_AVAILABLE,
                };
                operands.push(self.scope(Scope::Device));
            }
        }
        if !mask.is_empty() {
            operands.insert(0, mask.bits());
        }
        operands
    }
}
