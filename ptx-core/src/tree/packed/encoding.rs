//! The encoding inside a `Packed` list.
//!
//! An element is a tag byte, then numbers of seven bits a byte. A position in the source is stored as
//! its distance from the one before, so `1, ` takes four bytes.

use crate::text::Span;
use crate::tree::{
    Data, DataValue, DataWidth, Expr, Float, FloatFormat, Initializer, InitializerList, Integer,
    Literal, Packed, Radix, SectionLine, Unary, UnaryOp,
};

pub(crate) const LOOSE: u8 = u8::MAX;

// The low two bits of a tag are a radix or a float format. An integer has no kind bit.
const NEGATIVE: u8 = 1 << 2;
const UNSIGNED: u8 = 1 << 3;
const FLOAT: u8 = 1 << 4;
const LIST: u8 = 1 << 5;

/// What a `Packed` list can hold. No other crate can name this trait.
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
    pub(crate) bytes: Vec<u8>,
    pub(crate) count: u32,
    /// The position that the first one counts from.
    origin: u32,
    /// The last position written.
    pub(crate) at: u32,
}

impl Writer {
    #[inline]
    pub(crate) fn restart_at(&mut self, origin: u32) {
        self.bytes.clear();
        (self.count, self.origin, self.at) = (0, origin, origin);
    }

    #[inline]
    pub(crate) fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    #[inline(always)]
    pub(crate) fn literal(&mut self, tag: u8, value: u64, span: Span) -> Option<()> {
        let (start, end) = (span.range().start as u32, span.range().end as u32);
        let (gap, length) = (start.wrapping_sub(self.at), end.wrapping_sub(start));
        self.at = end;
        if gap | length < 0x80 && value < 0x80 {
            self.bytes.extend_from_slice(&[tag, gap as u8, length as u8, value as u8]);
        } else if gap | length < 0x80 {
            self.bytes.extend_from_slice(&[tag, gap as u8, length as u8]);
            self.number(value);
        } else {
            self.bytes.push(tag);
            [gap.into(), length.into(), value].into_iter().for_each(|number| self.number(number));
        }
        Some(())
    }

    #[inline(always)]
    fn integer(&mut self, integer: Literal) -> Option<()> {
        let flags =
            (u8::from(integer.negative) * NEGATIVE) | (u8::from(integer.unsigned) * UNSIGNED);
        self.literal(flags | integer.radix as u8, integer.magnitude, integer.span)
    }

    fn float(&mut self, float: &Float, sign: u8) -> Option<()> {
        // Round decimals end in zero bits, which cost nothing at the top.
        let bits =
            if float.format == FloatFormat::Single { float.bits } else { float.bits.swap_bytes() };
        self.literal(FLOAT | sign | float.format as u8, bits, float.span)
    }

    #[inline(always)]
    fn list<T>(&mut self, tag: u8, list: &Packed<T>, span: Span) -> Option<()> {
        let inner = list.loose.is_empty().then_some(&list.packed)?;
        self.literal(tag, inner.count.into(), span)?;
        let [origin, at] = [inner.origin, inner.at].map(|at| u64::from(self.at.wrapping_sub(at)));
        match [origin, at, inner.bytes.len() as u64] {
            short @ [..0x80, ..0x80, ..0x80] => {
                self.bytes.extend_from_slice(&short.map(|number| number as u8))
            }
            long => long.into_iter().for_each(|number| self.number(number)),
        }
        self.bytes.extend_from_slice(&inner.bytes);
        Some(())
    }
}

/// A position in encoded elements.
pub struct Reader<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) at: u32,
    pub(crate) spare: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(written: &'a Writer) -> Self {
        Self { bytes: &written.bytes, at: written.origin, spare: Vec::new() }
    }

    pub(crate) fn byte(&mut self) -> u8 {
        let byte = self.bytes[0];
        self.bytes = &self.bytes[1..];
        byte
    }

    pub(crate) fn number(&mut self) -> u64 {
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

    pub(crate) fn literal(&mut self) -> (u64, Span) {
        let start = self.at.wrapping_add(self.number() as u32);
        self.at = start.wrapping_add(self.number() as u32);
        (self.number(), Span::of_token(start as usize..self.at as usize))
    }

    fn list<T>(&mut self) -> (Packed<T>, Span) {
        let (count, span) = self.literal();
        let [origin, at] = [(); 2].map(|()| self.at.wrapping_sub(self.number() as u32));
        let length = self.number() as usize;
        let mut bytes = std::mem::take(&mut self.spare);
        bytes.clear();
        bytes.extend_from_slice(&self.bytes[..length]);
        self.bytes = &self.bytes[length..];
        (
            Packed { packed: Writer { bytes, count: count as u32, origin, at }, loose: Vec::new() },
            span,
        )
    }
}

impl Pack for Integer {
    #[inline(always)]
    fn pack(&self, out: &mut Writer) -> Option<()> {
        out.integer(self.literal())
    }

    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self {
        let radix =
            [Radix::Binary, Radix::Octal, Radix::Decimal, Radix::Hexadecimal][usize::from(tag & 3)];
        let (magnitude, span) = from.literal();
        let (negative, unsigned) = (tag & NEGATIVE != 0, tag & UNSIGNED != 0);
        Literal { magnitude, negative, unsigned, radix, span }.into()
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

impl Packed<Integer> {
    /// The same as `push`, without making the node.
    #[inline(always)]
    pub(crate) fn push_literal(&mut self, integer: Literal) {
        self.packed.integer(integer);
        self.packed.count += 1;
    }
}

impl Packed<SectionLine> {
    /// Appends a line of integers, without making the node.
    #[inline]
    pub(crate) fn push_integers(&mut self, width: DataWidth, list: &Packed<Integer>, span: Span) {
        self.packed.list(width as u8, list, span);
        self.packed.count += 1;
    }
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
        let width = DataWidth::ALL[usize::from(tag)];
        Self::Data(Data { width, value: DataValue::Integers(list), span })
    }

    fn recycle(self, reader: &mut Reader<'_>) {
        if let Self::Data(Data { value: DataValue::Integers(list), .. }) = self {
            reader.spare = list.packed.bytes;
        }
    }
}
