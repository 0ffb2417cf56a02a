//! The encoding inside a [`Packed`] list.
//!
//! An element is a tag byte, then numbers of seven bits a byte. A position in the source is stored as
//! its distance from the one before, so `1, ` takes four bytes.

use super::{
    Data, DataValue, DataWidth, Expr, Float, FloatFormat, Initializer, InitializerList, Integer,
    Packed, Radix, SectionLine, Unary, UnaryOp,
};
use crate::Span;

// The low two bits of a tag are a radix or a float format. An integer has no kind bit.
const NEGATIVE: u8 = 1 << 2;
const UNSIGNED: u8 = 1 << 3;
const FLOAT: u8 = 1 << 4;
const LIST: u8 = 1 << 5;
pub(super) const LOOSE: u8 = u8::MAX;

/// What a [`Packed`] list can hold. No other crate can name this trait.
pub trait Pack: Clone {
    /// Appends the element. If it is more than literals, appends nothing and gives `None`.
    fn pack(&self, out: &mut Writer) -> Option<()>;

    /// Reads the rest of the element that starts with `tag`.
    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self;

    /// Hands the memory of an unpacked element back for the next one.
    fn recycle(self, _: &mut Reader<'_>) {}
}

/// Encoded elements.
#[derive(Clone, Default)]
pub struct Writer {
    pub(super) bytes: Vec<u8>,
    pub(super) count: u32,
    /// The last position written.
    at: u32,
}

impl Writer {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        (self.count, self.at) = (0, 0);
    }

    fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    fn position(&mut self, at: u32) {
        self.number(at.wrapping_sub(self.at).into());
        self.at = at;
    }

    fn literal(&mut self, tag: u8, value: u64, span: Span) -> Option<()> {
        self.bytes.push(tag);
        self.number(value);
        self.position(span.range().start as u32);
        self.position(span.range().end as u32);
        Some(())
    }

    fn float(&mut self, float: &Float, sign: u8) -> Option<()> {
        // Round decimals end in zero bits, which cost nothing at the top.
        let bits =
            if float.format == FloatFormat::Single { float.bits } else { float.bits.swap_bytes() };
        self.literal(FLOAT | sign | float.format as u8, bits, float.span)
    }

    fn list<T>(&mut self, tag: u8, list: &Packed<T>, span: Span) -> Option<()> {
        let inner = list.loose.is_empty().then_some(&list.packed)?;
        self.literal(tag, inner.count.into(), span)?;
        self.number(self.at.wrapping_sub(inner.at).into());
        self.number(inner.bytes.len() as u64);
        self.bytes.extend_from_slice(&inner.bytes);
        Some(())
    }
}

/// A position in encoded elements.
pub struct Reader<'a> {
    bytes: &'a [u8],
    at: u32,
    spare: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(written: &'a Writer) -> Self {
        Self { bytes: &written.bytes, at: 0, spare: Vec::new() }
    }

    pub(super) fn byte(&mut self) -> u8 {
        let byte = self.bytes[0];
        self.bytes = &self.bytes[1..];
        byte
    }

    fn number(&mut self) -> u64 {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return value;
            }
            shift += 7;
        }
    }

    fn literal(&mut self) -> (u64, Span) {
        let value = self.number();
        let start = self.at.wrapping_add(self.number() as u32);
        self.at = start.wrapping_add(self.number() as u32);
        (value, Span::of_token(start as usize..self.at as usize))
    }

    fn list<T>(&mut self) -> (Packed<T>, Span) {
        let (count, span) = self.literal();
        let at = self.at.wrapping_sub(self.number() as u32);
        let length = self.number() as usize;
        let mut bytes = std::mem::take(&mut self.spare);
        bytes.clear();
        bytes.extend_from_slice(&self.bytes[..length]);
        self.bytes = &self.bytes[length..];
        (Packed { packed: Writer { bytes, count: count as u32, at }, loose: Vec::new() }, span)
    }
}

impl Pack for Integer {
    fn pack(&self, out: &mut Writer) -> Option<()> {
        let flags = (u8::from(self.negative) * NEGATIVE) | (u8::from(self.unsigned) * UNSIGNED);
        out.literal(flags | self.radix as u8, self.magnitude, self.span)
    }

    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self {
        let radix =
            [Radix::Binary, Radix::Octal, Radix::Decimal, Radix::Hexadecimal][usize::from(tag & 3)];
        let (magnitude, span) = from.literal();
        Self {
            magnitude,
            negative: tag & NEGATIVE != 0,
            unsigned: tag & UNSIGNED != 0,
            radix,
            span,
        }
    }
}

impl Pack for Initializer {
    fn pack(&self, out: &mut Writer) -> Option<()> {
        match self {
            Self::Constant(Expr::Integer(integer)) => integer.pack(out),
            Self::Constant(Expr::Float(float)) => out.float(float, 0),
            Self::Constant(Expr::Unary(unary)) => match &**unary {
                Unary { op: UnaryOp::Minus, operand: Expr::Float(float), span }
                    if signed(float.span).range() == span.range() =>
                {
                    out.float(float, NEGATIVE)
                }
                _ => None,
            },
            Self::List(list) => out.list(LIST, &list.elements, list.span),
            _ => None,
        }
    }

    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self {
        if tag == LIST {
            let (elements, span) = from.list();
            return Self::List(Box::new(InitializerList { elements, span }));
        }
        if tag & FLOAT == 0 {
            return Self::Constant(Expr::Integer(Integer::unpack(tag, from)));
        }
        let format =
            [FloatFormat::Decimal, FloatFormat::Single, FloatFormat::Double][usize::from(tag & 3)];
        let (bits, span) = from.literal();
        let bits = if format == FloatFormat::Single { bits } else { bits.swap_bytes() };
        let operand = Expr::from(Float { bits, format, span });
        Self::Constant(match tag & NEGATIVE {
            0 => operand,
            _ => Expr::Unary(Box::new(Unary { op: UnaryOp::Minus, operand, span: signed(span) })),
        })
    }
}

/// The span of a float together with a sign directly before it.
fn signed(float: Span) -> Span {
    Span::new(float.range().start.saturating_sub(1)..float.range().end)
}

impl Pack for SectionLine {
    fn pack(&self, out: &mut Writer) -> Option<()> {
        match self {
            Self::Data(Data { width, value: DataValue::Integers(list), span }) => {
                out.list(*width as u8, list, *span)
            }
            _ => None,
        }
    }

    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self {
        let (list, span) = from.list();
        Self::Data(Data {
            width: DataWidth::ALL[usize::from(tag)],
            value: DataValue::Integers(list),
            span,
        })
    }

    fn recycle(self, reader: &mut Reader<'_>) {
        if let Self::Data(Data { value: DataValue::Integers(list), .. }) = self {
            reader.spare = list.packed.bytes;
        }
    }
}
