//! What the command needs of an instruction set.

use ptx_instructions::InstructionSet;
use serde::Serialize;

pub trait Set: InstructionSet + Serialize + Send + Sync {}

impl<I: InstructionSet + Serialize + Send + Sync> Set for I {}
