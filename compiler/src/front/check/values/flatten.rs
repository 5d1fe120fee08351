//! Constructors, initialiser lists and flat casts, which see a value as a row of scalars.

use smallvec::SmallVec;

use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::resolve::scope::Poison;
use crate::front::check::{Checker, codes, counted};
use crate::model::constant::{Constant, Leaves, Number};
use crate::model::tree::ExpressionKind;
use crate::model::tree::build::{Node, Nodes};
use crate::model::types::{BitField, FieldRole, Numeric, Scalar, ScalarKind, Type, TypeKind};

/// Where one scalar of a value is kept among the leaves of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot {
    scalar: Scalar,
    leaf: u32,
    offset: u8,
    width: u8,
}

impl Slot {
    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    fn read(self, leaf: u64) -> Number {
        let bits = leaf >> self.offset & self.mask();
        let unused = 64 - self.width;
        match self.scalar.kind {
            ScalarKind::Int => Number::Integer(((bits << unused) as i64 >> unused).into()),
            _ => Number::from_bits(self.scalar, bits),
        }
    }
}

impl Checker<'_> {
    pub fn aggregate(&mut self, mut ty: Type, mut parts: Nodes, span: Span) -> Node {
        if let Some(poison) = self.type_poison(ty) {
            return self.poison(poison, span);
        }
        if let Some(poison) = self.poisoned(&parts) {
            return self.convert(poison, ty);
        }
        if self.are_components(ty, &parts) {
            return self.assemble(ty, &mut parts, span);
        }
        if let Some(report) = self.uncounted(ty, "have a list of elements", span) {
            return self.fail(report);
        }
        let holds_handles = self.program.types.summary(ty).has_handles;
        let mut found = 0_u32;
        for part in &mut parts {
            if !holds_handles {
                *part = self.unwrapped(*part);
            } else if let TypeKind::HeapIndex(_) = self.program.types[self.ty(*part)] {
                let leaf = self.leaf_type(ty, found);
                *part = self.convert(*part, leaf);
            }
            let extent = self.extent(self.ty(*part));
            if extent.is_poisoned || self.extent(ty).is_poisoned {
                return self.poison(Poison::Reported, span);
            }
            if let Some((found, wanted)) = self.misfit(self.ty(*part), ty, found) {
                let report = self.mismatch(found, wanted, self.span(*part));
                return self.fail(report);
            }
            found = found.saturating_add(extent.scalars);
        }
        if let TypeKind::Array {
            element,
            length: None,
            ..
        } = self.program.types[ty]
        {
            let length = found.div_ceil(self.extent(element).scalars.max(1));
            ty = self.array_of(element, Some(length.into()), span);
            if ty == Type::ERROR {
                return self.poison(Poison::Reported, span);
            }
        }
        let needed = self.extent(ty).scalars;
        // glslang drops what is left over, and fills what is missing with zeros.
        if found < needed && self.is_lenient() && self.is_plain_data(ty) {
            let zeros = self.program.types.array(Type::INT, Some(needed - found));
            parts.push(self.build(span).zero(zeros));
        } else if found < needed || (found > needed && !self.is_lenient()) || ty == Type::VOID {
            let (needed, ty) = (counted(needed as usize, "scalar"), self.show(ty));
            let message = format!("`{ty}` needs {needed}, but this gives {found}");
            let report = Report::error(codes::COMPONENT_COUNT, span, message);
            return self.fail(match found {
                1 => report.help(format!("a cast repeats one scalar: `({ty})x`")),
                _ => report,
            });
        }
        self.assemble(ty, &mut parts, span)
    }

    /// The short way for most constructors: numbers that make up a vector or a matrix exactly.
    fn are_components(&self, ty: Type, parts: &[Node]) -> bool {
        let count = |ty| match self.program.types[ty] {
            TypeKind::Numeric(numeric) => Some(numeric.shape.count()),
            _ => None,
        };
        let given = || parts.iter().map(|&part| count(self.ty(part))).sum();
        count(ty).is_some_and(|needed| Some(needed) == given())
    }

    /// Where `part` cannot give the scalars and handles of `whole` from `start` on: the type that it
    /// has there, and the one that is needed.
    pub fn misfit(&mut self, part: Type, whole: Type, start: u32) -> Option<(Type, Type)> {
        if self.is_plain_data(part)
            && (self.is_plain_data(whole) || self.numeric(self.innermost(whole)).is_some())
        {
            return None;
        }
        if part == Type::VOID || self.is_unsized(part) {
            return Some((part, self.leaf_type(whole, start)));
        }
        let mut indices = 0..self.extent(part).scalars;
        indices.find_map(|index| {
            let found = self.leaf_type(part, index);
            let wanted = self.leaf_type(whole, start.saturating_add(index));
            let are_numbers = self.numeric(found).and(self.numeric(wanted)).is_some();
            let fits = found == wanted || are_numbers || wanted == Type::ERROR;
            (!fits).then_some((found, wanted))
        })
    }

    /// A value of `ty` from the scalars of `parts`, which has enough of them.
    pub fn assemble(&mut self, ty: Type, parts: &mut [Node], span: Span) -> Node {
        if let Some(constant) = self.assemble_constant(ty, parts) {
            return self.build(span).constant(constant);
        }
        let mut start = 0_u32;
        for part in parts.iter_mut() {
            let (part_type, first) = (self.ty(*part), start);
            start = start.saturating_add(self.extent(part_type).scalars);
            if self.is_literal(part_type) {
                let leaves = [first, start - 1].map(|index| self.leaf_type(ty, index));
                *part = match self.numeric(leaves[0]) {
                    Some(leaf) if leaves[0] == leaves[1] => self.with_scalar(*part, leaf.scalar),
                    _ => self.concrete(*part),
                };
            }
        }
        self.build(span).construct(ty, parts)
    }

    /// The one scalar of `value` in every leaf of the aggregate `ty`.
    pub fn fill(&mut self, value: Node, ty: Type, span: Span) -> Node {
        let constant = self.as_constant(value);
        if let Some(constant) = constant.filter(|_| self.is_plain_data(ty)) {
            if self.program.constants.is_zero(constant) {
                return self.build(span).zero(ty);
            }
            let number = self
                .program
                .constants
                .number(&self.program.types, constant, 0);
            if !self.has_bit_fields(ty)
                && let Some(filled) = self.constant_from(ty, std::iter::repeat(number))
            {
                return self.build(span).constant(filled);
            }
        }
        let value = self.concrete(value);
        let mut build = self.build(span);
        let scalar = build.swizzle(value, [0]);
        build.splat(scalar, ty)
    }

    pub fn has_bit_fields(&self, ty: Type) -> bool {
        self.extent(ty).has_bit_fields
    }

    /// Adds the parts of `whole`, with each bit-field as the whole integer that holds it. That is
    /// what a cast takes, and shaders pack bit-fields so.
    pub fn add_units(&mut self, whole: Node, parts: &mut Vec<Node>) {
        let (ty, span) = (self.ty(whole), self.span(whole));
        let count = self
            .program
            .types
            .part_count(ty)
            .filter(|_| self.has_bit_fields(ty));
        let Some(count) = count else {
            return parts.push(whole);
        };
        for index in 0..count {
            let part = self.part(whole, index, span);
            match self
                .program
                .types
                .fields(ty)
                .get(index as usize)
                .map(|field| &field.role)
            {
                Some(FieldRole::BitFields(fields)) => parts.extend(fields.iter().map(|_| part)),
                _ => self.add_units(part, parts),
            }
        }
    }

    /// The scalars of plain data, in order.
    pub fn leaf_scalars(&self, ty: Type) -> Option<Vec<Scalar>> {
        Some(self.slots(ty)?.iter().map(|slot| slot.scalar).collect())
    }

    fn assemble_constant(&mut self, ty: Type, parts: &[Node]) -> Option<Constant> {
        if parts.iter().any(|&part| self.as_constant(part).is_none()) {
            return None;
        }
        let mut numbers = SmallVec::<[Number; 16]>::new();
        for &part in parts {
            let constant = self.as_constant(part)?;
            if let TypeKind::Numeric(Numeric { scalar, shape }) = self.program.types[self.ty(part)]
            {
                let leaves = (0..shape.count()).map(|it| self.program.constants.leaf(constant, it));
                numbers.extend(leaves.map(|leaf| Number::from_bits(scalar, leaf)));
                continue;
            }
            let read = |slot: &Slot| slot.read(self.program.constants.leaf(constant, slot.leaf));
            numbers.extend(self.slots(self.ty(part))?.iter().map(read));
        }
        self.constant_from(ty, numbers.into_iter())
    }

    fn constant_from(
        &mut self,
        ty: Type,
        numbers: impl Iterator<Item = Number>,
    ) -> Option<Constant> {
        let slots = self.slots(ty)?;
        let mut leaves = Leaves::from_elem(0, self.program.types.summary(ty).leaves as usize);
        for (slot, number) in slots.into_iter().zip(numbers) {
            leaves[slot.leaf as usize] |=
                (number.to_bits(slot.scalar) & slot.mask()) << slot.offset;
        }
        Some(self.program.constants.intern(ty, &leaves))
    }

    /// `None` unless `ty` is plain data that is small enough to fold.
    fn slots(&self, ty: Type) -> Option<SmallVec<[Slot; 16]>> {
        let is_small = self.extent(ty).parts as usize <= limits::FOLDED_SCALARS
            && !self.program.types.summary(ty).has_inline_types;
        (is_small && self.is_plain_data(ty)).then(|| {
            let mut slots = SmallVec::new();
            self.add_slots(ty, &mut 0, &mut slots);
            slots
        })
    }

    fn add_slots(&self, ty: Type, leaf: &mut u32, slots: &mut SmallVec<[Slot; 16]>) {
        if let Some(numeric) = self.program.types.numeric(ty) {
            let (scalar, first) = (numeric.scalar, *leaf);
            *leaf += numeric.shape.count();
            let (offset, width) = (0, scalar.bits() as u8);
            return slots.extend((first..*leaf).map(|leaf| Slot {
                scalar,
                leaf,
                offset,
                width,
            }));
        }
        if let TypeKind::Array {
            element, length, ..
        } = self.program.types[ty]
        {
            return (0..length.unwrap_or(0)).for_each(|_| self.add_slots(element, leaf, slots));
        }
        for field in self.program.types.fields(ty) {
            let FieldRole::BitFields(bit_fields) = &field.role else {
                self.add_slots(field.ty, leaf, slots);
                continue;
            };
            slots.extend(bit_fields.iter().filter_map(|bits| {
                Some(Slot {
                    scalar: self.bit_field_scalar(bits.ty)?,
                    leaf: *leaf,
                    offset: bits.offset,
                    width: bits.width,
                })
            }));
            *leaf += 1;
        }
    }

    /// The bit-field of type `ty` in `unit`.
    pub fn bit_field(&mut self, unit: Node, bits: BitField, span: Span) -> Node {
        let BitField {
            ty, offset, width, ..
        } = bits;
        match (self.as_constant(unit), self.bit_field_scalar(ty)) {
            (Some(constant), Some(scalar)) => {
                let slot = Slot {
                    scalar,
                    leaf: 0,
                    offset,
                    width,
                };
                let number = slot.read(self.program.constants.leaf(constant, 0));
                self.build(span).number(ty, number)
            }
            _ => self.node(
                ExpressionKind::BitField {
                    unit,
                    offset,
                    width,
                },
                ty,
                span,
            ),
        }
    }

    fn bit_field_scalar(&self, ty: Type) -> Option<Scalar> {
        let scalar = self.numeric(ty)?.scalar;
        let loses_sign =
            scalar.kind == ScalarKind::Int && !self.program.types.is_signed_bit_field(ty);
        Some(if loses_sign {
            Scalar::new(ScalarKind::Uint, scalar.width)
        } else {
            scalar
        })
    }
}
