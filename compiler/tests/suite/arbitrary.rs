//! Compiles bytes that may be anything, under any of the four command lines. The mutation test and
//! the fuzz targets share it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use hlslc::dxc_call::{Call, Kind};
use hlslc::rehearsal::Rehearsal;
use hlslc::{
    Compiler, Error, ErrorKind, IncludeRequest, Options, Shader, Source, SourceFile, Target,
};

use crate::shaders::validate;

/// Parts a shader from its header.
pub const HEADER: char = '\x0c';
const USUAL_HEADER: &[u8] = b"#pragma once\nstatic const int included = 1;";
const EMPTY_ENTRY: &[u8] = b"\n[numthreads(1, 1, 1)] void main() {}\n";

/// What the suite's entry points are called, each with its profile and its extension.
const ENTRIES: [[&str; 3]; 7] = [
    ["vertex_main", "vs", "vert"],
    ["hull_main", "hs", "tesc"],
    ["domain_main", "ds", "tese"],
    ["geometry_main", "gs", "geom"],
    ["pixel_main", "ps", "frag"],
    ["amplification_main", "as", "task"],
    ["mesh_main", "ms", "mesh"],
];

/// The macros that many of the suite's shaders take.
const DEFINES: [&str; 3] = [
    "-DT=float3 -DTEXTURE=Texture2D -DLOCATION=float2 -DOFFSET=int2(1,-1)",
    "-DT=int -DTEXTURE=Texture2DArray -DLOCATION=float3 -DOFFSET=int2(1,-1)",
    "-DT=uint -DTEXTURE=TextureCube -DLOCATION=float3 -DPRIMITIVE=triangle -DCOUNT=3",
];

// In these tables, `|` parts the flags of which one at most is given.
const NATIVE: &[&str] = &[
    "--conventions glslang",
    "--layout directx|--layout gl|--layout scalar",
    "--hlsl-version 2016|--hlsl-version 2018|--hlsl-version 202x",
    "--vulkan 1.1|--vulkan 1.2|--vulkan 1.3",
    "--debug-info|--debug-info=without-source|-g|--strip",
    "--message-format json|--color always",
    "--enable-16bit-types",
    "--row-major",
    "--lower-typed-buffers",
    "--invert-y",
    "--exact",
    "--no-optimise",
    "--keep-unused",
    "--reached-only",
    "--shift t=100|--shift u=4294967295|--format image=rgba8|--depth-texture image",
];
const PRODUCTS: &str = "--emit spirv|--emit listing|--emit reflection|--emit tree|--emit ir|\
    --emit none|--emit rust|--emit wgsl|--emit wgsl|--emit msl|--target webgpu|--target webgpu";
const DXC: &[&str] = &[
    "-HV 2016|-HV 2018|-HV 202x",
    "-fvk-use-dx-layout|-fvk-use-gl-layout|-fvk-use-scalar-layout",
    "-fspv-target-env=vulkan1.1spirv1.4|-fspv-target-env=vulkan1.3|-fspv-target-env=universal1.5",
    "-Zi|-fspv-debug=vulkan|-fspv-debug=vulkan-with-source",
    "-fspv-extension=KHR|-fspv-extension=SPV_NV_ray_tracing|-fspv-extension=SPV_EXT_mesh_shader",
    "-fspv-use-descriptor-heap|-fvk-bind-resource-heap 0 1|-fspv-flatten-resource-arrays",
    "-fspv-preserve-bindings|-fspv-preserve-interface",
    "-fvk-invert-y -fvk-use-dx-position-w|-fvk-stage-io-order=alpha",
    "-fvk-support-nonzero-base-instance -fvk-support-nonzero-base-vertex",
    "-fspv-enable-maximal-reconvergence|-denorm ftz|-Gis",
    "-fspv-reflect|-fspv-use-unknown-image-format",
    "-Gec|-flegacy-macro-expansion|-Zpr",
    "-fspv-use-vulkan-memory-model",
    "-fspv-extension=SPV_NV_mesh_shader|-fspv-extension=SPV_EXT_demote_to_helper_invocation",
    "-fvk-t-shift 8 all -fvk-auto-shift-bindings|-fvk-bind-globals 1 1|-auto-binding-space 2",
    "-fvk-resource-heap-stride 64|-fspv-use-legacy-buffer-matrix-order|-fspv-entrypoint-name=go",
    "-Fc any.txt|-Fh any.h|-MD|-H|-WX|-Werror=not-in-dxc|-ignore-line-directives",
    "-enable-16bit-types",
    "-Od",
    "--reached-only",
];
const GLSLANG: &[&str] = &[
    "--target-env vulkan1.1|--target-env vulkan1.2|--target-env vulkan1.3",
    "-g|-gV|-gVS|-g0",
    "-i|-H",
    "--flatten-uniform-arrays|--auto-sampled-textures|--no-storage-format",
    "--hlsl-iomap|--stb 4|--invert-y|-fhlsl_functionality1",
    "--hlsl-enable-16bit-types",
    "--hlsl-dx9-compatible",
    "--keep-uncalled",
    "-Od",
    "--reached-only",
];
const GLSLC: &[&str] = &[
    "--target-env=vulkan1.1|--target-env=vulkan1.3",
    "-g|-O0|-Os",
    "-S|-MD|-mfmt=c",
    "-fpreserve-bindings|-fauto-combined-image-sampler",
    "-fhlsl-16bit-types",
    "--reached-only",
];

/// A linear congruential generator, with Knuth's constants.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    pub fn among<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn alternative<'a>(&mut self, choices: &'a str) -> &'a str {
        self.among(&Vec::from_iter(choices.split('|')))
    }
}

/// One of the four command lines, with some of its flags, for an entry point that `text` has.
pub fn command_line(text: &str, random: &mut Random) -> String {
    let mut entries = Vec::from_iter(ENTRIES.into_iter().filter(|row| text.contains(row[0])));
    if entries.is_empty() {
        let is_pixel = text.contains("SV_Target") && text.contains("main");
        entries.push(match is_pixel {
            true => ["main", "ps", "frag"],
            false => ["main", "cs", "comp"],
        });
    }
    let [entry, profile, extension] = random.among(&entries);
    let is_library = text.contains("[shader(");
    let (mut line, flags) = match random.below(if is_library { 6 } else { 8 }) {
        0..3 => {
            let product = random.alternative(PRODUCTS);
            let named = match random.below(3) {
                _ if is_library => String::new(),
                0 => entries
                    .iter()
                    .map(|row| format!(" -e {}", row[0]))
                    .collect(),
                _ => format!(" -e {entry}"),
            };
            (format!("hlslc {product}{named}"), NATIVE)
        }
        3..6 => {
            let profile = if is_library { "lib" } else { profile };
            let model = random.among(&[5, 6, 8]);
            (format!("dxc -spirv -T {profile}_6_{model} -E {entry}"), DXC)
        }
        6 => (
            format!("glslang -V --amb -S {extension} -e {entry}"),
            GLSLANG,
        ),
        _ => (
            format!(
                "glslc -c -fauto-bind-uniforms -fshader-stage={extension} -fentry-point={entry}"
            ),
            GLSLC,
        ),
    };
    for choices in flags {
        if random.below(5) == 0 {
            line = format!("{line} {}", random.alternative(choices));
        }
    }
    format!("{line} {} any.hlsl", random.among(&DEFINES))
}

/// Whether a module was made, or `None` if `line` is refused. Panics unless the result is a valid
/// module or a located error. What follows a [`HEADER`] in `bytes` is the text of every include.
pub fn compile(line: &str, bytes: &[u8]) -> Option<bool> {
    let mut rehearsal = Rehearsal::new(line.split(' '))?;
    let source = String::from_utf8_lossy(bytes);
    // A text with no entry point gets an empty one, and its functions are compiled all the same.
    let needs_entry = rehearsal.options().entry == "main"
        && !source.contains("main")
        && !source.contains("[shader(");
    rehearsal.options().keep_uncalled |= needs_entry;
    let mut files = bytes.splitn(2, |&byte| byte == HEADER as u8);
    let (main, header) = (files.next()?, files.next().unwrap_or(USUAL_HEADER));
    let text = [main, if needs_entry { EMPTY_ENTRY } else { b"" }].concat();
    let header = SourceFile::new("any.h", header);
    if let Some(arguments) = line.strip_prefix("dxc ") {
        call_as_a_library(arguments, &text, &header);
    }
    // It reads no files, whatever the text asks for.
    let compiler = Compiler::with_includes(move |_: &IncludeRequest| Ok(header.clone()));
    let (shader, error) = rehearsal.run(&compiler, &text);
    error.iter().for_each(assert_is_the_shaders_fault);
    let Some(shader) = shader else {
        return Some(false);
    };
    // Inline SPIR-V passes its author's types and numbers on, whether or not they mean anything.
    let is_inline = ["ext_", "Spirv", "spvexecutionmode"]
        .iter()
        .any(|it| source.contains(it));
    // naga reads the instructions on quads only if their capability is left out.
    let has_quads = rehearsal.options().target == Target::Wgpu && source.contains("Quad");
    if !is_inline && !has_quads {
        validate_once(&shader, rehearsal.options());
    }
    // The header's tokens are now those that the first compile left.
    let options = rehearsal.options();
    options.reached_only = !options.reached_only;
    match compiler.compile(Source::text(shader.name(), &text), options) {
        Ok(other) => assert!(other.words() == shader.words(), "--reached-only shows"),
        Err(error) if options.reached_only => panic!("only --reached-only fails: {error}"),
        Err(error) => assert_is_the_shaders_fault(&error),
    }
    Some(true)
}

/// As libdxcompiler would.
fn call_as_a_library(arguments: &str, text: &[u8], header: &SourceFile) {
    let arguments = Vec::from_iter(arguments.split(' ').map(str::to_owned));
    let Ok(call) = Call::new(&arguments, None) else {
        return;
    };
    let file = SourceFile::new(&call.name(), text);
    for product in call.run(&file, &|_, _| Some(header.clone())).products {
        let said = String::from_utf8_lossy(&product.bytes);
        let has_panicked =
            product.kind == Kind::Messages && said.contains("internal compiler error");
        assert!(!has_panicked, "{said}");
    }
}

/// Most damage leaves the module as it was, and `spirv-val` takes longer than compiling does.
fn validate_once(shader: &Shader, options: &Options) {
    static VALID: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    let mut hasher = DefaultHasher::new();
    shader.words().hash(&mut hasher);
    if !VALID.lock().unwrap().contains(&hasher.finish()) {
        validate(&shader.to_bytes(), options);
        VALID.lock().unwrap().insert(hasher.finish());
    }
}

fn assert_is_the_shaders_fault(error: &Error) {
    let is_refusal = matches!(error.kind(), ErrorKind::Rejected | ErrorKind::Translation);
    assert!(is_refusal, "{error}");
    let mut errors =
        (error.diagnostics().iter()).filter(|each| each.severity == hlslc::Severity::Error);
    let is_located =
        errors.any(|each| each.location.is_some() || each.message.contains("entry point"));
    assert!(is_located, "no location: {error}");
}
