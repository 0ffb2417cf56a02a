//! Constant expressions, with C's precedence.

use super::cursor::Parser;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::text::{Kind, Span, Spanned};
use crate::tree::{
    Binary, BinaryOp, Conditional, Expr, FloatFormat, Literal, Parenthesized, Unary, UnaryOp,
};

/// The most operators and parentheses in one expression. It bounds the depth of the tree, whether
/// that comes from nesting or from a long chain.
const MAX_OPERATORS: u32 = 256;

impl Parser<'_> {
    /// An expression that has a value: no division by zero, no mix of integers and floats.
    pub(super) fn expr(&mut self) -> Result<Expr> {
        let expr = self.conditional(&mut 0)?;
        if !matches!(expr, Expr::Integer(_) | Expr::Float(_)) {
            expr.evaluate()?;
        }
        Ok(expr)
    }

    pub(super) fn integer_expr(&mut self) -> Result<Expr> {
        if self.kind == Kind::Integer && self.after().starts_with(b"]") {
            return self.integer("an integer").map(|integer| Expr::Integer(integer.into()));
        }
        let expr = self.conditional(&mut 0)?;
        expr.integer()?;
        Ok(expr)
    }

    fn conditional(&mut self, operators: &mut u32) -> Result<Expr> {
        let condition = self.binary(0, operators)?;
        if self.kind != Kind::Question {
            return Ok(condition);
        }
        self.operator(operators)?;
        let then = self.conditional(operators)?;
        self.expect(Kind::Colon, "`:`")?;
        let otherwise = self.conditional(operators)?;
        let span = self.since(condition.span());
        Ok(Expr::Conditional(Box::new(Conditional { condition, then, otherwise, span })))
    }

    /// A chain of the operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8, operators: &mut u32) -> Result<Expr> {
        let mut left = self.unary(operators)?;
        while let Some(op) = infix(self.kind).filter(|op| op.precedence() > floor) {
            self.operator(operators)?;
            let right = self.binary(op.precedence(), operators)?;
            let span = self.since(left.span());
            let (left_side, right) = (computable(left)?, computable(right)?);
            left = Expr::Binary(Box::new(Binary { left: left_side, op, right, span }));
        }
        Ok(left)
    }

    fn unary(&mut self, operators: &mut u32) -> Result<Expr> {
        let op = match self.kind {
            Kind::Integer => {
                return self.integer("an integer").map(|integer| Expr::Integer(integer.into()));
            }
            Kind::Decimal | Kind::Single | Kind::Double => return self.float().map(Expr::from),
            Kind::Name if self.text() == "WARP_SZ" => return Ok(Expr::WarpSize(self.bump())),
            Kind::OpenParen => return self.parenthesized(operators),
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Minus,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::Complement,
            Kind::Name | Kind::Dotted if !self.starts_line() => return Err(self.name_in_constant()),
            _ => return Err(self.unexpected("a constant")),
        };
        let start = self.operator(operators)?;
        self.prefixed(op, start, operators)
    }

    /// The error for a name where only constants can stand. What comes before it tells what was meant.
    #[cold]
    fn name_in_constant(&self) -> Diagnostic {
        let name = clipped(self.text());
        let error = |message: String| Diagnostic::error(Code::Syntax, self.span, message);
        match &self.source[self.last.range()] {
            "+" => error(format!("only a constant can be added here, not {name}"))
                .with_help("compute the sum with `add` first, and use its register"),
            "(" if self.after().starts_with(b")") => {
                let both = Span::new(self.last.range().start..self.span.range().end + 1);
                let before = &self.source[..both.range().start];
                let blank = if before.ends_with([' ', '\t', ',']) { "" } else { " " };
                error(format!("parentheses hold only constants, not {name}"))
                    .with_help(format!("write {name} without them"))
                    .with_fix(both, format!("{blank}{}", self.text()))
            }
            _ => error(format!("a constant expression cannot hold the name {name}")),
        }
    }

    fn prefixed(&mut self, op: UnaryOp, start: Span, operators: &mut u32) -> Result<Expr> {
        let operand = computable(self.unary(operators)?)?;
        let span = self.since(start);
        Ok(match operand {
            Expr::Integer(integer) if op == UnaryOp::Minus && !integer.is_negative() => {
                Expr::Integer(Literal { negative: true, span, ..integer.literal() }.into())
            }
            operand => Expr::Unary(Box::new(Unary { op, operand, span })),
        })
    }

    /// A cast, or an expression in parentheses.
    fn parenthesized(&mut self, operators: &mut u32) -> Result<Expr> {
        let start = self.operator(operators)?;
        if self.kind == Kind::Directive {
            let op = match self.text() {
                ".s64" => UnaryOp::ToSigned,
                ".u64" => UnaryOp::ToUnsigned,
                _ => return Err(self.unexpected("a cast to `.s64` or `.u64`")),
            };
            self.bump();
            self.expect(Kind::CloseParen, "`)`")?;
            return self.prefixed(op, start, operators);
        }
        let inner = self.conditional(operators)?;
        let span = start.to(self.expect(Kind::CloseParen, "`)`")?);
        Ok(Expr::Parenthesized(Box::new(Parenthesized { inner, span })))
    }

    /// Consumes an operator, and counts it against the limit.
    fn operator(&mut self, operators: &mut u32) -> Result<Span> {
        *operators += 1;
        if *operators > MAX_OPERATORS {
            let message =
                format!("this expression has more than {MAX_OPERATORS} operators and parentheses");
            return Err(Diagnostic::error(Code::Limit, self.span, message));
        }
        Ok(self.bump())
    }
}

/// ptxas applies no operator to a bare `0f` literal, which is exact in single precision.
fn computable(expr: Expr) -> Result<Expr> {
    match expr {
        Expr::Float(float) if float.format == FloatFormat::Single => {
            let message = "a 0f literal cannot be part of an expression";
            Err(Diagnostic::error(Code::BadConstant, float.span, message)
                .with_help("write it as a decimal or a 0d literal"))
        }
        expr => Ok(expr),
    }
}

fn infix(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::Star => BinaryOp::Multiply,
        Kind::Slash => BinaryOp::Divide,
        Kind::Percent => BinaryOp::Remainder,
        Kind::Plus => BinaryOp::Add,
        Kind::Minus => BinaryOp::Subtract,
        Kind::ShiftLeft => BinaryOp::ShiftLeft,
        Kind::ShiftRight => BinaryOp::ShiftRight,
        Kind::Less => BinaryOp::Less,
        Kind::Greater => BinaryOp::Greater,
        Kind::LessEqual => BinaryOp::LessEqual,
        Kind::GreaterEqual => BinaryOp::GreaterEqual,
        Kind::Equal => BinaryOp::Equal,
        Kind::NotEqual => BinaryOp::NotEqual,
        Kind::Ampersand => BinaryOp::BitAnd,
        Kind::Caret => BinaryOp::BitXor,
        Kind::Pipe => BinaryOp::BitOr,
        Kind::AndAnd => BinaryOp::And,
        Kind::OrOr => BinaryOp::Or,
        _ => return None,
    })
}
