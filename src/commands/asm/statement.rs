//! An `asm` statement of either language.

use std::ops::Range;

use ptx_instructions::template::Hole;
use ptx_instructions::{Diagnostic, Span};

use super::literal::Letter;
use ptx_instructions::Code;

#[derive(Default)]
pub struct Statement {
    pub parts: Vec<Part>,
    /// What is wrong with it as C++ or Rust, if it is PTX at all.
    pub faults: Vec<Diagnostic>,
    pub has_operands: bool,
    /// Whether a constraint, a register class or a clobber says that it is PTX, or that it is not.
    pub is_ptx: Option<bool>,
    /// Whether the preprocessor keeps it for some architectures only.
    pub depends_on_arch: bool,
}

pub struct Part {
    /// For a hole, its name.
    pub text: String,
    pub operand: Option<Operand>,
    pub place: Range<usize>,
}

#[derive(Clone)]
pub struct Operand {
    pub hole: Hole,
    /// What makes it that kind of hole, such as `the constraint "=r"`.
    pub reason: String,
}

impl Statement {
    pub fn push_letter(&mut self, Letter { value, place }: Letter) {
        let is_verbatim = |text: usize, place: &Range<usize>| text == place.len();
        match self.parts.last_mut() {
            Some(last)
                if last.operand.is_none()
                    && last.place.end == place.start
                    && is_verbatim(last.text.len(), &last.place)
                    && is_verbatim(value.len_utf8(), &place) =>
            {
                last.text.push(value);
                last.place.end = place.end;
            }
            _ => self.parts.push(Part { text: value.into(), operand: None, place }),
        }
    }

    pub fn push_hole(&mut self, name: String, operand: Operand, written: &[Letter]) {
        self.parts.push(Part { text: name, operand: Some(operand), place: place(written) });
    }

    /// A placeholder that names no operand.
    pub fn push_missing(&mut self, written: &[Letter], count: usize) {
        let name = text(written);
        let message = format!("{name} names no operand; the statement has {count}");
        self.fault(Code::AsmOperand, place(written), message);
        self.push_hole(name, Operand { hole: Hole::Any, reason: String::new() }, written);
    }

    pub fn fault(&mut self, code: Code, place: Range<usize>, message: String) {
        self.faults.push(Diagnostic::error(code, Span::new(place), message));
    }

    /// The fixed text, with `%` for each hole.
    pub fn outline(&self) -> String {
        self.parts
            .iter()
            .map(|part| if part.operand.is_some() { "%" } else { &part.text })
            .collect()
    }
}

pub fn text(letters: &[Letter]) -> String {
    letters.iter().map(|letter| letter.value).collect()
}

pub fn place(letters: &[Letter]) -> Range<usize> {
    letters
        .first()
        .zip(letters.last())
        .map_or(0..0, |(first, last)| first.place.start..last.place.end)
}
