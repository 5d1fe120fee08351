//! The command line of glslang, also known as glslangValidator.

use crate::{DebugInformation, Form, Options, VulkanVersion, WarningLevel};

use super::arguments::{self, Arguments, unsupported};
use super::khronos::{self, Bindings, NamedStage, Shifted};
use crate::api::command::VERSION;
use crate::api::command::array::{self, Array};
use crate::api::command::depfile;
use crate::api::command::destination::Destination;
use crate::api::command::job::{Encoding, Input, Job, Product};
use crate::api::command::plan::{Plan, Request};
use crate::api::command::reporter::{Format, Place, Reporter, Tool};

const HELP: &str = "\
Usage: hlslc glslang -D -V [OPTION]... FILE...

Compiles HLSL to SPIR-V with glslang's flags and conventions.

  -D                 the input is HLSL, which a name that ends in .hlsl also says
  -V                 write SPIR-V for Vulkan, to STAGE.spv unless -o names a file
  -S STAGE           vert, tesc, tese, geom, frag or comp, if the extension does not say
  -e NAME            the entry point (main)
  -DNAME[=VALUE]     define a macro
  -IFOLDER           search FOLDER for includes
  -E                 only preprocess
  -i                 print the typed tree
  -H                 print the module
  -x, --vn NAME      write the module as hexadecimal text, or as a C array
  --amb              give free bindings to resources that have no register
  --depfile FILE     write a Make rule that lists the includes

Every flag is listed in docs/command-line.md.
";

/// Flags that only concern GLSL or glslang's own workings, or ask for what is always done.
const WITHOUT_EFFECT: &[&str] = &[
    "--absolute-path",
    "--aml",
    "--auto-map-locations",
    "--discard-is-terminate",
    "--enhanced-msgs",
    "--hlsl-offsets",
    "--lto",
    "--nan-clamp",
    "--reflect-all-block-variables",
    "--reflect-basic-array-suffix",
    "--reflect-intermediate-io",
    "--reflect-separate-buffers",
    "--reflect-strict-array-suffix",
    "--reflect-unwrap-io-blocks",
    "--relax-set-binding-limits",
    "--relaxed-errors",
    "--spirv-val",
    "--validate-io",
    "-C",
    "-R",
    "-d",
    "-l",
    "-m",
    "-r",
    "-t",
];

pub(crate) fn parse(mut arguments: Arguments) -> Result<Request, String> {
    let mut command = Command::new();
    while let Some(argument) = arguments.take() {
        match argument.as_str() {
            "-h" | "--help" => return Ok(Request::Print(HELP.to_owned())),
            "-v" | "--version" => return Ok(Request::Print(format!("{VERSION}\n"))),
            "-dumpversion" | "-dumpfullversion" => {
                return Ok(Request::Print(format!("{}\n", env!("CARGO_PKG_VERSION"))));
            }
            flag if command.switch(flag) || WITHOUT_EFFECT.contains(&flag) => {}
            flag if flag.starts_with('-') => command.with_value(flag, &mut arguments)?,
            path => command.inputs.push(Input::File(path.into())),
        }
    }
    command.into_plan().map(Request::Run)
}

struct Command {
    options: Options,
    reporter: Reporter,
    bindings: Bindings,
    inputs: Vec<Input>,
    stage: Option<NamedStage>,
    source_entry: Option<String>,
    spirv_limit: Option<VulkanVersion>,
    hlsl: bool,
    spirv: bool,
    preprocess: bool,
    /// What is printed besides the module.
    printed: Vec<(Product, Destination)>,
    encoding: Encoding,
    output: Option<String>,
    depfile: Option<String>,
}

impl Command {
    fn new() -> Self {
        Self {
            options: khronos::default_options(),
            reporter: Reporter::of(Tool::Glslang),
            bindings: Bindings::default(),
            inputs: Vec::new(),
            stage: None,
            source_entry: None,
            spirv_limit: None,
            hlsl: false,
            spirv: false,
            preprocess: false,
            printed: Vec::new(),
            encoding: Encoding::Binary,
            output: None,
            depfile: None,
        }
    }

    fn switch(&mut self, flag: &str) -> bool {
        let options = &mut self.options;
        let conventions = &mut options.conventions;
        match flag {
            "-D" => self.hlsl = true,
            "-V" | "-V100" => self.spirv = true,
            "-E" => self.preprocess = true,
            "--stdin" => self.inputs.push(Input::named("-")),
            "-H" => {
                self.spirv = true;
                let listing = Product::Words(Encoding::Listing);
                self.printed.push((listing, Destination::StandardOutput));
            }
            "--spirv-dis" => {
                let assembly = Product::Words(Encoding::Assembly);
                self.printed.push((assembly, Destination::StandardOutput));
            }
            "-i" => {
                let trees = [Form::Tree, Form::LinkedTree];
                let trees = trees.map(|form| (Product::Text(form), Destination::StandardOutput));
                self.printed.splice(..0, trees);
                // The file's name heads its trees, so they share a stream.
                self.reporter.destination = Destination::StandardOutput;
            }
            "-x" if matches!(self.encoding, Encoding::Array(_)) => {}
            "-x" => self.encoding = Encoding::Array(Array::Numbers),
            "-s" => self.reporter.format = Format::Silent,
            "--quiet" => self.reporter.names_inputs = false,
            "--error-column" => self.reporter.place = Place::Column,
            "-w" | "--suppress-warnings" => options.warnings = WarningLevel::Allow,
            "-O" | "-Os" | "-Od" => {
                options.optimise = flag != "-Od";
                options.keep_resources = !options.optimise;
                options.keep_inputs = !options.optimise;
            }
            "-g" => options.line_information = true,
            "-gV" => options.debug_information = DebugInformation::WithoutSource,
            "-gVS" => options.debug_information = DebugInformation::WithSource,
            "-g0" => options.debug_names = false,
            "--keep-uncalled" | "--ku" => options.keep_uncalled = true,
            "--reached-only" => options.reached_only = true,
            "--hlsl-enable-16bit-types" => options.enable_16bit_types = true,
            "--hlsl-iomap" | "--hlsl-iomapper" | "--hlsl-iomapping" => {
                self.bindings.by_register_class = true;
            }
            "--auto-map-binding" | "--auto-map-bindings" | "--amb" => {
                conventions.automatic_bindings = true;
            }
            "--flatten-uniform-array" | "--flatten-uniform-arrays" | "--fua" => {
                conventions.flatten_resource_arrays = true;
            }
            "--auto-sampled-textures" => conventions.combine_textures = true,
            "--hlsl-dx-position-w" => conventions.direct3d_position_w = true,
            "--hlsl-dx9-compatible" => conventions.direct3d9 = true,
            "--invert-y" | "--iy" => conventions.invert_y = true,
            "--no-storage-format" | "--nsf" => conventions.guess_image_formats = false,
            "-fhlsl_functionality1" => conventions.reflection_decorations = true,
            _ => return false,
        }
        true
    }

    fn with_value(&mut self, flag: &str, arguments: &mut Arguments) -> Result<(), String> {
        if let Some(shifted) = shifted_by(flag) {
            return self.bindings.read_shift(shifted, flag, arguments);
        }
        let mut value = || arguments.value(flag);
        let options = &mut self.options;
        match flag {
            "-o" => self.output = Some(value()?),
            "--depfile" => self.depfile = Some(value()?),
            "-e" | "--entry-point" => options.entry = value()?,
            "--source-entrypoint" | "--sep" => self.source_entry = Some(value()?),
            "--D" | "--define-macro" => arguments::define(options, &value()?),
            "--U" | "--undef-macro" => arguments::undefine(options, &value()?),
            "--P" | "--preamble-text" => options.preamble += &(value()? + "\n"),
            "--target-env" | "--client" => self.environment(flag, &value()?)?,
            "--glsl-version" | "--uniform-base" => drop(value()?),
            "--variable-name" | "--vn" => {
                self.encoding = Encoding::Array(Array::Words(array::checked_name(&value()?)?));
            }
            "-S" => {
                let name = value()?;
                let stage = NamedStage::parse(&name);
                self.stage = Some(stage.ok_or_else(|| format!("unknown stage `{name}`"))?);
            }
            "--resource-set-binding" | "--resource-set-bindings" | "--rsb" => {
                self.bindings.read_sets(flag, arguments)?;
            }
            _ => match flag.split_at_checked(2).unwrap_or_default() {
                ("-D", definition) => arguments::define(options, definition),
                ("-U", name) => {
                    arguments::undefine(options, &arguments.joined_or_next(flag, name)?)
                }
                ("-I", path) => {
                    let path = arguments.joined_or_next(flag, path)?;
                    options.include_paths.push(path.into());
                }
                ("-P", text) => options.preamble += &format!("{text}\n"),
                _ => return Err(unsupported(flag)),
            },
        }
        Ok(())
    }

    fn environment(&mut self, flag: &str, name: &str) -> Result<(), String> {
        let unknown = || unsupported(&format!("{flag} {name}"));
        if let Some(number) = name.strip_prefix("spirv") {
            self.spirv_limit = Some(khronos::within_spirv_version(number).ok_or_else(unknown)?);
            return Ok(());
        }
        if name != "vulkan100" {
            let version = name
                .strip_prefix("vulkan")
                .and_then(khronos::vulkan_version);
            self.options.vulkan = version.ok_or_else(unknown)?;
        }
        self.spirv = true;
        Ok(())
    }

    fn into_plan(mut self) -> Result<Plan, String> {
        if self.inputs.is_empty() {
            return Err("no input file".to_owned());
        }
        if let Some(name) = self.source_entry.take() {
            self.options.output_entry = Some(std::mem::replace(&mut self.options.entry, name));
        }
        self.options.vulkan = self.spirv_limit.unwrap_or(self.options.vulkan);
        self.reporter.names_inputs &= !self.preprocess;
        let jobs = self.inputs.iter().map(|input| self.job(input.clone()));
        Ok(Plan::new(jobs.collect::<Result<_, _>>()?, self.reporter))
    }

    fn job(&self, input: Input) -> Result<Job, String> {
        let name = input.name();
        if !self.hlsl && !khronos::has_extension(name, "hlsl") {
            return Err(khronos::glsl_complaint(&input, "add -D"));
        }
        let mut options = self.options.clone();
        let stage = self.stage.or_else(|| NamedStage::of_file(name));
        if self.preprocess {
            let outputs = vec![(
                Product::Text(Form::Preprocessed),
                Destination::StandardOutput,
            )];
            return Ok(Job {
                input,
                options,
                outputs,
            });
        }
        if !self.spirv {
            return Err("HLSL requires SPIR-V code generation: add -V".to_owned());
        }
        let stage =
            stage.ok_or_else(|| format!("{} does not name a stage: add -S", name.display()))?;
        self.bindings.apply(Some(stage), &mut options.conventions);

        let default_path = || format!("{}.spv", stage.extension);
        let path = self.output.clone().unwrap_or_else(default_path);
        let mut outputs = self.printed.clone();
        outputs.push((
            Product::Words(self.encoding.clone()),
            Destination::named(&path),
        ));
        if let Some(depfile) = &self.depfile {
            let rule = Product::Dependencies(depfile::escape(path.as_ref()));
            outputs.push((rule, Destination::named(depfile)));
        }
        options.stage = Some(stage.stage);
        Ok(Job {
            input,
            options,
            outputs,
        })
    }
}

fn shifted_by(flag: &str) -> Option<Shifted> {
    let long = flag.strip_prefix("--shift-").and_then(|rest| {
        let singular = rest.strip_suffix('s').unwrap_or(rest);
        singular.strip_suffix("-binding")
    });
    match long.unwrap_or(flag) {
        "sampler" | "--ssb" => Some(Shifted::Samplers),
        "texture" | "--stb" => Some(Shifted::Textures),
        "combined-sampler" | "--scsb" => Some(Shifted::CombinedSamplers),
        "image" | "--sib" => Some(Shifted::Images),
        "ubo" | "UBO" | "cbuffer" | "--sub" | "--scb" => Some(Shifted::UniformBuffers),
        "ssbo" | "--sbb" => Some(Shifted::StorageBuffers),
        "as" | "--sab" => Some(Shifted::AccelerationStructures),
        "uav" | "--suavb" => Some(Shifted::UnorderedAccessViews),
        _ => None,
    }
}
