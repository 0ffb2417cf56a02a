//! Operands and clobbers as GCC writes them, and so nvcc, LLVM and cuda-oxide.

use std::ops::Range;

use ptx_instructions::template::Hole;
use ptx_instructions::{Code, Type};

use super::statement::{Dialect, Direction, Operand, Statement};

impl Statement {
    /// Adds an operand. `is_output` tells in which list it stands.
    pub fn add_operand(
        &mut self,
        name: String,
        constraint: &str,
        is_output: bool,
        place: Range<usize>,
    ) {
        if is_output != constraint.starts_with(['=', '+']) {
            let rule =
                if is_output { "an output starts with = or +" } else { "an input has no = or +" };
            self.fault(Code::AsmConstraint, place.clone(), format!("the constraint of {rule}"));
        }
        let letter = constraint.trim_start_matches(['=', '+', '&']);
        let is_tied = |number: &usize| {
            self.operands.get(*number).is_some_and(|output| output.direction != Direction::In)
        };
        let tied_to = letter.parse().ok().filter(is_tied);
        let hole = if let Some(number) = tied_to {
            self.operands[number].direction = Direction::InOut;
            self.operands[number].hole
        } else {
            hole(letter, is_output, self.dialect).unwrap_or_else(|| {
                self.has_foreign_operand = true;
                let message =
                    format!("PTX has no constraint {letter:?}; it has h, r, l, q, f, d, n and C");
                self.fault(Code::AsmConstraint, place.clone(), message);
                Hole::Any
            })
        };
        let direction = match is_output {
            true if constraint.starts_with('+') => Direction::InOut,
            true => Direction::Out,
            false => Direction::In,
        };
        let operand =
            Operand::new(name, hole, direction, format!("the constraint {constraint:?}"), place);
        self.operands.push(Operand { tied_to, is_early: constraint.contains('&'), ..operand });
    }

    pub fn add_clobber(&mut self, name: &str, place: Range<usize>) {
        if name == "memory" {
            self.clobbers_memory = true;
            return;
        }
        self.has_foreign_operand = true;
        // LLVM passes over the others, which nvcc refuses.
        if self.dialect == Dialect::Cpp {
            let message = format!("PTX has no clobber {name:?}; it has only \"memory\"");
            self.fault(Code::AsmConstraint, place, message);
        }
    }
}

/// nvcc declares the integer registers as bit types, and a recent LLVM all of them. Clang also has `i` and `b`.
fn hole(constraint: &str, is_output: bool, dialect: Dialect) -> Option<Hole> {
    let is_llvm = dialect != Dialect::Cpp;
    let ty = match constraint {
        "h" => Type::B16,
        "c" if is_llvm => Type::B16,
        "r" => Type::B32,
        "l" => Type::B64,
        "N" if is_llvm => Type::B64,
        "q" => Type::B128,
        "f" if is_llvm => Type::B32,
        "d" if is_llvm => Type::B64,
        "f" => Type::F32,
        "d" => Type::F64,
        "b" => Type::Pred,
        "n" | "i" => return Some(Hole::Integer),
        "C" => return Some(Hole::Modifiers),
        _ => return None,
    };
    Some(if is_output { Hole::Register(Some(ty)) } else { Hole::Input(Some(ty)) })
}
