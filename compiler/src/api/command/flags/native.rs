//! hlslc's own command line.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use crate::{
    BufferLayout, Conventions, DebugInformation, EntryPoints, Form, HlslVersion, Options, Shift,
    Stage, Target, VulkanVersion, WarningLevel,
};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, ValueEnum};

use super::khronos::{self, NamedStage};
use super::{arguments, dxc};
use crate::api::command::array::{self, Array};
use crate::api::command::depfile;
use crate::api::command::destination::Destination;
use crate::api::command::job::{Encoding, Input, Job, Product};
use crate::api::command::plan::{Plan, Request};
use crate::api::command::reporter::{Format, Reporter, Style, Tool};
use crate::base::options::{STAGES, StageNames};

/// Compiles HLSL to SPIR-V.
#[derive(Parser)]
#[command(
    name = "hlslc",
    version,
    arg_required_else_help = true,
    after_help = "`hlslc dxc`, `hlslc glslang` and `hlslc glslc` take those tools' arguments."
)]
struct Command {
    /// HLSL files, `-` for standard input, or .spv files to list
    #[arg(value_name = "FILE", required_unless_present = "completions")]
    inputs: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Source")]
    source: SourceFlags,
    #[command(flatten, next_help_heading = "Module")]
    module: ModuleFlags,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFlags,
    #[command(flatten, next_help_heading = "Messages")]
    messages: MessageFlags,
    /// Compile this many files at once [default: one for each core]
    #[arg(short, long, value_name = "COUNT", help_heading = "Options")]
    jobs: Option<usize>,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = "Options")]
    completions: Option<clap_complete::Shell>,
}

#[derive(Args)]
struct SourceFlags {
    /// The stage [default: from the file's name, or else the entry point]
    #[arg(short, long, value_parser = stage_parser())]
    stage: Option<Stage>,
    /// The function to compile; give several to link them in one module [default: main, or else
    /// every function with a `[shader]` attribute]
    #[arg(short, long = "entry", value_name = "NAME")]
    entries: Vec<String>,
    /// What standard input is called: for messages, includes, the stage and the output's name
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Search a folder for includes
    #[arg(short = 'I', long = "include-path", value_name = "FOLDER")]
    include_paths: Vec<PathBuf>,
    /// 2016, 2017, 2018, 2021 or 202x
    #[arg(long, value_name = "YEAR", default_value = "2021", value_parser = dxc::language_version)]
    hlsl_version: HlslVersion,
    /// Make `half` and the `min16` types 16 bits wide
    #[arg(long)]
    enable_16bit_types: bool,
}

#[derive(Args)]
struct ModuleFlags {
    /// Who reads the module [default: vulkan; wgpu for WGSL and MSL]
    #[arg(long)]
    target: Option<TargetName>,
    /// The oldest Vulkan that must accept the module: 1.0 to 1.4
    #[arg(long, value_name = "VERSION", default_value = "1.0", value_parser = vulkan_version)]
    vulkan: VulkanVersion,
    /// Whose bindings, packing and names to use
    #[arg(long, default_value = "dxc")]
    conventions: ConventionsName,
    /// The packing of buffers [default: that of the conventions]
    #[arg(long)]
    layout: Option<LayoutName>,
    /// Make matrices in buffers row-major unless they say otherwise
    #[arg(long)]
    row_major: bool,
    /// Add to the registers of a class, in one space or in all: t=100, u=200,space1
    #[arg(long = "shift", value_name = "CLASS=AMOUNT[,spaceN]", value_parser = shift)]
    shifts: Vec<Shift>,
    /// Declare `Buffer<T>` and `RWBuffer<T>` as storage buffers
    #[arg(long)]
    lower_typed_buffers: bool,
    /// The format of a typed buffer or a storage texture: colors=rgba8
    #[arg(long = "format", value_name = "NAME=FORMAT", value_parser = assignment)]
    formats: Vec<(String, String)>,
    /// Declare a texture as a depth texture although nothing compares with it
    #[arg(long = "depth-texture", value_name = "NAME")]
    depth_textures: Vec<String>,
    /// Negate the y of the position that is written
    #[arg(long)]
    invert_y: bool,
    /// Give Direct3D's result wherever Vulkan leaves one open
    #[arg(long)]
    exact: bool,
    /// Do only what a valid module needs
    #[arg(long)]
    no_optimise: bool,
    /// Skip the bodies of functions that no entry point reaches, and any errors in them
    #[arg(long)]
    reached_only: bool,
    /// Keep the resources and stage inputs that are not used
    #[arg(long)]
    keep_unused: bool,
    /// Record source lines, for debuggers
    #[arg(short = 'g', long, conflicts_with = "strip")]
    line_information: bool,
    /// Record the source, its scopes and its variables, for source-level debuggers
    #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "with-source", conflicts_with = "strip")]
    debug_info: Option<DebugKind>,
    /// Leave names out of the module
    #[arg(long)]
    strip: bool,
}

#[derive(Args)]
struct OutputFlags {
    /// What to write [default: spirv; wgsl for webgpu]
    #[arg(
        long,
        value_name = "KIND",
        default_value = "spirv",
        hide_default_value = true
    )]
    #[arg(default_value_if("target", "webgpu", "wgsl"))]
    emit: Kind,
    /// A file, `-`, or a folder [default: FILE.spv for SPIR-V, standard output for text]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The name of a C or Rust array [default: from the file's name]
    #[arg(long, value_name = "NAME", value_parser = array::checked_name)]
    array_name: Option<String>,
    /// Write a Make rule that lists the includes
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
    /// Write such a rule beside each output, as OUTPUT.d
    #[arg(long, conflicts_with = "depfile")]
    depfiles: bool,
}

#[derive(Args)]
struct MessageFlags {
    /// How to print errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    /// When to colour them
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
    /// Silence a warning, by name or code; `warnings` is all of them
    #[arg(short = 'A', long, value_name = "WARNING")]
    allow: Vec<String>,
    /// Make a warning an error; `warnings` is all of them
    #[arg(long, value_name = "WARNING")]
    deny: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TargetName {
    Vulkan,
    Wgpu,
    Webgpu,
}

#[derive(Clone, Copy, ValueEnum)]
enum DebugKind {
    WithSource,
    WithoutSource,
}

#[derive(Clone, Copy, ValueEnum)]
enum ConventionsName {
    Dxc,
    Glslang,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutName {
    Relaxed,
    Glslang,
    #[value(alias = "dx")]
    Directx,
    Gl,
    Scalar,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    Spirv,
    C,
    Rust,
    Listing,
    Reflection,
    Wgsl,
    Msl,
    Preprocessed,
    Tree,
    LinkedTree,
    Ir,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum MessageFormat {
    Human,
    Json,
}

pub(crate) fn parse(arguments: Vec<OsString>) -> Result<Request, String> {
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(answer) => return Ok(Request::Usage(answer)),
    };
    if let Some(shell) = command.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Command::command(), "hlslc", &mut script);
        return Ok(Request::Print(
            String::from_utf8_lossy(&script).into_owned(),
        ));
    }
    let options = command.options();
    let folder = command.output_folder();
    let job = |path: &PathBuf| command.job(path, options.clone(), folder);
    Ok(Request::Run(Plan {
        jobs: command.inputs.iter().map(job).collect::<Result<_, _>>()?,
        reporter: command.messages.reporter(),
        threads: command.jobs.unwrap_or(0),
        folder: folder.map(Path::to_owned),
    }))
}

impl Command {
    fn options(&self) -> Options {
        let mut options = Options::default();
        self.source.apply(&mut options);
        if matches!(self.output.emit, Kind::Wgsl | Kind::Msl) {
            options.target = Target::Wgpu;
        }
        self.module.apply(&mut options);
        self.messages.apply(&mut options);
        options
    }

    /// The folder that `-o` names, which need not exist yet.
    fn output_folder(&self) -> Option<&Path> {
        let path = self.output.output.as_deref()?;
        let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
        let is_stream = Destination::named(path).path().is_none();
        let is_new = self.inputs.len() > 1 && !is_stream && !path.exists();
        (ends_in_slash || is_new || path.is_dir()).then_some(path)
    }

    fn job(&self, path: &Path, mut options: Options, folder: Option<&Path>) -> Result<Job, String> {
        let mut input = Input::named(path);
        if let (Input::Standard(name), Some(given)) = (&mut input, &self.source.stdin_name) {
            name.clone_from(given);
        }
        let name = &input.name().to_owned();
        let kind = self.output.emit;
        if khronos::has_extension(path, "spv") {
            if !matches!(kind, Kind::Listing | Kind::C | Kind::Rust) {
                let name = path.display();
                return Err(format!(
                    "{name} is already compiled: use --emit listing, c or rust"
                ));
            }
            input = Input::Module(path.to_owned());
        } else if khronos::has_extension(path, "glsl") {
            return Err(khronos::glsl_complaint(&input, "rename it"));
        } else if options.stage.is_none()
            && kind != Kind::Preprocessed
            && self.source.entries.len() < 2
        {
            let named = NamedStage::of_file(name).map(|named| named.stage);
            options.stage = named.or_else(|| stage_suffix(name));
        }
        let outputs = self.output.of(&input, folder)?;
        Ok(Job {
            input,
            options,
            outputs,
        })
    }
}

impl SourceFlags {
    fn apply(&self, options: &mut Options) {
        options.stage = self.stage;
        match &self.entries[..] {
            [] => options.entry_points = EntryPoints::Any,
            [only] => options.entry.clone_from(only),
            several => options.entry_points = EntryPoints::Linked(several.to_vec()),
        }
        for definition in &self.defines {
            arguments::define(options, definition);
        }
        options.include_paths.clone_from(&self.include_paths);
        options.version = self.hlsl_version;
        options.enable_16bit_types = self.enable_16bit_types;
    }
}

impl ModuleFlags {
    fn apply(&self, options: &mut Options) {
        let mut conventions = match self.conventions {
            ConventionsName::Dxc => Conventions::dxc(),
            ConventionsName::Glslang => Conventions::glslang(),
        };
        conventions.automatic_bindings = true;
        conventions.layout = self.layout.map_or(conventions.layout, BufferLayout::from);
        conventions.row_major = self.row_major;
        conventions.invert_y = self.invert_y;
        conventions.shifts.clone_from(&self.shifts);
        options.conventions = conventions;
        options.target = match self.target {
            Some(TargetName::Vulkan) => Target::Vulkan,
            Some(TargetName::Wgpu) => Target::Wgpu,
            Some(TargetName::Webgpu) => Target::Webgpu,
            None => options.target,
        };
        options.vulkan = self.vulkan;
        options.lowerings.typed_buffers = self.lower_typed_buffers;
        options.lowerings.formats.clone_from(&self.formats);
        options
            .lowerings
            .depth_textures
            .clone_from(&self.depth_textures);
        options.exact = self.exact;
        options.optimise = !self.no_optimise;
        options.reached_only = self.reached_only;
        options.keep_resources = self.keep_unused;
        options.keep_inputs = self.keep_unused;
        options.line_information = self.line_information;
        options.debug_information = match self.debug_info {
            Some(DebugKind::WithSource) => DebugInformation::WithSource,
            Some(DebugKind::WithoutSource) => DebugInformation::WithoutSource,
            None => DebugInformation::None,
        };
        options.debug_names = !self.strip;
    }
}

impl OutputFlags {
    fn of(
        &self,
        input: &Input,
        folder: Option<&Path>,
    ) -> Result<Vec<(Product, Destination)>, String> {
        let name = input.name();
        let stem = if khronos::has_extension(name, "hlsl") || khronos::has_extension(name, "spv") {
            name.with_extension("")
        } else {
            name.to_owned()
        };
        let file_name = Path::new(stem.file_name().unwrap_or_default());
        let Some((product, extension)) = self.product(&file_name.to_string_lossy()) else {
            return Ok(Vec::new());
        };
        let destination = match (folder, &self.output) {
            (Some(folder), _) => {
                Destination::File(folder.join(file_name.with_added_extension(extension)))
            }
            (None, Some(path)) => Destination::named(path),
            (None, None) if self.emit == Kind::Spirv => {
                Destination::File(stem.with_added_extension(extension))
            }
            (None, None) => Destination::StandardOutput,
        };
        let mut outputs = vec![(product, destination.clone())];
        if self.depfiles || self.depfile.is_some() {
            let target = destination.path().ok_or("a depfile needs an output file")?;
            let path = self
                .depfile
                .clone()
                .unwrap_or_else(|| target.with_added_extension("d"));
            let rule = Product::Dependencies(depfile::escape(target));
            outputs.push((rule, Destination::named(path)));
        }
        Ok(outputs)
    }

    /// The product, and the extension of a file that holds it.
    fn product(&self, shader: &str) -> Option<(Product, &'static str)> {
        let shader = array::legible(shader);
        let array = |make: fn(String) -> Array, default: &str| {
            let name = self.array_name.clone();
            let name = name.unwrap_or_else(|| array::identifier(default));
            Product::Words(Encoding::Array(make(name)))
        };
        Some(match self.emit {
            Kind::Spirv => (Product::Words(Encoding::Binary), "spv"),
            Kind::C => (array(Array::StandaloneWords, &format!("{shader}_spv")), "h"),
            Kind::Rust => (array(Array::Rust, &shader.to_uppercase()), "rs"),
            Kind::Listing => (Product::Words(Encoding::Listing), "listing"),
            Kind::Reflection => (Product::Reflection, "json"),
            Kind::Wgsl => (Product::Wgsl, "wgsl"),
            Kind::Msl => (Product::Msl, "metal"),
            Kind::Preprocessed => (Product::Text(Form::Preprocessed), "i"),
            Kind::Tree => (Product::Text(Form::Tree), "tree"),
            Kind::LinkedTree => (Product::Text(Form::LinkedTree), "tree"),
            Kind::Ir => (Product::Text(Form::Ir), "ir"),
            Kind::None => return None,
        })
    }
}

impl MessageFlags {
    fn apply(&self, options: &mut Options) {
        let levels = [
            (&self.deny, WarningLevel::Deny),
            (&self.allow, WarningLevel::Allow),
        ];
        for (names, level) in levels {
            for name in names {
                match name.as_str() {
                    "warnings" => options.warnings = level,
                    _ => options.warning_levels.push((name.clone(), level)),
                }
            }
        }
    }

    fn reporter(&self) -> Reporter {
        let coloured = match self.color {
            clap::ColorChoice::Always => true,
            clap::ColorChoice::Never => false,
            clap::ColorChoice::Auto => {
                io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none()
            }
        };
        let format = match self.message_format {
            MessageFormat::Json => Format::Json,
            MessageFormat::Human if coloured => Format::Text(Style::Coloured),
            MessageFormat::Human => Format::Text(Style::Plain),
        };
        Reporter {
            format,
            ..Reporter::of(Tool::Native)
        }
    }
}

/// The stage of `blur.ps.hlsl` or `blur.ps`.
fn stage_suffix(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_str()?;
    let (_, suffix) = name
        .strip_suffix(".hlsl")
        .unwrap_or(name)
        .rsplit_once('.')?;
    // `resolve.ms.hlsl` is more likely multisampled, so later stages are left to inference.
    stage_named(suffix).filter(|&stage| stage as u8 <= Stage::Compute as u8)
}

fn stage_parser() -> impl TypedValueParser<Value = Stage> {
    let names = STAGES.iter().map(stage_names);
    PossibleValuesParser::new(names).map(|name| stage_named(&name).expect("it is a possible value"))
}

fn stage_named(name: &str) -> Option<Stage> {
    let row = STAGES
        .iter()
        .find(|row| stage_names(row).matches(name, true));
    row.map(|row| row.stage)
}

fn stage_names(row: &StageNames) -> PossibleValue {
    let profile = Some(row.profile).filter(|_| !row.stage.is_ray_tracing());
    let aliases = profile.into_iter().chain([row.extension, row.linked]);
    PossibleValue::new(row.name).aliases(aliases)
}

fn vulkan_version(number: &str) -> Result<VulkanVersion, &'static str> {
    khronos::vulkan_version(number).ok_or("expected 1.0, 1.1, 1.2, 1.3 or 1.4")
}

fn shift(text: &str) -> Result<Shift, &'static str> {
    let read = || {
        let (class, rest) = text.split_once('=')?;
        let (amount, space) = match rest.split_once(",space") {
            Some((amount, space)) => (amount, Some(space.parse().ok()?)),
            None => (rest, None),
        };
        let class = arguments::register_class(class)?;
        Some(Shift::new(class, space, amount.parse().ok()?))
    };
    read().ok_or("expected b, t, u or s and an amount, as in t=100 or u=200,space1")
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=FORMAT")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl From<LayoutName> for BufferLayout {
    fn from(name: LayoutName) -> Self {
        match name {
            LayoutName::Relaxed => Self::Relaxed,
            LayoutName::Glslang => Self::Glslang,
            LayoutName::Directx => Self::DirectX,
            LayoutName::Gl => Self::Gl,
            LayoutName::Scalar => Self::Scalar,
        }
    }
}
