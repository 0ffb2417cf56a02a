//! The video instructions, which work on the bytes and half words that selectors pick.

use ptx_instructions::Comparison;

use crate::instructions::prelude::*;

list!(Vop Vshift Vmad Vset Vop2 Vset2 Vop4 Vset4);

type Operation = Box<dyn Fn(i128, i128) -> i128 + Send + Sync>;

/// The width that a selector such as `.b31` picks, and its digits from the last. Without one, the whole register.
fn selector(step: &Decoder<'_>, operand: &Operand) -> Decoded<(u32, Vec<u32>)> {
    let Some(word) = step.scalar(operand)?.selector else { return Ok((32, Vec::new())) };
    Ok((
        if word.contains('b') { 8 } else { 16 },
        word.chars().rev().filter_map(|digit| digit.to_digit(10)).collect(),
    ))
}

/// One part of a register.
#[derive(Clone, Copy)]
struct Piece {
    int: Int,
    shift: u32,
}

impl Piece {
    fn of(step: &Decoder<'_>, operand: &Operand, ty: Type) -> Decoded<Self> {
        let (bits, digits) = selector(step, operand)?;
        Ok(Self { int: Int::new(bits, ty.is_signed()), shift: bits * digits.first().unwrap_or(&0) })
    }

    fn value(self, bits: u64) -> i128 {
        self.int.value(bits >> self.shift)
    }

    fn merge(self, value: i128, rest: u64) -> u64 {
        (value as u64 & self.int.mask) << self.shift | rest & !(self.int.mask << self.shift)
    }
}

/// What all of them have but `vmad`.
#[derive(Clone, Copy)]
struct Video<'a> {
    /// Of the destination and the two sources.
    types: [Type; 3],
    operands: [&'a Operand; 3],
    c: Option<&'a Operand>,
    sat: bool,
    op: Option<Op>,
}

impl Video<'_> {
    fn slots(&self, step: &mut Decoder<'_>) -> Decoded<(Slot, [Slot; 3])> {
        let [d, a, b] = self.operands;
        Ok((
            step.output(d)?,
            [step.input(a)?, step.input(b)?, self.c.map_or(Ok(Slot::ZERO), |c| step.input(c))?],
        ))
    }

    fn scalar(self, step: &mut Decoder<'_>, operation: Operation) -> Meaning {
        let piece = |at: usize| Piece::of(step, self.operands[at], self.types[at]);
        let (to, left, right, whole, Self { sat, op, .. }) =
            (piece(0)?, piece(1)?, piece(2)?, Int::of(self.types[0]), self);
        let (d, sources) = self.slots(step)?;
        step.each_of(
            d,
            sources,
            Box::new(move |[a, b, c]| {
                let result = operation(left.value(a), right.value(b));
                let result = if sat { to.int.clamp(result) } else { result };
                match op {
                    Some(Op::Add) => (result + whole.value(c)) as u64,
                    Some(Op::Min) => result.min(whole.value(c)) as u64,
                    Some(_) => result.max(whole.value(c)) as u64,
                    None => to.merge(result, c),
                }
            }),
        )
    }

    fn parallel(self, step: &mut Decoder<'_>, count: u32, operation: Operation) -> Meaning {
        let pieces = |at: usize, first: u32| -> Decoded<Vec<Piece>> {
            let (int, digits) = (
                Int::new(32 / count, self.types[at].is_signed()),
                selector(step, self.operands[at])?.1,
            );
            let digits = if digits.is_empty() { (first..first + count).collect() } else { digits };
            Ok(digits.into_iter().map(|digit| Piece { int, shift: digit * int.bits }).collect())
        };
        let (results, left, right, Self { sat, op, .. }) =
            (pieces(0, 0)?, pieces(1, 0)?, pieces(2, count)?, self);
        let (d, sources) = self.slots(step)?;
        step.each_of(
            d,
            sources,
            Box::new(move |[a, b, c]| {
                let both = b << 32 | a & low_bits(32);
                results.iter().fold(c, |all, to| {
                    let at = (to.shift / to.int.bits) as usize;
                    let result = operation(left[at].value(both), right[at].value(both));
                    let result = if sat { to.int.clamp(result) } else { result };
                    if op.is_some() {
                        all.wrapping_add(result as u64)
                    } else {
                        to.merge(result, all)
                    }
                })
            }),
        )
    }
}

fn comparison(cmp: Comparison) -> Operation {
    Box::new(move |a, b| cmp.holds(Some(a.cmp(&b))).into())
}

/// Halves go away from zero.
fn average(a: i128, b: i128) -> i128 {
    (a + b + i128::from(a + b >= 0)) >> 1
}

impl Execute for Vop {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { dtype, atype, btype, sat, op, opcode, .. } = *self;
        let operands = [&self.d, &self.a, &self.b];
        Video { types: [dtype, atype, btype], operands, c: self.c.as_ref(), sat, op }.scalar(
            step,
            Box::new(move |a, b| match opcode {
                VopOpcode::Vadd => a + b,
                VopOpcode::Vsub => a - b,
                VopOpcode::Vabsdiff => (a - b).abs(),
                VopOpcode::Vmin => a.min(b),
                _ => a.max(b),
            }),
        )
    }
}

impl Execute for Vshift {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { dtype, atype, btype, sat, op, opcode, mode, .. } = *self;
        let operands = [&self.d, &self.a, &self.b];
        Video { types: [dtype, atype, btype], operands, c: self.c.as_ref(), sat, op }.scalar(
            step,
            Box::new(move |a, b| {
                let count = if mode == Clamp::Clamp { b.min(32) } else { b % 32 };
                // What is shifted past the 34 bits of the intermediate result is lost.
                if opcode == VshiftOpcode::Vshl {
                    Int::new(34, true).value((a << count) as u64)
                } else {
                    a >> count
                }
            }),
        )
    }
}

impl Execute for Vset {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (types, operands) = ([Type::U32, self.atype, self.btype], [&self.d, &self.a, &self.b]);
        Video { types, operands, c: self.c.as_ref(), sat: false, op: self.op }
            .scalar(step, comparison(self.cmp))
    }
}

impl Execute for Vmad {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { sat, po, .. } = *self;
        let (left, right) =
            (Piece::of(step, &self.a, self.atype)?, Piece::of(step, &self.b, self.btype)?);
        let (negates_product, negates_c) = (
            step.scalar(&self.a)?.is_negated != step.scalar(&self.b)?.is_negated,
            step.scalar(&self.c)?.is_negated,
        );
        let whole = Int::new(
            32,
            self.atype.is_signed() || self.btype.is_signed() || negates_product || negates_c,
        );
        let shift = self.scale.map_or(0, |scale| if scale == VmadScale::Shr7 { 7 } else { 15 });
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, b, c]| {
            let (product, c) = (left.value(a) * right.value(b), whole.value(c));
            whole.fit(
                (if negates_product { -product } else { product }
                    + if negates_c { -c } else { c }
                    + i128::from(po))
                    >> shift,
                sat,
            )
        })
    }
}

macro_rules! parallel {
    ($count:literal $op:ident $set:ident $opcodes:ident: $add:ident $sub:ident $average:ident $difference:ident $min:ident) => {
        impl Execute for $op {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                let Self { dtype, atype, btype, sat, op, opcode, .. } = *self;
                let operands = [&self.d, &self.a, &self.b];
                let video =
                    Video { types: [dtype, atype, btype], operands, c: Some(&self.c), sat, op };
                video.parallel(
                    step,
                    $count,
                    Box::new(move |a, b| match opcode {
                        $opcodes::$add => a + b,
                        $opcodes::$sub => a - b,
                        $opcodes::$average => average(a, b),
                        $opcodes::$difference => (a - b).abs(),
                        $opcodes::$min => a.min(b),
                        _ => a.max(b),
                    }),
                )
            }
        }

        impl Execute for $set {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                let (types, operands) =
                    ([Type::U32, self.atype, self.btype], [&self.d, &self.a, &self.b]);
                let video = Video { types, operands, c: Some(&self.c), sat: false, op: self.op };
                video.parallel(step, $count, comparison(self.cmp))
            }
        }
    };
}

parallel!(2 Vop2 Vset2 Vop2Opcode: Vadd2 Vsub2 Vavrg2 Vabsdiff2 Vmin2);
parallel!(4 Vop4 Vset4 Vop4Opcode: Vadd4 Vsub4 Vavrg4 Vabsdiff4 Vmin4);
