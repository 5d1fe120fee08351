//! A case in; its shaders compiled, and a [`Program`] for each step that runs any out.
//!
//! No adapter is involved, so whatever fails here is between the case and the compiler. Steps that
//! only compile, reject or preprocess are judged here. The case gains the resources that its
//! shaders need and that it leaves implicit, and its buffers gain their members and padding.

mod bind;
mod legal;
mod link;
mod verdicts;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use self::bind::Binder;
use crate::case::{
    Arguments, Attribute, Case, Draw, Flag, Format, ResourceId, ResourceKind, Shader, ShaderId,
    Slot, Stage, Step, Trace, Waves,
};
use crate::compile::{Compiler, Lowerings, register_of_binding};
use crate::reflect::{Amendment, Descriptor, Edits, Image, Interface, Variable, View};
use crate::results::Route;
use crate::stop::Stop;

/// A module as the compiler gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Module {
    pub shader: ShaderId,
    pub words: Vec<u32>,
}

/// The linked shaders of one step, and what they are given. Bindings are still the compiler's.
#[derive(Default)]
pub(crate) struct Program {
    /// In the order of the pipeline, or for rays in that of the shader table, each once.
    pub stages: Vec<LinkedStage>,
    pub bound: Vec<Bound>,
    pub push_constants: Option<ResourceId>,
    /// For each vertex buffer, the attributes that the shader reads and their locations.
    pub attributes: Vec<Vec<(u32, Attribute)>>,
    /// The indices of the targets that the pixel shader writes.
    pub written_targets: Vec<u32>,
}

pub(crate) struct LinkedStage {
    pub shader: ShaderId,
    pub stage: Stage,
    pub words: Vec<u32>,
    pub interface: Interface,
    pub waves: Waves,
}

impl LinkedStage {
    pub fn amend(&mut self, amendment: Amendment) {
        amendment.apply(&mut self.words, &mut self.interface);
    }

    /// What hlslc writes for a browser, with this stage's bindings, locations and constants.
    pub fn wgsl(&self) -> Result<String, Stop> {
        hlslc::browser_wgsl(self.words.clone(), self.interface.webgpu_features.clone())
            .map_err(|error| Stop::Refused(error.to_string()))
    }
}

/// A variable that is used, and its resources.
pub(crate) struct Bound {
    /// An index into [`Program::stages`].
    pub module: usize,
    pub stage: Stage,
    pub variable: Variable,
    pub resources: Vec<ResourceId>,
    /// The element that each resource is. Only a heap has gaps.
    pub elements: Vec<u32>,
    /// Of a combined sampler, one for each resource.
    pub samplers: Vec<ResourceId>,
}

struct Built {
    shader: ShaderId,
    lowerings: Lowerings,
    words: Vec<u32>,
    interface: Interface,
}

pub(crate) struct Preparer {
    compiler: Compiler,
    route: Route,
    is_for_browser: bool,
    built: Vec<Rc<Built>>,
    /// Every module so far, even where a later step fails.
    pub modules: Vec<Module>,
    /// What the harness did that a host program would not, without which the case would not run.
    pub notes: Vec<String>,
}

impl Preparer {
    pub fn new(compiler: Compiler, route: Route) -> Self {
        Self {
            compiler,
            route,
            is_for_browser: false,
            built: Vec::new(),
            modules: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// What a browser cannot express is [`Stop::Skip`].
    #[cfg(any(browser, test))]
    pub fn for_browser() -> Self {
        Self {
            is_for_browser: true,
            ..Self::new(Compiler::Hlslc, Route::Naga)
        }
    }

    /// The program of each step that has one.
    pub fn prepare(&mut self, case: &mut Case) -> Result<Vec<Option<Program>>, Stop> {
        let steps = std::mem::take(&mut case.steps);
        let programs = steps.iter().map(|step| self.step(case, step)).collect();
        case.steps = steps;
        programs
    }

    pub fn step(&mut self, case: &mut Case, step: &Step) -> Result<Option<Program>, Stop> {
        match step {
            Step::Dispatch(dispatch) => {
                let built = self.build(case, dispatch.shader, &dispatch.arguments)?;
                let mut program = Program::default();
                self.add_stage(
                    &mut program,
                    case,
                    &built,
                    &dispatch.arguments,
                    Edits::default(),
                )?;
                return Ok(Some(program));
            }
            Step::Draw(draw) => return self.draw(case, draw).map(Some),
            Step::Trace(trace) => return self.trace(case, trace).map(Some),
            Step::Compile(shader) => {
                let words = verdicts::compiles(self.compiler, case.shader(*shader))?;
                let shader = *shader;
                self.modules.push(Module { shader, words });
            }
            Step::Reject(rejection) => verdicts::rejects(self.compiler, case, rejection)?,
            Step::Preprocess(check) => verdicts::preprocesses(self.compiler, case, check)?,
            Step::Clear(..) | Step::Copy { .. } | Step::Check(_) => {}
        }
        Ok(None)
    }

    fn draw(&mut self, case: &mut Case, draw: &Draw) -> Result<Program, Stop> {
        let build = |&shader| self.build(case, shader, &draw.arguments);
        let stages = draw
            .stages
            .iter()
            .map(build)
            .collect::<Result<Vec<_>, _>>()?;
        legal::draw(case, draw)?;
        let interfaces: Vec<_> = (stages.iter())
            .map(|built| (case.shader(built.shader).stage, &built.interface))
            .collect();
        let mut program = Program::default();
        if let Some((Stage::Vertex, vertex)) = interfaces.first() {
            program.attributes = link::attributes(vertex, &draw.vertex_buffers)?;
        }
        if let Some((Stage::Pixel, pixel)) = interfaces.last() {
            program.written_targets = link::written_targets(pixel);
        }
        let edits = link::stages(&interfaces, self.route, &mut self.notes)?;
        for (built, edits) in stages.iter().zip(edits) {
            self.add_stage(&mut program, case, built, &draw.arguments, edits)?;
        }
        Ok(program)
    }

    fn trace(&mut self, case: &mut Case, trace: &Trace) -> Result<Program, Stop> {
        let mut program = Program::default();
        for record in trace.tables().into_iter().flatten() {
            for &shader in &record.shaders {
                let built = self.build(case, shader, &trace.arguments)?;
                bind::record(case, record, &built.interface)?;
                if program.stages.iter().all(|stage| stage.shader != shader) {
                    self.add_stage(
                        &mut program,
                        case,
                        &built,
                        &trace.arguments,
                        Edits::default(),
                    )?;
                }
            }
        }
        Ok(program)
    }

    fn add_stage(
        &self,
        program: &mut Program,
        case: &mut Case,
        built: &Built,
        arguments: &Arguments,
        mut edits: Edits,
    ) -> Result<(), Stop> {
        let own = arguments
            .stages
            .iter()
            .rfind(|(shader, _)| *shader == built.shader);
        let own = own.map(|(_, own)| own.clone()).unwrap_or_default();
        for &(number, value) in arguments.constants.iter().chain(&own.constants) {
            for &constant in built
                .interface
                .constants
                .iter()
                .filter(|c| c.number == number)
            {
                let bits = value.bits(constant.scalar).ok_or_else(|| {
                    let scalar = constant.scalar.description();
                    Stop::Refused(format!(
                        "constant {number} is {scalar}, and {value} does not fit"
                    ))
                })?;
                edits.specialise(constant, bits);
            }
        }
        let words = edits.apply(&built.words);
        let (mut interface, stage) = (built.interface.clone(), case.shader(built.shader).stage);
        if !(arguments.constants.is_empty() && own.constants.is_empty()) {
            let entry = &case.shader(built.shader).entry;
            let specialised = Interface::of_entry(&words, entry, stage).map_err(Stop::Refused)?;
            // A constant may be the size of a group, or the length of an array of resources.
            interface.workgroup_size = specialised.workgroup_size;
            for variable in &mut interface.variables {
                let same = specialised.variables.iter().find(|it| it.id == variable.id);
                variable.count = same.map_or(variable.count, |same| same.count);
            }
        }
        let mut binder = Binder {
            case,
            arguments,
            interface: &interface,
            route: self.route,
        };
        for variable in interface.variables.iter().filter(|variable| variable.used) {
            match variable.descriptor {
                Descriptor::ShaderRecord => {}
                Descriptor::PushConstants => {
                    program.push_constants = Some(binder.resources(variable)?[0]);
                }
                _ => program
                    .bound
                    .push(binder.bind(variable, program.stages.len(), stage)?),
            }
        }
        let mut linked = LinkedStage {
            shader: built.shader,
            stage,
            words,
            interface,
            waves: own.waves,
        };
        // naga reads none of these modes.
        if self.route != Route::Naga {
            for &control in &case.float_controls {
                linked.amend(Amendment::FloatControl(control));
            }
            if (case.shader(built.shader).settings.flags).contains(&Flag::MaximalReconvergence) {
                linked.amend(Amendment::MaximalReconvergence);
            }
        }
        program.stages.push(linked);
        Ok(())
    }

    /// Compiles a shader, and again if what it turns out to be bound to changes how.
    fn build(
        &mut self,
        case: &Case,
        id: ShaderId,
        arguments: &Arguments,
    ) -> Result<Rc<Built>, Stop> {
        let mut slots = arguments.bindings.iter().map(|binding| &binding.slot);
        let mut lowerings = Lowerings {
            registers: slots.any(|slot| matches!(slot, Slot::Register(_))),
            browser: self.is_for_browser,
            ..Lowerings::default()
        };
        let first = self.compile(case, id, &lowerings)?;
        if self.compiler != Compiler::Hlslc {
            return Ok(first);
        }
        for variable in first.interface.variables.iter().filter(|v| v.used) {
            lowerings.textures_1d |=
                self.route != Route::Native && variable.image().is_some_and(is_1d_array);
            let given = bind::given(case, arguments, variable);
            let format = given.iter().flatten().find_map(|&id| format_of(case, id));
            if let (Some(declared), Some(format)) = (variable.format, format)
                && declared != format.image_format()
            {
                lowerings
                    .formats
                    .push((variable.array_and_element().0.to_owned(), format));
            }
        }
        self.compile(case, id, &lowerings)
    }

    /// hlslc names the sampler of a `vk::combinedImageSampler` pair only where it splits the pair.
    fn find_partners(&self, shader: &Shader, interface: &mut Interface) -> Result<(), Stop> {
        let is_combined =
            |variable: &&mut Variable| matches!(variable.descriptor, Descriptor::Combined(_));
        let combined: Vec<_> = interface.variables.iter_mut().filter(is_combined).collect();
        if combined.is_empty() {
            return Ok(());
        }
        let compiled = (self.compiler).compile(shader, Route::Spirv, &Lowerings::default())?;
        let mut split = Interface::of_entry(&compiled.words, &shader.entry, shader.stage)
            .map_err(Stop::Refused)?;
        if let Some(reflection) = &compiled.reflection {
            split.annotate(reflection);
        }
        for variable in combined {
            let is_partner = |each: &&Variable| {
                each.descriptor == Descriptor::Sampler
                    && (each.set, each.binding) == (variable.set, variable.binding)
            };
            variable.partner = split
                .variables
                .iter()
                .find(is_partner)
                .cloned()
                .map(Box::new);
        }
        Ok(())
    }

    fn compile(
        &mut self,
        case: &Case,
        shader: ShaderId,
        lowerings: &Lowerings,
    ) -> Result<Rc<Built>, Stop> {
        let is_same = |built: &&Rc<Built>| built.shader == shader && built.lowerings == *lowerings;
        if let Some(built) = self.built.iter().find(is_same) {
            return Ok(built.clone());
        }
        let compiled = (self.compiler).compile(case.shader(shader), self.route, lowerings)?;
        let words = compiled.words.clone();
        self.modules.push(Module { shader, words });
        let Shader { entry, stage, .. } = case.shader(shader);
        let mut interface =
            Interface::of_entry(&compiled.words, entry, *stage).map_err(Stop::Refused)?;
        if let Some(reflection) = &compiled.reflection {
            interface.annotate(reflection);
            self.find_partners(case.shader(shader), &mut interface)?;
        } else if lowerings.registers {
            for variable in &mut interface.variables {
                variable.register = register_of_binding(variable.set, variable.binding);
            }
        }
        let built = Rc::new(Built {
            shader,
            lowerings: lowerings.clone(),
            words: compiled.words,
            interface,
        });
        self.built.push(built.clone());
        Ok(built)
    }
}

fn is_1d_array(image: Image) -> bool {
    image.view == View::One && image.arrayed
}

fn format_of(case: &Case, resource: ResourceId) -> Option<Format> {
    match &case.resource(case.whole(resource)).kind {
        ResourceKind::Buffer(buffer) => buffer.format,
        ResourceKind::Texture(texture) => Some(texture.format),
        _ => None,
    }
}
