//! What inline SPIR-V declares outside functions: types, variables, decorations and requirements.

use rspirv::dr::Operand;
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as Spv, StorageClass};

use super::ModuleWriter;
use super::constant::literal;
use super::features::extension_of;
use super::grammar::Given;
use super::variable::{Declared, Pointer};
use crate::back::codes;
use crate::back::spirv::writer::{Id, Words, text_words, version};
use crate::base::arena::Handle;
use crate::base::options::Stage;
use crate::middle::ir::Uses;
use crate::middle::passes::portable::USE_VULKAN;
use crate::model::global::{Global, Space};
use crate::model::inline::{Note, Word};
use crate::model::types::{InlineArgument, InlineTemplate, Object, Scalar, Type, TypeKind};
use crate::model::varying::Annotation;

/// What a decoration goes on.
#[derive(Clone, Copy)]
pub(crate) enum Decorated {
    Nothing,
    Id(Id),
    Member(Id, u32),
    /// A member whose layout has given it its offset.
    PlacedMember(Id, u32),
}

impl ModuleWriter<'_> {
    /// Declares what the attributes of one declaration ask for.
    pub fn apply(&mut self, annotation: Option<Annotation>, target: Decorated) {
        for note in self.inline.notes(annotation) {
            self.refuse_inline_for_naga();
            match note {
                &Note::Capability(number) => match Capability::from_u32(number) {
                    Some(capability) => {
                        self.require(capability);
                        self.inline_capabilities.push(capability);
                    }
                    None => self.writer.add_unknown_capability(number),
                },
                &Note::Extension(name) => self.writer.add_extension(&self.symbols[name]),
                Note::Decoration(number, words) => self.inline_decoration(target, *number, words),
                Note::Mode(number, words) => {
                    let has_ids = matches!(words[..], [Word::Value(_), ..]);
                    let op = if has_ids {
                        Spv::ExecutionModeId
                    } else {
                        Spv::ExecutionMode
                    };
                    let (head, operands) = ([self.entry_id, *number], self.words(words));
                    if *number == ExecutionMode::LocalSizeId as u32 {
                        let own = [self.entry_id, ExecutionMode::LocalSize as u32];
                        self.writer.modes.remove(Spv::ExecutionMode, &own);
                    }
                    self.writer.modes.push_once(op, &head, &operands);
                    let mode = ExecutionMode::from_u32(*number).map(Operand::ExecutionMode);
                    self.implied
                        .extend(mode.as_ref().map(Operand::required_capabilities));
                    self.check_enumerant(mode, words);
                    if has_ids {
                        self.writer.version = self.writer.version.max(version(3));
                    }
                }
            }
        }
    }

    /// Declares the capabilities that SPIR-V's grammar gives to the instructions and modes that were
    /// written, where the shader has not chosen one itself; and likewise their extensions.
    pub fn require_implied(&mut self) {
        use Capability::{Addresses, Kernel, Matrix};
        for choices in std::mem::take(&mut self.implied) {
            let mut fitting = choices
                .iter()
                .filter(|&&each| each != Kernel && each != Addresses);
            if !choices.iter().any(|&each| each == Matrix || self.has(each))
                && let Some(&capability) = fitting.next()
            {
                self.require(capability);
                self.inline_capabilities.push(capability);
            }
        }
        for capability in std::mem::take(&mut self.inline_capabilities) {
            let choices = Operand::Capability(capability).required_extensions();
            if extension_of(capability).is_none()
                && !choices.iter().any(|name| self.writer.has_extension(name))
                && let Some(extension) = choices.last()
            {
                self.writer.add_extension(extension);
            }
        }
    }

    pub fn imply_for_opcode(&mut self, opcode: u32) {
        if (Spv::GroupNonUniformElect as u32..=Spv::GroupNonUniformQuadSwap as u32)
            .contains(&opcode)
        {
            self.require(Capability::GroupNonUniform);
        }
        let grammar = INSTRUCTION_TABLE.lookup_opcode(opcode as _);
        self.implied
            .extend(grammar.map(|grammar| grammar.capabilities.to_vec()));
    }

    pub fn refuse_inline_for_naga(&mut self) {
        if self.naga && !self.reports.has_errors() {
            self.not_in_wgpu("inline SPIR-V", USE_VULKAN);
        }
    }

    /// Decorates the variable of a global, if the source asks for that.
    pub fn annotate_global(&mut self, global: Handle<Global>, id: Id) {
        self.apply(self.inline.globals.get(&global).copied(), Decorated::Id(id));
    }

    /// Declares what the aliases and fields that name a type ask for.
    pub fn require_for_type(&mut self, ty: Type) {
        for &annotation in self.inline.types.get(&ty).into_iter().flatten() {
            self.apply(Some(annotation), Decorated::Nothing);
        }
    }

    pub fn words(&mut self, words: &[Word]) -> Words {
        let mut encoded = Words::new();
        for &word in words {
            match word {
                Word::Literal(constant) => {
                    let numeric = self.types.numeric(self.constants.ty(constant));
                    let numeric = numeric.expect("a literal is a number");
                    for index in 0..numeric.shape.count() {
                        encoded.extend(literal(
                            numeric.scalar,
                            self.constants.leaf(constant, index),
                        ));
                    }
                }
                Word::Text(text) => encoded.extend(text_words(&self.symbols[text])),
                Word::Value(value) => encoded.push(self.specialised(value)),
                Word::Type(ty) => encoded.push(self.operand_type(ty)),
            }
        }
        encoded
    }

    pub fn inline_type(&mut self, ty: Type) -> Id {
        self.refuse_inline_for_naga();
        let inline = self.types.inline(ty).expect("it is an inline type").clone();
        let (opcode, operands, given) = match inline.template {
            InlineTemplate::Sized | InlineTemplate::Opaque => {
                let operands = inline.arguments[inline.template.numbers()..].iter();
                let (mut words, mut given) = (Words::new(), Vec::new());
                for &argument in operands {
                    words.extend(self.type_operand(argument, &mut given));
                }
                (inline.number(0) as u32, words, given)
            }
            InlineTemplate::Numbered
                if let Some((opcode, words)) =
                    self.inline.numbered_types.get(&(inline.number(0) as u32))
                    && !self.open_types.contains(&ty) =>
            {
                self.open_types.push(ty);
                let operands = self.words(words);
                self.open_types.pop();
                (*opcode, operands, self.given(words))
            }
            _ => {
                let message = format!(
                    "`{}` is not defined as the type of a value",
                    &self.symbols[inline.name]
                );
                self.error(codes::NOT_IN_VULKAN, message);
                return self.type_id(Type::UINT);
            }
        };
        self.check_instruction(opcode, 1, &given);
        match (Spv::from_u32(opcode), &operands[..]) {
            (Some(Spv::TypeInt), [8, _]) => self.require(Capability::Int8),
            (Some(Spv::TypeInt), [16, _]) => self.require(Capability::Int16),
            (Some(Spv::TypeInt), [64, _]) => self.require(Capability::Int64),
            (Some(Spv::TypeAccelerationStructureKHR), _)
                if !self.entry_point.stage.is_ray_tracing() =>
            {
                self.require(Capability::RayQueryKHR)
            }
            (Some(Spv::TypePointer), &[class, _])
                if class == StorageClass::PhysicalStorageBuffer as u32 =>
            {
                self.require(Capability::PhysicalStorageBufferAddresses)
            }
            _ => self.imply_for_opcode(opcode),
        }
        self.writer.numbered_type(opcode, &operands)
    }

    /// Those that the entry point uses. They come after its own inputs.
    pub fn declare_inline_variables(&mut self) {
        for (handle, global) in self.globals.iter() {
            if let Space::Inline { class, built_in } = global.space
                && self.usage.by(self.entry, handle).contains(Uses::ANY)
            {
                self.span = global.span;
                if let Some(pointer) = self.inline_variable(global, class, built_in) {
                    self.declared[handle.index()] = Declared::Variable(pointer);
                    self.annotate_global(handle, pointer.id);
                }
            }
        }
    }

    /// A built-in input is the variable that a semantic has declared already, if one has.
    fn inline_variable(
        &mut self,
        global: &Global,
        class: u32,
        built_in: Option<u32>,
    ) -> Option<Pointer> {
        self.refuse_inline_for_naga();
        let Some(class) =
            StorageClass::from_u32(class).filter(|&class| class != StorageClass::Function)
        else {
            self.error(
                codes::NOT_IN_VULKAN,
                format!("{class} is not a storage class of a global"),
            );
            return None;
        };
        let known = built_in.and_then(BuiltIn::from_u32);
        self.check_enumerant(known.map(Operand::BuiltIn), &[]);
        if let Some(id) = known
            .and_then(|known| self.built_in_variable(known))
            .filter(|_| class == StorageClass::Input)
        {
            let other = self.globals.iter().find(|(handle, _)| matches!(self.declared[handle.index()], Declared::Variable(pointer) if pointer.id == id));
            if let Some((_, other)) =
                other.filter(|(_, other)| self.type_id(other.ty) != self.type_id(global.ty))
            {
                let spelt = self.types.display(other.ty, self.symbols).to_string();
                self.error(
                    codes::NOT_IN_VULKAN,
                    format!("the entry point already has this built-in, as a `{spelt}`"),
                );
            }
            return Some(Pointer { id, class });
        }
        let pointer = self.plain_variable(global, class, None);
        if known == Some(BuiltIn::FragDepth) {
            let operands = [self.entry_id, ExecutionMode::DepthReplacing as u32];
            self.writer
                .modes
                .push_once(Spv::ExecutionMode, &operands, &[]);
        }
        match (known, built_in) {
            (Some(known), _) => self.decorate_built_in(pointer.id, known, class),
            (None, Some(number)) => {
                self.writer
                    .decorate(pointer.id, Decoration::BuiltIn, &[number])
            }
            (None, None) => return Some(pointer),
        }
        let is_integer = self
            .types
            .first_scalar(global.ty)
            .is_some_and(Scalar::is_integer);
        if is_integer && class == StorageClass::Input && self.entry_point.stage == Stage::Pixel {
            self.writer.decorate(pointer.id, Decoration::Flat, &[]);
        }
        Some(pointer)
    }

    /// What stands for a value that holds inline types and was never given one. They have no zero.
    pub fn undefined(&mut self, ty: Type) -> Id {
        let type_id = self.type_id(ty);
        let Some(count) = self.types.part_count(ty) else {
            return self.writer.constant(Spv::Undef, type_id, &[]);
        };
        let parts = (0..count).map(|index| {
            let part = self.types.part(ty, index);
            self.zero(part)
        });
        let parts: Words = parts.collect();
        self.writer
            .constant(Spv::ConstantComposite, type_id, &parts)
    }

    fn inline_decoration(&mut self, target: Decorated, number: u32, words: &[Word]) {
        let (head, ops): (&[u32], _) = match target {
            Decorated::Nothing => return,
            Decorated::PlacedMember(..) if number == Decoration::Offset as u32 => return,
            Decorated::Id(id) => (
                &[id, number],
                [Spv::Decorate, Spv::DecorateId, Spv::DecorateString],
            ),
            Decorated::Member(id, index) | Decorated::PlacedMember(id, index) => (
                &[id, index, number],
                [
                    Spv::MemberDecorate,
                    Spv::MemberDecorateIdEXT,
                    Spv::MemberDecorateString,
                ],
            ),
        };
        self.check_enumerant(Decoration::from_u32(number).map(Operand::Decoration), words);
        let op = match words {
            [Word::Value(_), ..] => ops[1],
            [Word::Text(_), ..] if words.iter().all(|word| matches!(word, Word::Text(_))) => ops[2],
            _ => ops[0],
        };
        if op != ops[0] {
            self.require_extension("SPV_GOOGLE_hlsl_functionality1", Some(4));
        }
        let operands = self.words(words);
        self.writer.decorations.push_once(op, head, &operands);
    }

    fn type_operand(&mut self, argument: InlineArgument, given: &mut Vec<Given>) -> Words {
        let InlineArgument::Type(ty) = argument else {
            unreachable!("the operands of a type are types");
        };
        let inner = self
            .types
            .inline(ty)
            .map(|inner| (inner.template, inner.arguments.last().copied()));
        match inner {
            Some((InlineTemplate::Constant, Some(InlineArgument::Value(ty, bits)))) => {
                let constant = self.constants.intern(ty, &[bits]);
                given.push(Given::Id(Some(ty)));
                Words::from_elem(self.constant(constant), 1)
            }
            Some((InlineTemplate::Literal, Some(InlineArgument::Type(constant))))
                if let Some(&[_, InlineArgument::Value(ty, bits)]) =
                    self.types.inline(constant).map(|it| &it.arguments[..]) =>
            {
                let words = literal(self.vector_of(ty).scalar, bits);
                given.extend(words.iter().copied().map(Given::Literal));
                words
            }
            _ => {
                given.push(Given::Id(None));
                Words::from_elem(self.operand_type(ty), 1)
            }
        }
    }

    /// The type of a value, or of a texture, a sampler or an acceleration structure.
    fn operand_type(&mut self, ty: Type) -> Id {
        match self.types[ty] {
            TypeKind::Object(Object::Image(image)) => self.unbound_image_type(ty, image),
            TypeKind::Object(Object::Sampler(_)) => self.writer.ty(Spv::TypeSampler, &[]),
            TypeKind::Object(Object::AccelerationStructure) => {
                self.writer.ty(Spv::TypeAccelerationStructureKHR, &[])
            }
            kind if kind == TypeKind::String || self.types.summary(ty).has_handles => {
                let spelt = self.types.display(ty, self.symbols).to_string();
                self.error(
                    codes::NOT_IN_VULKAN,
                    format!("SPIR-V has no one type for a `{spelt}`"),
                );
                self.type_id(Type::UINT)
            }
            _ => self.type_id(ty),
        }
    }
}
