//! Declares what the host provides: resources, buffers' members and loose globals.
//!
//! A struct that holds resources becomes one global for each resource. The rest of it joins the
//! enclosing `cbuffer`, or the loose globals.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::variable::Declared;
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::options::Dialect;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::attribute::meanings;
use crate::front::check::placement::Subject;
use crate::front::check::resolve::scope::{Entity, Poison, ScopeKind, Sort, Variable};
use crate::front::check::{Checker, codes};
use crate::front::syntax::{
    Binding, BindingKind, BufferKeyword, Declaration, DeclarationKind, Modifiers,
};
use crate::model::global::{Global, Origin, Register, Resource, ResourceFlags, Space};
use crate::model::tree::build::Node;
use crate::model::tree::{ExpressionKind, Function, LocalKind};
use crate::model::types::{Access, BufferKind, Field, Object, Type, TypeKind};

#[derive(Debug, Default)]
pub(crate) struct Uniforms {
    /// The `cbuffer` or `tbuffer` whose members are being declared.
    open: Option<Block>,
    loose: Option<Block>,
    /// The next member follows the start of a struct or an array that has been split up.
    starts_row: bool,
    /// The current declaration has added a member to a buffer.
    has_member: bool,
    /// The `Construct` nodes that put split globals together, with one part for each field or element.
    assembled: FxHashSet<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    global: Handle<Global>,
    contents: Type,
    /// The feature that an earlier member needs, which leaves the offsets of later ones unknown.
    unsupported: Option<Symbol>,
}

/// The registers of one declaration, each with its space. Those of a split global count up.
type Registers = SmallVec<[(Option<Register>, Option<u32>); 2]>;

impl Checker<'_> {
    pub fn buffer_declaration(&mut self, declaration: &Declaration) {
        let DeclarationKind::Buffer {
            keyword,
            name,
            bindings,
            members,
        } = declaration.kind
        else {
            return;
        };
        if self.scopes[self.scope].kind != ScopeKind::Namespace {
            let message = "a buffer cannot be declared inside a function or a struct";
            return self.invalid_declaration(name.span, message);
        }
        let (kind, class) = match keyword {
            BufferKeyword::Cbuffer => (BufferKind::Constant, b'b'),
            BufferKeyword::Tbuffer => (BufferKind::Texture, b't'),
        };
        let decorations = self.decorations(declaration.attributes);
        self.check_placement(&decorations, Subject::Block);
        let mut resource = Resource {
            origin: Origin::Block,
            ..decorations.resource
        };
        take_register(&mut self.registers(bindings), class, 1, &mut resource);
        let block = self.new_block(name.symbol, name.span, kind, resource);
        if let Some(annotation) = decorations.inline.annotation {
            self.program.inline.globals.insert(block.global, annotation);
        }
        if name.symbol == Symbol::EMPTY {
            self.not_in_dxc(name.span, "DXC needs a buffer to have a name");
        }
        for binding in &self.ast[bindings] {
            if let BindingKind::Register {
                slot: Some(slot), ..
            } = binding.kind
            {
                self.check_class(
                    self.program.globals[block.global].ty,
                    slot.class,
                    binding.span,
                );
            }
        }
        let outer = self.uniforms.open.replace(block);
        self.declarations(members);
        self.uniforms.open = outer;
        let enclosed = self.program.globals.len() - block.global.index() - 1;
        if let Space::Resource(resource) = &mut self.program.globals[block.global].space {
            resource.encloses = enclosed as u32;
        }
        self.program.types.complete(block.contents);
    }

    /// Declares a global for each parameter of the entry point that the host provides.
    pub fn entry_uniforms(&mut self, entry: Handle<Function>) {
        let written = self.written_function(self.functions[entry].source.declaration);
        let locals = self.program.functions[entry].parameters;
        for (index, parameter) in self.ast[written.parameters].iter().enumerate() {
            let handle = self.program.local_lists.get(locals, index);
            let local = &self.program.locals[handle];
            let (name, span, ty) = (local.name, local.span, local.ty);
            let has_semantic = local
                .varying
                .as_ref()
                .is_some_and(|it| it.semantic.is_some());
            // DXC makes an input of a `uniform` parameter that has a semantic.
            let is_input = (has_semantic || self.has_field_semantic(ty))
                && self.options.conventions.numbering == Dialect::Dxc;
            let is_uniform = local.kind == LocalKind::Uniform && !is_input;
            if !is_uniform && !self.program.types.summary(ty).has_handles {
                continue;
            }
            let decorations = self.decorations(parameter.attributes);
            let declared = Declared {
                name,
                span,
                ty: Some(ty),
                modifiers: self.functions[entry].parameters[index].modifiers,
                decorations: &decorations,
                declarator: &parameter.declarator,
            };
            if let Some(variable) = self.host_variable(&declared, ty) {
                let value = self.evaluator().variable_value(variable, span);
                self.program.uniform_arguments.push((handle, value));
            }
        }
    }

    fn has_field_semantic(&self, ty: Type) -> bool {
        let first = self.program.types.fields(self.innermost(ty)).first();
        first.is_some_and(|it| it.varying.semantic.is_some() || self.has_field_semantic(it.ty))
    }

    pub fn finish_loose_globals(&mut self) {
        if let Some(block) = self.uniforms.loose.take() {
            self.program.types.complete(block.contents);
        }
    }

    pub fn uniform(&mut self, declared: &Declared) {
        let reason = "a global that is not `static` gets its value from the host";
        self.ignore_initialiser(declared, reason);
        let ty = match declared.ty {
            Some(ty) if self.program.types.descriptor(self.innermost(ty)).is_some() => ty,
            Some(ty) if !self.is_unsized(ty) => self.variable_type(declared),
            _ => self.evaluator().initial_value(declared).0,
        };
        if let Some(poison) = self.type_poison(ty) {
            return self.poisoned_variable(declared, poison);
        }
        if let Some(feature) = self.uniforms.open.and_then(|block| block.unsupported) {
            return self.poisoned_variable(declared, Poison::Unsupported(feature));
        }
        self.check_registers(declared, ty);
        let name = self.qualify(self.scope, declared.name);
        let variable = self.host_variable(&Declared { name, ..*declared }, ty);
        let entity = variable.map_or(Entity::Poison(Poison::Reported), Entity::Variable);
        self.declare(declared.name, declared.span, Sort::Value, entity);
    }

    /// Notes that a declaration in the open buffer was left out because it needs `feature`.
    pub fn skip_buffer_member(&mut self, declared: &Declared, feature: Symbol) {
        if let Some(block) = &mut self.uniforms.open
            && !declared.modifiers.contains(Modifiers::STATIC)
        {
            block.unsupported = Some(feature);
        }
    }

    /// Field or element `index` of `whole`, if that is a split global.
    pub fn assembled_part(&self, whole: Node, index: u32) -> Option<Node> {
        match self.kind(whole) {
            ExpressionKind::Construct(parts) if self.uniforms.assembled.contains(&whole) => {
                Some(self.program.expression_lists.get(parts, index as usize))
            }
            _ => None,
        }
    }

    fn host_variable(&mut self, declared: &Declared, ty: Type) -> Option<Variable> {
        let mut registers = self.registers(declared.declarator.bindings);
        let summary = self.program.types.summary(ty);
        let flags = declared.decorations.resource.flags;
        if summary.has_ray_queries || matches!(self.program.types[ty], TypeKind::Stream { .. }) {
            self.invalid_type(
                declared.span,
                format!("the host cannot provide a `{}`", self.show(ty)),
            );
            None
        } else if flags.intersects(ResourceFlags::UNBOUND) {
            self.push_constants(declared, ty)
        } else {
            let mut resource = declared.decorations.resource.clone();
            let variable = self.uniform_part(declared, ty, &mut resource, &mut registers);
            (self.uniforms.starts_row, self.uniforms.has_member) = (false, false);
            variable
        }
    }

    fn uniform_part(
        &mut self,
        declared: &Declared,
        ty: Type,
        resource: &mut Resource,
        registers: &mut Registers,
    ) -> Option<Variable> {
        let has_parts = self.program.types.object(ty).is_none();
        self.uniforms.starts_row |= has_parts && self.program.types.summary(ty).has_handles;
        if let Some(object) = self.program.types.descriptor(self.innermost(ty)) {
            let count = self.program.types.summary(ty).leaves;
            let mut own = resource.clone();
            take_register(registers, register_class(object), count, &mut own);
            resource.binding = resource
                .binding
                .map(|binding| binding.saturating_add(count));
            return Some(Variable::Global(self.resource(declared, ty, own)));
        }
        if !self.program.types.summary(ty).has_handles {
            return Some(self.buffer_member(declared, ty));
        }
        if self.program.globals.len() > limits::GLOBAL_VARIABLES {
            let message = format!(
                "a program can have at most {} globals",
                limits::GLOBAL_VARIABLES
            );
            self.report(Report::error(codes::TYPE_TOO_LARGE, declared.span, message));
            return None;
        }
        resource.flags |= ResourceFlags::STRUCT_MEMBER;
        let mut parts = Vec::new();
        for index in 0..self.program.types.part_count(ty)? {
            let whole = self.text(declared.name);
            let name = match self.program.types.fields(ty).get(index as usize) {
                Some(field) => format!("{whole}.{}", self.text(field.name)),
                None => format!("{whole}[{index}]"),
            };
            let part = Declared {
                name: self.symbols.intern(&name),
                ..*declared
            };
            let part_type = self.program.types.part(ty, index);
            let variable = self.uniform_part(&part, part_type, resource, registers)?;
            if let Variable::Member {
                buffer,
                index: member,
            } = variable
            {
                self.copy_majorness(ty, index, buffer, member);
            }
            parts.push(self.evaluator().variable_value(variable, declared.span));
        }
        let parts = self.program.expression_lists.push(parts);
        let whole = self.node(ExpressionKind::Construct(parts), ty, declared.span);
        self.uniforms.assembled.insert(whole);
        Some(Variable::Assembled(whole))
    }

    /// Gives a buffer's member the majorness of the field that it was split from.
    fn copy_majorness(&mut self, owner: Type, field: u32, buffer: Handle<Global>, member: u32) {
        let types = &mut self.program.types;
        let contents = types.contents(self.program.globals[buffer].ty);
        if let (Some(field), Some(contents)) = (types.fields(owner).get(field as usize), contents) {
            let majorness = field.majorness;
            self.definition(contents).fields[member as usize].majorness = majorness;
        }
    }

    fn resource(
        &mut self,
        declared: &Declared,
        ty: Type,
        mut resource: Resource,
    ) -> Handle<Global> {
        let flags = [
            (Modifiers::GLOBALLYCOHERENT, ResourceFlags::COHERENT),
            (Modifiers::UNORM, ResourceFlags::UNORM),
            (Modifiers::SNORM, ResourceFlags::SNORM),
        ];
        resource.flags.extend(meanings(declared.modifiers, flags));
        if (self.options.lowerings.depth_textures.iter())
            .any(|name| name == self.text(declared.name))
        {
            resource.flags |= ResourceFlags::DEPTH;
        }
        resource.majorness = self.majorness(declared.modifiers);
        let global = self.program.globals.push(Global {
            name: declared.name,
            ty,
            span: declared.span,
            space: Space::Resource(resource),
        });
        self.annotate_global(global, declared);
        global
    }

    fn push_constants(&mut self, declared: &Declared, ty: Type) -> Option<Variable> {
        let mut resource = declared.decorations.resource.clone();
        match self.program.types[ty] {
            TypeKind::Object(Object::Buffer {
                kind: BufferKind::Constant,
                ..
            }) => Some(Variable::Global(self.resource(declared, ty, resource))),
            TypeKind::Struct(_) if !self.program.types.summary(ty).has_handles => {
                resource.flags |= ResourceFlags::BARE_STRUCT;
                let buffer = self.block_type(BufferKind::Constant, ty);
                Some(Variable::Contents(
                    self.resource(declared, buffer, resource),
                ))
            }
            _ => {
                let ty = self.show(ty);
                let what = match resource.flags.contains(ResourceFlags::PUSH_CONSTANT) {
                    true => "push constants",
                    false => "a shader record",
                };
                let message = format!("{what} must be a struct of numbers, not `{ty}`");
                self.report(Report::error(codes::ATTRIBUTE, declared.span, message));
                None
            }
        }
    }

    fn buffer_member(&mut self, declared: &Declared, ty: Type) -> Variable {
        let block = match self.uniforms.open {
            Some(block) => block,
            None => self.loose_globals(declared),
        };
        let is_loose = self.uniforms.open.is_none();
        // Of the parts of a split global, only the first has the declaration's offset.
        let is_first = !std::mem::replace(&mut self.uniforms.has_member, true);
        let mut bindings = self.ast[declared.declarator.bindings].iter().rev();
        let offset = bindings.find_map(|binding| match binding.kind {
            BindingKind::PackOffset(offset) if !is_loose => Some(offset),
            BindingKind::Register {
                slot: Some(slot), ..
            } if is_loose && slot.class == 'c' => Some(slot.number.saturating_mul(16)),
            _ => None,
        });
        let field = Field {
            offset: declared.decorations.offset.or(offset).filter(|_| is_first),
            starts_row: std::mem::take(&mut self.uniforms.starts_row),
            ..self.field_of(declared, ty)
        };
        let fields = &mut self.definition(block.contents).fields;
        fields.push(field);
        Variable::Member {
            buffer: block.global,
            index: fields.len() as u32 - 1,
        }
    }

    fn loose_globals(&mut self, declared: &Declared) -> Block {
        let block = self.uniforms.loose.unwrap_or_else(|| {
            let name = self.symbols.intern("$Globals");
            let resource = Resource {
                origin: Origin::LooseGlobals,
                ..Resource::default()
            };
            self.new_block(name, declared.span, BufferKind::Constant, resource)
        });
        self.uniforms.loose = Some(block);
        if let Some((binding, set)) = declared.decorations.globals_binding
            && let Space::Resource(resource) = &mut self.program.globals[block.global].space
        {
            (resource.binding, resource.set) = (Some(binding), set);
        }
        block
    }

    fn new_block(
        &mut self,
        name: Symbol,
        span: Span,
        kind: BufferKind,
        resource: Resource,
    ) -> Block {
        let contents = self.new_struct(name, span);
        let ty = self.block_type(kind, contents);
        let space = Space::Resource(resource);
        Block {
            global: self.program.globals.push(Global {
                name,
                ty,
                span,
                space,
            }),
            contents,
            unsupported: None,
        }
    }

    fn block_type(&mut self, kind: BufferKind, element: Type) -> Type {
        let access = Access::Read;
        let buffer = Object::Buffer {
            kind,
            access,
            element,
        };
        self.program.types.intern(TypeKind::Object(buffer))
    }

    /// DXC prefers the last register, and glslang one for this stage's profile or for none.
    fn registers(&self, bindings: List<Binding>) -> Registers {
        let prefix = self.options.stage.map(|stage| stage.names().profile);
        let mut registers = Vec::new();
        for binding in &self.ast[bindings] {
            if let BindingKind::Register {
                profile,
                slot,
                space,
            } = binding.kind
            {
                let rank = match profile.map(|profile| self.text(profile)) {
                    Some(profile) if prefix.is_some_and(|prefix| profile.starts_with(prefix)) => 0,
                    Some(_) => 2,
                    None => 1,
                };
                let register = slot.map(|slot| Register {
                    class: slot.class as u8,
                    number: slot.number,
                });
                registers.push((rank, (register, space)));
            }
        }
        match self.options.conventions.numbering {
            Dialect::Dxc => registers.reverse(),
            Dialect::Glslang => registers.sort_by_key(|entry| entry.0),
        }
        registers.into_iter().map(|entry| entry.1).collect()
    }
}

/// Gives `resource` the register of its own class, or else the first, and counts `count` on from it.
fn take_register(registers: &mut Registers, class: u8, count: u32, resource: &mut Resource) {
    let mut all = registers.iter();
    let own = all.position(|(register, _)| register.is_some_and(|each| each.class == class));
    if let Some((register, space)) = registers.get_mut(own.unwrap_or(0)) {
        (resource.register, resource.register_space) = (*register, *space);
        if let Some(register) = register {
            register.number = register.number.saturating_add(count);
        }
    }
}

pub(super) fn register_class(object: Object) -> u8 {
    match object {
        Object::Sampler(_) => b's',
        Object::Image(image) if image.is_legacy() => b's',
        Object::Buffer {
            kind: BufferKind::Constant,
            ..
        } => b'b',
        Object::Image(crate::model::types::Image { access, .. })
        | Object::Buffer { access, .. }
            if access != Access::Read =>
        {
            b'u'
        }
        _ => b't',
    }
}
