//! An `asm` statement of any language.

use std::ops::Range;

use ptx_instructions::template::Hole;
use ptx_instructions::{Code, Diagnostic, Span};

use super::text::literal::{Letter, place, text};

#[derive(Default)]
pub struct Statement {
    /// The PTX, with a [stand-in](stand_in) for each hole.
    pub text: String,
    /// The parts of that text, in order.
    pub pieces: Vec<Piece>,
    pub operands: Vec<Operand>,
    /// What is wrong with it in its own language, if it is PTX at all.
    pub faults: Vec<Diagnostic>,
    pub dialect: Dialect,
    pub scope: Scope,
    pub origin: Origin,
    /// Whether a constraint, a register class or a clobber is one that PTX lacks.
    pub has_foreign_operand: bool,
    /// Whether the language dictates its operands, so that it may have to ignore some.
    pub has_packed_operands: bool,
    pub is_volatile: bool,
    pub clobbers_memory: bool,
    /// Whether the compiler gets it for the architecture of `--arch`.
    pub is_built: bool,
    /// Whether it is in a macro or under an `#if`, so that it may run never or in many places.
    pub is_conditional: bool,
    /// Whether a condition chose a part of it, as one on the width of a pointer chooses between `l` and `r`.
    pub is_alternative: bool,
    /// The word `asm`, or the name of the function.
    pub keyword: Range<usize>,
    /// The use of the macro that made it.
    pub expansion: Option<Range<usize>>,
}

/// Whose syntax it has, for advice that works there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Cpp,
    Rust,
    CudaOxide,
    Triton,
    Mlir,
}

/// Where in a module its text goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    /// Among the statements of a function, perhaps many times.
    #[default]
    Body,
    /// It is all of a function's body.
    WholeBody,
    Module,
    /// Into a body, or else the module.
    Either,
}

/// What its surroundings say about the processor that it is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    #[default]
    Unknown,
    /// It is in a file of CUDA, and in no function for the host.
    Cuda,
    /// It runs on a GPU, which need not be NVIDIA's.
    Device,
    Ptx,
}

#[derive(Hash)]
pub struct Piece {
    /// Its bytes in the statement's text, and in the file. If both are equally many, they correspond one to one.
    pub at: Range<usize>,
    pub place: Range<usize>,
    pub hole: Option<Hole>,
    /// The operand that it stands for. One of known value is no hole.
    pub operand: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Hash)]
pub struct Operand {
    /// What messages call it.
    pub name: String,
    pub hole: Hole,
    pub value: Option<i64>,
    pub direction: Direction,
    /// Whether an output never shares its register with an input.
    pub is_early: bool,
    /// The output whose register an input has.
    pub tied_to: Option<usize>,
    /// What makes it that kind of hole, such as `the constraint "=r"`, and where that is written.
    pub reason: String,
    pub place: Range<usize>,
}

impl Operand {
    pub fn new(
        name: String,
        hole: Hole,
        direction: Direction,
        reason: String,
        place: Range<usize>,
    ) -> Self {
        Self { name, hole, value: None, direction, is_early: false, tied_to: None, reason, place }
    }
}

/// The text that lets a statement parse in spite of a hole.
fn stand_in(hole: Hole, number: usize) -> String {
    match hole {
        Hole::Integer => "1".to_owned(),
        Hole::Modifiers => String::new(),
        _ => format!("__asm_{number}_"),
    }
}

impl Statement {
    pub fn push_letter(&mut self, Letter { value, place }: &Letter) {
        let at = self.text.len()..self.text.len() + value.len_utf8();
        self.text.push(*value);
        match self.pieces.last_mut() {
            Some(last)
                if last.is_verbatim()
                    && last.place.end == place.start
                    && at.len() == place.len() =>
            {
                (last.at.end, last.place.end) = (at.end, place.end);
            }
            _ => self.pieces.push(Piece { at, place: place.clone(), hole: None, operand: None }),
        }
    }

    /// One character that is written as several, such as `%%`.
    pub fn push_escaped(&mut self, value: char, written: &[Letter]) {
        self.push_letter(&Letter { value, place: place(written) });
    }

    /// A placeholder for the operand of this number.
    pub fn push_operand(&mut self, number: Option<usize>, written: &[Letter]) {
        let Some(number) = number.filter(|number| *number < self.operands.len()) else {
            let count = self.operands.len();
            let message = format!("{} names no operand; the statement has {count}", text(written));
            return self.push_faulty(written, message);
        };
        let number = self.operands[number].tied_to.unwrap_or(number);
        match self.operands[number] {
            Operand { value: Some(value), .. } => {
                self.push(&value.to_string(), None, Some(number), written)
            }
            Operand { hole, .. } => {
                self.push(&stand_in(hole, number), Some(hole), Some(number), written)
            }
        }
    }

    /// A number that is unique to each copy of the statement.
    pub fn push_unique(&mut self, written: &[Letter]) {
        self.push(&stand_in(Hole::Integer, 0), Some(Hole::Integer), None, written);
    }

    /// A placeholder that the compiler refuses.
    pub fn push_faulty(&mut self, written: &[Letter], message: String) {
        self.fault(Code::AsmOperand, place(written), message);
        self.push(&stand_in(Hole::Any, self.operands.len()), Some(Hole::Any), None, written);
    }

    fn push(&mut self, text: &str, hole: Option<Hole>, operand: Option<usize>, written: &[Letter]) {
        let at = self.text.len()..self.text.len() + text.len();
        self.text += text;
        self.pieces.push(Piece { at, place: place(written), hole, operand });
    }

    pub fn fault(&mut self, code: Code, place: Range<usize>, message: String) {
        self.faults.push(Diagnostic::error(code, Span::new(place), message));
    }

    /// Whether the compiler may remove or merge it, going by its outputs alone.
    pub fn is_removable(&self) -> bool {
        let has_output = self.operands.iter().any(|each| each.direction != Direction::In);
        has_output && !self.is_volatile && !self.clobbers_memory
    }

    /// The pieces that have some of these bytes of the text.
    pub fn pieces_in(&self, bytes: Range<usize>) -> &[Piece] {
        let rest = &self.pieces[self.pieces.partition_point(|each| each.at.end <= bytes.start)..];
        &rest[..rest.partition_point(|each| each.at.start < bytes.end)]
    }

    /// The operand that is all of these bytes.
    pub fn operand_at(&self, bytes: Range<usize>) -> Option<usize> {
        self.pieces_in(bytes.clone()).first().filter(|piece| piece.at == bytes)?.operand
    }

    /// The place in the file of these bytes of the text.
    pub fn place_of(&self, bytes: Range<usize>) -> Span {
        let pieces = self.pieces_in(bytes.start..bytes.end.max(bytes.start + 1));
        let mut places = pieces.iter().map(|piece| piece.place_of(&bytes));
        let Some(first) = places.next() else {
            return Span::new(self.pieces.last().map_or(&self.keyword, |last| &last.place).clone());
        };
        // What a macro adds is written elsewhere, so the place ends where the text turns back or leaves the macro.
        let marks = [Some(&self.keyword), self.expansion.as_ref()];
        let sides = |at: usize| marks.map(|mark| mark.is_some_and(|mark| at >= mark.start));
        let mut end = first.end;
        for next in places {
            if next.end < end || sides(next.start) != sides(first.start) {
                break;
            }
            end = next.end;
        }
        Span::new(first.start..end)
    }
}

impl Piece {
    pub fn is_verbatim(&self) -> bool {
        self.hole.is_none() && self.operand.is_none() && self.at.len() == self.place.len()
    }

    fn place_of(&self, bytes: &Range<usize>) -> Range<usize> {
        let moved =
            |at: usize| self.place.start + at.clamp(self.at.start, self.at.end) - self.at.start;
        if self.is_verbatim() { moved(bytes.start)..moved(bytes.end) } else { self.place.clone() }
    }
}
