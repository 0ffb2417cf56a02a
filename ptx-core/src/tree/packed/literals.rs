//! How each kind of literal is encoded in a `Packed` list.

use super::encoding::{Pack, Reader, Writer};
use crate::text::Span;
use crate::tree::{
    Data, DataValue, DataWidth, Expr, Float, FloatFormat, Initializer, InitializerList, Integer,
    Packed, Radix, SectionLine, Unary, UnaryOp,
};

// The low two bits of a tag are a radix or a float format. An integer has no kind bit.
const NEGATIVE: u8 = 1 << 2;
const UNSIGNED: u8 = 1 << 3;
const FLOAT: u8 = 1 << 4;
const LIST: u8 = 1 << 5;

impl Writer {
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

impl Reader<'_> {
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
    #[inline(always)]
    fn pack(&self, out: &mut Writer) -> Option<()> {
        let flags = (u8::from(self.negative) * NEGATIVE) | (u8::from(self.unsigned) * UNSIGNED);
        out.literal(flags | self.radix as u8, self.magnitude, self.span)
    }

    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self {
        let radix =
            [Radix::Binary, Radix::Octal, Radix::Decimal, Radix::Hexadecimal][usize::from(tag & 3)];
        let (magnitude, span) = from.literal();
        let (negative, unsigned) = (tag & NEGATIVE != 0, tag & UNSIGNED != 0);
        Self { magnitude, negative, unsigned, radix, span }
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

impl Packed<SectionLine> {
    /// Appends a line. If it is a list of integers, `spare` gets the memory of that.
    #[inline]
    pub(crate) fn push_reusing(&mut self, line: SectionLine, spare: &mut Packed<Integer>) {
        if !self.push_packed(&line) {
            self.push(line);
        } else if let SectionLine::Data(Data { value: DataValue::Integers(list), .. }) = line {
            *spare = list;
        }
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
