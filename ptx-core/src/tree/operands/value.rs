//! The values of constant expressions, by ptxas's rules.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::text::{Span, Spanned};
use crate::tree::{Binary, BinaryOp, Expr, FloatFormat, Operand, UnaryOp};

/// The value of a constant expression. PTX computes in 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An `.s64`.
    Signed(i64),
    /// A `.u64`.
    Unsigned(u64),
    /// An `.f64`.
    Float(f64),
}

impl Value {
    /// The bits of an integer as a signed number, or `None` for a float.
    pub fn as_integer(self) -> Option<i64> {
        match self {
            Self::Signed(value) => Some(value),
            Self::Unsigned(value) => Some(value.cast_signed()),
            Self::Float(_) => None,
        }
    }

    fn integer(bits: i64, unsigned: bool) -> Self {
        if unsigned { Self::Unsigned(bits.cast_unsigned()) } else { Self::Signed(bits) }
    }

    fn truth(holds: bool) -> Self {
        Self::Signed(holds.into())
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::Unsigned(_))
    }

    fn bits(self, span: Span) -> Result<i64> {
        self.as_integer().ok_or_else(|| fault(span, "expected an integer, found a float"))
    }
}

impl Expr {
    /// The value, as ptxas computes it.
    ///
    /// ```
    /// use ptx_instructions::Expr;
    ///
    /// // The remainder takes its operands as unsigned.
    /// assert_eq!("-7 % 4".parse::<Expr>()?.evaluate()?.as_integer(), Some(1));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// It divides by zero or mixes floats with integers. The parser refuses such expressions, so this
    /// happens only to one changed in code.
    pub fn evaluate(&self) -> Result<Value> {
        Ok(match self {
            Self::Integer(integer) => {
                let unsigned = integer.is_unsigned() || integer.magnitude().cast_signed() < 0;
                Value::integer(integer.value(), unsigned)
            }
            Self::Float(float) => Value::Float(float.value()),
            Self::WarpSize(_) => Value::Signed(32),
            Self::Parenthesized(outer) => outer.inner.evaluate()?,
            Self::Unary(unary) => {
                let operand = &unary.operand;
                match unary.op {
                    UnaryOp::Plus => operand.evaluate()?,
                    op => prefix(op, operand.as_operand()?, operand.span())?,
                }
            }
            Self::Binary(binary) => {
                infix(binary, binary.left.as_operand()?, binary.right.as_operand()?)?
            }
            Self::Conditional(choice) => {
                let (then, otherwise) = (choice.then.evaluate()?, choice.otherwise.evaluate()?);
                then.bits(choice.then.span())?;
                otherwise.bits(choice.otherwise.span())?;
                if choice.condition.integer()? != 0 { then } else { otherwise }
            }
        })
    }

    /// The value for an operator to work on. ptxas takes the 32 bits of a `0f` literal for those of a double.
    fn as_operand(&self) -> Result<Value> {
        self.single()
            .map_or_else(|| self.evaluate(), |bits| Ok(Value::Float(f64::from_bits(bits.into()))))
    }

    /// The bits of a `0f` literal that nothing is computed from.
    pub(crate) fn single(&self) -> Option<u32> {
        match self {
            Self::Float(float) if float.format == FloatFormat::Single => Some(float.bits as u32),
            Self::Parenthesized(outer) => outer.inner.single(),
            Self::Unary(unary) if unary.op == UnaryOp::Plus => unary.operand.single(),
            _ => None,
        }
    }

    /// The value where only an integer will do.
    pub(crate) fn integer(&self) -> Result<i64> {
        self.evaluate()?.bits(self.span())
    }
}

fn prefix(op: UnaryOp, value: Value, span: Span) -> Result<Value> {
    Ok(match (op, value) {
        (UnaryOp::Plus, _) => value,
        (UnaryOp::Minus, Value::Float(float)) => Value::Float(-float),
        (UnaryOp::Minus, _) => {
            Value::integer(value.bits(span)?.wrapping_neg(), value.is_unsigned())
        }
        (UnaryOp::Not, _) => Value::truth(value.bits(span)? == 0),
        (UnaryOp::Complement, _) => Value::integer(!value.bits(span)?, true),
        (UnaryOp::ToSigned, _) => Value::integer(value.bits(span)?, false),
        (UnaryOp::ToUnsigned, _) => Value::integer(value.bits(span)?, true),
    })
}

fn infix(binary: &Binary, left: Value, right: Value) -> Result<Value> {
    use BinaryOp::*;
    let by_zero = || fault(binary.span, "division by zero in a constant expression");
    if let (Value::Float(a), Value::Float(b)) = (left, right) {
        return Ok(match binary.op {
            Multiply => Value::Float(a * b),
            Divide if b == 0.0 => return Err(by_zero()),
            Divide => Value::Float(a / b),
            Add => Value::Float(a + b),
            Subtract => Value::Float(a - b),
            op => compare(op, a, b).ok_or_else(|| {
                fault(binary.span, format!("`{}` takes integers, not floats", op.word()))
            })?,
        });
    }
    let (Some(a), Some(b)) = (left.as_integer(), right.as_integer()) else {
        return Err(fault(binary.span, "a constant expression cannot mix integers and floats")
            .with_help("write the integer with a decimal point"));
    };
    let (ua, ub) = (a.cast_unsigned(), b.cast_unsigned());
    let unsigned = left.is_unsigned() || right.is_unsigned();
    Ok(match binary.op {
        Divide | Remainder if b == 0 => return Err(by_zero()),
        Divide if unsigned => Value::Unsigned(ua / ub),
        Divide => Value::Signed(a.wrapping_div(b)),
        Remainder => Value::Unsigned(ua % ub),
        Multiply => Value::integer(a.wrapping_mul(b), unsigned),
        Add => Value::integer(a.wrapping_add(b), unsigned),
        Subtract => Value::integer(a.wrapping_sub(b), unsigned),
        ShiftLeft => Value::integer(a.wrapping_shl(b as u32), left.is_unsigned()),
        ShiftRight if left.is_unsigned() => Value::Unsigned(ua.wrapping_shr(b as u32)),
        ShiftRight => Value::Signed(a.wrapping_shr(b as u32)),
        BitAnd => Value::integer(a & b, unsigned),
        BitXor => Value::integer(a ^ b, unsigned),
        BitOr => Value::integer(a | b, unsigned),
        And => Value::truth(a != 0 && b != 0),
        Or => Value::truth(a != 0 || b != 0),
        op => {
            let ordered = if unsigned { compare(op, ua, ub) } else { compare(op, a, b) };
            ordered.expect("every other operator has its own arm")
        }
    })
}

fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> Option<Value> {
    Some(Value::truth(match op {
        BinaryOp::Less => a < b,
        BinaryOp::Greater => a > b,
        BinaryOp::LessEqual => a <= b,
        BinaryOp::GreaterEqual => a >= b,
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        _ => return None,
    }))
}

fn fault(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadConstant, span, message)
}

impl Operand {
    /// The value, if the operand is an integer constant or expression.
    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Constant(expr) => expr.evaluate().ok()?.as_integer(),
            _ => None,
        }
    }
}
