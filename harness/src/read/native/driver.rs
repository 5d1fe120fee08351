//! The calls of a function case in, the HLSL that makes them out.
//!
//! The text follows the case's own shader. It defines `shadeproof_run(index)`, which makes one call
//! with arguments from buffers, or every call with literal arguments, and an entry point that runs
//! it once for each index. It is kept to plain HLSL, so that every compiler takes it.

use super::calls::Call;
use super::signature::{Direction, Signature, Variable};
use super::types::ScalarType;
use super::values::Values;
use crate::case::{Scalar, Stage};

pub(super) const ENTRY: &str = "shadeproof_main";
/// Indices are laid out in rows of this many workgroups or pixels.
pub(super) const ROW_LENGTH: u32 = 256;

/// What stands for the buffer of results in a vertex shader that may not write to one.
const KEEPER: &str = "static uint shadeproof_wanted, shadeproof_kept;
void shadeproof_keep(uint shadeproof_at, uint shadeproof_word)
{
    if (shadeproof_at == shadeproof_wanted)
        shadeproof_kept = shadeproof_word;
}
";

/// The element type of the buffers that carry a value to or from the shader. The 64-bit types
/// have their own, since naga cannot join two words into one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Carrier {
    Word,
    Long,
    Double,
}

impl Carrier {
    pub const ALL: [Self; 3] = [Self::Word, Self::Long, Self::Double];

    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::F64 => Self::Double,
            Scalar::U64 | Scalar::I64 => Self::Long,
            _ => Self::Word,
        }
    }

    pub fn scalar(self) -> Scalar {
        match self {
            Self::Word => Scalar::U32,
            Self::Long => Scalar::U64,
            Self::Double => Scalar::F64,
        }
    }

    fn hlsl(self) -> &'static str {
        match self {
            Self::Word => "uint",
            Self::Long => "uint64_t",
            Self::Double => "double",
        }
    }

    pub fn arguments(self) -> String {
        format!("shadeproof_{}_arguments", self.hlsl())
    }

    pub fn results(self) -> String {
        format!("shadeproof_{}_results", self.hlsl())
    }
}

pub(super) struct Driver<'a> {
    pub signature: &'a Signature<'a>,
    pub values: Values,
    /// Whether the results leave through [`varying_entry_point`], and not through a buffer.
    pub has_varyings: bool,
}

/// Gives out the elements of the carriers' buffers that belong to one call.
struct Cursor {
    per_call: [usize; 3],
    used: [usize; 3],
}

impl Cursor {
    fn next(&mut self, carrier: Carrier, call: &str) -> String {
        let used = &mut self.used[carrier as usize];
        *used += 1;
        let per_call = self.per_call[carrier as usize];
        format!("{call} * {per_call}u + {}u", *used - 1)
    }
}

impl Driver<'_> {
    pub fn with_buffers(&self) -> String {
        let mut text = self.buffers(self.signature.inputs(), "", Carrier::arguments);
        text += &self.results();
        text += "void shadeproof_run(uint shadeproof_index)\n{\n";
        let mut cursor = self.cursor(self.signature.inputs());
        for parameter in &self.signature.parameters {
            let loads = self.scalars(parameter).map(|(scalar_type, scalar)| {
                let carrier = Carrier::of(scalar);
                let element = format!(
                    "{}[{}]",
                    carrier.arguments(),
                    cursor.next(carrier, "shadeproof_index")
                );
                from_carrier(&element, scalar_type, scalar)
            });
            text += &declare("", parameter, loads);
        }
        let parameters = self.signature.parameters.iter();
        text + &self.call("test", parameters, "shadeproof_index") + "}\n"
    }

    pub fn with_literals(&self, calls: &[Call]) -> String {
        let signature = self.signature;
        let written = || {
            let parameters = signature.parameters.iter();
            parameters.filter(|parameter| parameter.direction != Direction::In)
        };
        let list = written().map(Variable::parameter);
        let list = list.collect::<Vec<_>>().join(", ");
        let mut copies = self.results();
        let mut run = String::from("void shadeproof_run(uint shadeproof_index)\n{\n");
        for (index, call) in calls.iter().enumerate() {
            let name = format!("shadeproof_test_{index}");
            copies += &format!("{}{name}({list})\n{{\n", signature.head);
            run += "{\n";
            let mut arguments = call.arguments.iter();
            for parameter in &signature.parameters {
                let literals = (parameter.scalar_types().into_iter().zip(arguments.by_ref()))
                    .map(|(scalar_type, &(scalar, bits))| literal(scalar_type, scalar, bits));
                match parameter.direction {
                    Direction::In => copies += &declare("const ", parameter, literals),
                    _ => run += &declare("", parameter, literals),
                }
            }
            copies += &format!("#line {}\n{}\n}}\n", signature.body_line, signature.body);
            run += &self.call(&name, written(), &format!("{index}u"));
            run += "}\n";
        }
        copies + &run + "}\n"
    }

    /// Each component's type, and how it is stored.
    fn scalars(&self, variable: &Variable) -> impl Iterator<Item = (ScalarType, Scalar)> {
        let types = variable.scalar_types().into_iter();
        types.map(|scalar_type| (scalar_type, self.values.scalar(scalar_type)))
    }

    fn cursor<'v>(&self, variables: impl Iterator<Item = &'v Variable>) -> Cursor {
        let mut per_call = [0; 3];
        for (_, scalar) in variables.flat_map(|variable| self.scalars(variable)) {
            per_call[Carrier::of(scalar) as usize] += 1;
        }
        let used = [0; 3];
        Cursor { per_call, used }
    }

    fn buffers<'v>(
        &self,
        variables: impl Iterator<Item = &'v Variable>,
        prefix: &str,
        name: fn(Carrier) -> String,
    ) -> String {
        let cursor = self.cursor(variables);
        (Carrier::ALL.into_iter())
            .filter(|&carrier| cursor.per_call[carrier as usize] > 0)
            .map(|c| format!("{prefix}StructuredBuffer<{}> {};\n", c.hlsl(), name(c)))
            .collect()
    }

    fn results(&self) -> String {
        match self.has_varyings {
            true => KEEPER.into(),
            false => self.buffers(self.signature.outputs(), "RW", Carrier::results),
        }
    }

    /// Calls `function` and stores its results as those of the `index`th call.
    fn call<'v>(
        &self,
        function: &str,
        arguments: impl Iterator<Item = &'v Variable>,
        index: &str,
    ) -> String {
        let names: Vec<_> = arguments.map(|argument| argument.name.as_str()).collect();
        let result = self.signature.result.as_ref();
        let target = result.map_or(String::new(), |result| result.declaration() + " = ");
        let mut text = format!("    {target}{function}({});\n", names.join(", "));
        let mut cursor = self.cursor(self.signature.outputs());
        for output in self.signature.outputs() {
            for (component, (scalar_type, scalar)) in self.scalars(output).enumerate() {
                let carrier = Carrier::of(scalar);
                let at = cursor.next(carrier, index);
                let value = output.name.clone() + &output.selector(component);
                let value = to_carrier(&value, scalar_type, scalar);
                text += &match self.has_varyings {
                    true => format!("    shadeproof_keep({at}, {value});\n"),
                    false => format!("    {}[{at}] = {value};\n", carrier.results()),
                };
            }
        }
        text
    }
}

/// An `out` parameter is declared with no value, and takes none from `components`.
fn declare(
    modifier: &str,
    variable: &Variable,
    components: impl Iterator<Item = String>,
) -> String {
    let declaration = variable.declaration();
    if variable.direction == Direction::Out {
        return format!("    {declaration};\n");
    }
    let list = components.collect::<Vec<_>>().join(", ");
    if variable.is_scalar() {
        format!("    {modifier}{declaration} = {list};\n")
    } else {
        format!("    {modifier}{declaration} = {{ {list} }};\n")
    }
}

fn from_carrier(element: &str, scalar_type: ScalarType, scalar: Scalar) -> String {
    match scalar {
        _ if scalar_type.is_bool() => format!("{element} != 0u"),
        Scalar::F32 => format!("asfloat({element})"),
        Scalar::F16 => format!("float16_t(f16tof32({element}))"),
        Scalar::I32 => format!("asint({element})"),
        Scalar::U32 | Scalar::U64 | Scalar::F64 => element.to_owned(),
        _ => format!("{}({element})", scalar_type.name),
    }
}

fn to_carrier(value: &str, scalar_type: ScalarType, scalar: Scalar) -> String {
    match scalar {
        _ if scalar_type.is_bool() => format!("{value} ? 1u : 0u"),
        Scalar::F32 => format!("asuint(float({value}))"),
        Scalar::F16 => format!("f32tof16(float({value}))"),
        _ => format!("{}({value})", Carrier::of(scalar).hlsl()),
    }
}

fn literal(scalar_type: ScalarType, scalar: Scalar, bits: u64) -> String {
    let name = scalar_type.name;
    let (number, signed) = (scalar.decode(bits), scalar.signed(bits));
    let is_ordinary = |is_normal| is_normal || number == 0.0;
    match scalar {
        _ if scalar_type.is_bool() => (bits != 0).to_string(),
        Scalar::F32 if is_ordinary((number as f32).is_normal()) => format!("{:?}f", number as f32),
        Scalar::F32 => format!("asfloat({bits:#x}u)"),
        Scalar::F16 if number.is_finite() => format!("{name}({:?}f)", number as f32),
        Scalar::F16 => format!("{name}(asfloat({:#x}u))", (number as f32).to_bits()),
        Scalar::F64 if is_ordinary(number.is_normal()) => format!("{number:?}L"),
        Scalar::F64 => format!("asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
        Scalar::U32 => format!("{bits}u"),
        Scalar::U64 => format!("{bits}ull"),
        // The least value has no literal: its magnitude is out of range.
        Scalar::I32 if signed == i64::from(i32::MIN) => format!("({} - 1)", signed + 1),
        Scalar::I64 if signed == i64::MIN => format!("({}ll - 1ll)", signed + 1),
        Scalar::I32 => signed.to_string(),
        Scalar::I64 => format!("{signed}ll"),
        _ => format!("{name}({})", scalar.show(bits)),
    }
}

/// Runs `shadeproof_run` once for each index below `count`.
pub(super) fn entry_point(stage: Stage, count: u32) -> String {
    let (head, index, tail) = match stage {
        Stage::Vertex => (
            format!("float4 {ENTRY}(uint id : SV_VertexID) : SV_Position"),
            "id".to_owned(),
            "    return float4(0.0f, 0.0f, 0.0f, 1.0f);\n",
        ),
        Stage::Pixel => (
            format!("float4 {ENTRY}(float4 position : SV_Position) : SV_Target"),
            format!("uint(position.y) * {ROW_LENGTH}u + uint(position.x)"),
            "    return float4(0.0f, 0.0f, 0.0f, 1.0f);\n",
        ),
        _ => (
            format!("[numthreads(1, 1, 1)]\nvoid {ENTRY}(uint3 id : SV_DispatchThreadID)"),
            format!("id.y * {ROW_LENGTH}u + id.x"),
            "",
        ),
    };
    format!(
        "{head}\n{{\n    uint index = {index};\n    \
         if (index < {count}u)\n        shadeproof_run(index);\n{tail}}}\n"
    )
}

/// A vertex shader whose every vertex is a point with one of the `words` that `count` runs of
/// `shadeproof_run` give. Neighbouring vertices make different calls, as in [`entry_point`].
pub(super) fn varying_entry_point(count: u32, words: u32) -> String {
    let per_run = words / count;
    format!(
        "float4 {ENTRY}(uint id : SV_VertexID, out nointerpolation uint2 word : WORD) : SV_Position\n{{\n    \
         shadeproof_wanted = id % {count}u * {per_run}u + id / {count}u;\n    \
         shadeproof_run(id % {count}u);\n    \
         word = uint2(shadeproof_wanted, shadeproof_kept);\n    \
         return float4(0.0f, 0.0f, 0.0f, 1.0f);\n}}\n"
    )
}

/// The pixel shader that stores what [`varying_entry_point`] gives.
pub(super) fn collector() -> String {
    let results = Carrier::Word.results();
    format!(
        "RWStructuredBuffer<uint> {results};\n\
         float4 {ENTRY}(nointerpolation uint2 word : WORD) : SV_Target\n{{\n    \
         {results}[word.x] = word.y;\n    return 0.0f;\n}}\n"
    )
}
