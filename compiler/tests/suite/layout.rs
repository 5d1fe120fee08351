//! Random structs have the offsets that the rules in docs/resources.md give.
//!
//! The rules are restated here a scalar at a time, and compared with reflection and with the
//! module's own decorations.

use hlslc::reflection::{Data, DataShape, Lowering, ScalarType};
use hlslc::{BufferLayout, Options, Target};
use rspirv::dr::{Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::shaders::{compile_with, errors};

#[derive(Clone)]
enum Shape {
    /// The size of a scalar, and the number of them.
    Vector(u32, u32),
    /// The size of a scalar, rows, columns, and whether rows are stored.
    Matrix(u32, u32, u32, bool),
    Array(Box<Shape>, u32),
    Struct(usize, Vec<Shape>),
}

struct Generator {
    state: u64,
    source: String,
    structs: usize,
}

impl Generator {
    fn below(&mut self, bound: u32) -> u32 {
        self.state = self
            .state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.state >> 33) as u32 % bound
    }

    fn shape(&mut self, depth: u32) -> Shape {
        let scalar = [4, 4, 4, 4, 2, 8][self.below(6) as usize];
        match self.below(if depth == 0 { 6 } else { 9 }) {
            0..5 => Shape::Vector(scalar, 1 + self.below(4)),
            5 => Shape::Matrix(
                scalar,
                2 + self.below(3),
                2 + self.below(3),
                self.below(2) == 0,
            ),
            6 | 7 => Shape::Array(Box::new(self.shape(depth - 1)), 1 + self.below(3)),
            _ => self.structure(depth - 1),
        }
    }

    fn structure(&mut self, depth: u32) -> Shape {
        let members: Vec<Shape> = (0..1 + self.below(5)).map(|_| self.shape(depth)).collect();
        let declarations = members
            .iter()
            .zip(0..)
            .map(|(it, index)| declare(it, format!("m{index}")));
        self.structs += 1;
        self.source += &format!(
            "struct S{} {{ {} }};\n",
            self.structs,
            declarations.collect::<String>()
        );
        Shape::Struct(self.structs, members)
    }
}

fn declare(shape: &Shape, name: String) -> String {
    match shape {
        Shape::Vector(size, count) => format!("float{}_t{count} {name}; ", size * 8),
        Shape::Matrix(size, rows, columns, by_rows) => {
            let order = if *by_rows {
                "row_major"
            } else {
                "column_major"
            };
            format!("{order} float{}_t{rows}x{columns} {name}; ", size * 8)
        }
        Shape::Array(element, length) => declare(element, format!("{name}[{length}]")),
        Shape::Struct(number, _) => format!("S{number} {name}; "),
    }
}

#[derive(Clone, Copy)]
struct Rules {
    layout: BufferLayout,
    is_constant: bool,
}

impl Rules {
    fn is_tight(self) -> bool {
        matches!(self.layout, BufferLayout::DirectX | BufferLayout::Scalar)
    }

    fn has_rows(self) -> bool {
        self.is_constant && self.layout != BufferLayout::Scalar
    }

    fn pads_ends(self) -> bool {
        !(self.is_constant && self.layout == BufferLayout::DirectX)
    }

    fn alignment(self, shape: &Shape) -> u32 {
        let inner = match shape {
            Shape::Vector(size, _) if self.is_tight() => return *size,
            Shape::Vector(size, count) => return size * [1, 2, 4, 4][*count as usize - 1],
            Shape::Matrix(..) => self.alignment(&stored_vectors(shape)),
            Shape::Array(element, _) => self.alignment(element),
            Shape::Struct(_, members) => members.iter().map(|it| self.alignment(it)).max().unwrap(),
        };
        inner.max(if self.has_rows() { 16 } else { 1 })
    }

    fn member_start(self, shape: &Shape, cursor: u32) -> u32 {
        let &Shape::Vector(size, count) = shape else {
            return cursor.next_multiple_of(self.alignment(shape));
        };
        let start = match self.layout {
            BufferLayout::Relaxed if size < 8 => cursor.next_multiple_of(size),
            _ => cursor.next_multiple_of(self.alignment(shape)),
        };
        let crosses = start / 16 != (start + size * count - 1) / 16;
        if crosses && (self.has_rows() || !self.is_tight()) {
            start.next_multiple_of(16)
        } else {
            start
        }
    }

    /// Appends the offset of each scalar, in the order of an initialiser, and returns the end.
    fn place(self, shape: &Shape, start: u32, offsets: &mut Vec<u32>) -> u32 {
        let alignment = self.alignment(shape);
        let mut cursor = start;
        match shape {
            Shape::Vector(size, count) => {
                offsets.extend((0..*count).map(|index| start + index * size));
                return start + size * count;
            }
            &Shape::Matrix(_, rows, columns, by_rows) => {
                let mut stored = Vec::new();
                cursor = self.place(&stored_vectors(shape), start, &mut stored);
                let position = |at| {
                    if by_rows {
                        at
                    } else {
                        at % columns * rows + at / columns
                    }
                };
                offsets.extend((0..rows * columns).map(|at| stored[position(at) as usize]));
            }
            Shape::Array(element, length) => {
                for _ in 0..*length {
                    cursor = self.place(element, cursor.next_multiple_of(alignment), offsets);
                }
            }
            Shape::Struct(_, members) => {
                for member in members {
                    let offset = self.member_start(member, cursor - start);
                    cursor = self.place(member, start + offset, offsets);
                }
            }
        }
        if self.pads_ends() {
            cursor.next_multiple_of(alignment)
        } else {
            cursor
        }
    }
}

fn stored_vectors(matrix: &Shape) -> Shape {
    match *matrix {
        Shape::Matrix(size, rows, columns, true) => {
            Shape::Array(Shape::Vector(size, columns).into(), rows)
        }
        Shape::Matrix(size, rows, columns, _) => {
            Shape::Array(Shape::Vector(size, rows).into(), columns)
        }
        _ => unreachable!(),
    }
}

fn reflected(data: &Data, start: u32) -> Vec<u32> {
    match &data.shape {
        DataShape::Vector {
            scalar, components, ..
        } => {
            let size = match scalar {
                ScalarType::F16 => 2,
                ScalarType::F64 => 8,
                _ => 4,
            };
            (0..*components).map(|index| start + index * size).collect()
        }
        DataShape::Matrix {
            rows,
            columns,
            row_stride,
            column_stride,
            ..
        } => (0..rows * columns)
            .map(|at| start + at / columns * row_stride + at % columns * column_stride)
            .collect(),
        DataShape::Array {
            element,
            length,
            stride,
            ..
        } => (0..length.unwrap())
            .flat_map(|index| reflected(element, start + index * stride))
            .collect(),
        DataShape::Struct { members, .. } => members
            .iter()
            .flat_map(|member| reflected(&member.data, start + member.offset))
            .collect(),
        shape => panic!("{shape:?}"),
    }
}

/// The `Offset` decorations of the struct type with this name.
fn decorated(module: &Module, name: &str) -> Vec<u32> {
    let mut names = module
        .debug_names
        .iter()
        .filter(|it| it.class.opcode == Op::Name);
    let id = &names
        .rfind(|it| it.operands[1] == name.into())
        .unwrap()
        .operands[0];
    let offsets = module
        .annotations
        .iter()
        .filter_map(|it| match &it.operands[..] {
            [target, _, Operand::Decoration(Decoration::Offset), offset] if target == id => {
                Some(offset)
            }
            _ => None,
        });
    offsets.map(Operand::unwrap_literal_bit32).collect()
}

fn check(seed: u64, layout: BufferLayout, target: Target) {
    let mut generator = Generator {
        state: seed,
        source: String::new(),
        structs: 0,
    };
    let shape = generator.structure(2);
    let name = format!("S{}", generator.structs);
    let source = format!(
        "{}ConstantBuffer<{name}> constants; RWStructuredBuffer<{name}> elements;
        [numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {{
            elements[id] = constants;
            elements[id + 2] = elements[id + 1];
        }}",
        generator.source
    );
    let mut options = Options::default();
    (options.conventions.layout, options.target) = (layout, target);
    options.enable_16bit_types = true;
    let shader = compile_with(&source, &options);
    #[cfg(feature = "naga")]
    if target == Target::Wgpu {
        shader
            .to_wgsl()
            .unwrap_or_else(|error| panic!("{error}\n{source}"));
    }
    for (buffer, is_constant) in [("constants", true), ("elements", false)] {
        let resource = shader.reflection().resource(buffer).unwrap();
        let contents = resource.contents.as_ref().unwrap();
        let mut offsets = Vec::new();
        let end = Rules {
            layout,
            is_constant,
        }
        .place(&shape, 0, &mut offsets);
        assert_eq!(
            reflected(contents, 0),
            offsets,
            "{layout:?} {buffer}\n{source}"
        );
        assert_eq!(
            resource.stride,
            (!is_constant).then_some(end),
            "{layout:?}\n{source}"
        );
        if let DataShape::Struct { members, .. } = &contents.shape
            && is_constant
            && !resource.lowerings.contains(&Lowering::RawView)
        {
            let module = rspirv::dr::load_words(shader.words()).unwrap();
            let offsets: Vec<u32> = members.iter().map(|member| member.offset).collect();
            assert_eq!(
                decorated(&module, &format!("type.ConstantBuffer.{name}")),
                offsets,
                "{source}"
            );
        }
    }
}

const LAYOUTS: [BufferLayout; 4] = [
    BufferLayout::Relaxed,
    BufferLayout::DirectX,
    BufferLayout::Gl,
    BufferLayout::Scalar,
];

#[test]
fn random_structs_follow_the_rules() {
    for seed in 0..160 {
        check(seed, LAYOUTS[seed as usize % 4], Target::Vulkan);
    }
}

#[test]
fn the_wgpu_target_moves_no_member() {
    for seed in 1000..1080 {
        check(seed, LAYOUTS[seed as usize % 4], Target::Wgpu);
    }
}

#[test]
fn overlapping_offsets_are_refused() {
    let message = errors(
        "cbuffer C { float3 a : packoffset(c0); float b : packoffset(c0.z); };
        float main() : SV_Target { return b; }",
    );
    assert!(message.contains("`b` overlaps `a`"), "{message}");
}

#[test]
fn a_misaligned_offset_is_refused() {
    let message = errors(
        "struct S { [[vk::offset(2)]] float a; }; StructuredBuffer<S> s;
        float main() : SV_Target { return s[0].a; }",
    );
    assert!(
        message.contains("the offset of `a` is not a multiple"),
        "{message}"
    );
}

#[test]
fn a_buffer_of_gigabytes_is_refused() {
    let message = errors(
        "cbuffer C { [[vk::offset(2000000000)]] float a; }; float main() : SV_Target { return a; }",
    );
    assert!(message.contains("too large"), "{message}");
}
