//! What the command needs of an instruction set.

use ptx_instructions::InstructionSet;
use ptx_instructions::vendor::Erased;
use ptx_run::Meanings;
use serde::Serialize;

use crate::commands::{ast, check};
use crate::files::input::Input;
use crate::report::status::Outcome;

pub trait Set: InstructionSet + Serialize + Send + Sync {}

impl<I: InstructionSet + Serialize + Send + Sync> Set for I {}

/// The few jobs that need the type of the set. All others work on [`Erased`], so a vendor does not compile them.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub meanings: fn() -> Meanings,
    pub diagnose: check::Diagnose,
    pub json: fn(&Input) -> Outcome,
}

impl Dialect {
    pub fn choose<I: Set>(meanings: fn() -> Meanings) -> Self {
        Erased::choose::<I>();
        Self { meanings, diagnose: check::diagnose::<I>, json: ast::json::<I> }
    }
}
