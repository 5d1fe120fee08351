//! Loads, stores, atomics and queries on textures and typed buffers.

use rspirv::spirv::{Capability, ImageOperands, Op as Spv, StorageClass};

use super::FunctionWriter;
use super::access::Direction;
use super::handle::Bound;
use super::instruction::NO_RESULT;
use crate::back::layout::Vector;
use crate::back::spirv::module::constant::Typed;
use crate::back::spirv::module::resource::Form;
use crate::back::spirv::module::texture::Texture;
use crate::back::spirv::module::types::UINT;
use crate::back::spirv::writer::{Id, Words};
use crate::base::options::Stage;
use crate::middle::ir::Value;
use crate::model::constant::Number;
use crate::model::op::{Atomic, ImageOp};
use crate::model::types::{Access, Scalar, Type};

/// The operands of an image instruction: its own, and then a mask and the optional ones.
pub(super) struct ImageCall {
    words: Words,
    mask_at: Option<usize>,
}

impl ImageCall {
    pub fn new(operands: &[Id]) -> Self {
        Self {
            words: Words::from_slice(operands),
            mask_at: None,
        }
    }

    /// Adds an operand of the instruction's own, before any optional one.
    pub fn push(&mut self, id: Id) {
        self.words.push(id);
    }

    /// Adds an optional operand. They must come in the order of their bits.
    pub fn add(&mut self, operand: ImageOperands, ids: &[Id]) {
        let mask_at = *self.mask_at.get_or_insert_with(|| {
            self.words.push(0);
            self.words.len() - 1
        });
        self.words[mask_at] |= operand.bits();
        self.words.extend_from_slice(ids);
    }
}

/// A texel, and whether it was resident if the instruction said.
pub(super) type Fetched = (Typed, Option<Typed>);

impl FunctionWriter<'_, '_> {
    pub(super) fn image(&mut self, op: ImageOp, ty: Type, operands: &[Value]) -> Id {
        if op == ImageOp::IsResident {
            let status = self.typed(operands[0]);
            return self.convert(status, Scalar::BOOL).id;
        }
        let bound = self.handle(operands[0]);
        let Form::Texture(texture) = bound.resource.form else {
            unreachable!("the passes leave only operations on what is declared as an image");
        };
        let fetched = match op {
            ImageOp::Sample { .. } | ImageOp::Gather { .. } => {
                self.sample(op, bound, texture, operands)
            }
            ImageOp::Load { sparse } => self.fetch(bound, texture, operands, sparse),
            ImageOp::Store => return self.store_image(bound, texture, operands),
            ImageOp::Atomic(atomic) => {
                return self.atomic_on_image(atomic, bound, texture, operands).id;
            }
            ImageOp::Size => return self.size(bound, texture, operands.get(1).copied()).id,
            ImageOp::Levels if !texture.has_levels() => return self.module.uint(1).id,
            ImageOp::Levels => return self.query(Spv::ImageQueryLevels, bound, UINT, None).id,
            ImageOp::Samples => return self.query(Spv::ImageQuerySamples, bound, UINT, None).id,
            _ => return self.level_of_detail(bound, texture, operands).id,
        };
        self.texel_result(ty, fetched)
    }

    /// An instruction that reads texels: the first of `ops`, or the second if it is `sparse`.
    pub(super) fn read_texels(
        &mut self,
        ops: [Spv; 2],
        sparse: bool,
        texel: Vector,
        call: &ImageCall,
    ) -> Fetched {
        if !sparse {
            return (self.compute(ops[0], texel, &call.words), None);
        }
        self.module.require(Capability::SparseResidency);
        let members = [
            self.module.vector_type(UINT),
            self.module.vector_type(texel),
        ];
        let ty = self.module.writer.ty(Spv::TypeStruct, &members);
        let pair = self.op(ops[1], ty, &call.words);
        let code = self.compute(Spv::CompositeExtract, UINT, &[pair, 0]);
        let truth = Vector::new(Scalar::BOOL, 1);
        let is_resident = self.compute(Spv::ImageSparseTexelsResident, truth, &[code.id]);
        (
            self.compute(Spv::CompositeExtract, texel, &[pair, 1]),
            Some(is_resident),
        )
    }

    /// A coordinate, gradient or offset, with the `y` that a widened texture needs.
    pub(super) fn widen(&mut self, texture: Texture, value: Typed, y: Number) -> Typed {
        if !texture.is_widened {
            return value;
        }
        let mut parts = vec![self.component(value, 0)];
        parts.push(self.module.splat_number(parts[0].vector, y));
        parts.extend((1..value.count()).map(|index| self.component(value, index)));
        self.compose(&parts)
    }

    /// A texel as a value of `ty`, which may be a struct of a status and the texel. A status is 1 if
    /// the texel was resident, as on Direct3D.
    fn texel_result(&mut self, ty: Type, (texel, is_resident): Fetched) -> Id {
        let Some(field) = self.module.types.fields(ty).last().map(|field| field.ty) else {
            return self.convert(texel, self.module.vector_of(ty).scalar).id;
        };
        let is_resident = is_resident.expect("a sparse read has a status");
        let status = self.convert(is_resident, Scalar::UINT);
        let texel = self.convert(texel, self.module.vector_of(field).scalar);
        self.construct(ty, &[status.id, texel.id])
    }

    fn stored_texel(&mut self, texture: Texture, value: Value) -> Typed {
        let texel = self.typed(value);
        let Some(wide) = texture.paired else {
            return self.convert(texel, texture.scalar);
        };
        let texel = self.convert(texel, wide);
        let pair = self.swizzle(texel, &[0, 1]);
        self.compute(Spv::Bitcast, Vector::new(texture.scalar, 4), &[pair.id])
    }

    fn texel_coordinate(&mut self, texture: Texture, value: Value) -> Id {
        if texture.is_subpass() {
            if self.module.entry_point.stage != Stage::Pixel {
                self.wrong_stage("a subpass input", "pixel shaders");
            }
            return self.module.splat(Vector::new(Scalar::INT, 2), 0).id;
        }
        let coordinate = self.typed(value);
        // naga takes an array's coordinate apart, and panics if the type of the rest is undeclared.
        if self.module.naga && texture.image.arrayed {
            self.module.vector_type(Vector::new(coordinate.scalar(), 2));
        }
        self.widen(texture, coordinate, Number::Integer(0)).id
    }

    fn fetch(
        &mut self,
        bound: Bound,
        texture: Texture,
        operands: &[Value],
        sparse: bool,
    ) -> Fetched {
        let mut call = ImageCall::new(&[
            self.load_handle(bound),
            self.texel_coordinate(texture, operands[1]),
        ]);
        if let Some(&last) = operands.get(2) {
            let operand = if texture.image.multisampled {
                ImageOperands::SAMPLE
            } else {
                ImageOperands::LOD
            };
            let mut id = self.value(last);
            // naga looks for a sample's index only in the block that uses it.
            if self.module.naga && texture.image.multisampled {
                let ty = self
                    .module
                    .type_id(self.function.type_of(last, &self.module.constants));
                id = self.op(Spv::CopyObject, ty, &[id]);
            }
            call.add(operand, &[id]);
        }
        let is_storage = texture.image.access != Access::Read;
        if is_storage && texture.format.is_none() {
            self.module
                .require(Capability::StorageImageReadWithoutFormat);
        }
        self.share_texel(&mut call, bound, Direction::Load);
        let ops = match is_storage || texture.is_subpass() {
            true => [Spv::ImageRead, Spv::ImageSparseRead],
            false => [Spv::ImageFetch, Spv::ImageSparseFetch],
        };
        let (mut texel, status) =
            self.read_texels(ops, sparse, Vector::new(texture.scalar, 4), &call);
        if let Some(wide) = texture.paired {
            let pair = self.compute(Spv::Bitcast, Vector::new(wide, 2), &[texel.id]);
            texel = self.swizzle(pair, &[0, 1, 0, 1]);
        }
        (texel, status)
    }

    fn store_image(&mut self, bound: Bound, texture: Texture, operands: &[Value]) -> Id {
        if texture.format.is_none() {
            self.module
                .require(Capability::StorageImageWriteWithoutFormat);
        }
        let mut call = ImageCall::new(&[
            self.load_handle(bound),
            self.texel_coordinate(texture, operands[1]),
            self.stored_texel(texture, operands[operands.len() - 1]).id,
        ]);
        if texture.image.multisampled {
            call.add(ImageOperands::SAMPLE, &[self.value(operands[2])]);
        }
        self.share_texel(&mut call, bound, Direction::Store);
        self.code.push(Spv::ImageWrite, &call.words);
        NO_RESULT
    }

    fn atomic_on_image(
        &mut self,
        atomic: Atomic,
        bound: Bound,
        texture: Texture,
        operands: &[Value],
    ) -> Typed {
        let (sample, values) = operands[2..].split_at(texture.image.multisampled.into());
        let arguments = self.atomic_arguments(values);
        let texel = [
            self.descriptor_pointer(bound, bound.resource.variable, texture.ty),
            self.texel_coordinate(texture, operands[1]),
            match sample {
                &[sample] => self.value(sample),
                _ => self.module.uint(0).id,
            },
        ];
        let pointer = self.texel_pointer(bound, texture, texel);
        self.atomic(atomic, pointer, StorageClass::Image, &arguments)
    }

    fn size(&mut self, bound: Bound, texture: Texture, level: Option<Value>) -> Typed {
        let dimensions = texture.dimensions() + u32::from(texture.is_widened);
        let vector = Vector::new(Scalar::UINT, dimensions + u32::from(texture.image.arrayed));
        let mut size = match level.map(|level| self.value(level)) {
            None => self.query(Spv::ImageQuerySize, bound, vector, None),
            level => self.query(Spv::ImageQuerySizeLod, bound, vector, level),
        };
        // naga's size has no layers, and can only be taken apart. Nothing reads this zero,
        // and a browser's WGSL is given a query of its own in place of the last component.
        if self.module.naga && texture.image.arrayed {
            let known = dimensions + u32::from(self.module.wgsl);
            size = self.generate(vector.count, |this, index| match index < known {
                true => this.component(size, index),
                false => this.module.uint(0),
            });
        }
        match texture.is_widened {
            true => self.swizzle(size, if texture.image.arrayed { &[0, 2] } else { &[0] }),
            false => size,
        }
    }

    fn query(&mut self, op: Spv, bound: Bound, result: Vector, level: Option<Id>) -> Typed {
        self.module.require(Capability::ImageQuery);
        let mut operands = Words::from_slice(&[self.load_handle(bound)]);
        operands.extend(level);
        self.compute(op, result, &operands)
    }
}
