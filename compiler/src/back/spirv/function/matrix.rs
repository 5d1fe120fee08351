//! Products, transposes and determinants.

use rspirv::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::FunctionWriter;
use crate::back::spirv::writer::Id;
use crate::middle::ir::Value;
use crate::model::op::Op;
use crate::model::types::{Numeric, Shape, Type};

impl FunctionWriter<'_, '_> {
    /// A SPIR-V matrix is the transpose of HLSL's, so the operands of a product change places.
    pub(super) fn matrix_operation(&mut self, op: Op, ty: Type, values: &[Value]) -> Id {
        let mut operands = self.values(values);
        operands.reverse();
        let type_of = |index: usize| self.function.type_of(values[index], &self.module.constants);
        let is_vector = |index| self.module.as_vector(type_of(index)).is_some();
        let op = match op {
            Op::Determinant => {
                let result = self.module.vector_of(ty);
                return self.glsl(Glsl::Determinant, result, &operands).id;
            }
            Op::Transpose => {
                let ty = self.module.type_id(ty);
                return self.transpose(ty, operands[0]);
            }
            _ if is_vector(0) => Spv::MatrixTimesVector,
            _ if is_vector(1) => Spv::VectorTimesMatrix,
            _ => Spv::MatrixTimesMatrix,
        };
        if op == Spv::MatrixTimesMatrix
            && type_of(0) != type_of(1)
            && let Some(product) = self.product_of_transposes(ty, operands[0], operands[1])
        {
            return product;
        }
        let ty = self.module.type_id(ty);
        self.op(op, ty, &operands)
    }

    pub(super) fn transpose(&mut self, ty: Id, matrix: Id) -> Id {
        if let Some(&original) = self.transposed.get(&matrix) {
            return original;
        }
        let result = self.op(Spv::Transpose, ty, &[matrix]);
        self.transposed.insert(result, matrix);
        result
    }

    /// Mesa cannot compile a product of two transposes unless they are square, as in the case
    /// `hunt/transposed_product`. This is the transpose of the originals' product.
    fn product_of_transposes(&mut self, ty: Type, left: Id, right: Id) -> Option<Id> {
        let originals = [*self.transposed.get(&right)?, *self.transposed.get(&left)?];
        let Numeric {
            scalar,
            shape: Shape::Matrix { rows, columns },
        } = self.module.types.numeric(ty)?
        else {
            return None;
        };
        let (rows, columns) = (columns, rows);
        let turned = (self.module.types).shaped(scalar, Shape::Matrix { rows, columns });
        let [turned, ty] = [turned, ty].map(|each| self.module.type_id(each));
        let product = self.op(Spv::MatrixTimesMatrix, turned, &originals);
        Some(self.transpose(ty, product))
    }
}
