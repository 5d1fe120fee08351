//! `vk::SpirvType` and the other templates of inline SPIR-V.

use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::front::check::templates::{Argument, Arguments};
use crate::front::check::{Checker, codes};
use crate::front::syntax::{InlineName, Path};
use crate::model::types::{InlineArgument, InlineTemplate, InlineType, Type};

impl Checker<'_> {
    pub fn inline_type(&mut self, name: InlineName, path: &Path) -> Option<Type> {
        let given = self.template_arguments(path.arguments.unwrap_or_default())?;
        let Some(template) = template_of(name) else {
            // `ext_result_id<T>` is a `T` that only instructions use.
            return match given[..] {
                [Argument::Type(ty)] => Some(ty),
                _ => self.refuse_arguments(path, "one type"),
            };
        };
        let mut arguments = Vec::new();
        for (position, &argument) in given.iter().enumerate() {
            arguments.push(match (argument, template, &given[0]) {
                (Argument::Type(ty), ..) => {
                    InlineArgument::Type(self.complete_for_lookup(ty, path.span))
                }
                (_, InlineTemplate::Constant, &Argument::Type(ty)) => {
                    self.inline_value(argument, ty, path.span)?
                }
                _ if position < template.numbers() => {
                    self.inline_value(argument, Type::UINT, path.span)?
                }
                _ => return self.refuse_arguments(path, expectation(template)),
            });
        }
        if !self.suits(template, &arguments) {
            return self.refuse_arguments(path, expectation(template));
        }
        let spelt = arguments.iter().map(|&argument| match argument {
            InlineArgument::Type(ty) => self.show(ty),
            InlineArgument::Value(_, bits) => bits.to_string(),
        });
        let name = format!(
            "vk::{}<{}>",
            self.text(path.name),
            spelt.collect::<Vec<_>>().join(", ")
        );
        let name = self
            .symbols
            .intern(&name[..name.floor_char_boundary(LONGEST_NAME)]);
        Some(self.program.types.add_inline(InlineType {
            template,
            arguments,
            name,
        }))
    }

    /// The arguments that `ty` has, if it is an instance of the template `name`.
    pub fn inline_arguments(&mut self, name: InlineName, ty: Type) -> Option<Arguments> {
        let inline = self.program.types.inline(ty)?;
        let arguments = inline.arguments.iter().map(|&argument| match argument {
            InlineArgument::Type(ty) => Argument::Type(ty),
            InlineArgument::Value(ty, bits) => {
                Argument::Value(self.program.constants.intern(ty, &[bits]))
            }
        });
        (template_of(name) == Some(inline.template)).then(|| arguments.collect())
    }

    fn inline_value(&mut self, argument: Argument, ty: Type, span: Span) -> Option<InlineArgument> {
        let Argument::Value(constant) = argument else {
            return None;
        };
        let node = self.build(span).constant(constant);
        let node = self.cast(node, ty, span);
        let constant = self.require_constant(node, "a template argument")?;
        Some(InlineArgument::Value(
            ty,
            self.program.constants.leaf(constant, 0),
        ))
    }

    fn suits(&self, template: InlineTemplate, arguments: &[InlineArgument]) -> bool {
        let is_value = |argument: &InlineArgument| matches!(argument, InlineArgument::Value(..));
        match (template, arguments) {
            (InlineTemplate::Constant, &[InlineArgument::Type(ty), InlineArgument::Value(..)]) => {
                self.numeric(ty)
                    .is_some_and(|numeric| numeric.shape.count() == 1)
            }
            (InlineTemplate::Literal, &[InlineArgument::Type(ty)]) => self
                .program
                .types
                .inline(ty)
                .is_some_and(|inner| inner.template == InlineTemplate::Constant),
            (InlineTemplate::Numbered, [only]) => is_value(only),
            (
                InlineTemplate::Sized | InlineTemplate::Opaque,
                [InlineArgument::Value(_, ..0x1_0000), ..],
            ) => {
                arguments
                    .get(..template.numbers())
                    .is_some_and(|numbers| numbers.iter().all(is_value))
                    && !arguments.contains(&InlineArgument::Type(Type::ERROR))
            }
            _ => false,
        }
    }

    fn refuse_arguments(&mut self, path: &Path, expected: &str) -> Option<Type> {
        let message = format!("`vk::{}` takes {expected}", self.text(path.name));
        self.report(Report::error(codes::TEMPLATE_ARGUMENTS, path.span, message));
        None
    }
}

/// Names double in length when a type is its own operand twice.
const LONGEST_NAME: usize = 200;

fn template_of(name: InlineName) -> Option<InlineTemplate> {
    Some(match name {
        InlineName::SpirvType => InlineTemplate::Sized,
        InlineName::SpirvOpaqueType => InlineTemplate::Opaque,
        InlineName::ExtType => InlineTemplate::Numbered,
        InlineName::IntegralConstant => InlineTemplate::Constant,
        InlineName::Literal => InlineTemplate::Literal,
        InlineName::ResultId => return None,
    })
}

fn expectation(template: InlineTemplate) -> &'static str {
    match template {
        InlineTemplate::Sized => "an opcode, a size, an alignment and then types",
        InlineTemplate::Opaque => "an opcode and then types",
        InlineTemplate::Numbered => "one number",
        InlineTemplate::Constant => "a scalar type and a value",
        InlineTemplate::Literal => "one `vk::integral_constant`",
    }
}
