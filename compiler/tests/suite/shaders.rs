//! Compiles a few lines of HLSL for a test. Every module that comes out has passed `spirv-val`.
//!
//! The source is called `test.hlsl`. Without options, the entry point is `main` and the stage is
//! inferred from it.

use std::io::Write;
use std::process::{Command, Stdio};

use hlslc::{BufferLayout, Compiler, ErrorKind, Form, Options, Shader, Source, VulkanVersion};

/// Debian 12's `spirv-val` predates these. A module with one is validated only if `SPIRV_VAL` names a
/// later program, as it does in `.ci/run`.
const RECENT_EXTENSIONS: [&str; 3] = [
    "SPV_EXT_descriptor_heap",
    "SPV_KHR_compute_shader_derivatives",
    "SPV_KHR_maximal_reconvergence",
];

/// Panics unless `source` compiles to a valid module.
#[track_caller]
pub fn compile(source: &str) -> Shader {
    compile_with(source, &Options::default())
}

#[track_caller]
pub fn compile_with(source: &str, options: &Options) -> Shader {
    let shader = Compiler::new().compile(named(source), options).unwrap();
    validate(&shader.to_bytes(), options);
    shader
}

/// The listing of a valid module, with each run of spaces as one space.
#[track_caller]
pub fn listing(source: &str) -> String {
    listing_with(source, &Options::default())
}

#[track_caller]
pub fn listing_with(source: &str, options: &Options) -> String {
    squeezed_listing(compile_with(source, options).words())
}

#[track_caller]
pub fn print(source: &str, form: Form) -> String {
    print_with(source, &Options::default(), form)
}

#[track_caller]
pub fn print_with(source: &str, options: &Options, form: Form) -> String {
    Compiler::new()
        .print(named(source), options, form)
        .unwrap()
        .into_text()
}

/// The rendered messages. Panics unless `source` is rejected.
#[track_caller]
pub fn errors(source: &str) -> String {
    errors_with(source, &Options::default())
}

#[track_caller]
pub fn errors_with(source: &str, options: &Options) -> String {
    let Err(error) = Compiler::new().compile(named(source), options) else {
        panic!("this should not compile:\n{source}");
    };
    assert_eq!(error.kind(), ErrorKind::Rejected, "{error}");
    error.to_string()
}

/// The rendered warnings of a shader that compiles.
#[track_caller]
pub fn warnings(source: &str) -> String {
    let shader = compile(source);
    let rendered = shader.warnings().iter().map(ToString::to_string);
    rendered.collect::<Vec<_>>().join("\n")
}

/// Runs `spirv-val` with the Vulkan features that `options` asks the device for.
#[track_caller]
pub fn validate(module: &[u8], options: &Options) {
    let environment = match options.vulkan {
        _ if options.linkage => "spv1.6",
        // Mesh and ray-tracing stages raise the version of SPIR-V.
        VulkanVersion::V1_0 | VulkanVersion::V1_1 if module[5] == 4 => "vulkan1.1spv1.4",
        // The default packing needs relaxed block layout, which Vulkan 1.1 made core.
        VulkanVersion::V1_0 | VulkanVersion::V1_1 => "vulkan1.1",
        VulkanVersion::V1_2 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let is_standard = matches!(
        options.conventions.layout,
        BufferLayout::Relaxed | BufferLayout::Gl
    );
    let program = std::env::var_os("SPIRV_VAL");
    let text = String::from_utf8_lossy(module);
    if program.is_none() && RECENT_EXTENSIONS.iter().any(|name| text.contains(name)) {
        return;
    }
    let mut validator = Command::new(program.unwrap_or("spirv-val".into()))
        .args(["--target-env", environment])
        .args((!is_standard).then_some("--scalar-block-layout"))
        .arg("-")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the tests need spirv-val, from the spirv-tools package");
    validator.stdin.take().unwrap().write_all(module).unwrap();
    let verdict = validator.wait_with_output().unwrap();
    assert!(
        verdict.status.success(),
        "{}\n{}",
        String::from_utf8_lossy(&verdict.stderr),
        squeezed_listing(&hlslc::words_from_bytes(module).unwrap()),
    );
}

pub fn squeezed_listing(words: &[u32]) -> String {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    hlslc::listing(words)
        .unwrap()
        .lines()
        .map(squeeze)
        .collect()
}

fn named(source: &str) -> Source<'_> {
    Source::text("test.hlsl", source)
}
