//! Shadeproof's own format, `shaders/AREA/NAME.hlsl` with `expected/AREA/NAME.toml`, in; a case for
//! each of the file's variants out. `docs/cases.md` specifies it.
//!
//! Every key is either read or refused, and sizes are checked before anything is allocated.

mod calls;
mod declarations;
mod draws;
mod driver;
mod expect;
mod function;
mod rays;
mod resources;
mod signature;
mod steps;
mod types;
mod values;
mod variants;

use std::path::PathBuf;
use std::sync::Arc;

use self::values::Values;
use self::variants::{CaseKind, Variant};
use super::document::{Kind, Node, Read};
use super::{Recipe, language};
use crate::case::{
    Binding, Case, Feature, HeapStrides, Rejection, Settings, Shader, ShaderId, Source, Stage,
    Step, Unrunnable,
};

const COMMON_KEYS: [&str; 10] = [
    "shader",
    "include",
    "hlsl",
    "layout",
    "defines",
    "flags",
    "heap_strides",
    "requires",
    "naga_lacks",
    "parameters",
];
const RUNNING_KEYS: [&str; 9] = [
    "input",
    "sampler",
    "scene",
    "heap",
    "float_controls",
    "expect",
    "ulps",
    "absolute",
    "exact_bits",
];

/// The two files of a case. A name is relative to the suite, for messages.
pub(crate) struct Files {
    pub suite: PathBuf,
    pub shader_path: PathBuf,
    pub shader_name: String,
    pub shader: String,
    pub expected_path: PathBuf,
    pub expected_name: String,
    pub expected: String,
}

/// What is to run the cases. In a browser, a vertex shader cannot write to a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Host {
    Program,
    Browser,
}

/// Each variant's suffix, such as `[int,buffer]`, and how to build it.
pub(crate) fn read(files: Files, host: Host) -> Vec<(String, Recipe)> {
    let root = Node::parse(&files.expected_name, &files.expected);
    let variants = match root.and_then(|root| variants::variants(root, &files.shader)) {
        Ok(variants) => variants,
        Err(mistake) => return vec![(String::new(), super::invalid(mistake.0))],
    };
    let files = Arc::new(files);
    let recipe = |variant: Variant| -> (String, Recipe) {
        let suffix = match variant.labels.as_slice() {
            [] => String::new(),
            labels => format!("[{}]", labels.join(",")),
        };
        let files = files.clone();
        let build =
            move || build(&files, &variant, host).map_err(|error| Unrunnable::Invalid(error.0));
        (suffix, Box::new(build))
    };
    variants.into_iter().map(recipe).collect()
}

/// Whether a shader is written to be a function case.
pub(crate) fn has_test(shader: &str) -> bool {
    signature::find_function(shader, "test").is_some()
}

/// Builds one variant.
struct Reader<'a> {
    files: &'a Files,
    host: Host,
    root: &'a Node,
    settings: Settings,
    values: Values,
    case: Case,
    /// Every resource so far, by its name.
    bindings: Vec<Binding>,
    total_bytes: usize,
    /// The name of each buffer whose address is taken.
    addressed: Vec<Node>,
}

fn build(files: &Files, variant: &Variant, host: Host) -> Read<Case> {
    let mut root = Node::clone(&variant.root);
    for (name, value) in &variant.parameters {
        root.substitute(&format!("${name}"), value);
    }
    let own_keys = match variant.kind {
        CaseKind::Function(..) => [
            &["calls", "sweep", "stages", "arguments", "function"],
            &RUNNING_KEYS[..],
        ]
        .concat(),
        CaseKind::Pipeline => [&["dispatch", "draw", "trace", "step"], &RUNNING_KEYS[..]].concat(),
        CaseKind::Error(_) => vec!["error", "stages", "entry"],
    };
    root.allow(&[&own_keys, &COMMON_KEYS[..], &["variant"]].concat())?;
    let mut settings = settings(&root, &variant.parameters)?;
    root.optional("shader", |path| path_in_suite(files, path))?;
    let searched = root.items_of("include").iter();
    settings.include_directories =
        (searched.map(|folder| path_in_suite(files, folder))).collect::<Read<_>>()?;
    let mut reader = Reader {
        files,
        host,
        root: &root,
        values: Values::new(&settings),
        settings,
        case: Case {
            float_controls: (root.items_of("float_controls").iter().map(Node::choice))
                .collect::<Read<_>>()?,
            naga_lacks: root.optional("naga_lacks", Node::choice)?,
            ..Case::default()
        },
        bindings: Vec::new(),
        total_bytes: 0,
        addressed: Vec::new(),
    };
    if matches!(variant.kind, CaseKind::Function(..)) && !language::is_hlsl(&files.shader_path) {
        return Err(root.mistake("a function case needs a shader in HLSL"));
    }
    reader.read(variant.kind)?;
    root.locate(language::apply(&mut reader.case))?;
    Ok(reader.case)
}

impl Reader<'_> {
    fn read(&mut self, kind: CaseKind) -> Read<()> {
        for node in self.root.items_of("requires") {
            self.require(node)?;
        }
        self.read_resources()?;
        match kind {
            CaseKind::Error(stage) => return self.error_case(stage),
            CaseKind::Pipeline => self.pipeline_case()?,
            CaseKind::Function(stage, supply) => {
                self.declare_outputs(&[self.root])?;
                self.function_case(stage, supply)?;
            }
        }
        self.read_checks(self.root)?;
        self.resolve_addresses()?;
        if self.case.checks().next().is_none() {
            return Err(self
                .root
                .mistake("the case checks nothing: give `expect`, `calls` or `error`"));
        }
        Ok(())
    }

    fn require(&mut self, node: &Node) -> Read<()> {
        if node.is_table() {
            node.allow(&["wave-size", "vulkan"])?;
        }
        let feature = match node.one_of(&["wave-size", "vulkan"])? {
            Some(("vulkan", names)) => {
                let names = names.each(|name| name.text().map(str::to_owned))?;
                self.case.vulkan_requires.extend(names);
                return Ok(());
            }
            Some((_, lanes)) => Feature::WaveSize(lanes.integer()?),
            None => node.choice()?,
        };
        self.case.requires.push(feature);
        Ok(())
    }

    fn error_case(&mut self, stage: Stage) -> Read<()> {
        let entry = self.root.optional("entry", Node::text)?.unwrap_or("main");
        let shader = self.add_shader(self.files.shader.clone(), stage, entry);
        let error = self.root.require("error")?;
        self.case.steps.push(match error.kind {
            Kind::Boolean(false) => Step::Compile(shader),
            _ => Step::Reject(Rejection {
                shader,
                messages: error.each(|piece| piece.text().map(str::to_owned))?,
            }),
        });
        Ok(())
    }

    fn add_shader(&mut self, source: String, stage: Stage, entry: &str) -> ShaderId {
        self.case.add_shader(Shader {
            path: self.files.shader_path.clone(),
            source: Source::Hlsl(source),
            stage,
            entry: entry.to_owned(),
            settings: self.settings.clone(),
        })
    }
}

fn settings(root: &Node, parameters: &[(String, Node)]) -> Read<Settings> {
    let defines = parameters.iter().chain(root.entries_of("defines")?);
    let define = |(name, value): &(String, Node)| Ok((name.clone(), value.spelling()?));
    Ok(Settings {
        defines: defines.map(define).collect::<Read<_>>()?,
        version: root.optional("hlsl", Node::choice)?.unwrap_or_default(),
        layout: root.optional("layout", Node::choice)?.unwrap_or_default(),
        flags: (root.items_of("flags").iter().map(Node::choice)).collect::<Read<_>>()?,
        heap_strides: (root.optional("heap_strides", heap_strides)?).unwrap_or_default(),
        ..Settings::default()
    })
}

fn heap_strides(table: &Node) -> Read<HeapStrides> {
    table.allow(&["resource", "sampler"])?;
    let stride = |node: &Node| match node.integer()? {
        bytes @ 8..=256 if u32::is_power_of_two(bytes) => Ok(bytes),
        _ => Err(node.mistake("a stride is a power of two from 8 to 256")),
    };
    Ok(HeapStrides {
        resource: table.optional("resource", stride)?,
        sampler: table.optional("sampler", stride)?,
    })
}

/// A relative path keeps a case working in another checkout, and in a failure's folder.
fn path_in_suite(files: &Files, node: &Node) -> Read<PathBuf> {
    let path = files.suite.join(node.text()?);
    if std::path::Path::new(node.text()?).has_root() {
        return Err(node.mistake("give the path from the folder that holds `expected/`"));
    }
    node.locate(crate::files::find(&path).map_err(|error| format!("{}: {error}", path.display())))?;
    Ok(path)
}
