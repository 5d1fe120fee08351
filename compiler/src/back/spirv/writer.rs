//! The sections of a module, as words. Nothing here knows HLSL.

use rspirv::spirv::{self, Capability, Decoration, Op as Spv};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::limits;

pub(crate) type Id = u32;
pub(crate) type Words = SmallVec<[u32; 8]>;

/// A SPIR-V version, as the header holds it.
pub(crate) const fn version(minor: u32) -> u32 {
    0x0001_0000 | minor << 8
}

#[derive(Debug, Default)]
pub(crate) struct Section(Vec<u32>);

#[derive(Debug, Default)]
pub(crate) struct Writer {
    pub version: u32,
    pub keeps_names: bool,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
    pub entry_point: Section,
    pub modes: Section,
    pub sources: Section,
    pub decorations: Section,
    /// Types, constants and global variables.
    pub globals: Section,
    pub functions: Section,
    names: Section,
    imports: Vec<(String, Id)>,
    /// What only inline SPIR-V names.
    other_capabilities: Vec<u32>,
    other_extensions: Vec<String>,
    interned: FxHashMap<Words, Id>,
    last_id: Id,
}

impl Section {
    pub fn push(&mut self, op: Spv, operands: &[u32]) {
        self.push_joined(op, operands, &[]);
    }

    pub fn push_joined(&mut self, op: Spv, head: &[u32], tail: &[u32]) {
        let count = (1 + head.len() + tail.len()) as u32;
        self.0.push(count << 16 | op as u32);
        self.0.extend_from_slice(head);
        self.0.extend_from_slice(tail);
    }

    pub fn push_numbered(&mut self, opcode: u32, operands: &[u32]) {
        self.0.push((1 + operands.len() as u32) << 16 | opcode);
        self.0.extend_from_slice(operands);
    }

    /// Adds an instruction unless the section has it already.
    pub fn push_once(&mut self, op: Spv, head: &[u32], tail: &[u32]) {
        let end = self.0.len();
        self.push_joined(op, head, tail);
        let (mut earlier, new) = self.0.split_at(end);
        while !earlier.is_empty() && !earlier.starts_with(new) {
            earlier = &earlier[(earlier[0] >> 16) as usize..];
        }
        if !earlier.is_empty() {
            self.0.truncate(end);
        }
    }

    /// Takes out the first such instruction whose operands start with `head`.
    pub fn remove(&mut self, op: Spv, head: &[u32]) {
        let mut start = 0;
        while let Some(&first) = self.0.get(start) {
            let end = start + (first >> 16) as usize;
            if first & 0xffff == op as u32 && self.0[start + 1..end].starts_with(head) {
                self.0.drain(start..end);
                return;
            }
            start = end;
        }
    }

    /// The text ends at a NUL, or where the instruction can hold no more.
    pub fn push_text(&mut self, op: Spv, head: &[u32], text: &str, tail: &[u32]) {
        let room = limits::INSTRUCTION_WORDS.saturating_sub(2 + head.len() + tail.len()) * 4;
        let end = text.find('\0').unwrap_or(text.floor_char_boundary(room));
        let start = self.0.len();
        self.push(op, head);
        let (whole, rest) = text.as_bytes()[..end.min(room)].as_chunks::<4>();
        self.0.extend(whole.iter().copied().map(u32::from_le_bytes));
        self.0
            .push((rest.iter().rev()).fold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.0.extend_from_slice(tail);
        self.0[start] = ((self.0.len() - start) as u32) << 16 | op as u32;
    }

    /// Moves the words of `other` to the end of this section.
    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }
}

/// A literal string.
pub(crate) fn text_words(text: &str) -> Vec<u32> {
    let mut instruction = Section::default();
    instruction.push_text(Spv::Nop, &[], text, &[]);
    instruction.0.split_off(1)
}

impl Writer {
    pub fn id(&mut self) -> Id {
        self.ids(1)
    }

    /// The first of `count` consecutive ids.
    pub fn ids(&mut self, count: u32) -> Id {
        self.last_id += count;
        self.last_id - count + 1
    }

    pub fn id_count(&self) -> usize {
        self.last_id as usize
    }

    pub fn import(&mut self, name: &str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|import| import.0 == name) {
            return id;
        }
        let id = self.id();
        self.imports.push((name.into(), id));
        id
    }

    /// The type with these operands, declared at its first use.
    pub fn ty(&mut self, op: Spv, operands: &[u32]) -> Id {
        self.intern(op, 0, operands, |writer, id| {
            writer.globals.push_joined(op, &[id], operands);
        })
    }

    /// The same for an opcode that may be unknown here.
    pub fn numbered_type(&mut self, opcode: u32, operands: &[u32]) -> Id {
        match Spv::from_u32(opcode) {
            Some(op) => self.ty(op, operands),
            None => self.intern(Spv::Nop, opcode, operands, |writer, id| {
                writer
                    .globals
                    .push_numbered(opcode, &[&[id], operands].concat())
            }),
        }
    }

    pub fn add_unknown_capability(&mut self, number: u32) {
        if !self.other_capabilities.contains(&number) {
            self.other_capabilities.push(number);
        }
    }

    pub fn add_extension(&mut self, name: &str) {
        if !self.has_extension(name) {
            self.other_extensions.push(name.into());
        }
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(&name) || self.other_extensions.iter().any(|other| other == name)
    }

    /// An array type. Those with different strides, or with none, are different types.
    pub fn array(&mut self, element: Id, length: Option<Id>, stride: Option<u32>) -> Id {
        let (op, operands): (_, &[u32]) = match length {
            Some(length) => (Spv::TypeArray, &[element, length]),
            None => (Spv::TypeRuntimeArray, &[element]),
        };
        self.intern(op, stride.unwrap_or(0), operands, |writer, id| {
            writer.globals.push_joined(op, &[id], operands);
            if let Some(stride) = stride {
                writer.decorate(id, Decoration::ArrayStride, &[stride]);
            }
        })
    }

    pub fn constant(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        self.intern(op, ty, operands, |writer, id| {
            writer.globals.push_joined(op, &[ty, id], operands);
        })
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        (self.decorations).push_joined(Spv::Decorate, &[id, decoration as u32], operands);
    }

    pub fn decorate_member(
        &mut self,
        id: Id,
        index: u32,
        decoration: Decoration,
        operands: &[u32],
    ) {
        let head = [id, index, decoration as u32];
        (self.decorations).push_joined(Spv::MemberDecorate, &head, operands);
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if self.keeps_names {
            self.names.push_text(Spv::Name, &[id], name, &[]);
        }
    }

    pub fn name_member(&mut self, id: Id, index: u32, name: &str) {
        if self.keeps_names {
            self.names
                .push_text(Spv::MemberName, &[id, index], name, &[]);
        }
    }

    pub fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.sources.push_text(Spv::String, &[id], text, &[]);
        id
    }

    pub fn finish(self) -> Vec<u32> {
        let generator = 0;
        let mut module = Section(vec![
            spirv::MAGIC_NUMBER,
            self.version,
            generator,
            self.last_id + 1,
            0,
        ]);
        let has = |capability| self.capabilities.contains(&capability);
        let model = [
            match has(Capability::PhysicalStorageBufferAddresses) {
                true => spirv::AddressingModel::PhysicalStorageBuffer64,
                false => spirv::AddressingModel::Logical,
            } as u32,
            match has(Capability::VulkanMemoryModel) {
                true => spirv::MemoryModel::Vulkan,
                false => spirv::MemoryModel::GLSL450,
            } as u32,
        ];
        for capability in self.capabilities {
            module.push(Spv::Capability, &[capability as u32]);
        }
        for capability in self.other_capabilities {
            module.push(Spv::Capability, &[capability]);
        }
        let others = self
            .other_extensions
            .iter()
            .map(String::as_str)
            .filter(|other| !self.extensions.contains(other));
        for extension in self.extensions.iter().copied().chain(others) {
            module.push_text(Spv::Extension, &[], extension, &[]);
        }
        for (name, id) in self.imports {
            module.push_text(Spv::ExtInstImport, &[id], &name, &[]);
        }

        module.push(Spv::MemoryModel, &model);
        let sections = [
            module,
            self.entry_point,
            self.modes,
            self.sources,
            self.names,
            self.decorations,
            self.globals,
            self.functions,
        ];
        sections.map(|section| section.0).concat()
    }

    fn intern(
        &mut self,
        op: Spv,
        variant: u32,
        operands: &[u32],
        declare: impl FnOnce(&mut Self, Id),
    ) -> Id {
        let mut key = Words::from_slice(&[op as u32, variant]);
        key.extend_from_slice(operands);
        let next = self.last_id + 1;
        let id = *self.interned.entry(key).or_insert(next);
        if id == next {
            self.last_id = next;
            declare(self, id);
        }
        id
    }
}
