//! What stands outside functions: capabilities, types, constants, variables and the entry point.

pub(crate) mod buffer;
pub(super) mod constant;
mod debug;
mod entry;
mod exchange;
pub(crate) mod features;
pub(super) mod grammar;
pub(super) mod heap;
pub(super) mod inline;
mod interface;
pub(crate) mod like_dxc;
pub(crate) mod resource;
mod resource_check;
mod specialised;
pub(crate) mod stage;
pub(crate) mod texture;
pub(super) mod types;
pub(crate) mod variable;

use rspirv::spirv::{self, Capability, ExecutionMode, Op as Spv};
use rustc_hash::{FxHashMap, FxHashSet};

use self::debug::DebugIds;
use self::types::TypeIds;
use self::variable::Declared;
use super::writer::{Id, Writer, version};
use crate::back::codes;
use crate::back::layout::Layouts;
use crate::base::arena::{Arena, Handle};
use crate::base::diagnostic::{Report, Reports};
use crate::base::limits;
use crate::base::options::{Dialect, Options, Stage, VulkanVersion};
use crate::base::source::{SourceMap, Span};
use crate::base::symbol::Symbols;
use crate::middle::ir::debug::Tables;
use crate::middle::ir::{Entry, Function, Module, Usage};
use crate::model::constant::Constants;
use crate::model::global::{EntryPoint, Global};
use crate::model::inline::Inline;
use crate::model::types::{Type, Types};

/// What the functions of a module share.
pub(crate) struct ModuleWriter<'a> {
    pub options: &'a Options,
    /// Only what naga reads correctly may be written.
    pub naga: bool,
    /// Within that, only what standard WGSL has.
    pub wgsl: bool,
    pub symbols: &'a Symbols,
    pub sources: &'a SourceMap,
    pub reports: &'a mut Reports,
    pub usage: &'a Usage,
    pub globals: &'a Arena<Global>,
    pub entries: &'a [Entry],
    functions: &'a Arena<Function>,
    pub debug: &'a Tables,
    pub types: Types,
    pub constants: Constants,
    pub layouts: Layouts,

    pub writer: Writer,
    pub type_ids: TypeIds,
    pub heaps: heap::Heaps,
    pub inline: &'a Inline,
    /// The inline types whose operands are being declared.
    pub open_types: Vec<Type>,
    /// For each thing that inline SPIR-V wrote, the capabilities of which it needs one.
    pub implied: Vec<Vec<Capability>>,
    /// Those that inline SPIR-V has asked for, whose extensions only the grammar may know.
    inline_capabilities: Vec<Capability>,
    debug_ids: DebugIds,
    /// By the constant's index; zero until it is written.
    pub constant_ids: Vec<Id>,
    pub file_ids: FxHashMap<&'a str, Id>,
    /// By the global's index.
    pub declared: Vec<Declared>,
    /// The variables of each resource, which every entry point that uses it lists.
    resource_variables: FxHashMap<Handle<Global>, Vec<Id>>,
    /// The variables that are given to `TraceRay` and `CallShader`.
    pub outgoing: Vec<Id>,
    payload_locations: &'a FxHashMap<Handle<Global>, u32>,
    /// What each entry point exchanges with other shaders, and its size.
    pub payloads: Vec<(usize, Handle<Global>, u32)>,
    pub variable_count: usize,
    pub specialisation_ids: FxHashSet<u32>,
    pub has_flattened_arrays: bool,
    pub first_function: Id,

    /// The entry point that is being written, its position and its function.
    pub entry_point: &'a EntryPoint,
    pub entry: usize,
    pub entry_id: Id,
    /// The variables that it lists.
    pub interface: Vec<Id>,
    /// The built-ins that have a variable, other than the outputs that the source declares.
    pub built_ins: Vec<(spirv::BuiltIn, Id)>,
    pub modes: Vec<ExecutionMode>,
    /// In an amplification shader, the variables that hold what `DispatchMesh` was given.
    pub mesh_groups: Option<Id>,
    pub mesh_payload: Option<Id>,

    /// Where an error is reported.
    pub span: Span,
}

impl<'a> ModuleWriter<'a> {
    /// The writer adds to the types and the constants, so it takes them from the IR.
    pub fn new(
        ir: &'a Module,
        (types, constants): (Types, Constants),
        usage: &'a Usage,
        symbols: &'a Symbols,
        sources: &'a SourceMap,
        options: &'a Options,
        reports: &'a mut Reports,
    ) -> Self {
        let mut writer = new_writer(options, &ir.entries);
        let first_function = writer.ids(ir.functions.len() as u32);
        Self {
            options,
            naga: options.switches().naga_subset,
            wgsl: options.switches().standard_wgsl,
            symbols,
            sources,
            reports,
            usage,
            globals: &ir.globals,
            entries: &ir.entries,
            functions: &ir.functions,
            types,
            constants,
            layouts: Layouts::default(),
            writer,
            type_ids: TypeIds::default(),
            heaps: heap::Heaps::default(),
            inline: &ir.inline,
            open_types: Vec::new(),
            implied: Vec::new(),
            inline_capabilities: Vec::new(),
            debug: &ir.debug,
            debug_ids: DebugIds::default(),
            constant_ids: Vec::new(),
            file_ids: FxHashMap::default(),
            declared: vec![Declared::Nothing; ir.globals.len()],
            resource_variables: FxHashMap::default(),
            outgoing: Vec::new(),
            payload_locations: &ir.payload_locations,
            payloads: Vec::new(),
            variable_count: 0,
            specialisation_ids: FxHashSet::default(),
            has_flattened_arrays: false,
            first_function,
            entry_point: &entry::NONE,
            entry: 0,
            entry_id: 0,
            interface: Vec::new(),
            built_ins: Vec::new(),
            modes: Vec::new(),
            mesh_groups: None,
            mesh_payload: None,
            span: Span::NONE,
        }
    }

    /// Writes what depends on everything that the functions used.
    pub fn finish(&mut self) {
        self.require(Capability::Shader);
        if self.entries.iter().all(|entry| entry.point.is_export) {
            self.require(Capability::Linkage);
        }
        self.require_implied();
        self.declare_source();
        if self.naga {
            // Whatever else naga refuses is laid at the entry point.
            self.reports
                .hold(Report::error(codes::NOT_TRANSLATED, self.span, ""));
        }
        // Wave operations have no extension. Whatever was valid before 1.3 still is.
        if self.has(Capability::GroupNonUniform) || self.has(Capability::QuadControlKHR) {
            self.writer.version = self.writer.version.max(version(3));
        }
        self.check_limit(self.writer.id_count(), limits::IDS, "ids in a module");
    }

    fn declare_source(&mut self) {
        let (major, minor) = match self.options.conventions.names {
            Dialect::Dxc => self.options.stated_model(),
            Dialect::Glslang => (5, 0),
        };
        let model = u32::from(major) * 100 + u32::from(minor) * 10;
        let location = self.sources.location(self.span);
        let file = location.and_then(|location| self.file_ids.get(location.file).copied());
        let head = [spirv::SourceLanguage::HLSL as u32, model];
        if self.options.source_text && !self.naga && !self.options.tracks_variables() {
            return self.embed_sources(head);
        }
        (self.writer.sources).push_joined(Spv::Source, &head, file.as_slice());
    }

    pub fn function_id(&self, function: Handle<Function>) -> Id {
        self.first_function + function.index() as u32
    }

    pub fn workgroup_size(&self) -> Option<[u32; 3]> {
        self.entry_point.group_size()
    }
}

fn new_writer(options: &Options, entries: &[Entry]) -> Writer {
    let mut writer = Writer::default();
    writer.keeps_names = options.debug_names;
    writer.version = version(match options.vulkan {
        _ if options.switches().naga_subset => 3,
        VulkanVersion::V1_0 if options.conventions.native_heaps || options.vulkan_memory_model => 3,
        VulkanVersion::V1_0 => 0,
        VulkanVersion::V1_1 => 3,
        VulkanVersion::V1_2 => 5,
        VulkanVersion::V1_3 => 6,
    });
    let needs_1_4 = |entry: &Entry| match entry.point.stage {
        Stage::Amplification | Stage::Mesh => !options.nv_mesh_shaders,
        stage => stage.is_ray_tracing() && !options.nv_ray_tracing,
    };
    if entries.iter().any(needs_1_4) {
        writer.version = writer.version.max(version(4));
    }
    writer
}
