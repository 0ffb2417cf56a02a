//! What the command needs of an instruction set.

use ptx_instructions::InstructionSet;
use serde::Serialize;

pub trait Set: InstructionSet + Serialize {}

impl<I: InstructionSet + Serialize> Set for I {}
