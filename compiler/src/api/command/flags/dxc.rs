//! DXC's command line.
//!
//! A flag starts with `-` or `/`, and its value is joined to it or follows it.

use std::env;
use std::path::{Path, PathBuf};

use crate::{
    BufferLayout, DebugInformation, Denormals, Form, HlslVersion, Options, RegisterBinding,
    RegisterClass, Shift, Stage, VulkanVersion, WarningLevel,
};

use super::arguments::{self, Arguments, unsupported};
use super::dxc_ignored;
use crate::api::command::VERSION;
use crate::api::command::array::{self, Array};
use crate::api::command::depfile;
use crate::api::command::destination::Destination;
use crate::api::command::job::{Encoding, Input, Job, Product};
use crate::api::command::plan::{Plan, Request};
use crate::api::command::reporter::{Format, Place, Reporter, Style, Tool};
use crate::base::options::{EntryPoints, STAGES};

/// The variable that names a real DXC, which gets the requests for DXIL.
pub(crate) const REAL_DXC: &str = "HLSLC_DXC";

const HELP: &str = "\
Usage: hlslc dxc -spirv -T PROFILE [OPTION]... FILE

Compiles HLSL to SPIR-V with DXC's flags and conventions.

  -T PROFILE            vs, hs, ds, gs, ps, cs, as, ms or lib, and a shader model: ps_6_0
  -E NAME               the entry point (main)
  -D NAME[=VALUE]       define a macro
  -I FOLDER             search FOLDER for includes
  -HV YEAR              2016, 2017, 2018, 2021 (the default) or 202x
  -Fo FILE              write the module
  -Fc FILE              write its assembly
  -Fh FILE [-Vn NAME]   write it as a C array
  -P [-Fi FILE]         only preprocess
  -MD, -MF FILE         write a Make rule that lists the includes
  @FILE                 read more arguments from FILE

Without -spirv, the arguments go to the DXC that HLSLC_DXC names.
Every flag is listed in docs/command-line.md.
";

/// Flags whose value may be joined to them. None is the start of another that comes after it.
const VALUED: &[&str] = &[
    "D", "U", "I", "T", "E", "HV", "Fo", "Fc", "Fh", "Fe", "Fi", "Fd", "Frs", "Fsh", "Vn", "MF",
    "MT",
];

/// The command line of the program.
pub(crate) fn parse(given: Arguments) -> Result<Request, String> {
    let arguments = given.clone().with_response_files()?;
    let has = |names: &[&str]| arguments.iter().any(|each| is_one_of(each, names));
    if has(&["help", "help-hidden", "?"]) {
        return Ok(Request::Print(HELP.to_owned()));
    }
    if has(&["version"]) {
        return Ok(Request::Print(format!("{VERSION}\n")));
    }
    let real_dxc = env::var_os(REAL_DXC).filter(|path| !path.is_empty());
    match real_dxc {
        Some(program) if !has(&["spirv"]) => Ok(Request::PassOn(program, given)),
        _ => Command::read(arguments)?.into_plan().map(Request::Run),
    }
}

fn no_dxil() -> String {
    format!(
        "hlslc writes SPIR-V and not DXIL: add -spirv, or set {REAL_DXC} to the path of a real DXC"
    )
}

/// Whether `argument` is a flag with one of these names.
pub(crate) fn is_one_of(argument: &str, names: &[&str]) -> bool {
    let flag = argument.trim().strip_prefix(['-', '/']);
    flag.is_some_and(|flag| names.contains(&flag.trim_start_matches('-')))
}

/// The flag in `argument`, without its prefix. A path may start with `/` too, and the name that a
/// library's caller gives its text need not exist.
fn flag_in(argument: &str) -> Option<&str> {
    let flag = argument.trim_start().strip_prefix(['-', '/'])?;
    let takes_a_path = flag.starts_with(['I', 'F']) || flag.starts_with("MF") || flag.contains('=');
    let is_path = argument.starts_with('/')
        && ((flag.contains('/') && !takes_a_path) || Path::new(argument).exists());
    (!flag.is_empty() && !is_path).then(|| flag.trim_start_matches('-'))
}

/// What the flags say. The program makes a plan of it, and the library a call.
#[derive(Default)]
pub(crate) struct Command {
    pub options: Options,
    pub inputs: Vec<String>,
    profile: Option<String>,
    has_spirv_1_4: bool,
    pub spirv: bool,
    /// With `-P`, how many inputs came before it.
    preprocess: Option<usize>,
    only_dependencies: bool,
    dependencies: bool,
    lists_includes: bool,
    coloured: bool,
    place: Option<Place>,
    error_limit: usize,
    /// A library returns its text in `wchar_t`s.
    pub is_wide: bool,
    pub module: Option<String>,
    assembly: Option<String>,
    header: Option<String>,
    array_name: Option<String>,
    preprocessed: Option<String>,
    pub messages: Option<String>,
    depfile: Option<String>,
    depfile_target: Option<String>,
}

impl Command {
    pub(crate) fn read(mut arguments: Arguments) -> Result<Self, String> {
        let mut command = Self::default();
        while let Some(argument) = arguments.take() {
            match flag_in(&argument) {
                Some(flag) if command.flag(flag, &mut arguments)? => {}
                Some(_) if !argument.starts_with('/') => {
                    let is_for_dxil =
                        !command.spirv && !arguments.iter().any(|each| is_one_of(each, &["spirv"]));
                    return Err(match is_for_dxil {
                        true => format!("{}. {}", unsupported(&argument), no_dxil()),
                        false => unsupported(&argument),
                    });
                }
                _ => command.inputs.push(argument),
            }
        }
        if let Some(position @ ..2) = command.preprocess
            && command.inputs.len() == 2
        {
            // In the older form, `-P OUTPUT`, the name after the flag is not an input.
            command.preprocessed = Some(command.inputs.remove(position));
        }
        Ok(command)
    }

    /// Returns whether `flag` is known.
    fn flag(&mut self, flag: &str, arguments: &mut Arguments) -> Result<bool, String> {
        if self.switch(flag) || self.warning(flag) {
            return Ok(true);
        }
        let short = VALUED.iter().find(|&name| flag.starts_with(name));
        if let Some(&name) = short {
            let joined = flag[name.len()..].trim_start();
            let joined = joined.strip_prefix('=').unwrap_or(joined);
            let value = arguments.joined_or_next(&format!("-{name}"), joined)?;
            return self.short_with_value(name, value).map(|()| true);
        }
        let (name, joined) = flag.split_once(['=', ' ']).unwrap_or((flag, ""));
        if let Some(count) = dxc_ignored::value_count(name) {
            let following = count.saturating_sub(usize::from(!joined.is_empty()));
            let mut values = (0..following).map(|_| arguments.value(&format!("-{name}")));
            return values.try_for_each(|value| value.map(drop)).map(|()| true);
        }
        self.long_with_value(name, joined, arguments)
    }

    fn switch(&mut self, flag: &str) -> bool {
        let options = &mut self.options;
        let conventions = &mut options.conventions;
        match flag {
            "spirv" => self.spirv = true,
            "P" => self.preprocess = Some(self.inputs.len()),
            "M" => self.only_dependencies = true,
            "MD" => self.dependencies = true,
            "H" | "Vi" => self.lists_includes = true,
            "fcolor-diagnostics" | "fdiagnostics-color" => self.coloured = true,
            "fno-color-diagnostics" => self.coloured = false,
            "Od" | "O0" | "fcgl" => options.optimise = false,
            "O1" | "O2" | "O3" => options.optimise = true,
            "Zi" => (options.line_information, options.source_text) = (true, true),
            "ignore-line-directives" => options.ignore_line_directives = true,
            "fspv-enable-maximal-reconvergence" => options.maximal_reconvergence = true,
            "fspv-use-legacy-buffer-matrix-order" => conventions.raw_matrices_by_rows = true,
            "reached-only" => options.reached_only = true,
            "Gis" => options.ieee_strict = true,
            "enable-16bit-types" => options.enable_16bit_types = true,
            "fspv-preserve-bindings" => {
                (options.keep_resources, options.keep_only_bindings) = (true, true)
            }
            "fspv-preserve-interface" => options.keep_inputs = true,
            "Gec" => conventions.direct3d9 = true,
            "Zpr" => conventions.row_major = true,
            "Zpc" => conventions.row_major = false,
            "flegacy-macro-expansion" => conventions.expand_before_pasting = true,
            "fspv-flatten-resource-arrays" => conventions.flatten_resource_arrays = true,
            "fspv-use-descriptor-heap" => conventions.native_heaps = true,
            "fspv-use-vulkan-memory-model" => options.vulkan_memory_model = true,
            "fspv-reflect" => conventions.reflection_decorations = true,
            "fspv-use-unknown-image-format" => conventions.guess_image_formats = false,
            "fvk-auto-shift-bindings" => conventions.shift_automatic_bindings = true,
            "fvk-invert-y" => conventions.invert_y = true,
            "fvk-support-nonzero-base-instance" => conventions.subtract_base_instance = true,
            "fvk-support-nonzero-base-vertex" => conventions.subtract_base_vertex = true,
            "fvk-use-dx-layout" => conventions.layout = BufferLayout::DirectX,
            "fvk-use-dx-position-w" => conventions.direct3d_position_w = true,
            // In either order, Direct3D's layout beats the others and GL's beats the scalar one.
            "fvk-use-gl-layout" if conventions.layout == BufferLayout::DirectX => {}
            "fvk-use-scalar-layout" if conventions.layout != BufferLayout::Relaxed => {}
            "fvk-use-gl-layout" => conventions.layout = BufferLayout::Gl,
            "fvk-use-scalar-layout" => conventions.layout = BufferLayout::Scalar,
            _ => return false,
        }
        true
    }

    fn warning(&mut self, flag: &str) -> bool {
        let options = &mut self.options;
        match flag {
            "WX" | "Werror" | "WX-" | "Wno-error" if options.warnings == WarningLevel::Allow => {}
            "WX" | "Werror" => options.warnings = WarningLevel::Deny,
            "WX-" | "Wno-error" => options.warnings = WarningLevel::Warn,
            "no-warnings" | "w" | "Wno-everything" => options.warnings = WarningLevel::Allow,
            _ => {
                let prefixes = [
                    ("Wno-error=", WarningLevel::Warn),
                    ("Werror=", WarningLevel::Deny),
                    ("Wno-", WarningLevel::Allow),
                ];
                let named = prefixes.into_iter().find_map(|(prefix, level)| {
                    Some((flag.strip_prefix(prefix)?.to_owned(), level))
                });
                options.warning_levels.extend(named);
                // Any other `-WNAME` turns on a warning, and all of ours are on.
                return flag.starts_with('W') && !flag.contains('/');
            }
        }
        true
    }

    fn short_with_value(&mut self, name: &str, value: String) -> Result<(), String> {
        match name {
            "D" => arguments::define(&mut self.options, &value),
            "U" => arguments::undefine(&mut self.options, &value),
            "I" => self.options.include_paths.push(value.into()),
            "E" if value.is_empty() => {}
            "E" => self.options.entry = value,
            "HV" => self.options.version = language_version(&value)?,
            "T" => self.profile = Some(value),
            "Fo" => self.module = Some(value),
            "Fc" => self.assembly = Some(value),
            "Fh" => self.header = Some(value),
            "Fe" => self.messages = Some(value),
            "Fi" => self.preprocessed = Some(value),
            "Vn" => self.array_name = Some(array::checked_name(&value)?),
            "MF" => self.depfile = Some(value),
            "MT" => self.depfile_target = Some(value),
            // A PDB, a root signature and a hash are parts of DXIL's container.
            _ => {}
        }
        Ok(())
    }

    fn long_with_value(
        &mut self,
        name: &str,
        joined: &str,
        arguments: &mut Arguments,
    ) -> Result<bool, String> {
        let flag = &format!("-{name}");
        let mut value = || arguments.joined_or_next(flag, joined);
        let unknown = |value: &str| unsupported(&format!("{flag}={value}"));
        let options = &mut self.options;
        let conventions = &mut options.conventions;
        match name {
            "fspv-entrypoint-name" => options.output_entry = Some(value()?),
            "fspv-extension" => options.extensions.push(value()?),
            "fspv-debug" => match value()?.as_str() {
                // `rich` is the same information in a form that Vulkan does not take.
                "vulkan" | "rich" if options.debug_information == DebugInformation::None => {
                    options.debug_information = DebugInformation::WithoutSource;
                }
                kind if kind.contains("-with-source") => {
                    options.debug_information = DebugInformation::WithSource;
                }
                "source" | "line" => (options.line_information, options.source_text) = (true, true),
                kind => options.line_information = !kind.is_empty(),
            },
            "auto-binding-space" => conventions.default_set = arguments::number(flag, &value()?)?,
            "fspv-target-env" => {
                let value = value()?;
                options.vulkan = environment(&value).ok_or_else(|| unknown(&value))?;
                options.linkage = value.starts_with("universal");
                self.has_spirv_1_4 =
                    options.vulkan >= VulkanVersion::V1_2 || value.ends_with("spirv1.4");
            }
            "fvk-stage-io-order" => match value()?.as_str() {
                order @ ("alpha" | "decl") => conventions.alphabetical_locations = order == "alpha",
                order => return Err(unknown(order)),
            },
            "denorm" => match value()?.as_str() {
                "any" => options.denormals = Denormals::Any,
                "preserve" => options.denormals = Denormals::Preserve,
                "ftz" => options.denormals = Denormals::Flush,
                mode => return Err(unknown(mode)),
            },
            "fvk-resource-heap-stride" => {
                conventions.resource_heap_stride = Some(heap_stride(flag, &value()?)?)
            }
            "fvk-sampler-heap-stride" => {
                conventions.sampler_heap_stride = Some(heap_stride(flag, &value()?)?)
            }
            "fvk-bind-globals"
            | "fvk-bind-resource-heap"
            | "fvk-bind-sampler-heap"
            | "fvk-bind-counter-heap" => {
                let binding = arguments::number(flag, &value()?)?;
                *match name {
                    "fvk-bind-globals" => &mut conventions.globals_binding,
                    "fvk-bind-resource-heap" => &mut conventions.resource_heap_binding,
                    "fvk-bind-sampler-heap" => &mut conventions.sampler_heap_binding,
                    _ => &mut conventions.counter_heap_binding,
                } = Some((binding, arguments.number(flag)?));
            }
            "fvk-bind-register" | "vkbr" => {
                let register = value()?;
                let binding = register_binding(flag, &register, arguments)?;
                conventions.register_bindings.push(binding);
            }
            "ferror-limit" => self.error_limit = arguments::number(flag, &value()?)? as usize,
            "encoding" => self.is_wide = !value()?.eq_ignore_ascii_case("utf8"),
            "fdiagnostics-format" => {
                self.place = match value()?.as_str() {
                    "msvc" | "msvc-fallback" => Some(Place::Msvc),
                    "vi" => Some(Place::Vi),
                    _ => None,
                };
            }
            _ => {
                let Some(class) = shifted_class(name) else {
                    return Ok(false);
                };
                let amount = arguments::number(flag, &value()?)?;
                let space = match arguments.value(flag)?.as_str() {
                    "all" => None,
                    space => Some(arguments::number(flag, space)?),
                };
                conventions.shifts.push(Shift::new(class, space, amount));
            }
        }
        Ok(true)
    }

    pub(crate) fn compiles(&self) -> bool {
        self.preprocess.is_none() && !self.only_dependencies
    }

    /// Completes the options, and returns the input that `path` is under them.
    pub(crate) fn input(&mut self, path: PathBuf) -> Result<Input, String> {
        let compiles = self.compiles();
        if !self.spirv {
            if compiles {
                return Err(no_dxil());
            }
            let macros = [
                "__spirv__",
                "__SPIRV_MAJOR_VERSION__",
                "__SPIRV_MINOR_VERSION__",
            ];
            self.options.undefines.extend(macros.map(str::to_owned));
        }
        match self.profile.take() {
            Some(profile) => apply_profile(&profile, &mut self.options)?,
            None if compiles => return Err("no target profile: add -T".to_owned()),
            None => {}
        }
        let options = &mut self.options;
        // Unless it is told which, DXC takes NVIDIA's mesh shaders where SPIR-V is too old for the others.
        options.nv_mesh_shaders = !options.asks_for("SPV_EXT_mesh_shader")
            && (options.asks_for("SPV_NV_mesh_shader") || !self.has_spirv_1_4);
        options.nv_ray_tracing =
            options.asks_for("SPV_NV_ray_tracing") && !options.asks_for("SPV_KHR_ray_tracing");
        Ok(Input::named(path))
    }

    pub(crate) fn reporter(&self) -> Reporter {
        let mut reporter = Reporter::of(Tool::Dxc);
        if self.coloured {
            reporter.format = Format::Text(Style::Coloured);
        }
        if let Some(path) = &self.messages {
            reporter.destination = Destination::named(path);
        }
        reporter.place = self.place.unwrap_or(reporter.place);
        reporter.error_limit = self.error_limit;
        reporter
    }

    /// Where `-P` writes, if it is given.
    pub(crate) fn preprocessed_path(&self, input: &Path) -> Option<PathBuf> {
        let named = self.preprocessed.as_ref().map(PathBuf::from);
        (self.preprocess).map(|_| named.unwrap_or_else(|| input.with_extension("i")))
    }

    /// The target of the Make rule, if one is asked for.
    pub(crate) fn rule_target(&self, input: &Path) -> Option<String> {
        let is_wanted = self.only_dependencies || self.dependencies || self.depfile.is_some();
        let default = || depfile::escape(self.main_output().unwrap_or(input));
        is_wanted.then(|| self.depfile_target.clone().unwrap_or_else(default))
    }

    fn main_output(&self) -> Option<&Path> {
        self.module.as_ref().or(self.header.as_ref()).map(Path::new)
    }

    fn into_plan(mut self) -> Result<Plan, String> {
        let path = match self.inputs.as_slice() {
            [path] => PathBuf::from(path),
            [] => return Err("no input file".to_owned()),
            [_, second, ..] => return Err(format!("{second} is a second input file")),
        };
        let (outputs, reporter) = (self.outputs(&path), self.reporter());
        let job = Job {
            input: self.input(path)?,
            options: self.options,
            outputs,
        };
        Ok(Plan::new(vec![job], reporter))
    }

    fn outputs(&self, input: &Path) -> Vec<(Product, Destination)> {
        let mut outputs = Vec::new();
        if let Some(path) = self.preprocessed_path(input) {
            outputs.push((Product::Text(Form::Preprocessed), Destination::named(path)));
        } else if !self.only_dependencies {
            let default_name = || format!("g_{}", self.options.entry);
            let array = Array::Bytes(self.array_name.clone().unwrap_or_else(default_name));
            let files = [
                (Encoding::Binary, &self.module),
                (Encoding::Array(array), &self.header),
                (Encoding::Assembly, &self.assembly),
            ];
            outputs.extend(files.into_iter().filter_map(|(encoding, path)| {
                Some((Product::Words(encoding), Destination::named(path.as_ref()?)))
            }));
        }
        if let Some(target) = self.rule_target(input) {
            let rule = Product::Dependencies(target);
            outputs.extend(
                self.depfiles(input)
                    .into_iter()
                    .map(|to| (rule.clone(), to)),
            );
        } else if outputs.is_empty() {
            outputs.push((
                Product::Words(Encoding::Assembly),
                Destination::StandardOutput,
            ));
        }
        if self.lists_includes {
            outputs.push((Product::Includes, Destination::StandardOutput));
        }
        outputs
    }

    fn depfiles(&self, input: &Path) -> Vec<Destination> {
        if let Some(path) = &self.depfile {
            return vec![Destination::named(path)];
        }
        if !self.dependencies {
            return vec![Destination::StandardOutput];
        }
        // DXC names the file after the input. Builds written for hlslc 0.1 seek it by the output.
        let named = self.main_output().into_iter().chain([input]);
        let mut files =
            Vec::from_iter(named.map(|path| Destination::File(path.with_extension("d"))));
        files.dedup();
        files
    }
}

/// Sets the stage and the shader model.
fn apply_profile(profile: &str, options: &mut Options) -> Result<(), String> {
    let invalid = || format!("invalid profile {profile}");
    let mut parts = profile.split('_');
    let kind = parts.next().unwrap_or_default();
    let mut number = || match parts.next()? {
        "x" => Some(7),
        digits => digits.parse().ok(),
    };
    let model = number().zip(number()).ok_or_else(invalid)?;
    options.shader_model = Some(model);
    let row = STAGES.iter().find(|row| row.profile == kind);
    match row.ok_or_else(invalid)?.stage {
        Stage::Amplification | Stage::Mesh if model < (6, 5) => return Err(invalid()),
        stage if !stage.is_ray_tracing() => options.stage = Some(stage),
        _ if model < (6, 1) => return Err(invalid()),
        _ => options.entry_points = EntryPoints::Library,
    }
    Ok(())
}

pub(crate) fn language_version(year: &str) -> Result<HlslVersion, String> {
    match year {
        "2016" => Ok(HlslVersion::V2016),
        "2017" => Ok(HlslVersion::V2017),
        "2018" => Ok(HlslVersion::V2018),
        "2021" => Ok(HlslVersion::V2021),
        "202x" => Ok(HlslVersion::V202x),
        _ => Err(format!(
            "unknown HLSL version {year}: use 2016, 2017, 2018, 2021 or 202x"
        )),
    }
}

fn environment(name: &str) -> Option<VulkanVersion> {
    match name {
        "vulkan1.1spirv1.4" => Some(VulkanVersion::V1_1),
        "universal1.5" => Some(VulkanVersion::V1_2),
        _ => super::khronos::vulkan_version(name.strip_prefix("vulkan")?),
    }
}

/// The class in `fvk-t-shift`.
fn shifted_class(flag: &str) -> Option<RegisterClass> {
    arguments::register_class(flag.strip_prefix("fvk-")?.strip_suffix("-shift")?)
}

/// `-fvk-bind-register REGISTER SPACE BINDING SET`, after its register.
fn register_binding(
    flag: &str,
    register: &str,
    arguments: &mut Arguments,
) -> Result<RegisterBinding, String> {
    let (class, number) = arguments::register(register)
        .ok_or_else(|| format!("{flag} needs a register such as t0, not `{register}`"))?;
    let space = arguments.number(flag)?;
    let binding = arguments.number(flag)?;
    let set = arguments.number(flag)?;
    Ok(RegisterBinding::new(
        class,
        number,
        Some(space),
        set,
        binding,
    ))
}

fn heap_stride(flag: &str, value: &str) -> Result<u32, String> {
    match arguments::number(flag, value)? {
        bytes @ 8..=256 if bytes.is_power_of_two() => Ok(bytes),
        _ => Err(format!(
            "{flag} takes a power of two from 8 to 256, not {value}"
        )),
    }
}
