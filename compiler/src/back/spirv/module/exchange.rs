//! The variables through which the shaders of a mesh or ray-tracing pipeline exchange values.

use rspirv::spirv::{BuiltIn, Decoration, StorageClass};

use super::ModuleWriter;
use super::variable::Declared;
use crate::back::codes;
use crate::back::layout::{Parts, Rules};
use crate::base::arena::Handle;
use crate::model::global::{Global, Space};
use crate::model::stage::Exchange;
use crate::model::types::{Majorness, Scalar, Type};

impl ModuleWriter<'_> {
    pub(super) fn declare_exchange(
        &mut self,
        handle: Handle<Global>,
        exchange: Exchange,
    ) -> Declared {
        let class = match exchange {
            Exchange::Payload => StorageClass::RayPayloadKHR,
            Exchange::IncomingPayload => StorageClass::IncomingRayPayloadKHR,
            Exchange::CallableData => StorageClass::CallableDataKHR,
            Exchange::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
            Exchange::ReportedAttributes | Exchange::HitAttributes => StorageClass::HitAttributeKHR,
            Exchange::MeshPayload => StorageClass::TaskPayloadWorkgroupEXT,
        };
        if exchange == Exchange::ReportedAttributes {
            let is_reported =
                |space: &Space| matches!(space, Space::Exchange(Exchange::ReportedAttributes));
            self.refuse_second(is_reported, "report attributes of only one type");
        }
        self.note_payload(handle);
        let pointer = self.plain_variable(&self.globals[handle], class, None);
        if let Exchange::Payload | Exchange::CallableData = exchange {
            // NVIDIA's form finds a variable by its location, so entry points cannot share one.
            let location = match self.payload_locations.get(&handle) {
                Some(&location) if !self.options.nv_ray_tracing => location,
                _ => self.outgoing.len() as u32,
            };
            self.writer
                .decorate(pointer.id, Decoration::Location, &[location]);
            self.outgoing.push(pointer.id);
        }
        Declared::Variable(pointer)
    }

    /// The address space of a `groupshared` variable that is given to `DispatchMesh`.
    pub(super) fn dispatched_class(&mut self, handle: Handle<Global>) -> StorageClass {
        self.refuse_second(
            |space| matches!(space, Space::Workgroup),
            "give only one variable to `DispatchMesh`",
        );
        self.note_payload(handle);
        match self.options.nv_mesh_shaders {
            true => StorageClass::Workgroup,
            false => StorageClass::TaskPayloadWorkgroupEXT,
        }
    }

    pub(super) fn declare_task_member(
        &mut self,
        global: &Global,
        whole: Type,
        path: &[u32],
        is_output: bool,
    ) -> Declared {
        let class = if is_output {
            StorageClass::Output
        } else {
            StorageClass::Input
        };
        let pointer = self.plain_variable(global, class, None);
        let rules = Rules::new(self.options.conventions.layout, false);
        if let Some(mut layout) = self.layout(whole, rules, Majorness::default()) {
            let mut offset = 0;
            for &index in path {
                let (start, part) = match &self.layouts[layout].parts {
                    Parts::Struct(members) => (
                        members[index as usize].offset,
                        members[index as usize].layout,
                    ),
                    Parts::Array(array) => (array.stride * index, array.element),
                    _ => unreachable!("a member is a whole vector or matrix"),
                };
                (offset, layout) = (offset + start, part);
            }
            self.writer.decorate(pointer.id, Decoration::PerTaskNV, &[]);
            self.writer
                .decorate(pointer.id, Decoration::Offset, &[offset]);
        }
        Declared::Variable(pointer)
    }

    /// No groups start unless the shader calls `DispatchMesh`.
    pub(super) fn declare_mesh_groups(&mut self) {
        let groups = self.types.vector(Scalar::UINT, 3);
        let (ty, zero, id) = (self.type_id(groups), self.zero(groups), self.writer.id());
        self.global_variable(id, StorageClass::Private, ty, Some(zero));
        self.mesh_groups = Some(id);
    }

    /// The variable of a count that `VK_NV_mesh_shader` takes as an output.
    pub fn count_output(&mut self, built_in: BuiltIn) -> u32 {
        self.built_in_variable(built_in).unwrap_or_else(|| {
            let (ty, id) = (self.type_id(Type::UINT), self.writer.id());
            self.global_variable(id, StorageClass::Output, ty, None);
            self.writer
                .decorate(id, Decoration::BuiltIn, &[built_in as u32]);
            self.built_ins.push((built_in, id));
            id
        })
    }

    fn note_payload(&mut self, handle: Handle<Global>) {
        let layout = self.layout(
            self.globals[handle].ty,
            Rules::byte_address(&self.options.conventions),
            Majorness::Row,
        );
        let size = layout.map_or(0, |layout| self.layouts[layout].size);
        self.payloads.push((self.entry, handle, size));
    }

    fn refuse_second(&mut self, is_alike: fn(&Space) -> bool, what: &str) {
        let mut own = self
            .payloads
            .iter()
            .filter(|payload| payload.0 == self.entry);
        if own.any(|payload| is_alike(&self.globals[payload.1].space)) {
            self.error(codes::NOT_IN_VULKAN, format!("an entry point can {what}"));
        }
    }
}
