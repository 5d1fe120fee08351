//! Function cases: the steps that call `test` in one stage and check what it gives.

use super::calls::{self, Call, Supply};
use super::declarations::Declarations;
use super::driver::{self, Carrier, Driver, ENTRY, ROW_LENGTH};
use super::expect::{UNWRITTEN, tolerance};
use super::signature::{Known, Signature, forwarder};
use super::{Host, Reader};
use crate::case::{
    Buffer, Calls, Check, Dispatch, Draw, Expected, Format, Region, ResourceKind, Shader, Source,
    Stage, Step, Target, Texture, Tolerance, Topology,
};
use crate::compile::Compiler;
use crate::read::document::{Mistake, Node, Read};

/// Each literal call copies the body, so this bounds the shader that a file can ask for.
const MAX_LITERAL_SOURCE_BYTES: usize = 16 << 20;

impl Reader<'_> {
    pub(super) fn function_case(&mut self, stage: Stage, supply: Supply) -> Read<()> {
        let (root, files) = (self.root, self.files);
        let whole = Shader {
            path: files.shader_path.clone(),
            source: Source::Hlsl(files.shader.clone()),
            stage,
            entry: ENTRY.into(),
            settings: self.settings.clone(),
        };
        let known = Known::new(Box::new(move || match Compiler::Hlslc.preprocess(&whole) {
            Ok(text) => Ok(Declarations::read(&text)),
            Err(stop) => Err(stop.message().to_owned()),
        }));
        let forward = |name: &Node| name.locate(forwarder(name.text()?, &known));
        let shader =
            files.shader.clone() + &root.optional("function", forward)?.unwrap_or_default();
        let signature = Signature::read(&shader, &self.settings.defines, &known)
            .map_err(|(line, text)| Mistake(format!("{}:{line}: {text}", files.shader_name)))?;
        let (calls, intrinsic) = match root.one_of(&["calls", "sweep"])? {
            Some(("calls", table)) => (calls::read_table(table, &signature, self.values)?, None),
            Some((_, sweep)) => {
                let (calls, intrinsic) = calls::read_sweep(sweep, &signature, supply)?;
                (calls, Some(intrinsic))
            }
            None if signature.parameters.is_empty() && signature.result.is_none() => {
                (Vec::new(), None)
            }
            None => return Err(root.mistake("`test` needs `calls` or `[sweep]`")),
        };
        let results = || calls.iter().flat_map(|call| &call.results);
        // A call is then made once for each of its words, so it must have no other effect to check.
        let has_varyings = stage == Stage::Vertex
            && self.host == Host::Browser
            && root.get("expect").is_none()
            && results().next().is_some()
            && results().all(|value| Carrier::of(value.scalar) == Carrier::Word);
        let driver = Driver {
            signature: &signature,
            values: self.values,
            has_varyings,
        };
        let (run, count) = match supply {
            Supply::Buffer => {
                self.add_arguments(&calls)?;
                (driver.with_buffers(), calls.len().max(1) as u32)
            }
            Supply::Literals if calls.len() * signature.body.len() > MAX_LITERAL_SOURCE_BYTES => {
                return Err(root.mistake("there are too many calls to write out as literals"));
            }
            Supply::Literals => (driver.with_literals(&calls), 1),
        };
        let checks = self.result_checks(&signature, &calls, intrinsic, supply)?;
        if has_varyings {
            let words = results().count() as u32;
            let entry_point = driver::varying_entry_point(count, words);
            self.draw_words(format!("{shader}\n{run}{entry_point}"), words)?;
        } else {
            let entry_point = driver::entry_point(stage, count);
            self.invoke(stage, format!("{shader}\n{run}{entry_point}"), count)?;
        }
        self.case.steps.extend(checks.into_iter().map(Step::Check));
        Ok(())
    }

    fn add_arguments(&mut self, calls: &[Call]) -> Read<()> {
        for carrier in Carrier::ALL {
            let mut bytes = Vec::new();
            for &(scalar, bits) in calls.iter().flat_map(|call| &call.arguments) {
                if Carrier::of(scalar) == carrier {
                    carrier.scalar().append(bits, &mut bytes);
                }
            }
            if !bytes.is_empty() {
                let buffer = ResourceKind::Buffer(Buffer::new(bytes));
                self.declare(&carrier.arguments(), buffer, self.root)?;
            }
        }
        Ok(())
    }

    fn result_checks(
        &mut self,
        signature: &Signature<'_>,
        calls: &[Call],
        intrinsic: Option<&str>,
        supply: Supply,
    ) -> Read<Vec<Check>> {
        let table: &Node = (self.root.get("calls").or(self.root.get("sweep"))).unwrap_or(self.root);
        let mut checks = Vec::new();
        for carrier in Carrier::ALL {
            let (values, names): (Vec<_>, Vec<_>) = calls
                .iter()
                .flat_map(|call| {
                    let names = result_names(signature, call, intrinsic.is_some());
                    call.results.iter().cloned().zip(names)
                })
                .filter(|(value, _)| Carrier::of(value.scalar) == carrier)
                .unzip();
            let length = values.len() * carrier.scalar().size();
            if length == 0 {
                continue;
            }
            let buffer = ResourceKind::Buffer(Buffer::new(vec![UNWRITTEN; length]));
            checks.push(Check {
                label: format!("test ({})", table.place()),
                resource: self.declare(&carrier.results(), buffer, table)?,
                region: Region::Bytes { offset: 0, length },
                expected: Expected::Calls(Calls {
                    values,
                    names,
                    swept: intrinsic.map(|name| {
                        (
                            name.into(),
                            calls.iter().flat_map(Call::by_component).collect(),
                        )
                    }),
                    // Literals measure the compiler's folding, and not the adapter.
                    intrinsic: intrinsic
                        .filter(|_| supply == Supply::Buffer)
                        .map(str::to_owned),
                }),
                tolerance: tolerance(self.root)?.unwrap_or(Tolerance::ulps(0)),
            });
        }
        Ok(checks)
    }

    /// Adds the step that draws a point for each word of the results, all on one pixel.
    fn draw_words(&mut self, source: String, words: u32) -> Read<()> {
        let [vertex, pixel] = [(source, Stage::Vertex), (driver::collector(), Stage::Pixel)]
            .map(|(source, stage)| self.add_shader(source, stage, ENTRY));
        let target = ResourceKind::Texture(Texture::new(Format::RGBA8_UNORM, 1, 1));
        let draw = Draw {
            arguments: self.arguments(None)?,
            vertices: 0..words,
            topology: Topology::PointList,
            targets: vec![Some(Target::new(self.case.add_resource("target", target)))],
            ..Draw::new(vertex, Some(pixel))
        };
        self.case.steps.push(Step::Draw(Box::new(draw)));
        Ok(())
    }

    /// Adds the step that runs the entry point at least `count` times.
    fn invoke(&mut self, stage: Stage, source: String, count: u32) -> Read<()> {
        let shader = self.add_shader(source, stage, ENTRY);
        let arguments = self.arguments(None)?;
        let (width, height) = (count.min(ROW_LENGTH), count.div_ceil(ROW_LENGTH));
        let step = match stage {
            Stage::Vertex => Step::Draw(Box::new(Draw {
                arguments,
                vertices: 0..count.next_multiple_of(3),
                ..Draw::new(shader, None)
            })),
            Stage::Pixel => {
                let target = Texture::new(Format::RGBA8_UNORM, width, height);
                let texture = (self.case).add_resource("target", ResourceKind::Texture(target));
                Step::Draw(Box::new(Draw {
                    arguments,
                    targets: vec![Some(Target::new(texture))],
                    ..Draw::new(self.covering_vertex_shader(), Some(shader))
                }))
            }
            _ => Step::Dispatch(Dispatch {
                shader,
                arguments,
                groups: [width, height, 1],
                indirect: None,
            }),
        };
        self.case.steps.push(step);
        Ok(())
    }
}

/// What produced each result, such as `test([1.0, 2.0], 3).y`. A sweep's components are calls
/// of their own, so each is named by its own arguments.
fn result_names(signature: &Signature<'_>, call: &Call, is_sweep: bool) -> Vec<String> {
    let show = |&(scalar, bits): &(crate::case::Scalar, u64)| scalar.show(bits);
    if is_sweep {
        let width = call.results.len();
        let name = |component| {
            let arguments = call.arguments.iter().skip(component).step_by(width);
            format!(
                "test({})",
                arguments.map(show).collect::<Vec<_>>().join(", ")
            )
        };
        return (0..width).map(name).collect();
    }
    let mut arguments = call.arguments.iter().map(show);
    let list = signature.inputs().map(|input| {
        let components: Vec<_> = arguments.by_ref().take(input.components()).collect();
        match components.as_slice() {
            [scalar] => scalar.clone(),
            [first @ .., _] if first.len() >= 16 => format!("[{}, ...]", first[..4].join(", ")),
            _ => format!("[{}]", components.join(", ")),
        }
    });
    let call = format!("test({})", list.collect::<Vec<_>>().join(", "));
    let mut names = Vec::new();
    for output in signature.outputs() {
        let is_result = (signature.result.as_ref()).is_some_and(|r| std::ptr::eq(r, output));
        let name = if is_result {
            call.clone()
        } else {
            format!("{call}: {}", output.name)
        };
        names.extend((0..output.components()).map(|index| name.clone() + &output.selector(index)));
    }
    names
}
