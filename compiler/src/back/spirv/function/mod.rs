//! The code of one function. It asks the module for the types, constants and capabilities it uses.

mod access;
mod arithmetic;
mod atomic;
mod build;
mod control;
mod convert;
mod debug;
mod handle;
mod image;
mod inline;
mod instruction;
mod matrix;
mod place;
mod prologue;
mod query;
mod raw;
mod sample;
mod stage;
mod wave;

use rspirv::spirv::{ExecutionMode, Op as Spv, StorageClass};
use rustc_hash::FxHashMap;

use self::control::Target;
use super::ModuleWriter;
use super::module::inline::Decorated;
use super::writer::{Id, Section, Words};
use crate::base::arena::Handle;
use crate::base::limits;
use crate::base::options::Stage;
use crate::base::source::Span;
use crate::middle::ir::debug::Site;
use crate::middle::ir::{Function, Passing, Value};

/// The state of the function that is being written.
pub(super) struct FunctionWriter<'w, 'a> {
    module: &'w mut ModuleWriter<'a>,
    function: &'w Function,
    code: Section,
    variables: Section,
    /// By the instruction's index.
    temporaries: Vec<Id>,
    /// By the slot's index; zero until it is declared.
    slots: Vec<Id>,
    first_parameter: Id,
    /// The function is only kept on request.
    is_uncalled: bool,
    /// The current instruction must not be fused or reordered.
    is_precise: bool,
    last_result: Id,
    /// Results of this block that may be used again.
    reusable: Vec<([u32; 3], Id)>,
    /// The operand of each `OpTranspose`, by its result.
    transposed: FxHashMap<Id, Id>,
    /// The element that each handle with a run-time index into a flattened array stands for.
    chosen_elements: Vec<(Value, u32)>,
    is_entry: bool,
    /// The current block has no terminator yet.
    is_open: bool,
    targets: Vec<Target>,
    depth: usize,
    /// The file and line of the last `OpLine` in this block.
    line: (Id, u32),
    /// The site of the current instruction, and the last that a debugger was told of.
    site: Option<Handle<Site>>,
    stated_site: Option<Handle<Site>>,
}

impl<'w, 'a> FunctionWriter<'w, 'a> {
    pub fn write(
        module: &'w mut ModuleWriter<'a>,
        handle: Handle<Function>,
        function: &'w Function,
    ) {
        let id = module.function_id(handle);
        module.span = function.span;
        let writer = Self {
            function,
            code: Section::default(),
            variables: Section::default(),
            temporaries: vec![0; function.instructions.len()],
            slots: vec![0; function.slots.len()],
            first_parameter: 0,
            is_uncalled: !module.usage.reaches(handle) || module.entry_point.is_export,
            is_precise: false,
            last_result: 0,
            reusable: Vec::new(),
            transposed: FxHashMap::default(),
            chosen_elements: Vec::new(),
            is_entry: id == module.entry_id,
            is_open: true,
            targets: Vec::new(),
            depth: 0,
            line: (0, 0),
            site: function.site,
            stated_site: None,
            module,
        };
        writer.define(id);
    }

    fn define(mut self, id: Id) {
        self.declare_signature(id);
        let annotation = self
            .module
            .inline
            .functions
            .get(&(self.function.name, self.function.span));
        self.module.apply(annotation.copied(), Decorated::Id(id));
        let label = self.module.writer.id();
        self.module.writer.functions.push(Spv::Label, &[label]);
        self.define_for_debugger(id);
        if self.is_entry {
            self.initialise_variables();
            // The whole entry point is the critical section of its rasterizer-ordered views.
            if self
                .module
                .modes
                .contains(&ExecutionMode::PixelInterlockOrderedEXT)
            {
                self.code.push(Spv::BeginInvocationInterlockEXT, &[]);
            }
        }
        self.region(&self.function.body);
        if self.is_open {
            self.leave(None);
        }
        self.module.writer.functions.append(&mut self.variables);
        self.module.writer.functions.append(&mut self.code);
        self.module.writer.functions.push(Spv::FunctionEnd, &[]);
    }

    /// Declares a variable of the current function.
    fn local(&mut self, ty: Id) -> Id {
        let pointer = self.module.pointer_type(StorageClass::Function, ty);
        let id = self.module.writer.id();
        (self.variables).push(Spv::Variable, &[pointer, id, StorageClass::Function as u32]);
        id
    }

    /// Records that the next instructions come from `span`.
    fn locate(&mut self, span: Span) {
        if span.is_none() {
            return;
        }
        self.module.span = span;
        if self.site.is_some() {
            self.locate_for_debugger(span);
        } else if self.module.options.records_lines()
            && let Some(location) = self.module.sources.location(span)
        {
            let file = self.module.file_ids.entry(location.file);
            let file = *file.or_insert_with(|| self.module.writer.string(location.file));
            if self.line != (file, location.line) {
                self.line = (file, location.line);
                self.code
                    .push(Spv::Line, &[file, location.line, location.column]);
            }
        }
    }

    fn declare_signature(&mut self, id: Id) {
        let function = self.function;
        let count = function.parameters.len();
        self.module
            .check_limit(count, limits::PARAMETERS, "parameters of a function");
        let mut types = Words::from_slice(&[self.module.type_id(function.result)]);
        for parameter in &function.parameters {
            let ty = self.module.type_id(parameter.ty);
            types.push(match parameter.passing {
                Passing::Value => ty,
                Passing::Reference => self.module.pointer_type(StorageClass::Function, ty),
            });
        }
        let ty = self.module.writer.ty(Spv::TypeFunction, &types);
        self.module
            .writer
            .functions
            .push(Spv::Function, &[types[0], id, 0, ty]);
        self.module
            .writer
            .name(id, &self.module.symbols[function.name]);
        self.first_parameter = self.module.writer.ids(count as u32);
        let ids = types[1..].iter().zip(self.first_parameter..);
        for (parameter, (&ty, id)) in function.parameters.iter().zip(ids) {
            self.module
                .writer
                .functions
                .push(Spv::FunctionParameter, &[ty, id]);
            self.module
                .writer
                .name(id, &self.module.symbols[parameter.name]);
            self.module.relax(id, parameter.ty);
        }
    }

    /// `what` needs neighbouring invocations: a pixel shader has them, and a compute shader can.
    fn require_derivatives(&mut self, what: &str) {
        match self.module.entry_point.stage {
            Stage::Pixel => {}
            Stage::Amplification | Stage::Mesh if self.module.options.nv_mesh_shaders => {
                self.wrong_stage(what, "those of `VK_EXT_mesh_shader`");
            }
            stage if stage.has_groups() && !self.is_uncalled => {
                self.module.require_compute_derivatives(what)
            }
            _ => self.wrong_stage(what, "pixel, compute, amplification and mesh shaders"),
        }
    }

    /// A function that is only kept on request may hold what the entry point's stage cannot use.
    #[cold]
    fn wrong_stage(&mut self, what: &str, allowed: &str) {
        if !self.is_uncalled {
            self.module.wrong_stage(what, allowed);
        }
    }
}
