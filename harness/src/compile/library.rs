//! Compiling with hlslc, in this process.

use std::path::PathBuf;

use hlslc::{BufferLayout, ErrorKind, Form, Options, Printed, Severity, Source, Target};

use super::{Compiled, Lowerings};
use crate::case::{Flag, HlslVersion, Layout, Shader, Stage};
use crate::files;
use crate::results::Route;
use crate::stop::Stop;

/// The code of hlslc's error for what its target cannot express.
const NOT_IN_TARGET: &str = "E0805";

pub(super) fn compile(
    shader: &Shader,
    text: &str,
    route: Route,
    lowerings: &Lowerings,
) -> Result<Compiled, Stop> {
    let mut options = options(shader);
    if route == Route::Naga {
        options.target = match lowerings.browser {
            true => Target::Webgpu,
            false => Target::Wgpu,
        };
    }
    options.lowerings.typed_buffers = route != Route::Native;
    options.lowerings.combined_samplers = route != Route::Native;
    options.lowerings.textures_1d = lowerings.textures_1d;
    options.lowerings.formats = (lowerings.formats.iter())
        .map(|(name, format)| (name.clone(), format.image_format()))
        .collect();
    let source = Source::text(&shader.path, text);
    let compiler = files::compiler(&options.include_paths);
    let compiled = compiler.compile(source, &options).map_err(|error| {
        let mut errors =
            (error.diagnostics().iter()).filter(|each| each.severity == Severity::Error);
        let is_beyond = errors.clone().all(|each| each.code == NOT_IN_TARGET);
        match errors.next() {
            Some(first) if lowerings.browser && is_beyond => Stop::Skip(first.message.clone()),
            _ => stop(error),
        }
    })?;
    Ok(Compiled {
        reflection: Some(compiled.reflection().clone()),
        words: compiled.into_words(),
    })
}

pub(super) fn preprocess(shader: &Shader, text: &str) -> Result<String, Stop> {
    Ok(preprocessed(shader, text).map_err(stop)?.into_text())
}

fn preprocessed(shader: &Shader, text: &str) -> Result<Printed, hlslc::Error> {
    let (source, options) = (Source::text(&shader.path, text), options(shader));
    files::compiler(&options.include_paths).print(source, &options, Form::Preprocessed)
}

/// The files that the preprocessor opens, as far as it gets.
pub(crate) fn included_files(shader: &Shader, text: &str) -> Vec<PathBuf> {
    match preprocessed(shader, text) {
        Ok(printed) => printed.files().to_vec(),
        Err(error) => error.files().to_vec(),
    }
}

/// The stage that the entry point's attributes and semantics show, whatever `shader` says.
pub(crate) fn infer_stage(shader: &Shader, text: &str) -> anyhow::Result<Stage> {
    let mut options = options(shader);
    options.stage = None;
    let compiler = files::compiler(&options.include_paths);
    let compiled = compiler.compile(Source::text(&shader.path, text), &options)?;
    Ok(serde_json::from_value(compiled.reflection().stage.into())?)
}

fn stop(error: hlslc::Error) -> Stop {
    match error.kind() {
        ErrorKind::Rejected => Stop::Refused(error.to_string()),
        _ => Stop::Crash(error.to_string()),
    }
}

fn options(shader: &Shader) -> Options {
    let settings = &shader.settings;
    let mut options = Options::default();
    options.entry.clone_from(&shader.entry);
    options.defines.clone_from(&settings.defines);
    options
        .include_paths
        .clone_from(&settings.include_directories);
    options.shader_model = settings.shader_model;
    options.stage = hlslc::Stage::named(shader.stage.name());
    options.version = match settings.version {
        HlslVersion::V2016 => hlslc::HlslVersion::V2016,
        HlslVersion::V2017 => hlslc::HlslVersion::V2017,
        HlslVersion::V2018 => hlslc::HlslVersion::V2018,
        HlslVersion::V2021 => hlslc::HlslVersion::V2021,
        HlslVersion::V202x => hlslc::HlslVersion::V202x,
    };
    let conventions = &mut options.conventions;
    if settings.flags.contains(&Flag::GlslangConventions) {
        *conventions = hlslc::Conventions::glslang();
        conventions.automatic_bindings = true;
    }
    conventions.layout = match settings.layout {
        Layout::Default => conventions.layout,
        Layout::DirectX => BufferLayout::DirectX,
        Layout::Gl => BufferLayout::Gl,
        Layout::Scalar => BufferLayout::Scalar,
    };
    conventions.resource_heap_stride = settings.heap_strides.resource;
    conventions.sampler_heap_stride = settings.heap_strides.sampler;
    for flag in &settings.flags {
        match flag {
            Flag::Exact => options.exact = true,
            Flag::SixteenBitTypes => options.enable_16bit_types = true,
            Flag::Unoptimized => options.optimise = false,
            Flag::IeeeStrict => options.ieee_strict = true,
            Flag::NativeHeaps => conventions.native_heaps = true,
            Flag::RowMajor => conventions.row_major = true,
            Flag::DxPositionW => conventions.direct3d_position_w = true,
            Flag::Vulkan13 => options.vulkan = hlslc::VulkanVersion::V1_3,
            Flag::InvertY => conventions.invert_y = true,
            Flag::ZeroBasedIds => {
                conventions.subtract_base_vertex = true;
                conventions.subtract_base_instance = true;
            }
            Flag::LegacyMacroExpansion => conventions.expand_before_pasting = true,
            Flag::LegacyMatrixOrder => conventions.raw_matrices_by_rows = true,
            Flag::BackwardCompatible => conventions.direct3d9 = true,
            // It changes only Direct3D's registers, and hlslc always reserves explicit ones.
            Flag::LegacyResourceReservation => {}
            Flag::Direct3dErrors => {
                let names = ["not-in-direct3d", "not-in-dxc"];
                (options.warning_levels)
                    .extend(names.map(|name| (name.into(), hlslc::WarningLevel::Deny)));
                // Direct3D takes what only DXC's SPIR-V back end refuses.
                (options.warning_levels).push(("W0002".into(), hlslc::WarningLevel::Warn));
            }
            Flag::GlslangConventions | Flag::CaptureOutputs | Flag::MaximalReconvergence => {}
        }
    }
    options
}
