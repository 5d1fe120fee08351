//! Shaders that the evaluator can run: their cases, and their reduction.
//!
//! The evaluator gives each candidate new expected values, so an edit may change what the shader
//! computes as long as the target still gets it wrong.

use std::collections::BTreeMap;

use toml::{Table, Value, toml};

use super::hazards::Hazards;
use super::target::{Symptom, Target, Targets, compiles};
use super::{Oracle, is_interrupted, names, shrink};
use crate::case::{Case, Check, Flag, Region, ResourceKind, Scalar, Slot, Stage, Step};
use crate::compare;
use crate::compile::Compiler;
use crate::evaluate::{self, Launch, Observed, TARGET, Work, Written};
use crate::execute::Readback;
use crate::save::{self, CaseText};
use crate::syntax::Node;
use crate::worker::Pool;

/// What a buffer that is only under `expect` starts as.
pub(crate) const UNWRITTEN: u8 = 0xcd;

/// A shader, how it is run, and what it must write.
#[derive(Clone)]
pub(crate) struct Program {
    pub file: Node,
    pub launch: Launch,
    pub written: Written,
}

struct Exact<'a> {
    pool: &'a Pool,
    target: &'a Target,
    symptom: &'a Symptom,
    witness: Option<Compiler>,
    best: Program,
}

impl Program {
    pub fn new(file: Node, launch: Launch) -> evaluate::Evaluated<Self> {
        let written = evaluate::evaluate(&file, &launch)?;
        Ok(Self {
            file,
            launch,
            written,
        })
    }

    /// `None` unless the evaluator can run the case's one step, and agrees with all that it expects.
    pub fn of_case(case: &Case, file: &Node) -> Option<Self> {
        let program = Self::new(file.clone(), launch(case)?).ok()?;
        let readbacks = (case.checks()).map(|check| readback(case, check, &program.written));
        let readbacks = readbacks.collect::<Option<Vec<_>>>()?;
        let comparisons = compare::compare(case, &readbacks).ok()?;
        let mut results = comparisons.iter().map(|each| &each.result);
        (results.all(|each| each.compared > 0 && each.wrong == 0)).then_some(program)
    }

    pub fn case_text(&self) -> CaseText {
        let (launch, settings) = (&self.launch, &self.launch.settings);
        let entry = launch.entry.as_str();
        let mut table = save::settings(settings);
        let (mut input, mut expect) = (Table::new(), Table::new());
        table.extend(match launch.work {
            Work::Groups(1) if entry == "main" => Table::new(),
            Work::Groups(count) => {
                toml! { dispatch = { entry = entry, groups = [(count as i64)] } }
            }
            Work::Vertices(count) => toml! { draw = { vertex = entry, vertices = (count as i64) } },
            Work::Pixels(width, height) => {
                let size = vec![width as i64, height as i64];
                input.insert(
                    TARGET.into(),
                    toml! { size = size format = "rgba32uint" }.into(),
                );
                let cells = (0..4 * width * height).map(|word| (4 * word, (Scalar::U32, 0)));
                expect.insert(TARGET.into(), self.expected(TARGET, cells.collect()).into());
                toml! { draw = { pixel = entry } }
            }
        });
        for buffer in evaluate::inputs(&self.file, launch).unwrap_or_default() {
            let Some(bytes) = launch.buffers.get(&buffer.name) else {
                continue;
            };
            let starts = (0..bytes.len() / buffer.stride).map(|index| index * buffer.stride);
            let mut cells = BTreeMap::new();
            for start in starts.filter(|_| buffer.is_writable) {
                for &(offset, number) in &buffer.components {
                    let (offset, scalar) = (start + offset, number.stored());
                    cells.insert(offset, (scalar, scalar.read(&bytes[offset..])));
                }
            }
            let is_whole = cells.values().map(|cell| cell.0.size()).sum::<usize>() == bytes.len();
            if !is_whole || bytes.iter().any(|&byte| byte != UNWRITTEN) {
                input.insert(buffer.name.clone(), save::words(bytes).into());
            }
            if !cells.is_empty() {
                expect.insert(
                    buffer.name.clone(),
                    self.expected(&buffer.name, cells).into(),
                );
            }
        }
        table.extend((!input.is_empty()).then(|| ("input".into(), input.into())));
        table.insert("expect".into(), expect.into());
        CaseText {
            shader: self.file.to_string(),
            comment: "The expected values are from Shadeproof's evaluator.".into(),
            expected: table,
        }
    }

    /// `cells` with what was written laid over them. Padding may hold anything.
    fn expected(&self, name: &str, mut cells: BTreeMap<usize, (Scalar, u64)>) -> Vec<Value> {
        for (&offset, &cell) in self.written.get(name).into_iter().flatten() {
            let covered = offset..offset + cell.0.size();
            let covered: Vec<_> = cells.range(covered).map(|(&offset, _)| offset).collect();
            covered.iter().for_each(|offset| _ = cells.remove(offset));
            cells.insert(offset, cell);
        }
        let cells = cells.into_iter();
        save::padded(
            cells.map(|(offset, (scalar, bits))| (offset, scalar, save::number(scalar, bits))),
        )
    }

    /// The smallest program that the search finds with the same symptom.
    pub fn reduce(
        self,
        pool: &Pool,
        (targets, target): (&Targets, &Target),
        symptom: &Symptom,
        report: &dyn Fn(&str),
    ) -> Self {
        let case = self.case_text().read().ok();
        let case = case.filter(|_| symptom.is_of_the_compiler());
        let mut entries = vec![self.launch.entry.clone()];
        entries.push("pixel_main".into());
        let mut oracle = Exact {
            pool,
            target,
            symptom,
            witness: case.and_then(|case| targets.witness(target, &case)),
            best: self,
        };
        oracle.simplify_launch();
        loop {
            shrink(oracle.best.file.clone(), &entries, &mut oracle, report);
            if !oracle.simplify_launch() {
                break;
            }
        }
        oracle.shorten_buffers();
        oracle.best
    }
}

impl Oracle for Exact<'_> {
    fn fails(&mut self, file: &Node, _: &str) -> bool {
        // The evaluator does not run the pixel shader that goes with a vertex shader.
        let is_broken = |file| Hazards::of(file).lacks_result("pixel_main");
        let is_vertex = matches!(self.best.launch.work, Work::Vertices(_));
        (!is_vertex || !is_broken(file) || is_broken(&self.best.file))
            && self.adopt(file.clone(), self.best.launch.clone())
    }

    fn observe(&self, file: &Node) -> Observed {
        evaluate::observe(file, &self.best.launch).unwrap_or_default()
    }
}

impl Exact<'_> {
    fn adopt(&mut self, file: Node, launch: Launch) -> bool {
        let Ok(program) = Program::new(file, launch) else {
            return false;
        };
        let Ok(case) = program.case_text().read() else {
            return false;
        };
        let fails = !is_interrupted()
            && self.target.symptom(self.pool, &case).as_ref() == Some(self.symptom)
            && self.witness.is_none_or(|witness| compiles(witness, &case))
            // Ctrl-C also reaches the worker, which then looks like a crash.
            && !is_interrupted();
        if fails {
            self.best = program;
        }
        fails
    }

    fn change_launch(&mut self, change: impl FnOnce(&mut Launch)) -> bool {
        let mut launch = self.best.launch.clone();
        change(&mut launch);
        launch != self.best.launch && self.adopt(self.best.file.clone(), launch)
    }

    /// Tries the default for each setting, and a single workgroup or pixel. Gives whether there is
    /// less work now, which may let more be cut.
    fn simplify_launch(&mut self) -> bool {
        for flag in self.best.launch.settings.flags.clone() {
            // A compiler that lacks the flag may read 16-bit types as others.
            let is_narrow = || self.best.file.to_string().contains("16_t");
            if flag != Flag::SixteenBitTypes || !is_narrow() {
                self.change_launch(|launch| launch.settings.flags.retain(|&other| other != flag));
            }
        }
        self.change_launch(|launch| launch.settings.layout = Default::default());
        self.change_launch(|launch| launch.settings.version = Default::default());
        self.change_launch(|launch| {
            launch.work = match launch.work {
                Work::Groups(_) => Work::Groups(1),
                Work::Pixels(..) => Work::Pixels(1, 1),
                vertices => vertices,
            }
        })
    }

    /// Cuts each buffer after the last element that is used.
    fn shorten_buffers(&mut self) {
        let Program { file, launch, .. } = self.best.clone();
        for buffer in evaluate::inputs(&file, &launch).unwrap_or_default() {
            let is_used = names::used(&file).any(|word| word == buffer.name);
            let whole = launch.buffers.get(&buffer.name).map_or(0, Vec::len);
            let cut = |launch: &mut Launch, count: usize| {
                let length = (count * buffer.stride).next_multiple_of(4);
                (launch.buffers.entry(buffer.name.clone())).and_modify(|all| all.truncate(length));
            };
            let is_too_few = |&count: &usize| {
                let mut shorter = launch.clone();
                cut(&mut shorter, count);
                is_used && evaluate::evaluate(&file, &shorter).is_err()
            };
            let counts: Vec<_> = (1..=whole / buffer.stride).collect();
            let count = 1 + counts.partition_point(is_too_few);
            self.change_launch(|launch| cut(launch, count));
        }
    }
}

/// Only for one dispatch or draw whose resources are plain buffers.
fn launch(case: &Case) -> Option<Launch> {
    let mut steps = case
        .steps
        .iter()
        .filter(|step| !matches!(step, Step::Check(_)));
    let (step, None) = (steps.next()?, steps.next()) else {
        return None;
    };
    let (shader, arguments, work) = match step {
        Step::Dispatch(dispatch) if let [groups, 1, 1] = dispatch.groups => (
            dispatch.shader,
            &dispatch.arguments,
            Work::Groups(groups as usize),
        ),
        Step::Draw(draw) if let [vertex, pixel] = draw.stages[..] => {
            let target = &case.resource(draw.attachments().next()?).kind;
            match (case.shader(vertex).path == case.shader(pixel).path, target) {
                (true, _) => (vertex, &draw.arguments, Work::Vertices(draw.vertices.len())),
                (false, ResourceKind::Texture(texture)) => {
                    let [width, height, _] = texture.size.map(|side| side as usize);
                    (pixel, &draw.arguments, Work::Pixels(width, height))
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    let mut buffers = BTreeMap::new();
    for binding in &arguments.bindings {
        if let (Slot::Name(name), &[resource]) = (&binding.slot, &binding.resources[..])
            && let ResourceKind::Buffer(buffer) = &case.resource(resource).kind
            && buffer.members.is_empty()
        {
            buffers.insert(name.clone(), buffer.bytes.clone());
        }
    }
    let shader = case.shader(shader);
    let mut settings = shader.settings.clone();
    settings.defines.clear();
    (shader.stage == Stage::Compute || !matches!(work, Work::Groups(_))).then(|| Launch {
        entry: shader.entry.clone(),
        work,
        settings,
        buffers,
    })
}

/// What the check would read after the evaluator's run.
fn readback(case: &Case, check: &Check, written: &Written) -> Option<Readback> {
    let resource = case.resource(check.resource);
    let mut bytes = resource.kind.bytes().to_vec();
    bytes.resize(resource.kind.size(), 0);
    for (&offset, &(scalar, bits)) in written.get(&resource.name).into_iter().flatten() {
        let place = bytes.get_mut(offset..offset + scalar.size())?;
        place.copy_from_slice(&bits.to_le_bytes()[..scalar.size()]);
    }
    let actual = match check.region {
        Region::Bytes { offset, length } => bytes.get(offset..offset + length)?.to_vec(),
        Region::Texels { origin, .. } if origin == [0; 3] => bytes,
        Region::Texels { .. } => return None,
    };
    let other = None;
    Some(Readback { actual, other })
}
