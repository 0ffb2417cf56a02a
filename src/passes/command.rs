//! The subcommands.

use crate::outcome::Outcome;
use crate::set::Set;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run<I: Set>(self) -> Outcome {
        match self {}
    }
}
