//! Declarations that start with a type: variables, fields and functions.

use super::attribute::Attributes;
use super::cursor::is_name;
use super::declaration::Place;
use super::path::{PathUse, plain_path};
use super::scope::Meaning;
use super::{Items, Parsed, Parser, codes};
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::Report;
use crate::base::options::HlslVersion;
use crate::base::symbol::Symbol;
use crate::front::lex::{TokenFlags, TokenKind};
use crate::front::syntax::{
    BuiltinType, DeclarationKind, Declarator, Function, ObjectName, Parameter, Path, Type, TypeKind,
};

impl Parser<'_> {
    pub(super) fn variables_or_function(
        &mut self,
        place: Place,
        attributes: &mut Attributes,
    ) -> Parsed<DeclarationKind> {
        if self.current.symbol == Symbol::OPERATOR && self.peek(1).kind == TokenKind::Identifier {
            self.require_2021("operator overloads");
            let path = plain_path(self.name()?);
            let target = self.unnamed_type()?;
            return self.function(place, target, path, attributes);
        }
        if place == Place::Struct
            && is_name(self.current)
            && self.peek(1).kind == TokenKind::OpenParenthesis
            && self
                .find(None, self.position)
                .is_some_and(|meaning| meaning.members == Some(self.scopes.current()))
        {
            return Err(self.not_hlsl("HLSL has no constructors"));
        }
        let start = self.position;
        let ty = self.declared_type(attributes)?;
        let written = start..self.position;
        let mut declarators = Items::new();
        if !self.lacks_declarators(ty) {
            let path = self.declared_path(place)?;
            if self.is_at(TokenKind::OpenParenthesis) {
                return self.function(place, ty, path, attributes);
            }
            declarators.push(self.variable(place, ty, path, attributes)?);
            while self.eat(TokenKind::Comma) {
                let path = self.declared_path(place)?;
                declarators.push(self.variable(place, ty, path, attributes)?);
            }
        }
        for declarator in &declarators {
            self.declare_dependent(declarator.path.name, written.clone());
        }
        self.semicolon()?;
        let declarators = self.list(&declarators);
        Ok(DeclarationKind::Variables { ty, declarators })
    }

    /// What follows the name `path`, up to any `=`.
    pub(super) fn declarator(
        &mut self,
        path: Path,
        attributes: &mut Attributes,
    ) -> Parsed<Declarator> {
        let dimensions = self.dimensions()?;
        self.attributes(attributes)?;
        Ok(Declarator {
            path,
            dimensions,
            bindings: self.bindings(attributes)?,
            bit_width: None,
            initialiser: None,
        })
    }

    pub(super) fn variable(
        &mut self,
        place: Place,
        ty: Handle<Type>,
        path: Path,
        attributes: &mut Attributes,
    ) -> Parsed<Declarator> {
        let mut declarator = self.declarator(path, attributes)?;
        if place != Place::Global || !self.is_in_buffer {
            self.refuse_pack_offset(declarator.bindings);
        }
        if self.scopes.is_at_file()
            && let Some(BuiltinType::Object(object)) =
                BuiltinType::from_name(&self.symbols[path.name])
            && object != ObjectName::LegacyTexture
            && self.symbols[path.name].starts_with(char::is_uppercase)
        {
            self.refuse_as_dxc(path.span, "this name belongs to a built-in type");
        }
        if self.eat(TokenKind::Colon) {
            if place != Place::Struct {
                return Err(self.expected("a semantic, `register` or `packoffset`"));
            }
            self.require_2021("bit-fields");
            declarator.bit_width = Some(self.conditional()?);
        }
        let before_states = self.position;
        let sets_sampler_state = self.is_at_sampler_state();
        self.skip_state_block(ty)?;
        let has_states = self.position > before_states;
        if place == Place::Function && sets_sampler_state {
            self.refuse_as_dxc(path.span, "only a global can have a `sampler_state`");
        }
        if self.eat(TokenKind::Equal) {
            if has_states {
                self.refuse_as_dxc(self.previous, "an initialiser cannot follow a state block");
            }
            declarator.initialiser = Some(self.assignment()?);
        }
        // Declaring it last lets `Light Light = (Light)0` see the type.
        self.declare(path, Meaning::default());
        Ok(declarator)
    }

    /// Only a bit-field may have no name.
    fn declared_path(&mut self, place: Place) -> Parsed<Path> {
        if place == Place::Struct && self.is_at(TokenKind::Colon) {
            return Ok(plain_path(self.optional_name()));
        }
        self.parenthesised_name(|parser| parser.path(PathUse::Declared))
    }

    /// The name that `read` reads, in any number of parentheses.
    pub(super) fn parenthesised_name(
        &mut self,
        read: fn(&mut Self) -> Parsed<Path>,
    ) -> Parsed<Path> {
        match self.is_at(TokenKind::OpenParenthesis) {
            true => self.enclosed(|parser, _| parser.parenthesised_name(read)),
            false => read(self),
        }
    }

    /// The type before a declared name.
    fn declared_type(&mut self, attributes: &mut Attributes) -> Parsed<Handle<Type>> {
        let ty = self.type_specifier(attributes)?;
        if let Some(first) = self.ast[self.ast[ty].dimensions].first() {
            self.not_in_dxc(first.span, "DXC needs an array's length after the name");
        }
        Ok(ty)
    }

    /// Whether `ty` stands alone. That includes a definition whose `;` was forgotten.
    fn lacks_declarators(&mut self, ty: Handle<Type>) -> bool {
        let is_definition = matches!(self.ast[ty].kind, TypeKind::Struct(_) | TypeKind::Enum(_));
        self.is_at(TokenKind::Semicolon)
            || (is_definition
                && self.current.flags.contains(TokenFlags::STARTS_LINE)
                && (!is_name(self.current) || self.starts_declaration()))
    }

    fn function(
        &mut self,
        place: Place,
        result: Handle<Type>,
        path: Path,
        attributes: &mut Attributes,
    ) -> Parsed<DeclarationKind> {
        self.declare(path, Meaning::default());
        let outer = self.scopes.current();
        self.scopes.enter_new();
        self.import_scopes(path);
        let parameters = self.parameters()?;
        // As in C, the size of an array that is returned follows the parameters.
        let dimensions = self.dimensions()?;
        let result = match dimensions.is_empty() {
            true => result,
            false => self.node(Type {
                dimensions,
                ..self.ast[result]
            }),
        };
        let is_const = self.eat_word(Symbol::CONST);
        if is_const && self.options.version < HlslVersion::V202x {
            self.not_in_dxc(self.previous, "DXC has no `const` methods");
        }
        let bindings = self.bindings(attributes)?;
        self.refuse_pack_offset(bindings);
        let body = match self.current.kind {
            TokenKind::OpenBrace if place == Place::Function => {
                let message = "a function cannot be defined inside another";
                let error = Report::error(codes::NOT_HLSL, path.span, message);
                return Err(self.give_up(error.help("a `}` may be missing before it")));
            }
            TokenKind::OpenBrace => Some(self.function_body(result)),
            TokenKind::Semicolon => self.semicolon().map(|()| None)?,
            _ => return Err(self.expected("`{` or `;`")),
        };
        self.scopes.enter(outer);
        let function = Function {
            result,
            path,
            parameters,
            is_const,
            bindings,
            body,
        };
        Ok(DeclarationKind::Function(self.node(function)))
    }

    fn parameters(&mut self) -> Parsed<List<Parameter>> {
        self.require(TokenKind::OpenParenthesis)?;
        if self.peek(1).symbol == Symbol::VOID && self.peek(2).kind == TokenKind::CloseParenthesis {
            self.skip_to(self.position + 3);
            return Ok(List::EMPTY);
        }
        let parameters = self.bracketed(Self::parameter)?;
        Ok(self.list(&parameters))
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let mut attributes = Attributes::new();
        self.attributes(&mut attributes)?;
        let start = self.position;
        let ty = self.declared_type(&mut attributes)?;
        let written = start..self.position;
        let packs = self.expansion(start)?;
        let path = self.parenthesised_name(|parser| Ok(plain_path(parser.optional_name())))?;
        let declarator = self.variable(Place::Function, ty, path, &mut attributes)?;
        self.declare_dependent(path.name, written);
        if packs.is_some() {
            self.dependence
                .packs
                .names
                .extend((path.name != Symbol::EMPTY).then_some(path.name));
            self.require(TokenKind::CloseParenthesis)?;
        }
        Ok(Parameter {
            packs,
            attributes: self.list(&attributes),
            ty,
            declarator,
        })
    }
}
