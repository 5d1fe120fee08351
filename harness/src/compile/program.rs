//! Compiling with glslang, DXC or Slang, which are programs of their own.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::Context;

use super::Lowerings;
use super::choice::{Dialect, Program};
use crate::case::{Flag, HeapStrides, HlslVersion, Layout, Register, RegisterClass, Shader, Stage};
use crate::stop::Stop;

/// Each class of register has this many bindings, in the order of [`CLASSES`].
const CLASS_BINDINGS: u32 = 256;
/// A class, its letter and glslang's name for it.
const CLASSES: [(RegisterClass, char, &str); 4] = [
    (RegisterClass::B, 'b', "cbuffer"),
    (RegisterClass::T, 't', "texture"),
    (RegisterClass::U, 'u', "uav"),
    (RegisterClass::S, 's', "sampler"),
];

/// The register of a resource in a module that was compiled with [`Lowerings::registers`].
pub(crate) fn register_of_binding(set: u32, binding: u32) -> Option<Register> {
    let &(class, ..) = CLASSES.get((binding / CLASS_BINDINGS) as usize)?;
    Some(Register {
        class,
        index: binding % CLASS_BINDINGS,
        space: set,
    })
}

pub(super) fn version(program: Program) -> anyhow::Result<String> {
    let name = program.path;
    let flag = if program.dialect == Dialect::Slangc {
        "-version"
    } else {
        "--version"
    };
    let output = (Command::new(name).arg(flag).output()).with_context(|| {
        match Path::new(name).is_absolute() {
            true => format!("cannot run `{name}`"),
            false => format!("cannot run `{name}`; is it on the PATH?"),
        }
    })?;
    let text = messages(&output);
    let line = text.lines().next().unwrap_or_default();
    Ok(line
        .rsplit_once("Version: ")
        .map_or(line, |(_, version)| version)
        .to_owned())
}

pub(super) fn compile(
    program: Program,
    shader: &Shader,
    text: &str,
    lowerings: &Lowerings,
) -> Result<Vec<u32>, Stop> {
    let compiler = program.dialect;
    let mut arguments = arguments(compiler, shader)?;
    if lowerings.registers {
        arguments.extend(shifts(compiler));
    }
    let folder = tempfile::tempdir().map_err(broken)?;
    let module = folder.path().join("module.spv");
    let mut command = command(program, shader, text, folder.path())?;
    let flag = if compiler == Dialect::Dxc {
        "-Fo"
    } else {
        "-o"
    };
    run(compiler, command.args(arguments).arg(flag).arg(&module))?;
    hlslc::words_from_bytes(&fs::read(module).map_err(broken)?).map_err(broken)
}

pub(super) fn preprocess(program: Program, shader: &Shader, text: &str) -> Result<String, Stop> {
    let compiler = program.dialect;
    let folder = tempfile::tempdir().map_err(broken)?;
    let mut command = command(program, shader, text, folder.path())?;
    let result = folder.path().join("preprocessed.hlsl");
    match compiler {
        Dialect::Dxc => {
            run(compiler, command.args(["-P", "-Fi"]).arg(&result))?;
            return crate::read::read_text(&result).map_err(broken);
        }
        Dialect::Glslang => command.args(["-D", "-E", "-S", "frag"]),
        _ => command.arg("-E"),
    };
    Ok(String::from_utf8_lossy(&run(compiler, &mut command)?.stdout).into_owned())
}

/// The program, given a copy of the source in `folder`, its includes and its defines.
fn command(program: Program, shader: &Shader, text: &str, folder: &Path) -> Result<Command, Stop> {
    let source = folder.join("shader.hlsl");
    fs::write(&source, text).map_err(broken)?;
    let mut command = Command::new(program.path);
    command.args(program.is_hlslc().then_some("dxc"));
    command.stdin(Stdio::null()).arg(source);
    let beside = Path::new(".").join(shader.path.with_file_name(""));
    for directory in [&beside]
        .into_iter()
        .chain(&shader.settings.include_directories)
    {
        command.arg(format!("-I{}", directory.display()));
    }
    for (name, value) in &shader.settings.defines {
        command.arg(format!("-D{name}={value}"));
    }
    Ok(command)
}

fn run(compiler: Dialect, command: &mut Command) -> Result<Output, Stop> {
    let output = command.output().map_err(broken)?;
    // A signal leaves no code, and a Windows exception leaves a negative one.
    match output.status.code() {
        Some(0) => Ok(output),
        Some(1..) => Err(Stop::Refused(messages(&output))),
        _ => Err(Stop::Crash(format!(
            "{} crashed ({})\n{}",
            compiler.name(),
            output.status,
            messages(&output)
        ))),
    }
}

/// What the program printed, without glslang's echo of the file's name.
fn messages(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    let lines = text.lines().filter(|line| !line.ends_with("shader.hlsl"));
    lines.collect::<Vec<_>>().join("\n")
}

fn broken(error: impl std::fmt::Display) -> Stop {
    Stop::Crash(format!("cannot run the compiler: {error}"))
}

fn arguments(compiler: Dialect, shader: &Shader) -> Result<Vec<String>, Stop> {
    let settings = &shader.settings;
    let (profile, glslang_stage) = match shader.stage {
        Stage::Vertex => ("vs", "vert"),
        Stage::Pixel => ("ps", "frag"),
        Stage::Compute => ("cs", "comp"),
        Stage::Geometry => ("gs", "geom"),
        Stage::Hull => ("hs", "tesc"),
        Stage::Domain => ("ds", "tese"),
        Stage::Amplification => ("as", "task"),
        Stage::Mesh => ("ms", "mesh"),
        Stage::RayGeneration => ("lib", "rgen"),
        Stage::Intersection => ("lib", "rint"),
        Stage::AnyHit => ("lib", "rahit"),
        Stage::ClosestHit => ("lib", "rchit"),
        Stage::Miss => ("lib", "rmiss"),
        Stage::Callable => ("lib", "rcall"),
    };
    // From 6.7 a library must qualify its payloads.
    let newest = if shader.stage.traces() { 6 } else { 7 };
    let (major, minor) = settings.shader_model.unwrap_or((6, newest));
    let is_recent =
        shader.stage.traces() || matches!(shader.stage, Stage::Amplification | Stage::Mesh);
    let vulkan = match is_recent {
        _ if settings.flags.contains(&Flag::Vulkan13) => "vulkan1.3",
        true => "vulkan1.2",
        false => "vulkan1.1",
    };
    let version = match settings.version {
        HlslVersion::V2016 => "2016",
        HlslVersion::V2017 => "2017",
        HlslVersion::V2018 => "2018",
        HlslVersion::V2021 => "2021",
        HlslVersion::V202x => "202x",
    };
    let mut line = match compiler {
        Dialect::Glslang => format!(
            "-D -V --target-env {vulkan} --amb --aml -fhlsl_functionality1 -S {glslang_stage} -e"
        ),
        Dialect::Dxc => format!(
            "-spirv -fspv-target-env={vulkan} -HV {version} -T {profile}_{major}_{minor} -E"
        ),
        _ => format!(
            "-target spirv -profile spirv_1_3 -matrix-layout-column-major -fspv-reflect -stage {} -entry",
            shader.stage.name()
        ),
    };
    line += &format!(" {}", shader.entry);
    let lacks =
        |setting: String| Stop::Skip(format!("{} has no switch for {setting}", compiler.name()));
    let layout = layout_switch(compiler, settings.layout)
        .ok_or_else(|| lacks(format!("the {:?} layout", settings.layout)))?;
    line += &format!(" {layout}");
    let HeapStrides { resource, sampler } = settings.heap_strides;
    for (heap, stride) in [("resource", resource), ("sampler", sampler)] {
        match stride {
            Some(_) if compiler != Dialect::Dxc => return Err(lacks("a heap's stride".into())),
            Some(bytes) => line += &format!(" -fvk-{heap}-heap-stride {bytes}"),
            None => {}
        }
    }
    for &flag in &settings.flags {
        // DXC refuses it for the other stages.
        if flag == Flag::InvertY && !["vs", "ds", "gs", "ms"].contains(&profile) {
            continue;
        }
        let switch = flag_switch(compiler, flag).ok_or_else(|| lacks(format!("{flag:?}")))?;
        line += &format!(" {switch}");
    }
    Ok(line.split_whitespace().map(str::to_owned).collect())
}

/// An empty switch means that the compiler does this anyway.
fn layout_switch(compiler: Dialect, layout: Layout) -> Option<&'static str> {
    match (layout, compiler) {
        (Layout::Default, _) | (Layout::DirectX, Dialect::Glslang) => Some(""),
        (_, Dialect::Glslang) => None,
        (Layout::DirectX, _) => Some("-fvk-use-dx-layout"),
        (Layout::Gl, _) => Some("-fvk-use-gl-layout"),
        (Layout::Scalar, _) => Some("-fvk-use-scalar-layout"),
    }
}

fn flag_switch(compiler: Dialect, flag: Flag) -> Option<&'static str> {
    use Dialect::{Dxc, Glslang, Slangc};
    Some(match (flag, compiler) {
        (Flag::SixteenBitTypes, Dxc) => "-enable-16bit-types",
        (Flag::SixteenBitTypes, Glslang) => "--hlsl-enable-16bit-types",
        (Flag::RowMajor, Dxc) => "-Zpr",
        (Flag::RowMajor, Slangc) => "-matrix-layout-row-major",
        (Flag::Unoptimized, Slangc) => "-O0",
        (Flag::Unoptimized, _) => "-Od",
        (Flag::DxPositionW, Glslang) => "--hlsl-dx-position-w",
        (Flag::DxPositionW, _) => "-fvk-use-dx-position-w",
        (Flag::InvertY, Glslang) => "--invert-y",
        (Flag::InvertY, _) => "-fvk-invert-y",
        (Flag::ZeroBasedIds, Dxc) => {
            "-fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance"
        }
        (Flag::LegacyMacroExpansion, Dxc) => "-flegacy-macro-expansion",
        (Flag::LegacyResourceReservation, Dxc) => "-flegacy-resource-reservation",
        (Flag::MaximalReconvergence, Dxc) => "-fspv-enable-maximal-reconvergence",
        (Flag::LegacyMatrixOrder, Dxc) => "-fspv-use-legacy-buffer-matrix-order",
        (Flag::NativeHeaps, Dxc) => "-fspv-use-descriptor-heap -fspv-target-env=vulkan1.3",
        (Flag::IeeeStrict, Dxc) => "-Gis",
        (Flag::IeeeStrict, Slangc) => "-fp-mode precise",
        (Flag::BackwardCompatible, Dxc) => "-Gec",
        (Flag::BackwardCompatible, Glslang) => "--hlsl-dx9-compatible",
        (Flag::SixteenBitTypes | Flag::ZeroBasedIds, Slangc)
        | (Flag::GlslangConventions, Glslang)
        | (Flag::Vulkan13, Dxc | Glslang)
        | (Flag::CaptureOutputs | Flag::Direct3dErrors, _)
        | (Flag::LegacyMacroExpansion | Flag::LegacyResourceReservation, _) => "",
        _ => return None,
    })
}

fn shifts(compiler: Dialect) -> Vec<String> {
    let mut arguments = Vec::from_iter(match compiler {
        Dialect::Glslang => Some("--hlsl-iomap".to_owned()),
        Dialect::Dxc => Some("-fvk-auto-shift-bindings".to_owned()),
        _ => None,
    });
    for (index, (_, letter, name)) in (0..).zip(CLASSES) {
        let first = (index * CLASS_BINDINGS).to_string();
        arguments.extend(match compiler {
            Dialect::Glslang => vec![format!("--shift-{name}-binding"), first],
            _ => vec![format!("-fvk-{letter}-shift"), first, "all".into()],
        });
    }
    arguments
}
