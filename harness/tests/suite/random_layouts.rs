//! A shader reads and writes each scalar of a random struct where reflection says that it lies.
//!
//! The compiler's own tests hold reflection to the layout rules. This holds the generated addresses
//! to reflection, for typed buffers and for those that the module sees as words.

use hlslc::reflection::{Data, DataShape};
use hlslc::{BufferLayout, Compiler, Options, Source};

use crate::sandbox::{Sandbox, finish};

const LAYOUTS: [(&str, BufferLayout); 4] = [
    ("default", BufferLayout::Relaxed),
    ("directx", BufferLayout::DirectX),
    ("gl", BufferLayout::Gl),
    ("scalar", BufferLayout::Scalar),
];

#[test]
fn random_structs_are_copied_between_layouts() {
    let count = std::env::var("RANDOM_LAYOUTS").map_or(16, |text| text.parse().unwrap());
    let suite = Sandbox::new();
    for seed in 0..count {
        let (shader, case) = generate(seed);
        suite.case(&format!("random/seed_{seed}"), shader, case);
    }
    let run = finish(suite.program().arg("run"));
    let ran = run.expect(0, &[]).text.matches("test random/seed_").count();
    assert!(ran >= count, "{}", run.text);
}

struct Generator {
    state: u64,
    structs: Vec<String>,
}

impl Generator {
    fn below(&mut self, bound: u64) -> u64 {
        self.state += 1 << 32;
        xxhash_rust::xxh3::xxh3_64(&self.state.to_le_bytes()) % bound
    }

    /// Declares a struct after those that it holds, and returns its name.
    fn structure(&mut self, depth: u32) -> String {
        let mut members = String::new();
        for index in 0..1 + self.below(3) {
            let scalar = ["float", "float", "int", "uint"][self.below(4) as usize];
            let (rows, columns) = (1 + self.below(4), 1 + self.below(4));
            let ty = match self.below(6) {
                0 if depth > 0 => self.structure(depth - 1),
                1 => format!("row_major {scalar}{rows}x{columns}"),
                2 => format!("column_major {scalar}{rows}x{columns}"),
                _ => format!("{scalar}{columns}"),
            };
            let length = ["", "", "", "[1]", "[2]"][self.below(5) as usize];
            members += &format!("{ty} m{index}{length}; ");
        }
        let name = format!("S{}", self.structs.len());
        self.structs
            .push(format!("struct {name} {{ {members}}};\n"));
        name
    }
}

/// The path of each scalar, with every index left to run time, and the word at which it lies.
fn scalars(data: &Data, path: &str, offset: u32) -> Vec<(String, usize)> {
    let at = |index| format!("[zero + {index}]");
    let scalar =
        |indices: String, distance| (format!("{path}{indices}"), (offset + distance) as usize / 4);
    match &data.shape {
        DataShape::Vector { components, .. } => (0..*components)
            .map(|index| scalar(at(index), index * 4))
            .collect(),
        DataShape::Matrix {
            rows,
            columns,
            row_stride,
            column_stride,
            ..
        } => (0..rows * columns)
            .map(|index| (index / columns, index % columns))
            .map(|(row, column)| {
                scalar(
                    at(row) + &at(column),
                    row * row_stride + column * column_stride,
                )
            })
            .collect(),
        DataShape::Array {
            element,
            length,
            stride,
            ..
        } => (0..length.unwrap())
            .flat_map(|index| {
                scalars(
                    element,
                    &format!("{path}{}", at(index)),
                    offset + index * stride,
                )
            })
            .collect(),
        DataShape::Struct { members, .. } => (members.iter())
            .flat_map(|it| scalars(&it.data, &format!("{path}.{}", it.name), offset + it.offset))
            .collect(),
        shape => panic!("{shape:?}"),
    }
}

/// A case that fills three elements from a constant buffer: whole, by scalars, and from the first.
fn generate(seed: usize) -> (String, String) {
    let mut generator = Generator {
        state: seed as u64,
        structs: Vec::new(),
    };
    let name = generator.structure(2);
    let start = format!(
        "{}ConstantBuffer<{name}> source; RWStructuredBuffer<{name}> results;
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupID) {{
        results[zero] = source; results[2] = results[zero];\n",
        generator.structs.concat()
    );
    let (layout_name, layout) = LAYOUTS[seed % 4];
    let mut options = Options::default();
    options.conventions.layout = layout;
    let shader = Compiler::new()
        .compile(Source::text("random.hlsl", &format!("{start}}}")), &options)
        .unwrap();
    let [source, results] =
        ["source", "results"].map(|name| shader.reflection().resource(name).unwrap());
    let [from, to] =
        [source, results].map(|buffer| scalars(buffer.contents.as_ref().unwrap(), "", 0));

    // As floats, the words from this one are ordinary numbers.
    const FIRST: usize = 0x4000_0000;
    let mut element = vec![0; results.stride.unwrap() as usize / 4];
    let mut copies = String::new();
    for ((path, from), (_, to)) in from.iter().zip(&to) {
        element[*to] = FIRST + from;
        copies += &format!("results[zero + 1]{path} = source{path};\n");
    }
    let end = FIRST + source.contents.as_ref().unwrap().size.div_ceil(16) as usize * 4;
    let case = format!(
        "layout = \"{layout_name}\"\ninput.source = [{{ range = [{FIRST}, {end}] }}]
        input.results.bytes = {}\nexpect.results = {:?}",
        element.len() * 12,
        element.repeat(3)
    );
    (format!("{start}{copies}}}"), case)
}
