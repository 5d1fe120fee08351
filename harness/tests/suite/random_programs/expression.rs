//! Random expressions without side effects, and places to assign to.

use super::{Code, Generator, Kind, Type, UINT};

pub(super) type Expression = Code<Vec<u32>>;

/// Gives the cell of each component.
pub(super) type Place = Code<Vec<usize>>;

type Binary = fn(u32, u32) -> u32;

/// Each operator, on `int` and on `uint`.
const ARITHMETIC: [(&str, Binary, Binary); 8] = [
    ("+", u32::wrapping_add, u32::wrapping_add),
    ("-", u32::wrapping_sub, u32::wrapping_sub),
    ("*", u32::wrapping_mul, u32::wrapping_mul),
    ("&", |x, y| x & y, |x, y| x & y),
    ("|", |x, y| x | y, |x, y| x | y),
    ("^", |x, y| x ^ y, |x, y| x ^ y),
    ("<<", u32::wrapping_shl, u32::wrapping_shl),
    (
        ">>",
        |x, y| (x as i32).wrapping_shr(y) as u32,
        u32::wrapping_shr,
    ),
];

fn number(kind: Kind, bits: u32) -> i64 {
    match kind {
        Kind::Int => (bits as i32).into(),
        _ => bits.into(),
    }
}

fn combined(
    text: String,
    left: Expression,
    right: Expression,
    apply: impl Fn(u32, u32) -> u32 + 'static,
) -> Expression {
    Code::new(text, move |cells| {
        let pairs = (left.run)(cells).into_iter().zip((right.run)(cells));
        pairs.map(|(x, y)| apply(x, y)).collect()
    })
}

fn mapped(text: String, operand: Expression, apply: impl Fn(u32) -> u32 + 'static) -> Expression {
    Code::new(text, move |cells| {
        (operand.run)(cells).into_iter().map(&apply).collect()
    })
}

pub(super) fn converted(operand: Expression, ty: Type) -> Expression {
    let text = format!("(({ty}){})", operand.text);
    mapped(text, operand, move |x| {
        if ty.kind == Kind::Bool {
            (x != 0).into()
        } else {
            x
        }
    })
}

impl Generator {
    pub(super) fn expression(&mut self, ty: Type, depth: usize) -> Expression {
        if depth == 0 {
            return if self.below(4) == 0 {
                self.literal(ty)
            } else {
                self.read(ty)
            };
        }
        let depth = depth - 1;
        match (self.below(12), ty.kind) {
            (0, _) => self.read(ty),
            (1, _) => self.selection(ty, depth),
            (2, _) => self.rearrangement(ty, depth),
            (3, _) => {
                let kind = self.any_type().kind;
                converted(self.expression(Type { kind, ..ty }, depth), ty)
            }
            (4..=6, Kind::Bool) => self.logic(ty, depth),
            (_, Kind::Bool) => self.comparison(ty, depth),
            (4, _) => self.division(ty, depth),
            (5, _) => self.through_floats(ty, depth),
            (6, _) => {
                let operand = self.expression(ty, depth);
                match self.below(2) {
                    0 => mapped(format!("(~{})", operand.text), operand, |x| !x),
                    _ => mapped(format!("(-{})", operand.text), operand, u32::wrapping_neg),
                }
            }
            _ => {
                let (sign, apply) = self.operator(ty.kind);
                let (left, right) = (self.expression(ty, depth), self.expression(ty, depth));
                combined(
                    format!("({} {sign} {})", left.text, right.text),
                    left,
                    right,
                    apply,
                )
            }
        }
    }

    pub(super) fn operator(&mut self, kind: Kind) -> (&'static str, Binary) {
        let (sign, signed, unsigned) = ARITHMETIC[self.below(ARITHMETIC.len())];
        (sign, if kind == Kind::Int { signed } else { unsigned })
    }

    fn literal(&mut self, ty: Type) -> Expression {
        let words: Vec<_> = (0..ty.size).map(|_| self.interesting_word()).collect();
        let texts: Vec<_> = words.iter().map(|word| format!("{word}u")).collect();
        let text = format!(
            "{}({})",
            Type {
                size: ty.size,
                ..UINT
            },
            texts.join(", ")
        );
        converted(Code::new(text, move |_| words.clone()), ty)
    }

    fn read(&mut self, ty: Type) -> Expression {
        let Some((place, _)) = self.place(ty.size, Access::Read) else {
            return self.literal(ty);
        };
        let value = Code::new(place.text, move |cells| {
            (place.run)(cells)
                .into_iter()
                .map(|cell| cells[cell])
                .collect()
        });
        converted(value, ty)
    }

    /// `size` components of some variable, and their kind.
    pub(super) fn place(&mut self, size: usize, access: Access) -> Option<(Place, Kind)> {
        let mut fitting = self.variables.clone();
        fitting.retain(|each| each.ty.size >= size && (each.is_writable || access == Access::Read));
        let variable = fitting.get(self.below(fitting.len().max(1)))?.clone();
        let (mut text, width) = (variable.name, variable.ty.size);
        let element = variable.length.map(|length| self.index(length, &mut text));
        let mut components: Vec<_> = (0..width).collect();
        let mut component = None;
        if size == 1 && width > 1 && self.below(3) == 0 {
            component = Some(self.index(width, &mut text));
        } else if size < width || (width > 1 && self.below(2) == 0) {
            components = (0..size)
                .map(|picked| components.remove(self.below(width - picked)))
                .collect();
            text.push('.');
            text.extend(components.iter().map(|&each| ['x', 'y', 'z', 'w'][each]));
        }
        let place = Code::new(text, move |cells| {
            let mut evaluate = |index: &Code<usize>| (index.run)(cells);
            let first = variable.first_cell + width * element.as_ref().map_or(0, &mut evaluate);
            match &component {
                Some(index) => vec![first + evaluate(index)],
                None => components.iter().map(|each| first + each).collect(),
            }
        });
        Some((place, variable.ty.kind))
    }

    /// Appends a subscript below `count` to `text`.
    fn index(&mut self, count: usize, text: &mut String) -> Code<usize> {
        let index = if self.below(2) == 0 {
            let index = self.below(count);
            Code::new(index.to_string(), move |_| index)
        } else {
            let word = self.expression(UINT, 0);
            Code::new(format!("{} % {count}", word.text), move |cells| {
                (word.run)(cells)[0] as usize % count
            })
        };
        *text += &format!("[{}]", index.text);
        index
    }

    fn selection(&mut self, ty: Type, depth: usize) -> Expression {
        let size = if self.below(2) == 0 { 1 } else { ty.size };
        let test = self.expression(
            Type {
                kind: Kind::Bool,
                size,
            },
            depth,
        );
        let (then, otherwise) = (self.expression(ty, depth), self.expression(ty, depth));
        let text = match size {
            1 => format!("({} ? {} : {})", test.text, then.text, otherwise.text),
            _ => format!("select({}, {}, {})", test.text, then.text, otherwise.text),
        };
        Code::new(text, move |cells| {
            let [test, then, otherwise] = [&test, &then, &otherwise].map(|each| (each.run)(cells));
            let arm = |index| {
                if test[index % size] != 0 {
                    &then
                } else {
                    &otherwise
                }
            };
            (0..ty.size).map(|index| arm(index)[index]).collect()
        })
    }

    /// A swizzle of a vector that is built from two pieces.
    fn rearrangement(&mut self, ty: Type, depth: usize) -> Expression {
        let sizes = [1 + self.below(2), 1 + self.below(2)];
        let [first, second] = sizes.map(|size| self.expression(Type { size, ..ty }, depth));
        let whole = Type {
            size: sizes[0] + sizes[1],
            ..ty
        };
        let picks: Vec<_> = (0..ty.size).map(|_| self.below(whole.size)).collect();
        let letters: String = picks
            .iter()
            .map(|&each| ['r', 'g', 'b', 'a'][each])
            .collect();
        let text = format!("{whole}({}, {}).{letters}", first.text, second.text);
        Code::new(text, move |cells| {
            let whole = [(first.run)(cells), (second.run)(cells)].concat();
            picks.iter().map(|&each| whole[each]).collect()
        })
    }

    fn logic(&mut self, ty: Type, depth: usize) -> Expression {
        let (left, right) = (self.expression(ty, depth), self.expression(ty, depth));
        let (x, y) = (&left.text, &right.text);
        let (text, apply): (_, Binary) = match (self.below(2), ty.size) {
            (0, 1) => (format!("({x} && !{y})"), |x, y| x & (y ^ 1)),
            (0, _) => (format!("and({x}, !{y})"), |x, y| x & (y ^ 1)),
            (_, 1) => (format!("({x} || {y})"), |x, y| x | y),
            _ => (format!("or({x}, {y})"), |x, y| x | y),
        };
        combined(text, left, right, apply)
    }

    /// Of an `int` and a `uint`, the `int` is converted.
    fn comparison(&mut self, ty: Type, depth: usize) -> Expression {
        let kinds = [(); 2].map(|()| [Kind::Int, Kind::Uint][self.below(2)]);
        let [left, right] = kinds.map(|kind| self.expression(Type { kind, ..ty }, depth));
        let kind = if kinds.contains(&Kind::Uint) {
            Kind::Uint
        } else {
            Kind::Int
        };
        let tests = [
            ("<", i64::lt as fn(&i64, &i64) -> bool),
            (">=", i64::ge),
            ("==", i64::eq),
            ("!=", i64::ne),
        ];
        let (sign, test) = tests[self.below(tests.len())];
        combined(
            format!("({} {sign} {})", left.text, right.text),
            left,
            right,
            move |x, y| test(&number(kind, x), &number(kind, y)).into(),
        )
    }

    /// The divisor is never 0 or -1.
    fn division(&mut self, ty: Type, depth: usize) -> Expression {
        let (left, right) = (self.expression(ty, depth), self.expression(ty, depth));
        let (sign, apply) = [
            ("/", i64::wrapping_div as fn(i64, i64) -> i64),
            ("%", i64::wrapping_rem),
        ][self.below(2)];
        let text = format!("({} {sign} (({} & ~1) | 2))", left.text, right.text);
        combined(text, left, right, move |x, y| {
            apply(number(ty.kind, x), number(ty.kind, (y & !1) | 2)) as u32
        })
    }

    /// The operands are small, so every float is exact.
    fn through_floats(&mut self, ty: Type, depth: usize) -> Expression {
        let signed = Type {
            kind: Kind::Int,
            ..ty
        };
        let (left, right) = (
            self.expression(signed, depth),
            self.expression(signed, depth),
        );
        let (x, y) = (
            format!("({} >> 24)", left.text),
            format!("({} & 63)", right.text),
        );
        let (text, apply): (_, fn(f32, f32) -> f32) = match self.below(3) {
            0 => (format!("{x} * 0.25 - {y}"), |x, y| x * 0.25 - y),
            1 => (format!("floor({x} * ({y} + 0.5f))"), |x, y| {
                (x * (y + 0.5)).floor()
            }),
            _ => (format!("min({x} + 0.75f, -{y})"), |x, y| (x + 0.75).min(-y)),
        };
        let value = combined(format!("({signed})({text})"), left, right, move |x, y| {
            apply((x as i32 >> 24) as f32, (y & 63) as f32) as i32 as u32
        });
        converted(value, ty)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}
