//! The core operations, which the typed tree and the IR share.
//!
//! An operation means what it means on Direct3D; where SPIR-V's means less, the passes add
//! what is missing. The operands' types pick the signed, unsigned or float form. Unless a variant
//! says otherwise it works component by component, on operands that all have the same type.
//!
//! In the tree those operands may be matrices, which lowering splits into rows. Of the other
//! operations only [`Op::MatrixMultiply`], [`Op::Transpose`] and [`Op::Determinant`] take a matrix,
//! and then always a float one with at least two rows and two columns.

use crate::base::symbol::Symbol;
use crate::model::stage::{BuiltIn, StageOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `%` and `fmod`: the sign is the dividend's.
    Remainder,
    BitNot,
    BitAnd,
    BitOr,
    BitXor,
    /// The count has the value's type. Lowering masks it to the width.
    ShiftLeft,
    ShiftRight,
    LogicalNot,
    /// Both operands are evaluated.
    LogicalAnd,
    LogicalOr,
    /// Only `Equal` and `NotEqual` take `bool`. `NotEqual` is true for NaN.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// `(condition, then, otherwise)`, all evaluated. The condition has the arms' shape; in the tree
    /// it may instead be one `bool` that chooses between values of any type.
    Select,
    /// To the result's scalar type, in the same shape. Also to and from enums.
    Convert,
    /// To another scalar type of the same width, or between a 64-bit scalar and a `uint2`.
    Bitcast,

    /// Signed or float.
    Abs,
    /// Signed or float; the result has the operand's type.
    Sign,
    /// These three return the operand that is not NaN.
    Min,
    Max,
    Clamp,
    Floor,
    Ceil,
    Trunc,
    /// Ties go to even.
    Round,
    Frac,
    Sqrt,
    InverseSqrt,
    Exp,
    Exp2,
    Log,
    Log2,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Lerp,
    Step,
    SmoothStep,
    /// Float; fused.
    Fma,
    IsNan,
    IsInf,
    /// These four take 32-bit integers and return the same type. Bits count from the lowest.
    CountBits,
    ReverseBits,
    FirstBitLow,
    FirstBitHigh,

    /// `(vector, scalar)`, float, with at least two components. Only the passes make it.
    Scale,
    /// Two float scalars or vectors; a scalar.
    Dot,
    Cross,
    Length,
    Distance,
    Normalize,
    FaceForward,
    Reflect,
    /// The third operand is a scalar.
    Refract,
    /// A `bool` scalar or vector; a scalar.
    Any,
    All,
    /// HLSL's `mul` of two matrices, or of a matrix and a vector, whose inner sizes agree.
    MatrixMultiply,
    Transpose,
    Determinant,
    /// `float2` to `uint`, and back.
    PackHalf,
    UnpackHalf,

    /// On 32-bit floats.
    Derivative(Derivative, Fineness),
    /// `(input, [sample or offset])`. The first operand must trace back to a stage input.
    Interpolate(Interpolant),
    /// Its operand, marked by `NonUniformResourceIndex`.
    NonUniform,
    IsHelperLane,
    /// `(uint scope)`; a `uint64_t`. The scope must become a constant.
    ReadClock,
    Wave(WaveOp),

    Image(ImageOp),
    /// `(buffer)`; a `uint`: the number of elements, or of words in a byte-address buffer.
    BufferLength,
    /// `(buffer)`; a `uint`: the size of a structured buffer's element in its layout.
    BufferStride,
    /// `(buffer)`; a `uint`: the counter before it goes up, or after it goes down.
    IncrementCounter,
    DecrementCounter,
    /// `(byte-address buffer, uint offset)`; a value of any type without handles.
    RawLoad,
    /// `(byte-address buffer, uint offset, value)`.
    RawStore,
    /// `(buffer, uint offset, uint value)`: stores this many of the low bits, and keeps the rest of
    /// their word. Only the passes make it.
    RawStoreBits(u8),
    /// `(byte-address buffer, uint offset, [comparand], value)`; the old value.
    RawAtomic(Atomic),
    /// `(destination, [comparand], value)`; the old value. Only in the tree, where the destination
    /// is an l-value: lowering makes it an atomic on a place or on a texel.
    Atomic(Atomic),

    Barrier(Barrier),
    /// `(stream, vertex)` and `(stream)`. Only in the tree: lowering calls the functions that the
    /// entry wrapper made for that type of stream.
    StreamAppend,
    StreamRestart,
    EmitVertex {
        stream: u8,
    },
    EndPrimitive {
        stream: u8,
    },
    /// `(query, ...)`. The query is an l-value in the tree and an address in the IR.
    RayQuery(RayQueryOp),
    /// A built-in that an intrinsic of the ray-tracing pipeline reads.
    Input(BuiltIn),
    Stage(StageOp),
    /// The operands are what the format prints.
    Printf(Symbol),
    /// The instruction of inline SPIR-V at this position. It has a fixed effect, and is never folded.
    Inline(u32, Effect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Derivative {
    X,
    Y,
    Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fineness {
    Any,
    Coarse,
    Fine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Interpolant {
    Centroid,
    /// At an `int` sample.
    Sample,
    /// At a `float2` offset, in pixels.
    Offset,
    /// Not interpolated: as the `uint` vertex of the triangle gave it. The passes make it a load.
    Vertex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Barrier {
    pub workgroup_memory: bool,
    pub device_memory: bool,
    /// Also wait for the group, or for the patch in a hull shader.
    pub synchronise: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WaveOp {
    LaneIndex,
    LaneCount,
    /// Which wave of its thread group this is, and how many the group has.
    WaveIndex,
    WaveCount,
    IsFirstLane,
    AnyTrue,
    AllTrue,
    /// Of a scalar.
    AllEqual,
    Ballot,
    /// The set bits of a ballot: all of them, or those of lower lanes.
    CountBits(Scan),
    Combine(Combine, Scan),
    ReadLaneFirst,
    /// `(value, uint lane)`.
    ReadLaneAt,
    QuadReadLaneAt,
    QuadReadAcrossX,
    QuadReadAcrossY,
    QuadReadAcrossDiagonal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Combine {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scan {
    Active,
    Prefix,
}

/// The first operand is the image. A coordinate ends with the layer of an arrayed image, and is
/// `float` with a sampler and `int` without. A texel is four components of the image's scalar type,
/// widened to 32 bits if it is narrower. A combined image is passed as its own sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageOp {
    /// `(image, sampler, coordinate, [reference], [level...], [offset], [minimum level])`; a texel,
    /// or one `float` when it compares. The offset must become a constant.
    Sample {
        level: Level,
        compare: bool,
        offset: bool,
        clamp: bool,
        sparse: bool,
    },
    /// `(image, sampler, coordinate, [reference], [offset])`; four components.
    Gather {
        component: u8,
        compare: bool,
        offset: bool,
        sparse: bool,
    },
    /// `(image, coordinate, [level or sample])`; a texel. Mipmapped images take a level and
    /// multisampled ones a sample. A subpass input's coordinate is zero.
    Load {
        sparse: bool,
    },
    /// `(image, coordinate, [sample], texel)`.
    Store,
    /// `(image, coordinate, [sample], [comparand], value)`; the old value.
    Atomic(Atomic),
    /// `(image, [level])`; one `uint` for each dimension, then the layers. Mipmapped images take a
    /// level.
    Size,
    Levels,
    Samples,
    /// `(image, sampler, coordinate)`; a `float2`: the clamped level and the unclamped one.
    LevelOfDetail,
    /// `(status)`; a `bool`. A `sparse` operation returns a struct of a `uint` status and its result.
    IsResident,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Implicit,
    Bias,
    Explicit,
    /// Two operands.
    Gradient,
}

/// The first operand is the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RayQueryOp {
    /// `(query, scene, flags, mask, origin, near, direction, far)`.
    Start,
    Proceed,
    Abort,
    CommitTriangle,
    /// `(query, distance)`.
    CommitProcedural,
    Flags,
    Near,
    WorldDirection,
    WorldOrigin,
    IsCandidateOpaque,
    /// From here on `(query, uint)`: 0 asks about the candidate, and 1 about the committed hit.
    Kind,
    Distance,
    GeometryIndex,
    HitGroupOffset,
    InstanceId,
    InstanceIndex,
    ObjectDirection,
    ObjectOrigin,
    /// These two give a `float4x3`.
    ObjectToWorld,
    WorldToObject,
    PrimitiveIndex,
    Barycentrics,
    IsFrontFace,
}

/// What an operation does besides giving a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    /// The value depends on the operands alone.
    None,
    /// The value also depends on memory or on other invocations. Unused, it can be dropped.
    Reads,
    Writes,
}

impl Op {
    pub fn effect(self) -> Effect {
        match self {
            Self::Inline(_, effect) => effect,
            Self::Image(ImageOp::Store | ImageOp::Atomic(_))
            | Self::IncrementCounter
            | Self::DecrementCounter
            | Self::RawStore
            | Self::RawStoreBits(_)
            | Self::RawAtomic(_)
            | Self::Atomic(_)
            | Self::Barrier(_)
            | Self::StreamAppend
            | Self::StreamRestart
            | Self::EmitVertex { .. }
            | Self::EndPrimitive { .. }
            | Self::RayQuery(_)
            | Self::Stage(_)
            | Self::Printf(_) => Effect::Writes,
            Self::Image(ImageOp::Size | ImageOp::Levels | ImageOp::Samples) => Effect::None,
            Self::Image(_)
            | Self::RawLoad
            | Self::Derivative(..)
            | Self::Interpolate(_)
            | Self::IsHelperLane
            | Self::Input(_)
            | Self::ReadClock
            | Self::Wave(_) => Effect::Reads,
            _ => Effect::None,
        }
    }

    /// Whether component `i` of the result comes from component `i` of each operand that has the
    /// result's shape.
    pub fn is_componentwise(self) -> bool {
        match self {
            Self::Scale
            | Self::Inline(..)
            | Self::Dot
            | Self::Cross
            | Self::Length
            | Self::Distance
            | Self::Normalize
            | Self::FaceForward
            | Self::Reflect
            | Self::Refract
            | Self::Any
            | Self::All
            | Self::MatrixMultiply
            | Self::Transpose
            | Self::Determinant
            | Self::PackHalf
            | Self::UnpackHalf
            | Self::Input(_)
            | Self::Image(_)
            | Self::RawLoad
            | Self::Wave(WaveOp::Ballot | WaveOp::CountBits(_)) => false,
            _ => self.effect() != Effect::Writes,
        }
    }
}

impl WaveOp {
    pub fn reads_quad(self) -> bool {
        matches!(
            self,
            Self::QuadReadLaneAt
                | Self::QuadReadAcrossX
                | Self::QuadReadAcrossY
                | Self::QuadReadAcrossDiagonal
        )
    }
}

impl ImageOp {
    /// Which operand is the offset that Vulkan wants to be a constant.
    pub fn constant_operand(self) -> Option<usize> {
        let Self::Sample {
            level,
            compare,
            offset: true,
            ..
        } = self
        else {
            return None;
        };
        let levels = match level {
            Level::Implicit => 0,
            Level::Bias | Level::Explicit => 1,
            Level::Gradient => 2,
        };
        Some(3 + usize::from(compare) + levels)
    }
}
