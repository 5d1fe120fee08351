//! A program that uses `VK_EXT_descriptor_heap` in; its two heaps out, written and bound.
//!
//! Such a pipeline has no descriptor sets. The case's entries keep their indices, and the variables
//! that have bindings are mapped to the places after them.

use ash::vk::DescriptorType as Type;

use super::device::checked;
use super::heap_api::{self, Commands, Resource};
use super::layout::{self, Slot};
use super::pipelines::Resources;
use super::views::View;
use super::{Execution, convert};
use crate::case::{ResourceId, ResourceKind};
use crate::execute::require;
use crate::prepare::{Bound, Program};
use crate::reflect::NO_VARIABLE;
use crate::stop::Stop;

struct Heap {
    /// As on Direct3D, an index names one place whatever is in it.
    stride: usize,
    bytes: Vec<u8>,
}

impl Heap {
    fn new(stride: Option<u32>, descriptor_size: u64) -> Result<Self, Stop> {
        let stride = stride.map_or(descriptor_size, u64::from);
        require(
            stride >= descriptor_size,
            format!("descriptors that fit {stride} bytes"),
        )?;
        Ok(Self {
            stride: stride as usize,
            bytes: Vec::new(),
        })
    }

    /// Makes room for a slot, and gives the index of its first element.
    fn reserve(&mut self, slot: &Slot<'_>) -> usize {
        let first = if slot.is_heap() {
            0
        } else {
            self.bytes.len() / self.stride
        };
        let end = (first + slot.entry().descriptor_count as usize) * self.stride;
        self.bytes.resize(self.bytes.len().max(end), 0);
        first
    }

    fn place(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[index * self.stride..][..self.stride]
    }

    fn mapping(&self, first: usize) -> [u32; 2] {
        [first * self.stride, self.stride].map(|bytes| bytes as u32)
    }
}

impl Execution<'_> {
    pub(super) fn bind_heaps(
        &self,
        program: &Program,
        slots: &[Slot<'_>],
    ) -> Result<Resources, Stop> {
        let limits = self.gpu.offer.heaps.body;
        let strides = self.case.shaders[program.stages[0].shader.0]
            .settings
            .heap_strides;
        let mut samplers = Heap::new(strides.sampler, limits.sampler_size)?;
        let mut resources = Heap::new(strides.resource, limits.image_size.max(limits.buffer_size))?;
        let (own, mapped): (Vec<_>, Vec<_>) = slots.iter().partition(|slot| slot.is_heap());
        let mut mappings = Vec::new();
        for slot in own.into_iter().chain(mapped) {
            let is_samplers = slot.types == [Type::SAMPLER];
            let has_samplers = is_samplers || slot.types == [Type::COMBINED_IMAGE_SAMPLER];
            let first_sampler = if has_samplers {
                samplers.reserve(slot)
            } else {
                0
            };
            let first = if is_samplers {
                0
            } else {
                resources.reserve(slot)
            };
            for (element, bound, index) in slot.elements(self.case) {
                let sampler = if is_samplers {
                    &bound.resources
                } else {
                    &bound.samplers
                };
                if let Some(&sampler) = sampler.get(index) {
                    self.write_sampler(sampler, samplers.place(first_sampler + element as usize))?;
                }
                if !is_samplers {
                    self.write_resource(bound, index, resources.place(first + element as usize))?;
                }
            }
            if slot
                .bound
                .iter()
                .any(|bound| bound.variable.id != NO_VARIABLE)
            {
                let sampler = samplers.mapping(first_sampler);
                let own = if is_samplers {
                    sampler
                } else {
                    resources.mapping(first)
                };
                mappings.push(heap_api::mapping(slot.set, slot.binding, own, sampler));
            }
        }
        self.bind_heap(&samplers, true)?;
        self.bind_heap(&resources, false)?;
        let constants = self.constant_bytes(program.push_constants)?;
        require(
            constants.len() as u64 <= limits.most_push_bytes,
            format!("{} bytes of push data", constants.len()),
        )?;
        if !constants.is_empty() {
            // SAFETY: the module's capability has required the extension, and the bytes fit.
            unsafe { self.heap_commands().push(&constants) };
        }
        checked(Ok(Resources::Heaps(mappings)))
    }

    fn heap_commands(&self) -> Commands<'_> {
        Commands {
            instance: &self.gpu.instance,
            device: self.gpu.device.handle(),
            buffer: self.arena.commands,
        }
    }

    fn write_sampler(&self, id: ResourceId, to: &mut [u8]) -> Result<(), Stop> {
        let ResourceKind::Sampler(sampler) = &self.case.resource(id).kind else {
            unreachable!("`prepare` binds only samplers as samplers");
        };
        // SAFETY: the same sampler has been made as an object, and the place has a sampler's size.
        checked(
            unsafe {
                self.heap_commands()
                    .write_sampler(&convert::sampler(sampler), to)
            }
            .result(),
        )
    }

    fn write_resource(&self, bound: &Bound, index: usize, to: &mut [u8]) -> Result<(), Stop> {
        let id = bound.resources[index];
        let start = || {
            Ok::<_, Stop>(
                self.arena.address(self.buffer(id))?
                    + u64::from(layout::dynamic_offset(self.case, id).unwrap_or(0)),
            )
        };
        let view = self.describe(bound, index)?;
        let resource = match &view {
            View::Bytes(range) => Resource::Span([start()? + range.offset, range.range]),
            View::Texels(view) => {
                Resource::Texels(view.format, [start()? + view.offset, view.range])
            }
            View::Image(view, _) => Resource::Image(view),
            View::Scene(scene) => Resource::Span([self.scene_address(*scene), 0]),
            View::Sampler(_) => unreachable!("samplers have their own heap"),
        };
        let kind = match layout::descriptor_type(self.case, bound) {
            Type::COMBINED_IMAGE_SAMPLER => Type::SAMPLED_IMAGE,
            Type::UNIFORM_BUFFER_DYNAMIC => Type::UNIFORM_BUFFER,
            Type::STORAGE_BUFFER_DYNAMIC => Type::STORAGE_BUFFER,
            kind => kind,
        };
        // SAFETY: the device has the view, and the place has the size of the largest descriptor.
        checked(unsafe { self.heap_commands().write_resource(kind, resource, to) }.result())
    }

    fn bind_heap(&self, heap: &Heap, is_samplers: bool) -> Result<(), Stop> {
        let (limits, which) = (self.gpu.offer.heaps.body, usize::from(!is_samplers));
        let reserved = [limits.reserved_for_samplers, limits.reserved_for_resources][which];
        let used = heap.bytes.len().max(heap.stride) as u64;
        let (size, alignment) = (used + reserved, limits.alignments[which]);
        require(
            size <= limits.most_bytes[which],
            format!("a heap of {size} bytes"),
        )?;
        let address =
            self.arena
                .upload_aligned(&heap.bytes, size, alignment, heap_api::BUFFER_USAGE)?;
        // SAFETY: the buffer has the size, the alignment and the usage of a heap.
        unsafe {
            self.heap_commands()
                .bind(is_samplers, [address, size], [used, reserved])
        };
        Ok(())
    }
}
