//! The contents of a buffer, and showing them as numpy would.

use ptx_instructions::{Instruction, Type};
use ptx_run::Meanings;

/// A longer array is shown by this many elements at each end.
const SHOWN_WHOLE: usize = 1000;
const EDGE: usize = 3;

pub struct Array {
    /// `None` for elements that PTX has no type for, which are shown as bytes.
    pub element: Option<Type>,
    /// The start of its `.npy` file.
    pub header: Vec<u8>,
    pub bytes: Vec<u8>,
}

impl Array {
    /// All elements in one row.
    pub fn shown(&self) -> String {
        let ty = self.element.unwrap_or(Type::B8);
        let size = ty.bits() as usize / 8;
        let (count, text) = (self.bytes.len() / size, writer(ty));
        let word = |at: usize| {
            text(
                self.bytes[at * size..][..size]
                    .iter()
                    .rev()
                    .fold(0, |all, byte| all << 8 | u64::from(*byte)),
            )
        };
        let words: Vec<_> = match count {
            ..=SHOWN_WHOLE => (0..count).map(word).collect(),
            _ => (0..EDGE)
                .map(word)
                .chain(["...".to_owned()])
                .chain((count - EDGE..count).map(word))
                .collect(),
        };
        format!("[{}]", words.join(" "))
    }
}

fn writer(ty: Type) -> Box<dyn Fn(u64) -> String> {
    let unused = 64 - ty.bits();
    match ty {
        Type::F64 => Box::new(|bits| format!("{:?}", f64::from_bits(bits))),
        Type::F32 => Box::new(|bits| format!("{:?}", f32::from_bits(bits as u32))),
        Type::F16 | Type::Bf16 => {
            let widen = converter(Type::F32, ty);
            Box::new(move |bits| format!("{:?}", f32::from_bits(widen(bits) as u32)))
        }
        _ if ty.is_signed() => {
            Box::new(move |bits| ((bits << unused) as i64 >> unused).to_string())
        }
        _ if ty.is_integer() => Box::new(|bits| bits.to_string()),
        _ => Box::new(|bits| format!("{bits:#x}")),
    }
}

/// From the bits of one float to those of a narrower one, or of `.f32`.
pub fn converter(to: Type, from: Type) -> impl Fn(u64) -> u64 {
    let rounding = if to.bits() < from.bits() { ".rn" } else { "" };
    let (cvt, meanings) = (
        format!("cvt{rounding}{to}{from} d, a;")
            .parse::<Instruction>()
            .expect("these floats convert"),
        Meanings::new(),
    );
    move |bits| {
        meanings.evaluate(&cvt, |_| Some(bits.into())).expect("a conversion is pure").results[0].1
            as u64
    }
}
