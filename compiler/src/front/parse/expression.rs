//! Expressions, from the comma down to literals.

use super::cursor::is_name;
use super::path::{PathUse, plain_path};
use super::scope::Meaning;
use super::{Items, Parsed, Parser, codes};
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::lex::{Token, TokenKind, literal};
use crate::front::syntax::{
    BinaryOperator, Expression, ExpressionKind, Literal, Modifiers, Name, Operation, TypeKind,
    UnaryOperator,
};

type Operand = Parsed<Handle<Expression>>;

/// How tightly a comma binds, and the weakest of the other operators.
const COMMA: u8 = 0;
const WEAKEST: u8 = 1;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Operand {
        let start = self.current.span;
        self.chain(|parser| {
            let first = parser.assignment()?;
            match parser.is_at(TokenKind::Comma) {
                true => parser.operations(first, start, COMMA),
                false => Ok(first),
            }
        })
    }

    /// An expression, unless the current token is `end`.
    pub(super) fn optional_expression(
        &mut self,
        end: TokenKind,
    ) -> Parsed<Option<Handle<Expression>>> {
        (!self.is_at(end)).then(|| self.expression()).transpose()
    }

    pub(super) fn parenthesised(&mut self) -> Operand {
        self.require(TokenKind::OpenParenthesis)?;
        self.enclosed(|parser, _| parser.expression())
    }

    /// The expressions in the parentheses or braces that the current token opens.
    pub(super) fn arguments(&mut self) -> Parsed<List<Handle<Expression>>> {
        let arguments = self.bracketed(Self::element)?;
        Ok(self.list(&arguments))
    }

    /// An expression with no comma operator, or a list in braces.
    pub(super) fn assignment(&mut self) -> Operand {
        use TokenKind::{CloseBracket, CloseParenthesis, Comma, Semicolon};
        let start = self.current.span;
        if self.is_at(TokenKind::OpenBrace) {
            let elements = self.arguments()?;
            return Ok(self.finish(ExpressionKind::List(elements), start));
        }
        self.chain(|parser| {
            let first = parser.operand()?;
            if let Comma | CloseParenthesis | CloseBracket | Semicolon = parser.current.kind {
                return Ok(first);
            }
            let target = parser.conditional_from(first, start)?;
            let operator = compound_operator(parser.current.kind);
            if operator.is_none() && !parser.is_at(TokenKind::Equal) {
                return Ok(target);
            }
            parser.wrap()?;
            parser.advance();
            let value = parser.nested(Self::assignment)?;
            Ok(parser.finish(
                ExpressionKind::Assign {
                    operator,
                    target,
                    value,
                },
                start,
            ))
        })
    }

    /// An expression with no assignment or comma operator.
    pub(super) fn conditional(&mut self) -> Operand {
        let start = self.current.span;
        self.chain(|parser| {
            let first = parser.operand()?;
            parser.conditional_from(first, start)
        })
    }

    /// The rest of a conditional expression, whose first operand began at `start`.
    #[inline]
    fn conditional_from(&mut self, first: Handle<Expression>, start: Span) -> Operand {
        let condition = self.binary_from(first, start, WEAKEST)?;
        if !self.eat(TokenKind::Question) {
            return Ok(condition);
        }
        self.wrap()?;
        let accept = self.nested(Self::expression)?;
        self.expect(TokenKind::Colon)?;
        let reject = self.nested(Self::assignment)?;
        Ok(self.finish(
            ExpressionKind::Conditional {
                condition,
                accept,
                reject,
            },
            start,
        ))
    }

    /// One or more adjacent string literals.
    pub(super) fn string(&mut self) -> Parsed<Symbol> {
        if !self.is_at(TokenKind::String) {
            return Err(self.expected("a string"));
        }
        let mut text = String::new();
        while self.is_at(TokenKind::String) {
            let token = self.advance();
            if literal::has_wide_escape(token.spelling(self.symbols)) {
                let message = "an escape in this string does not fit in a byte";
                return Err(self.report(Report::error(
                    codes::INVALID_LITERAL,
                    token.span,
                    message,
                )));
            }
            text += &literal::string(token.spelling(self.symbols));
        }
        Ok(self.symbols.intern(&text))
    }

    fn finish(&mut self, kind: ExpressionKind, start: Span) -> Handle<Expression> {
        let span = self.since(start);
        self.node(Expression { kind, span })
    }

    /// The rest of an expression whose operators bind at least as tightly as `weakest`.
    #[inline(always)]
    fn binary_from(&mut self, first: Handle<Expression>, start: Span, weakest: u8) -> Operand {
        match self.operator(weakest) {
            Some(_) => self.operations(first, start, weakest),
            None => Ok(first),
        }
    }

    /// The current token as an operator that binds at least as tightly as `weakest`.
    #[inline(always)]
    fn operator(&self, weakest: u8) -> Option<(BinaryOperator, u8)> {
        match self.current.kind {
            kind if weakest == COMMA => {
                (kind == TokenKind::Comma).then_some((BinaryOperator::Comma, COMMA))
            }
            TokenKind::Greater | TokenKind::ShiftRight if self.is_in_angles => None,
            kind => (kind.binary_operator()).filter(|&(_, strength)| strength >= weakest),
        }
    }

    fn operations(&mut self, first: Handle<Expression>, start: Span, weakest: u8) -> Operand {
        self.wrap()?;
        let mut operations = Items::new();
        while let Some((operator, strength)) = self.operator(weakest) {
            let span = self.advance().span;
            let right = self.nested(|parser| match strength {
                COMMA => parser.assignment(),
                _ => parser.chain(|parser| {
                    let start = parser.current.span;
                    let first = parser.operand()?;
                    parser.binary_from(first, start, strength + 1)
                }),
            })?;
            operations.push(Operation {
                operator,
                span,
                right,
            });
        }
        let operations = self.list(&operations);
        Ok(self.finish(ExpressionKind::Binary { first, operations }, start))
    }

    /// A unary expression, with a short way for the names and numbers that most are.
    #[inline]
    fn operand(&mut self) -> Operand {
        use TokenKind::*;
        let Token { symbol, span, .. } = self.current;
        let kind = match (self.current.kind, self.peek(1).kind) {
            (_, Less | ColonColon | Dot | OpenBracket | OpenParenthesis)
            | (_, PlusPlus | MinusMinus | Arrow) => return self.unary(),
            (Number, _) => ExpressionKind::Literal(self.literal()?),
            (Identifier, _) if !symbol.is_predefined() => {
                self.advance();
                self.use_name(Name { symbol, span });
                ExpressionKind::Identifier(symbol)
            }
            _ => return self.unary(),
        };
        Ok(self.node(Expression { kind, span }))
    }

    fn unary(&mut self) -> Operand {
        let start = self.current.span;
        let kind = self.current.kind;
        let operator = match kind {
            TokenKind::Plus => UnaryOperator::Plus,
            TokenKind::Minus => UnaryOperator::Negate,
            TokenKind::Bang => UnaryOperator::LogicalNot,
            TokenKind::Tilde => UnaryOperator::BitwiseNot,
            TokenKind::PlusPlus => UnaryOperator::PreIncrement,
            TokenKind::MinusMinus => UnaryOperator::PreDecrement,
            TokenKind::OpenParenthesis if self.starts_cast() => return self.cast(),
            _ if self.current.symbol == Symbol::SIZEOF => return self.size_of(),
            _ => return self.chain(Self::postfix),
        };
        self.advance();
        let operand = self.nested(Self::operand)?;
        Ok(self.finish(ExpressionKind::Unary { operator, operand }, start))
    }

    fn cast(&mut self) -> Operand {
        let start = self.current.span;
        let ty = self.enclosed(|parser, _| parser.unnamed_type())?;
        let operand = self.nested(|parser| match parser.is_at(TokenKind::OpenBrace) {
            true => parser.assignment(),
            false => parser.unary(),
        })?;
        Ok(self.finish(ExpressionKind::Cast { ty, operand }, start))
    }

    fn size_of(&mut self) -> Operand {
        let start = self.advance().span;
        if self.eat(TokenKind::Ellipsis) {
            let kind = self.size_of_pack()?;
            return Ok(self.finish(kind, start));
        }
        let kind = match self.is_at(TokenKind::OpenParenthesis)
            && self.is_type_at(self.position + 1)
        {
            true => ExpressionKind::SizeOfType(self.enclosed(|parser, _| parser.unnamed_type())?),
            false => ExpressionKind::SizeOfValue(self.nested(Self::unary)?),
        };
        Ok(self.finish(kind, start))
    }

    fn postfix(&mut self) -> Operand {
        use TokenKind::{Arrow, Dot, MinusMinus, OpenBracket, OpenParenthesis, PlusPlus};
        let start = self.current.span;
        let mut base = match self.current.kind {
            OpenParenthesis => self.parenthesised()?,
            _ => self.primary().map(|kind| self.finish(kind, start))?,
        };
        while let Dot | OpenBracket | OpenParenthesis | PlusPlus | MinusMinus | Arrow =
            self.current.kind
        {
            self.wrap()?;
            let kind = self.suffix(base)?;
            base = self.finish(kind, start);
        }
        Ok(base)
    }

    fn suffix(&mut self, base: Handle<Expression>) -> Parsed<ExpressionKind> {
        Ok(match self.current.kind {
            TokenKind::OpenParenthesis => ExpressionKind::Call {
                callee: base,
                arguments: self.arguments()?,
            },
            TokenKind::OpenBracket => ExpressionKind::Index {
                base,
                index: self.enclosed(|parser, _| parser.expression())?,
            },
            TokenKind::Dot => {
                let dot = self.position;
                self.advance();
                let has_keyword = self.current.symbol == Symbol::TEMPLATE;
                let member = self.path(PathUse::Member)?;
                if member.arguments.is_some()
                    && !has_keyword
                    && matches!(self.ast[base].kind, ExpressionKind::Identifier(_))
                {
                    self.need_keyword("template", dot - 1..dot, member.span);
                }
                ExpressionKind::Member {
                    base,
                    member: self.node(member),
                }
            }
            TokenKind::Arrow => {
                return Err(self.not_hlsl("HLSL has no `->`; members are reached with `.`"));
            }
            _ => ExpressionKind::Unary {
                operator: match self.advance().kind {
                    TokenKind::PlusPlus => UnaryOperator::PostIncrement,
                    _ => UnaryOperator::PostDecrement,
                },
                operand: base,
            },
        })
    }

    fn primary(&mut self) -> Parsed<ExpressionKind> {
        let next = self.peek(1).kind;
        match self.current.symbol {
            Symbol::STATIC_CAST if next == TokenKind::Less => self.static_cast(),
            Symbol::UNSIGNED | Symbol::TYPENAME => {
                if self.current.symbol == Symbol::UNSIGNED {
                    self.not_in_dxc(self.current.span, "DXC has no constructor for `unsigned`");
                }
                let ty = self.nested(Self::unnamed_type)?;
                self.require(TokenKind::OpenParenthesis)?;
                Ok(ExpressionKind::Construct {
                    ty,
                    arguments: self.arguments()?,
                })
            }
            _ if is_name(self.current) || self.is_at(TokenKind::ColonColon) => self.named(),
            _ => self.literal().map(ExpressionKind::Literal),
        }
    }

    /// A name, or a type's name and the arguments that construct it.
    fn named(&mut self) -> Parsed<ExpressionKind> {
        let start = self.current.span;
        let (path, meaning) = match self.plain_name() {
            Some(name) if self.is_at(TokenKind::Dot) => (plain_path(name), Meaning::default()),
            Some(name) => (plain_path(name), self.plain_meaning(name.symbol)),
            None => self.path_and_meaning(PathUse::Value)?,
        };
        if meaning.is_type
            && self.token(self.after_dimensions(self.position)).kind == TokenKind::OpenParenthesis
        {
            let dimensions = self.dimensions()?;
            let ty = self.finish_type(TypeKind::Path(path), Modifiers::empty(), dimensions, start);
            self.require(TokenKind::OpenParenthesis)?;
            return Ok(ExpressionKind::Construct {
                ty,
                arguments: self.arguments()?,
            });
        }
        Ok(match path.scope.is_empty() && path.arguments.is_none() {
            true => {
                // A function may be found later, through the types of its arguments.
                if !self.is_at(TokenKind::OpenParenthesis)
                    || self.peek(1).kind == TokenKind::CloseParenthesis
                {
                    self.use_name(Name {
                        symbol: path.name,
                        span: path.span,
                    });
                }
                ExpressionKind::Identifier(path.name)
            }
            false => ExpressionKind::Path(self.node(path)),
        })
    }

    fn static_cast(&mut self) -> Parsed<ExpressionKind> {
        self.word_not_in_dxc();
        self.skip_to(self.position + 2);
        let ty = self.nested(Self::unnamed_type)?;
        self.close_angles()?;
        Ok(ExpressionKind::Cast {
            ty,
            operand: self.parenthesised()?,
        })
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let token = self.current;
        let text = &self.symbols[token.symbol];
        let literal = match (token.kind, token.symbol) {
            (TokenKind::Number, _) => literal::number(text),
            (TokenKind::Character, _) => literal::character(text).map(Literal::Character),
            (TokenKind::String, _) => return self.string().map(Literal::String),
            (_, Symbol::TRUE | Symbol::FALSE) => Ok(Literal::Bool(token.symbol == Symbol::TRUE)),
            _ => return Err(self.expected("an expression")),
        };
        let literal = literal.map_err(|message| {
            self.report(Report::error(codes::INVALID_LITERAL, token.span, message))
        })?;
        if let Literal::Float { .. } = literal
            && literal::has_suffix_not_in_dxc(&self.symbols[token.symbol])
        {
            self.not_in_dxc(
                token.span,
                "DXC has no suffix `lf`, and needs a point or an exponent before `f` or `h`",
            );
        }
        self.advance();
        Ok(literal)
    }
}

fn compound_operator(kind: TokenKind) -> Option<BinaryOperator> {
    Some(match kind {
        TokenKind::PlusEqual => BinaryOperator::Add,
        TokenKind::MinusEqual => BinaryOperator::Subtract,
        TokenKind::StarEqual => BinaryOperator::Multiply,
        TokenKind::SlashEqual => BinaryOperator::Divide,
        TokenKind::PercentEqual => BinaryOperator::Remainder,
        TokenKind::AmpersandEqual => BinaryOperator::BitwiseAnd,
        TokenKind::BarEqual => BinaryOperator::BitwiseOr,
        TokenKind::CaretEqual => BinaryOperator::BitwiseXor,
        TokenKind::ShiftLeftEqual => BinaryOperator::ShiftLeft,
        TokenKind::ShiftRightEqual => BinaryOperator::ShiftRight,
        _ => return None,
    })
}
