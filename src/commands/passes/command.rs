//! The subcommands.

use crate::commands::passes::{cfg, extract, link, retarget, strip};
use crate::report::status::Outcome;
use crate::set::Set;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Draw the control flow of each function, for Graphviz
    Cfg(cfg::Args),
    /// Keep some kernels, with all that they reach
    Extract(extract::Args),
    /// Make one module of several
    Link(link::Args),
    /// Remove debug information, and on request what is unused
    Strip(strip::Args),
    /// Change the ISA version or the target, if the module allows it
    Retarget(retarget::Args),
}

impl Command {
    pub fn run<I: Set>(self) -> Outcome {
        match self {
            Self::Cfg(args) => cfg::run::<I>(&args),
            Self::Extract(args) => extract::run::<I>(&args),
            Self::Link(args) => link::run::<I>(&args),
            Self::Strip(args) => strip::run::<I>(&args),
            Self::Retarget(args) => retarget::run::<I>(&args),
        }
    }
}
