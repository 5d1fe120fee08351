//! Running the threads of a launch.
//!
//! The threads of a workgroup take the entry point's statements together, one thread after another.
//! They go together into a statement that holds a barrier or a wave operation, and must then agree on
//! every branch. Nothing else is known about which threads run beside each other.

use super::memory::Memory;
use super::place::Place;
use super::statement::Flow;
use super::types::{Number, Shape, Type};
use super::value::{ONE, Value};
use super::{
    Evaluated, Machine, TARGET, Thread, Work, Written, intrinsic, require, undefined, unsupported,
};
use crate::syntax::{Kind, Node, part, words};

const MAX_THREADS: usize = 256;
const TEXEL_BYTES: usize = 16;
/// Some compilers take a shorter one, but a reduced program must be valid for all.
const POSITION: Type = Type::Numeric(Number::F32, Shape::Vector(4));

/// A thread, and how it left the entry point if it has.
struct Lane<'a> {
    thread: Thread<'a>,
    end: Flow,
}

fn is_barrier(node: &Node) -> bool {
    node.kind == Kind::Call && node.text == "GroupMemoryBarrierWithGroupSync"
}

fn is_wave_operation(node: &Node) -> bool {
    node.kind == Kind::Call && node.text.starts_with("Wave")
}

fn is_collective(node: &Node) -> bool {
    (node.descendants()).any(|node| is_barrier(node) || is_wave_operation(node))
}

impl<'a> Machine<'a> {
    pub fn run(&mut self) -> Evaluated<Written> {
        let Some(&entry) = self.functions.get(self.launch.entry.as_str()) else {
            return unsupported("a missing entry point");
        };
        let (groups, size) = match self.launch.work {
            Work::Groups(groups) => (groups, workgroup_size(entry)?),
            Work::Vertices(count) => (count, 1),
            Work::Pixels(width, height) => (width * height, 1),
        };
        require(
            (1..=MAX_THREADS).contains(&(groups * size)),
            "so many threads",
        )?;
        let is_compute = matches!(self.launch.work, Work::Groups(_));
        require(is_compute || !is_collective(entry), "waves in a draw")?;
        let target = self.memories.len();
        (self.memories).push(Memory::buffer(TARGET, &vec![0; groups * TEXEL_BYTES], true));
        for group in 0..groups {
            self.memories.iter_mut().for_each(Memory::start_group);
            let lanes = (0..size).map(|index| self.start(entry, group, index, size));
            let mut lanes = lanes.collect::<Evaluated<Vec<_>>>()?;
            self.together(&entry.children[part::BODY], &mut lanes)?;
            for lane in lanes.into_iter().filter(|lane| lane.end != Flow::Discard) {
                let result = self.result(entry, lane.end)?;
                if let (Work::Vertices(_), Type::Numeric(..)) = (self.launch.work, &result.ty) {
                    require(result.ty == POSITION, "a position of this type")?;
                }
                if let Work::Pixels(..) = self.launch.work {
                    let texel = Type::Numeric(Number::U32, Shape::Vector(4));
                    require(result.ty == texel, "a target of this type")?;
                    self.thread = lane.thread;
                    let place = Place::in_memory(target, texel, group * TEXEL_BYTES);
                    self.store(&place, result)?;
                }
            }
        }
        let outputs = (self.memories.drain(..))
            .filter(|memory| !memory.is_groupshared && !memory.written.is_empty());
        Ok(outputs
            .map(|memory| (memory.name, memory.written))
            .collect())
    }

    fn start(
        &mut self,
        entry: &'a Node,
        group: usize,
        index: usize,
        size: usize,
    ) -> Evaluated<Lane<'a>> {
        let number = group * size + index;
        self.thread = Thread {
            number,
            ..Thread::default()
        };
        for variable in self.statics.clone() {
            self.declare_local(variable)?;
            (self.thread.statics).append(&mut self.thread.frame.variables);
        }
        for parameter in &entry.children[part::PARAMETERS].children {
            let id =
                |x: usize| Value::numeric(Number::U32, Shape::Vector(3), [x as i128, 0, 0].map(Ok));
            let semantic = words(&parameter.children[part::SEMANTIC].text).next();
            let value = match (semantic.unwrap_or_default(), self.launch.work) {
                ("SV_DispatchThreadID", Work::Groups(_)) => id(number)?,
                ("SV_GroupThreadID" | "SV_GroupIndex", Work::Groups(_)) => id(index)?,
                ("SV_GroupID", Work::Groups(_)) | ("SV_VertexID", Work::Vertices(_)) => id(group)?,
                ("SV_Position", Work::Pixels(width, _)) => {
                    let is_whole = self.declared_type(parameter)? == POSITION;
                    require(is_whole, "a position of this type")?;
                    let centre = |whole: usize| whole as i128 * ONE + ONE / 2;
                    let position = [centre(group % width), centre(group / width), 0, ONE];
                    Value::numeric(Number::F32, Shape::Vector(4), position.map(Ok))?
                }
                _ => return unsupported("an input of the entry point"),
            };
            let ty = self.declared_type(parameter)?;
            let place = self.temporary(value.convert(&ty)?)?;
            self.thread.frame.variables.push((&parameter.text, place));
        }
        Ok(Lane {
            thread: std::mem::take(&mut self.thread),
            end: Flow::Next,
        })
    }

    /// What `work` gives in each thread that has not ended.
    fn each<T>(
        &mut self,
        lanes: &mut [Lane<'a>],
        mut work: impl FnMut(&mut Self, &mut Flow) -> Evaluated<T>,
    ) -> Evaluated<Vec<T>> {
        let running = lanes.iter_mut().filter(|lane| lane.end == Flow::Next);
        let switch = |lane: &mut Lane<'a>| {
            std::mem::swap(&mut self.thread, &mut lane.thread);
            let result = work(self, &mut lane.end);
            std::mem::swap(&mut self.thread, &mut lane.thread);
            result
        };
        running.map(switch).collect()
    }

    fn together(&mut self, node: &'a Node, lanes: &mut [Lane<'a>]) -> Evaluated<()> {
        self.count_statement()?;
        let names = |lane: &Lane<'_>| lane.thread.frame.variables.len();
        let outer: Vec<_> = lanes.iter().map(names).collect();
        match (node.kind, node.children.as_slice()) {
            (Kind::Block, statements) => {
                (statements.iter()).try_for_each(|each| self.together(each, lanes))?;
            }
            (Kind::For, [first, condition, step, body]) if is_collective(body) => {
                self.together(first, lanes)?;
                while self.agree(condition, lanes)? {
                    self.together(body, lanes)?;
                    self.each(lanes, |machine, _| machine.value(step))?;
                }
            }
            (Kind::If, [condition, yes, no]) if is_collective(yes) || is_collective(no) => {
                let chosen = if self.agree(condition, lanes)? {
                    yes
                } else {
                    no
                };
                self.together(chosen, lanes)?;
            }
            (Kind::Effect, [call]) if is_barrier(call) => {
                if lanes.iter().any(|lane| lane.end != Flow::Next) {
                    return undefined("a thread ends before a barrier");
                }
                self.memories.iter_mut().for_each(Memory::synchronise);
            }
            _ => return self.separately(node, lanes),
        }
        for (lane, names) in lanes.iter_mut().zip(outer) {
            lane.thread.frame.variables.truncate(names);
        }
        Ok(())
    }

    fn agree(&mut self, condition: &'a Node, lanes: &mut [Lane<'a>]) -> Evaluated<bool> {
        let truths = self.each(lanes, |machine, _| machine.holds(condition))?;
        match (truths.contains(&true), truths.contains(&false)) {
            (true, true) => undefined("threads part before a barrier or a wave operation"),
            (truth, _) => Ok(truth),
        }
    }

    fn separately(&mut self, node: &'a Node, lanes: &mut [Lane<'a>]) -> Evaluated<()> {
        let evaluated_once = match node.kind {
            Kind::Effect | Kind::Variable => Some(node),
            Kind::If => node.children.first(),
            _ => None,
        };
        let calls = evaluated_once.into_iter().flat_map(Node::descendants);
        let calls: Vec<_> = calls.filter(|node| is_wave_operation(node)).collect();
        for call in calls.into_iter().rev() {
            self.exchange(call, lanes)?;
        }
        self.each(lanes, |machine, end| {
            *end = machine.execute(node)?;
            machine.thread.exchanged.clear();
            let leaves_a_loop = matches!(end, Flow::Break | Flow::Continue);
            require(!leaves_a_loop, "a jump past a barrier")
        })?;
        Ok(())
    }

    /// Leaves the result of a wave operation with each thread.
    fn exchange(&mut self, call: &'a Node, lanes: &mut [Lane<'a>]) -> Evaluated<()> {
        self.has_waves = true;
        let all_run = lanes.iter().all(|lane| lane.end == Flow::Next);
        require(all_run, "a wave operation after a thread has ended")?;
        let arguments = self.each(lanes, |machine, _| machine.values(&call.children))?;
        let waves = arguments.chunks(self.wave_size);
        for (wave, lanes) in waves.zip(lanes.chunks_mut(self.wave_size)) {
            for (index, lane) in lanes.iter_mut().enumerate() {
                let result = intrinsic::wave(&call.text, wave, index)?;
                lane.thread.exchanged.push((call, result));
            }
        }
        Ok(())
    }
}

fn workgroup_size(entry: &Node) -> Evaluated<usize> {
    let attribute = entry.qualifiers().find(|word| word.contains("numthreads"));
    match words(attribute.unwrap_or_default()).collect::<Vec<_>>()[..] {
        [_, width, "1", "1"] if let Ok(width) = width.parse::<u16>() => Ok(width.into()),
        _ => unsupported("a workgroup of this shape"),
    }
}
