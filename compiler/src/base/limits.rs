//! Every budget for depth and size.
//!
//! Input that exceeds one gets a located error. The depths are chosen so that no stage overflows
//! a 2 MiB stack, even in a debug build.

/// Errors reported in one compilation. Later ones are counted but not kept.
pub(crate) const ERRORS: usize = 50;

/// Warnings reported in one compilation.
pub(crate) const WARNINGS: usize = 200;

/// Bytes of source text in one compilation, counting a file each time that it is included.
pub(crate) const SOURCE_BYTES: usize = 1 << 28;

/// Tokens in one compilation after preprocessing.
pub(crate) const TOKENS: usize = 1 << 24;

/// Files open at once through `#include`.
pub(crate) const INCLUDE_DEPTH: usize = 200;

/// `#include` directives followed in one compilation.
pub(crate) const INCLUDES: usize = 1 << 16;

/// Parameters of one macro.
pub(crate) const MACRO_PARAMETERS: usize = 1024;

/// Macro calls nested inside the arguments of other macro calls.
pub(crate) const MACRO_ARGUMENT_DEPTH: usize = 256;

/// Tokens that macro expansion may produce in one compilation. A token that `#` or `##` makes
/// counts once for each of its bytes.
pub(crate) const EXPANDED_TOKENS: usize = 1 << 23;

/// Constructs nested in the syntax tree: brackets, blocks, unary operators, right operands,
/// postfix operators, template arguments, structs and namespaces, all counted together. The left
/// operands of `a + b + ...` and the arms of `else if` are not counted.
pub(crate) const NESTING_DEPTH: usize = 256;

/// Templates whose instantiation is under way at once.
pub(crate) const INSTANTIATION_DEPTH: usize = 64;

/// Instances of functions that call each other for the first time, in one chain.
pub(crate) const FUNCTION_INSTANTIATION_DEPTH: usize = 1024;

/// Instances of templates in one compilation.
pub(crate) const INSTANCES: usize = 1 << 17;

/// Scalars in one type.
pub(crate) const TYPE_SCALARS: usize = 1 << 26;

/// Scalars in a struct or an array whose initialiser is folded. A larger one is built at run time.
pub(crate) const FOLDED_SCALARS: usize = 1 << 18;

/// Structs and arrays nested in one type.
pub(crate) const TYPE_DEPTH: usize = 128;

/// Words in one SPIR-V instruction, fixed by the format.
pub(crate) const INSTRUCTION_WORDS: usize = 65_535;

/// Scalars in one parameter or result of an entry point, for one vertex.
pub(crate) const STAGE_SCALARS: u32 = 4096;

/// Control points in a patch, fixed by Direct3D.
pub(crate) const CONTROL_POINTS: u32 = 32;

/// Output streams of a geometry shader, fixed by Direct3D.
pub(crate) const STREAMS: u32 = 4;

/// Elements of an array that one constructor, cast or splat makes at run time.
pub(crate) const CONSTRUCTED_PARTS: usize = 1 << 20;

/// Scalars that one constructor or flat cast converts.
pub(crate) const CAST_LEAVES: usize = 1 << 20;

/// Instructions that inlining may add to a module, for functions that cannot stay functions.
pub(crate) const INLINED_INSTRUCTIONS: usize = 1 << 21;

/// Calls and control flow nested in one function after such inlining.
pub(crate) const INLINED_DEPTH: usize = 384;

/// Instructions that unrolling may add to a function, to resolve a resource or a texel offset.
pub(crate) const UNROLLED_INSTRUCTIONS: usize = 1 << 18;

/// Levels of indentation in a printed tree. Deeper nodes are printed at this level.
pub(crate) const PRINTED_DEPTH: usize = 512;

/// Scalars of one constant in a printed tree. The rest are `...`.
pub(crate) const PRINTED_SCALARS: u32 = 1 << 16;

/// Bytes of one type in a printed tree, after which fields are `...`.
pub(crate) const PRINTED_TYPE_BYTES: usize = 1 << 13;

/// Bytes in a constant buffer or in one element of a structured buffer.
pub(crate) const BUFFER_BYTES: usize = 1 << 30;

/// Members of a buffer, counted through every nested struct.
pub(crate) const BUFFER_MEMBERS: usize = 1 << 16;

/// Parts of one SPIR-V constant or constructed value.
pub(crate) const COMPOSITE_PARTS: usize = INSTRUCTION_WORDS - 3;

/// Ids in a module. This limit and those below it are SPIR-V's universal ones.
pub(crate) const IDS: usize = 4_194_302;

/// Global variables in a module, less room for the entry point's name beside their list.
pub(crate) const GLOBAL_VARIABLES: usize = 65_000;

/// Members of one struct.
pub(crate) const STRUCT_MEMBERS: usize = 16_383;

/// Parameters of one function.
pub(crate) const PARAMETERS: usize = 255;

/// Cases of one `switch`.
pub(crate) const SWITCH_CASES: usize = 16_383;

/// Branches and loops nested in one function, less room for those that the emitter adds.
pub(crate) const CONSTRUCT_DEPTH: usize = 1000;

/// Threads in a compute shader's group, fixed by Direct3D.
pub(crate) const GROUP_THREADS: u32 = 1024;

/// Threads along z in such a group, fixed by Direct3D.
pub(crate) const GROUP_DEPTH: u32 = 64;

/// Threads along one axis of a group, for naga.
pub(crate) const NAGA_GROUP_SIDE: u32 = 16_384;

/// Functions times constants and globals, in a module that becomes WGSL or MSL. Each takes about a
/// hundred bytes in naga.
#[cfg_attr(not(feature = "naga"), expect(dead_code))]
pub(crate) const NAGA_COPIES: usize = 1 << 21;

/// Clip distances, for naga and in WGSL.
pub(crate) const NAGA_CLIP_DISTANCES: u32 = 8;

/// Branches and loops nested in one function, for a browser. Each takes up to three of WGSL's 127
/// levels.
pub(crate) const WGSL_CONSTRUCT_DEPTH: usize = 40;

/// The vertices, and the primitives, that one group of a mesh shader writes.
pub(crate) const MESH_OUTPUTS: u32 = 256;

#[cfg(test)]
mod tests {
    /// The rows of the table in the docs: each constant's value and its comment.
    fn rows() -> String {
        let (mut rows, mut comment) = (String::new(), String::new());
        for line in include_str!("limits.rs").lines() {
            if let Some(text) = line.strip_prefix("///") {
                comment += text;
            } else if let Some((_, value)) = line
                .strip_prefix("pub(crate)")
                .and_then(|rest| rest.split_once("= "))
            {
                let number = |text: &str| match text.trim_end_matches(';') {
                    "INSTRUCTION_WORDS" => super::INSTRUCTION_WORDS,
                    digits => digits.replace('_', "").parse().unwrap(),
                };
                let value = match value.split(' ').collect::<Vec<_>>()[..] {
                    [base, "<<", shift] => number(base) << number(shift),
                    [whole, "-", part] => number(whole) - number(part),
                    _ => number(value),
                };
                rows += &format!("| {value} |{} |\n", std::mem::take(&mut comment));
            }
        }
        rows
    }

    #[test]
    fn the_docs_state_every_limit() {
        crate::manual::assert_page_ends_with("limits.md", "|--:|---|\n", &rows());
    }
}
