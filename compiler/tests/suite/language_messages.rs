//! The checker's errors and warnings. Each line of a shader here has one mistake, so a second
//! message for a line is a cascade.

use hlslc::Options;
use insta::assert_snapshot;

use crate::language::kernel;
use crate::shaders::{errors, errors_with, warnings};

#[test]
fn names() {
    let declarations = "\
struct Light { float power; static float get() { return power; } };
struct Light { int again; };
namespace scene { static float ambient; }
flaot4 tint;
struct Later;
Texture2D image;";
    let body = "\
float brightness = 1;
io[0] = brightnes * brightnes + tint.x;
io[1] = scene::ambeint;
io[2] = normalise(io[0].xx).x;
Light light; io[3] = light.powr;
io[4] = image.Laod(0).x;
io[5] = saturate;
Later later; later.x = 1;
float brightness;";
    assert_snapshot!(errors(&kernel(declarations, body)));
}

#[test]
fn types_and_declarations() {
    let declarations = "\
struct Node { Node next; };
struct Bits { float real : 3; };
struct Wide { uint all : 33; };
struct Preset { uint count = 1; };
uint count; groupshared uint cells[count];
static float none[1 - 2];
static float unknown[];
vector<float, 5> five;
Texture2D<float4x4> matrices;
ConstantBuffer<float> single;
[[vk::binding(-1)]] Buffer<uint> misbound;
out float loose;
static_assert(sizeof(float3) == 16, \"rows are padded\");";
    assert_snapshot!(errors(&kernel(
        declarations,
        "Node node = { 1, 2 }; io[0] = cells[0];"
    )));
}

#[test]
fn keywords() {
    let declarations = "\
static uniform float both;
typedef static float Stored;
row_major float4 row;
typedef row_major float2x2 Rows; column_major Rows columns;
struct Rows alias;
struct { float lost; };
uniform float result(static float x) { return x; }
struct A { int a; }; struct B { int b; }; struct C : A, B {};";
    let body = "\
uniform float local;
[loop] [unroll] for (;;) {}";
    assert_snapshot!(errors(&kernel(declarations, body)));
}

#[test]
fn conversions_and_operators() {
    let declarations = "struct Pair { uint a, b; }; enum class Mode { On };";
    let body = "\
float2 two = 0; float3 three = two;
Pair pair = 0;
uint mode = Mode::On;
float3 wide = (float3)pair;
float4 four = float4(two, 1);
two = two & 1;
float2x3 m = (float2x3)1 * (float3x2)1;
pair = pair + pair;
if (two > 0) {}
two = two > 0 ? 1 : 2;
two.z = 1;
io[0] = m._m22;
io[1] = two[2];";
    assert_snapshot!(errors(&kernel(declarations, body)));
}

#[test]
fn writes() {
    let declarations = "\
cbuffer Scene { float gain; }
StructuredBuffer<uint> input; Texture2D<float> image;
void produce(out float x) { x = 1; }";
    let body = "\
const uint first = io[0]; first += 1;
const uint fixed = 1; fixed = 2;
gain = 2;
input[0]++;
image[uint2(0, 0)] = 1;
float2 v; v.xx = 1;
produce(v.x + 1);";
    assert_snapshot!(errors(&kernel(declarations, body)));
}

#[test]
fn calls() {
    let declarations = "\
float one(float3 v, float scale = 1) { return v.x; }
float two(float3 v) { return 1; }
float two(Texture2D t, float2 at) { return 2; }
float tie(float a, int b) { return 1; }
float tie(int a, float b) { return 2; }
int tie(int a, float b);";
    let body = "\
one();
one(float2(1, 2));
two(float2(1, 2));
tie(1.5f, 1.5f);
io[0](1);";
    assert_snapshot!(errors(&kernel(declarations, body)));
}

#[test]
fn statements() {
    let body = "\
break;
switch (io[0]) { case 1: case 2 - 1: break; }
switch (io[0]) { case io[1]: break; }
return 1;";
    assert_snapshot!(errors(&kernel("float empty() { return; }", body)));
}

#[test]
fn templates() {
    let declarations = "\
template<typename T> T inner(T x) { return x.missing; }
template<typename T> T outer(T x) { return inner(x); }
template<typename T> T same(T a, T b) { return a; }
template<typename T, int N> struct Row { T cells[N]; };
struct Empty {};";
    let body = "\
Empty empty; outer(empty);
same(1u, 1.5f);
Row<float> short_row;
Row<2, float> swapped;
Row<float, -1> negative;";
    assert_snapshot!(errors(&kernel(declarations, body)));
}

#[test]
fn entry_point() {
    let mut options = Options::default();
    options.entry = "mian".into();
    let missing = errors_with(&kernel("", ""), &options);
    let overloaded = errors(&kernel("void main(uint id : SV_GroupIndex) {}", ""));
    assert_snapshot!(format!("{missing}\n{overloaded}"));
}

#[test]
fn warnings_do_not_stop_compilation() {
    let declarations = "\
float gain = 2;
uint partial(uint x) { if (x > 1) return 1; }";
    let body = "\
float2 two = float3(1, 2, 3);
io[0] = 2.5;
[unrol] for (uint i = 0; i < 2; i++) {}";
    assert_snapshot!(warnings(&kernel(declarations, body)));
}
