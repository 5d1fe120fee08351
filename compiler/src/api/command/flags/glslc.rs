//! The command line of shaderc's glslc.
//!
//! The language, the stage and the entry point apply to the inputs that follow them.

use std::path::{Path, PathBuf};

use crate::{Form, Options, VulkanVersion, WarningLevel};

use super::arguments::{self, Arguments, unsupported};
use super::khronos::{self, Bindings, NamedStage, Shifted};
use crate::api::command::VERSION;
use crate::api::command::array::Array;
use crate::api::command::depfile;
use crate::api::command::destination::Destination;
use crate::api::command::job::{Encoding, Input, Job, Product};
use crate::api::command::plan::{Plan, Request};
use crate::api::command::reporter::{Reporter, Tool};

const HELP: &str = "\
Usage: hlslc glslc [OPTION]... FILE...

Compiles HLSL to SPIR-V with glslc's flags and conventions.

  -x hlsl                 the inputs are HLSL, which a name that ends in .hlsl also says
  -fshader-stage=STAGE    vert, tesc, tese, geom, frag or comp, if the extension does not say
  -fentry-point=NAME      the entry point (main)
  -c                      write FILE.spv for each input, instead of a.spv
  -o FILE                 write to FILE; - is standard output
  -DNAME[=VALUE]          define a macro
  -I FOLDER               search FOLDER for includes
  -E                      only preprocess
  -S                      write assembly
  -mfmt=bin|c|num         write the module as words, a C initialiser or numbers
  -MD [-MF FILE]          write a Make rule that lists the includes
  -fauto-bind-uniforms    give free bindings to resources that have no register

Every flag is listed in docs/command-line.md.
";

/// Flags that only concern GLSL, or ask for what is always done.
const WITHOUT_EFFECT: &[&str] = &["-fauto-map-locations", "-fhlsl-offsets", "-fnan-clamp"];

pub(crate) fn parse(mut arguments: Arguments) -> Result<Request, String> {
    let mut command = Command::new();
    while let Some(argument) = arguments.take() {
        match argument.as_str() {
            "-h" | "--help" => return Ok(Request::Print(HELP.to_owned())),
            "--version" => return Ok(Request::Print(format!("{VERSION}\n"))),
            flag if command.switch(flag) || WITHOUT_EFFECT.contains(&flag) => {}
            flag if flag.len() > 1 && flag.starts_with('-') => {
                command.with_value(flag, &mut arguments)?;
            }
            path => {
                let input = (Input::named(path), command.current.clone());
                command.inputs.push(input);
            }
        }
    }
    command.into_plan().map(Request::Run)
}

/// Where the command stops. The earliest that any flag asks for wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Dependencies,
    Preprocessed,
    Assembly,
    Modules,
    Linked,
}

/// The flags that apply to the inputs after them.
#[derive(Clone, Default)]
struct InputFlags {
    hlsl: Option<bool>,
    stage: Option<NamedStage>,
    entry: Option<String>,
}

struct Command {
    options: Options,
    bindings: Bindings,
    current: InputFlags,
    inputs: Vec<(Input, InputFlags)>,
    spirv_limit: Option<VulkanVersion>,
    goal: Goal,
    encoding: Encoding,
    output: Option<PathBuf>,
    strips_names: bool,
    dependencies: bool,
    depfile: Option<PathBuf>,
    depfile_target: Option<String>,
}

impl Command {
    fn new() -> Self {
        Self {
            options: khronos::default_options(),
            bindings: Bindings::default(),
            current: InputFlags::default(),
            inputs: Vec::new(),
            spirv_limit: None,
            goal: Goal::Linked,
            encoding: Encoding::Binary,
            output: None,
            strips_names: false,
            dependencies: false,
            depfile: None,
            depfile_target: None,
        }
    }

    fn switch(&mut self, flag: &str) -> bool {
        let options = &mut self.options;
        let conventions = &mut options.conventions;
        match flag {
            "-M" | "-MM" => self.goal = Goal::Dependencies,
            "-E" => self.goal = self.goal.min(Goal::Preprocessed),
            "-S" => self.goal = self.goal.min(Goal::Assembly),
            "-c" => self.goal = self.goal.min(Goal::Modules),
            "-MD" => self.dependencies = true,
            "-mfmt=bin" => self.encoding = Encoding::Binary,
            "-mfmt=c" => self.encoding = Encoding::Array(Array::Initializer),
            "-mfmt=num" => self.encoding = Encoding::Array(Array::Numbers),
            // glslc optimises HLSL at every level, to make it legal.
            "-O" | "-Os" | "-O0" => self.strips_names = flag != "-O0",
            "-fhlsl-iomap" => self.bindings.by_register_class = true,
            "-g" => options.line_information = true,
            "-w" => options.warnings = WarningLevel::Allow,
            "-Werror" if options.warnings == WarningLevel::Allow => {}
            "-Werror" => options.warnings = WarningLevel::Deny,
            "--reached-only" => options.reached_only = true,
            "-fhlsl-16bit-types" => options.enable_16bit_types = true,
            "-fpreserve-bindings" => options.keep_resources = true,
            "-fauto-bind-uniforms" => conventions.automatic_bindings = true,
            "-fauto-combined-image-sampler" => conventions.combine_textures = true,
            "-finvert-y" => conventions.invert_y = true,
            "-fhlsl_functionality1" | "-fhlsl-functionality1" => {
                conventions.reflection_decorations = true;
            }
            _ => return false,
        }
        true
    }

    fn with_value(&mut self, flag: &str, arguments: &mut Arguments) -> Result<(), String> {
        if let Some(shifted) = shifted_by(flag) {
            return self.bindings.read_shift(shifted, flag, arguments);
        }
        let unknown = || unsupported(flag);
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("-fresource-set-binding", "") => self.bindings.read_sets(flag, arguments)?,
            ("-MF", "") => self.depfile = Some(arguments.value(flag)?.into()),
            ("-MT", "") => self.depfile_target = Some(arguments.value(flag)?),
            ("-flimit-file", "") => drop(arguments.value(flag)?),
            ("-flimit" | "-std", _) | ("--target-env", "vulkan") => {}
            ("-fentry-point", name) => self.current.entry = Some(name.to_owned()),
            ("-fshader-stage", name) => {
                let unknown = || format!("unknown stage `{name}`");
                self.current.stage = Some(NamedStage::parse(name).ok_or_else(unknown)?);
            }
            ("--target-env", name) => {
                let version = name
                    .strip_prefix("vulkan")
                    .and_then(khronos::vulkan_version);
                self.options.vulkan = version.ok_or_else(unknown)?;
            }
            ("--target-spv", name) => {
                let limit = name
                    .strip_prefix("spv")
                    .and_then(khronos::within_spirv_version);
                self.spirv_limit = Some(limit.ok_or_else(unknown)?);
            }
            _ => self.with_joined_value(flag, arguments)?,
        }
        Ok(())
    }

    fn with_joined_value(&mut self, flag: &str, arguments: &mut Arguments) -> Result<(), String> {
        let (name, joined) = flag.split_at_checked(2).unwrap_or_default();
        let mut value = || arguments.joined_or_next(name, joined);
        match name {
            "-D" => arguments::define(&mut self.options, &value()?),
            "-I" => self.options.include_paths.push(value()?.into()),
            "-o" => self.output = Some(value()?.into()),
            "-x" => match value()?.as_str() {
                language @ ("hlsl" | "glsl") => self.current.hlsl = Some(language == "hlsl"),
                language => return Err(format!("unknown language `{language}`")),
            },
            _ => return Err(unsupported(flag)),
        }
        Ok(())
    }

    fn into_plan(mut self) -> Result<Plan, String> {
        match self.inputs.len() {
            0 => return Err("no input files".to_owned()),
            2.. if self.goal == Goal::Linked => {
                return Err("several files cannot be linked: add -c to compile each".to_owned());
            }
            _ => {}
        }
        self.options.vulkan = self.spirv_limit.unwrap_or(self.options.vulkan);
        self.options.debug_names = !self.strips_names || self.options.line_information;
        let jobs = self
            .inputs
            .iter()
            .map(|(input, flags)| self.job(input, flags));
        Ok(Plan::new(
            jobs.collect::<Result<_, _>>()?,
            Reporter::of(Tool::Glslc),
        ))
    }

    fn job(&self, input: &Input, flags: &InputFlags) -> Result<Job, String> {
        let name = input.name();
        let hlsl = flags.hlsl.or(self.current.hlsl);
        if !hlsl.unwrap_or_else(|| khronos::has_extension(name, "hlsl")) {
            return Err(khronos::glsl_complaint(input, "add -x hlsl"));
        }
        let mut options = self.options.clone();
        if let Some(entry) = &flags.entry {
            options.entry.clone_from(entry);
        }
        let stage = flags.stage.or_else(|| NamedStage::of_file(name));
        self.bindings.apply(stage, &mut options.conventions);
        let input = match stage {
            _ if self.goal <= Goal::Preprocessed => input.clone(),
            Some(named) => {
                options.stage = Some(named.stage);
                input.clone()
            }
            None => {
                let name = name.display();
                return Err(format!(
                    "{name} does not name a stage: put -fshader-stage before it"
                ));
            }
        };
        let outputs = self.outputs(name);
        Ok(Job {
            input,
            options,
            outputs,
        })
    }

    fn outputs(&self, input: &Path) -> Vec<(Product, Destination)> {
        let extension = if self.goal == Goal::Assembly {
            "spvasm"
        } else {
            "spv"
        };
        let own_name = output_name(input, extension);
        let (product, default_path) = match self.goal {
            Goal::Dependencies => (None, "-".into()),
            Goal::Preprocessed => (Some(Product::Text(Form::Preprocessed)), "-".into()),
            Goal::Assembly => (Some(Product::Words(Encoding::Assembly)), own_name.clone()),
            Goal::Modules => (
                Some(Product::Words(self.encoding.clone())),
                own_name.clone(),
            ),
            Goal::Linked => (Some(Product::Words(self.encoding.clone())), "a.spv".into()),
        };
        let path = self.output.clone().unwrap_or(default_path);
        let rule = |target: &Path| {
            let named = self.depfile_target.clone();
            Product::Dependencies(named.unwrap_or_else(|| depfile::escape(target)))
        };
        let Some(product) = product else {
            let path = self.depfile.clone().unwrap_or(path);
            return vec![(rule(&own_name), Destination::named(path))];
        };
        let mut outputs = vec![(product, Destination::named(path))];
        if self.dependencies {
            let target = self.output.as_ref().unwrap_or(&own_name);
            let depfile = self.depfile.clone();
            let depfile = depfile.unwrap_or_else(|| target.with_added_extension("d"));
            outputs.push((rule(target), Destination::named(depfile)));
        }
        outputs
    }
}

/// `blur.frag.spv` for `shaders/blur.frag`, and `blur.spv` for `shaders/blur.hlsl`.
fn output_name(input: &Path, extension: &str) -> PathBuf {
    let name = Path::new(input.file_name().unwrap_or_default());
    let own = name.extension().and_then(|own| own.to_str());
    match own.and_then(NamedStage::parse) {
        Some(_) => name.with_added_extension(extension),
        None => name.with_extension(extension),
    }
}

fn shifted_by(flag: &str) -> Option<Shifted> {
    match flag.strip_prefix("-f")?.strip_suffix("-binding-base")? {
        "sampler" => Some(Shifted::Samplers),
        "texture" => Some(Shifted::Textures),
        "image" => Some(Shifted::Images),
        "ubo" | "cbuffer" => Some(Shifted::UniformBuffers),
        "ssbo" => Some(Shifted::StorageBuffers),
        "uav" => Some(Shifted::UnorderedAccessViews),
        _ => None,
    }
}
