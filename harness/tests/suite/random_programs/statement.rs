//! Random statements and functions.

use std::rc::Rc;

use super::expression::{Access, Expression, converted};
use super::{Cells, Code, Generator, Kind, Type, UINT, Variable};

type Statement = Code<Flow>;

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(u32),
}

/// What may be left from here, and how much deeper statements may nest.
#[derive(Clone, Copy)]
struct Context {
    can_break: bool,
    can_continue: bool,
    depth: usize,
}

const BOOL: Type = Type {
    kind: Kind::Bool,
    size: 1,
};

const RECORD: &str = "struct Record { int number; uint3 triple; uint2 pairs[2]; };\n";
const RECORD_CELLS: usize = 8;

pub(super) struct Function {
    name: String,
    /// Each with whether it is `inout`.
    parameters: Vec<(Variable, bool)>,
    body: Statement,
}

impl Function {
    pub fn call(&self, cells: &mut Cells, arguments: &[Vec<u32>]) -> u32 {
        for ((parameter, _), argument) in self.parameters.iter().zip(arguments) {
            cells[parameter.cells()].copy_from_slice(argument);
        }
        match (self.body.run)(cells) {
            Flow::Return(result) => result,
            _ => unreachable!("a body ends by returning"),
        }
    }
}

fn sequence(statements: Vec<Statement>) -> Statement {
    let text = statements.iter().map(|each| each.text.as_str()).collect();
    Code::new(text, move |cells| {
        let mut flows = statements.iter().map(|each| (each.run)(cells));
        flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
    })
}

fn simple(text: String, run: impl Fn(&mut Cells) + 'static) -> Statement {
    Code::new(text + ";\n", move |cells| {
        run(cells);
        Flow::Next
    })
}

fn assign(cells: &mut Cells, places: impl IntoIterator<Item = usize>, values: Vec<u32>) {
    for (cell, value) in places.into_iter().zip(values) {
        cells[cell] = value;
    }
}

impl Generator {
    pub(super) fn prelude(&mut self) -> String {
        let statics = [(); 2].map(|()| {
            let ty = self.any_type();
            format!("static {ty} {};\n", self.declare(ty, None).name)
        });
        format!("{RECORD}{}", statics.concat())
    }

    /// The last function is the one that the case calls, with two `uint`s.
    pub(super) fn function(&mut self, name: String) -> String {
        let (statics, is_last) = (self.variables.clone(), self.functions.len() == 3);
        let parameters = [(); 2].map(|()| {
            let ty = if is_last { UINT } else { self.any_type() };
            (self.declare(ty, None), !is_last && self.below(2) == 0)
        });
        // The literal variant calls the function once for each row, in one invocation.
        let resets = statics.iter().filter(|_| is_last).cloned().map(|each| {
            simple(format!("{} = 0", each.name), move |cells| {
                cells[each.cells()].fill(0)
            })
        });
        let mut body: Vec<_> = resets.collect();
        body.extend([(); 3].map(|()| self.declaration()));
        let context = Context {
            can_break: false,
            can_continue: false,
            depth: 3,
        };
        body.extend([(); 4].map(|()| self.statement(context)));
        body.extend((0..self.functions.len().min(2)).map(|_| self.call()));
        body.push(self.return_of_everything());
        let body = sequence(body);
        let declarations = parameters.iter().map(|(each, is_output)| {
            format!(
                "{}{} {}",
                if *is_output { "inout " } else { "" },
                each.ty,
                each.name
            )
        });
        let declarations = declarations.collect::<Vec<_>>().join(", ");
        let text = format!("uint {name}({declarations}) {{\n{}}}\n", body.text);
        self.functions.push(Rc::new(Function {
            name,
            parameters: parameters.into(),
            body,
        }));
        (self.variables, self.records) = (statics, Vec::new());
        text
    }

    fn declare(&mut self, ty: Type, length: Option<usize>) -> Variable {
        self.declare_named(format!("v{}", self.cells), ty, length)
    }

    fn declare_named(&mut self, name: String, ty: Type, length: Option<usize>) -> Variable {
        let variable = Variable {
            name,
            ty,
            length,
            first_cell: self.cells,
            is_writable: true,
        };
        self.cells = variable.cells().end;
        self.variables.push(variable.clone());
        variable
    }

    /// Every cell in scope goes into the result, so that no wrong store is missed.
    fn return_of_everything(&mut self) -> Statement {
        let (mut text, mut hashed) = (String::from("0u"), Vec::new());
        for variable in &self.variables {
            for (offset, cell) in variable.cells().enumerate() {
                let (element, component) = (offset / variable.ty.size, offset % variable.ty.size);
                let element = variable
                    .length
                    .map_or(String::new(), |_| format!("[{element}]"));
                let (name, letter) = (&variable.name, ['x', 'y', 'z', 'w'][component]);
                text += &format!(
                    " + (uint){name}{element}.{letter} * {}u",
                    2 * hashed.len() + 1
                );
                hashed.push(cell);
            }
        }
        Code::new(format!("return {text};\n"), move |cells| {
            let terms = hashed
                .iter()
                .zip(0..)
                .map(|(&cell, index)| cells[cell].wrapping_mul(2 * index + 1));
            Flow::Return(terms.fold(0, u32::wrapping_add))
        })
    }

    fn declaration(&mut self) -> Statement {
        let (ty, first) = (self.any_type(), self.cells);
        let (heading, values) = match self.below(4) {
            0 => {
                let values = [3, 4, 1].map(|size| self.expression(Type { size, ..UINT }, 1));
                let name = format!("r{first}");
                self.declare_named(
                    format!("{name}.number"),
                    Type {
                        kind: Kind::Int,
                        size: 1,
                    },
                    None,
                );
                self.declare_named(format!("{name}.triple"), Type { size: 3, ..UINT }, None);
                self.declare_named(format!("{name}.pairs"), Type { size: 2, ..UINT }, Some(2));
                self.records.push((name.clone(), first));
                (format!("Record {name}"), Vec::from(values))
            }
            1 => {
                let values = [(); 3].map(|()| self.expression(ty, 1));
                (
                    format!("{ty} {}[3]", self.declare(ty, Some(3)).name),
                    values.into(),
                )
            }
            _ => {
                let value = self.expression(ty, 2);
                (format!("{ty} {}", self.declare(ty, None).name), vec![value])
            }
        };
        let texts: Vec<_> = values.iter().map(|value| value.text.as_str()).collect();
        simple(
            format!("{heading} = {{ {} }}", texts.join(", ")),
            move |cells| {
                let values = values.iter().flat_map(|value| (value.run)(cells)).collect();
                assign(cells, first.., values);
            },
        )
    }

    fn block(&mut self, context: Context) -> Statement {
        let scope = (self.variables.len(), self.records.len());
        let inner = Context {
            depth: context.depth - 1,
            ..context
        };
        let mut statements: Vec<_> = (0..1 + self.below(2))
            .map(|_| self.statement(inner))
            .collect();
        statements.extend(match self.below(12) {
            0..=2 if context.can_break => Some(Code::new("break;\n".into(), |_| Flow::Break)),
            3..=4 if context.can_continue => {
                Some(Code::new("continue;\n".into(), |_| Flow::Continue))
            }
            5 => Some(self.return_of_everything()),
            _ => None,
        });
        self.variables.truncate(scope.0);
        self.records.truncate(scope.1);
        let body = sequence(statements);
        Code {
            text: format!("{{\n{}}}\n", body.text),
            run: body.run,
        }
    }

    fn statement(&mut self, context: Context) -> Statement {
        match self.below(if context.depth == 0 { 6 } else { 13 }) {
            0 => self.declaration(),
            1 if !self.functions.is_empty() && context.depth > 1 => self.call(),
            2 if self.records.len() > 1 => {
                let [(to, target), (from, source)] = [(); 2]
                    .map(|()| self.below(self.records.len()))
                    .map(|index| self.records[index].clone());
                simple(format!("{to} = {from}"), move |cells| {
                    cells.copy_within(source..source + RECORD_CELLS, target);
                })
            }
            1..=5 => self.assignment(),
            6..=9 => self.branch(context),
            10..=11 => self.cycle(context),
            _ => self.switch(context),
        }
    }

    fn assignment(&mut self) -> Statement {
        let size = self.any_type().size;
        let Some((place, kind)) = self.place(size, Access::Write) else {
            return self.assignment();
        };
        let value = self.expression(Type { kind, size }, 2);
        let plain = ("", (|_, new| new) as fn(u32, u32) -> u32);
        let (sign, apply) = if kind != Kind::Bool && self.below(2) == 0 {
            self.operator(kind)
        } else {
            plain
        };
        simple(
            format!("{} {sign}= {}", place.text, value.text),
            move |cells| {
                let (values, places) = ((value.run)(cells), (place.run)(cells));
                let values = places
                    .iter()
                    .zip(values)
                    .map(|(&cell, new)| apply(cells[cell], new))
                    .collect();
                assign(cells, places, values);
            },
        )
    }

    /// An `inout` argument is a new variable or a place of the same type, and they never overlap,
    /// since HLSL does not say which of two is copied out last.
    fn call(&mut self) -> Statement {
        let callee = self.below(self.functions.len());
        let callee = Rc::clone(&self.functions[callee]);
        let (mut statements, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (parameter, is_output) in &callee.parameters {
            let ty = parameter.ty;
            if !is_output {
                inputs.push(self.expression(ty, 1));
                continue;
            }
            let found = self.place(ty.size, Access::Write);
            let found = found.filter(|(_, kind)| *kind == ty.kind && outputs.is_empty());
            let place = Rc::new(found.map_or_else(
                || {
                    let (value, variable) = (self.expression(ty, 1), self.declare(ty, None));
                    let cells: Vec<_> = variable.cells().collect();
                    let place = Code::new(variable.name.clone(), move |_| cells.clone());
                    statements.push(simple(
                        format!("{ty} {} = {}", variable.name, value.text),
                        move |cells| {
                            let values = (value.run)(cells);
                            assign(cells, variable.cells(), values);
                        },
                    ));
                    place
                },
                |(place, _)| place,
            ));
            outputs.push((Rc::clone(&place), parameter.cells()));
            inputs.push(Code::new(place.text.clone(), move |cells| {
                (place.run)(cells)
                    .into_iter()
                    .map(|cell| cells[cell])
                    .collect()
            }));
        }
        let result = self.declare(UINT, None);
        let arguments: Vec<_> = inputs.iter().map(|input| input.text.as_str()).collect();
        let text = format!(
            "uint {} = {}({})",
            result.name,
            callee.name,
            arguments.join(", ")
        );
        statements.push(simple(text, move |cells| {
            let arguments: Vec<_> = inputs.iter().map(|input| (input.run)(cells)).collect();
            let places: Vec<_> = outputs
                .iter()
                .map(|(place, _)| (place.run)(cells))
                .collect();
            let value = callee.call(cells, &arguments);
            for (places, (_, parameter)) in places.into_iter().zip(&outputs) {
                assign(cells, places, cells[parameter.clone()].to_vec());
            }
            cells[result.first_cell] = value;
        }));
        sequence(statements)
    }

    /// A condition whose right side, if it runs at all, changes a variable.
    fn condition(&mut self) -> Expression {
        let test = self.expression(BOOL, 2);
        let Some((place, Kind::Int | Kind::Uint)) =
            self.place(1, Access::Write).filter(|_| self.below(3) == 0)
        else {
            return test;
        };
        let text = format!("({} && ({}++ & 1))", test.text, place.text);
        let stepped = Code::new(text, move |cells| {
            if (test.run)(cells) == [0] {
                return vec![0];
            }
            let cell = (place.run)(cells)[0];
            cells[cell] = cells[cell].wrapping_add(1);
            vec![!cells[cell] & 1]
        });
        converted(stepped, BOOL)
    }

    fn branch(&mut self, context: Context) -> Statement {
        let (test, then) = (self.condition(), self.block(context));
        let otherwise = match self.below(4) {
            0 => Some(self.branch(context)),
            1 => Some(self.block(context)),
            _ => None,
        };
        let rest = otherwise
            .as_ref()
            .map_or(String::new(), |each| format!("else {}", each.text));
        Code::new(
            format!("if ({}) {}{rest}", test.text, then.text),
            move |cells| {
                let taken = if (test.run)(cells) != [0] {
                    Some(&then)
                } else {
                    otherwise.as_ref()
                };
                taken.map_or(Flow::Next, |arm| (arm.run)(cells))
            },
        )
    }

    fn cycle(&mut self, context: Context) -> Statement {
        let limit = self.expression(UINT, 1);
        let Variable {
            name, first_cell, ..
        } = self.declare(UINT, None);
        self.variables.last_mut().unwrap().is_writable = false;
        let body = self.block(Context {
            can_break: true,
            can_continue: true,
            ..context
        });
        self.variables.pop();
        let (test, tests_first) = (format!("{name} < ({} & 3)", limit.text), self.below(3) > 0);
        let text = match tests_first {
            true => format!("for (uint {name} = 0; {test}; ++{name}) {}", body.text),
            false => format!("uint {name} = 0;\ndo {}while (++{test});\n", body.text),
        };
        Code::new(text, move |cells| {
            cells[first_cell] = 0;
            while (!tests_first && cells[first_cell] == 0)
                || cells[first_cell] < (limit.run)(cells)[0] & 3
            {
                match (body.run)(cells) {
                    Flow::Break => break,
                    Flow::Next | Flow::Continue => cells[first_cell] += 1,
                    flow => return flow,
                }
            }
            Flow::Next
        })
    }

    fn switch(&mut self, context: Context) -> Statement {
        let (selector, default) = (self.expression(UINT, 1), self.below(4));
        let cases = [(); 3].map(|()| {
            self.block(Context {
                can_break: true,
                ..context
            })
        });
        let mut text = format!("switch ({} & 3) {{\n", selector.text);
        for (number, case) in cases.iter().enumerate() {
            let label = if number == default {
                "default".into()
            } else {
                format!("case {number}")
            };
            text += &format!("{label}: {}", case.text);
        }
        Code::new(text + "}\n", move |cells| {
            let selected = ((selector.run)(cells)[0] & 3) as usize;
            let first = if selected < cases.len() {
                selected
            } else {
                default
            };
            let mut flows = cases[first..].iter().map(|case| (case.run)(cells));
            flows
                .find(|&flow| flow != Flow::Next)
                .filter(|&flow| flow != Flow::Break)
                .unwrap_or(Flow::Next)
        })
    }
}
