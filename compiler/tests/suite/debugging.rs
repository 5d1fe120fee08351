//! Source-level debug information, read as a debugger reads it.

use std::collections::HashMap;

use hlslc::{DebugInformation, Options};
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};

use crate::shaders::compile_with;

const SHADER: &str = "\
float brighten(float level, inout float total) {
    float twice = level * 2;
    total += twice;
    return twice;
}
struct Input { float2 at : AT; float unused : UNUSED; };
float4 main(Input input) : SV_Target {
    float sum = 0.5;
    for (int i = 0; i < 3; i++) {
        sum *= brighten(input.at.x, sum);
    }
    return sum;
}";

/// A variable is given a value.
#[derive(Debug, PartialEq)]
struct Step {
    variable: String,
    declared: u32,
    /// The instruction that computes the value.
    value: Op,
    /// Each function and its current line, innermost first.
    stack: String,
}

/// By result id, each instruction's opcode and the words after that id.
#[derive(Default)]
struct Module(HashMap<u32, (Op, Vec<u32>)>, Vec<u32>);

impl Module {
    fn new(words: &[u32]) -> Self {
        let (mut module, mut rest) = (Self::default(), &words[5..]);
        while let Some(&first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at(first as usize >> 16);
            let op = Op::from_u32(first & 0xffff).unwrap();
            let operands = rspirv::grammar::INSTRUCTION_TABLE.get(op).operands.iter();
            let mut kinds = operands.map(|operand| operand.kind);
            if let Some(at) = kinds.position(|kind| kind == rspirv::grammar::OperandKind::IdResult)
            {
                module
                    .0
                    .insert(instruction[at + 1], (op, instruction[at + 2..].to_vec()));
                module.1.push(instruction[at + 1]);
            }
        }
        module
    }

    fn debug(&self, id: u32) -> Option<(Debug, &[u32])> {
        let (op, words) = &self.0[&id];
        (*op == Op::ExtInst).then(|| Some((Debug::from_u32(words[1])?, &words[2..])))?
    }

    fn number(&self, id: u32) -> u32 {
        self.0[&id].1[0]
    }

    fn text(&self, id: u32) -> String {
        let bytes = self.0[&id].1.iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).unwrap()
    }

    /// `site` is a scope, and perhaps where it was inlined.
    fn stack(&self, site: &[u32], line: u32) -> String {
        match self.debug(site[0]).unwrap() {
            (Debug::DebugLexicalBlock, block) => {
                self.stack(&[&block[3..4], &site[1..]].concat(), line)
            }
            (_, function) => {
                let call = site.get(1).map(|&call| self.debug(call).unwrap().1);
                let outer = call.map(|call| self.stack(&call[1..], self.number(call[0])));
                format!(
                    "{}:{line} {}",
                    self.text(function[0]),
                    outer.unwrap_or_default()
                )
            }
        }
    }

    fn steps(&self) -> Vec<Step> {
        let (mut site, mut line, mut steps) = (&[][..], 0, Vec::new());
        for (op, operands) in self.1.iter().filter_map(|&id| self.debug(id)) {
            match op {
                Debug::DebugScope => site = operands,
                Debug::DebugLine => line = self.number(operands[1]),
                Debug::DebugValue => {
                    let variable = self.debug(operands[0]).unwrap().1;
                    let path = operands[3..]
                        .iter()
                        .map(|&index| format!(".{}", self.number(index)));
                    steps.push(Step {
                        variable: self.text(variable[0]) + &String::from_iter(path),
                        declared: self.number(variable[3]),
                        value: self.0[&operands[1]].0,
                        stack: self.stack(site, line).trim_end().to_owned(),
                    });
                }
                _ => {}
            }
        }
        steps
    }

    fn source(&self) -> String {
        let pieces = self.1.iter().filter_map(|&id| match self.debug(id)? {
            (Debug::DebugSource, &[_, text]) | (Debug::DebugSourceContinued, &[text]) => {
                Some(self.text(text))
            }
            _ => None,
        });
        pieces.collect()
    }
}

fn options(debug_information: DebugInformation) -> Options {
    let mut options = Options::default();
    options.debug_information = debug_information;
    options
}

fn debugged(source: &str, options: &Options) -> Module {
    Module::new(compile_with(source, options).words())
}

#[track_caller]
fn assert_step(steps: &[Step], variable: &str, declared: u32, value: Op, stack: &str) {
    let (variable, stack) = (variable.to_owned(), stack.to_owned());
    let step = Step {
        variable,
        declared,
        value,
        stack,
    };
    assert!(steps.contains(&step), "no {step:?} in {steps:#?}");
}

#[test]
fn a_local_and_an_inlined_call_lead_back_to_their_lines() {
    let steps = debugged(SHADER, &options(DebugInformation::WithSource)).steps();
    let (in_main, called) = ("__hlslc_setup:7", "main:10 __hlslc_setup:7");
    assert_step(&steps, "input.0", 7, Op::Load, &format!("main:7 {in_main}"));
    assert_step(&steps, "sum", 8, Op::Constant, &format!("main:8 {in_main}"));
    assert_step(&steps, "i", 9, Op::IAdd, &format!("main:9 {in_main}"));
    assert_step(
        &steps,
        "twice",
        2,
        Op::FMul,
        &format!("brighten:2 {called}"),
    );
    assert_step(
        &steps,
        "total",
        1,
        Op::FAdd,
        &format!("brighten:3 {called}"),
    );
    assert_step(&steps, "sum", 8, Op::FMul, called);
}

#[test]
fn without_optimisation_a_function_has_its_own_scope() {
    let mut options = options(DebugInformation::WithoutSource);
    options.optimise = false;
    let module = debugged(&format!("#line 101\n{SHADER}"), &options);
    assert_step(&module.steps(), "twice", 102, Op::Load, "brighten:102");
    assert_step(&module.steps(), "input.1", 107, Op::Load, "main:107");
    assert_eq!(module.source(), "");
}

#[test]
fn a_long_source_is_embedded_whole() {
    let source = format!("#line 101\n// {}\n{SHADER}", "é".repeat(200_000));
    let module = debugged(&source, &options(DebugInformation::WithSource));
    assert!(module.source() == source);
    assert!(
        module
            .steps()
            .iter()
            .any(|step| step.variable == "twice" && step.declared == 4)
    );
}

#[test]
fn dead_variables_add_no_binding_input_or_capability() {
    let source = "
        Texture2D unread; RWStructuredBuffer<float> sink;
        void add(inout float total) { total += 1; }
        void main(float2 at : AT, float idle : IDLE) {
            double wide = 2; float4 texel = unread[uint2(at)]; float copy = idle;
            add(sink[uint(at.x)]);
        }";
    let mut options = options(DebugInformation::None);
    options.stage = Some(hlslc::Stage::Pixel);
    let plain = compile_with(source, &options);
    options.debug_information = DebugInformation::WithSource;
    let debugged = compile_with(source, &options);
    assert_eq!(
        plain.reflection().to_json(),
        debugged.reflection().to_json()
    );
    assert!(
        !hlslc::listing(debugged.words())
            .unwrap()
            .contains("Float64")
    );
}

#[test]
fn a_view_of_a_native_heap_has_no_variable_to_describe() {
    let source = "float4 main() : SV_Target { Texture2D t = ResourceDescriptorHeap[3]; return t[int2(0, 0)]; }";
    let mut options = options(DebugInformation::WithSource);
    options.conventions.native_heaps = true;
    let shader = hlslc::Compiler::new().compile(hlslc::Source::text("a.hlsl", source), &options);
    let listing = hlslc::listing(shader.unwrap().words()).unwrap();
    assert!(listing.contains("DebugFunction") && !listing.contains("DebugGlobalVariable"));
}

#[test]
fn the_suites_shaders_keep_their_interfaces() {
    let mut compared = 0;
    for text in crate::suite_shaders().concat() {
        let compile = |kind| {
            hlslc::Compiler::new().compile(hlslc::Source::text("a.hlsl", &text), &options(kind))
        };
        if let Ok(plain) = compile(DebugInformation::None) {
            let debugged = compile(DebugInformation::WithSource).unwrap();
            assert_eq!(
                plain.reflection().to_json(),
                debugged.reflection().to_json(),
                "{text}"
            );
            compared += 1;
        }
    }
    assert!(compared > 50, "only {compared} compiled");
}
