//! The names of HLSL's scalar, vector and matrix types, as far as case files use them.

use crate::case::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScalarType {
    pub name: &'static str,
    usual: Scalar,
    /// With the flag `16bit-types`.
    narrow: Scalar,
}

const fn row(name: &'static str, usual: Scalar, narrow: Scalar) -> ScalarType {
    ScalarType {
        name,
        usual,
        narrow,
    }
}

const SCALAR_TYPES: [ScalarType; 21] = [
    row("bool", Scalar::U32, Scalar::U32),
    row("int", Scalar::I32, Scalar::I32),
    row("uint", Scalar::U32, Scalar::U32),
    row("dword", Scalar::U32, Scalar::U32),
    row("float", Scalar::F32, Scalar::F32),
    row("double", Scalar::F64, Scalar::F64),
    row("half", Scalar::F32, Scalar::F16),
    row("min16float", Scalar::F32, Scalar::F16),
    row("min10float", Scalar::F32, Scalar::F16),
    row("min16int", Scalar::I32, Scalar::I16),
    row("min12int", Scalar::I32, Scalar::I16),
    row("min16uint", Scalar::U32, Scalar::U16),
    row("int16_t", Scalar::I16, Scalar::I16),
    row("int32_t", Scalar::I32, Scalar::I32),
    row("int64_t", Scalar::I64, Scalar::I64),
    row("uint16_t", Scalar::U16, Scalar::U16),
    row("uint32_t", Scalar::U32, Scalar::U32),
    row("uint64_t", Scalar::U64, Scalar::U64),
    row("float16_t", Scalar::F16, Scalar::F16),
    row("float32_t", Scalar::F32, Scalar::F32),
    row("float64_t", Scalar::F64, Scalar::F64),
];

impl ScalarType {
    /// A type's scalar, and its dimensions: none, a vector's one or a matrix's two.
    pub fn split(name: &str) -> Option<(Self, Vec<usize>)> {
        SCALAR_TYPES.into_iter().find_map(|scalar_type| {
            let digits = match name.strip_prefix(scalar_type.name)?.as_bytes() {
                [] => vec![],
                &[count @ b'1'..=b'4'] => vec![count],
                &[rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => vec![rows, columns],
                _ => return None,
            };
            let dimensions = digits.iter().map(|digit| usize::from(digit - b'0'));
            Some((scalar_type, dimensions.collect()))
        })
    }

    pub fn is_bool(self) -> bool {
        self.name == "bool"
    }

    pub fn storage(self, sixteen_bit: bool) -> Scalar {
        if sixteen_bit { self.narrow } else { self.usual }
    }
}
