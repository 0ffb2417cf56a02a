//! Text to tree.

pub(crate) mod cursor;
pub(crate) mod directives;
pub(crate) mod explain;
mod expr;
mod fast;
mod instruction;
mod literal;
mod module;
mod operand;
mod other_formats;
pub(crate) mod own_syntax;
mod parallel;
mod parse_trait;
mod public_methods;
mod recovery;
mod single_nodes;
mod statement;

pub use cursor::Parser;
pub(crate) use instruction::judge_instruction;
pub use instruction::parse_instruction;
pub use module::{Items, Recovered, items_as, parse_as, parse_both_ways, parse_recovering_as};
pub use parallel::{parse_in_parallel_as, parse_in_pieces};
pub use parse_trait::{Parse, parse_whole};
pub use public_methods::{deeper, repeated};
