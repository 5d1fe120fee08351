//! The typed tree in glslang's notation.

use hlslc::{Conventions, Form, Options};

use crate::shaders::{print, print_with};

fn glslang() -> Options {
    let mut options = Options::default();
    options.conventions = Conventions::glslang();
    options
}

/// The lines without their positions or indentation.
fn nodes(tree: &str) -> Vec<&str> {
    let lines = tree.lines().filter_map(|line| line.split_once(' '));
    lines.map(|(_, node)| node.trim()).collect()
}

#[test]
fn a_shader_prints_as_glslang_prints_it() {
    let source = "\
float4 main(int shade : SHADE) : SV_Target {
    float level = shade;
    if (level < 0.5) discard;
    return level;
}";
    // From `glslang -D -V -i`, which has no line for the wrapper's variables.
    let expected = "\
Shader version: 500
gl_FragCoord origin is upper left
0:? Sequence
0:1  Function Definition: @main(i1; ( temp 4-component vector of float)
0:1    Function Parameters: 
0:1      'shade' ( in int)
0:?     Sequence
0:2      Sequence
0:2        move second child to first child ( temp float)
0:2          'level' ( temp float)
0:2          Convert int to float ( temp float)
0:2            'shade' ( in int)
0:3      Test condition and select ( temp void)
0:3        Condition
0:3        Compare Less Than ( temp bool)
0:3          'level' ( temp float)
0:3          Constant:
0:3            0.500000
0:3        true case
0:3        Branch: Kill
0:4      Branch: Return with expression
0:4        Construct vec4 ( temp 4-component vector of float)
0:4          'level' ( temp float)
0:1  Function Definition: main( ( temp void)
0:1    Function Parameters: 
0:?     Sequence
0:1      move second child to first child ( temp int)
0:1        'shade' ( temp int)
0:1        'shade' (layout( location=0) flat in int)
0:1      move second child to first child ( temp 4-component vector of float)
0:1        '@entryPointOutput' (layout( location=0) out 4-component vector of float)
0:1        Function Call: @main(i1; ( temp 4-component vector of float)
0:1          'shade' ( temp int)
0:?   Linker Objects
0:?     '@entryPointOutput' (layout( location=0) out 4-component vector of float)
0:?     'shade' (layout( location=0) flat in int)
";
    assert_eq!(print_with(source, &glslang(), Form::Tree), expected);
}

#[test]
fn linking_drops_uncalled_functions_unless_they_are_kept() {
    let source = "
        float leaf() { return 1; }
        float unused(float2x3 m) { return frac(m._11); }
        float branch() { return leaf(); }
        float4 main() : SV_Position { return branch(); }";
    let mut options = glslang();
    let tree = print_with(source, &options, Form::Tree);
    assert!(
        tree.contains("Definition: unused(mf23;") && tree.contains("Fraction"),
        "{tree}"
    );
    let linked = print_with(source, &options, Form::LinkedTree);
    assert!(
        linked.starts_with("\n\nLinked vertex stage:\n\n\nShader version"),
        "{linked}"
    );
    assert!(
        linked.contains("Definition: leaf(") && !linked.contains("unused"),
        "{linked}"
    );
    options.keep_uncalled = true;
    assert!(print_with(source, &options, Form::LinkedTree).ends_with(&tree));
}

#[test]
fn statements_resources_and_constants_have_glslangs_names() {
    let source = "
        cbuffer Scene : register(b1, space2) { float4x4 turn; int count; }
        Texture2DArray<int4> layers;
        RWStructuredBuffer<float4> results;
        groupshared uint total;
        [numthreads(2, 3, 4)] void main() {
            [unroll] for (int i = 0; i < count; i++) results[i].zx += 1e20;
            switch (count) { case 1: InterlockedAdd(total, 1); default: break; }
            results[0] = mul(turn, results[1]) + layers.Load(0);
        }";
    let tree = print_with(source, &glslang(), Form::Tree);
    assert!(tree.contains("local_size = (2, 3, 4)"), "{tree}");
    let nodes = nodes(&tree);
    for wanted in [
        "Loop with condition tested first: Unroll",
        "Loop Terminal Expression",
        "Post-Increment ( temp int)",
        "add second child into first child ( temp 2-component vector of float)",
        "vector swizzle ( temp 2-component vector of float)",
        "1.0000000200409e+20",
        "case:  with expression",
        "default:",
        "AtomicAdd ( temp uint)",
        "'total' ( shared uint)",
        "vector-times-matrix ( temp 4-component vector of float)",
        "textureFetch ( temp 4-component vector of int)",
        "'layers' ( uniform itexture2DArray)",
        "'anon@0' (layout( set=2 binding=1) uniform block{ uniform 4X4 matrix of float turn,  uniform int count})",
    ] {
        assert!(nodes.contains(&wanted), "no `{wanted}` in:\n{tree}");
    }
}

#[test]
fn a_long_chain_prints_without_recursion() {
    let sum = " + x".repeat(10_000);
    let tree = print(
        &format!("float main(float x : X) : SV_Target {{ return x{sum}; }}"),
        Form::Tree,
    );
    assert_eq!(tree.matches("add ( temp float)").count(), 10_000);
}
