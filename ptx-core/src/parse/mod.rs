//! Text to tree.

mod bytes;
mod cursor;
mod debug;
mod draft;
pub(crate) mod explain;
mod expr;
mod foreign;
mod function;
mod initializer;
mod instruction;
mod item;
mod keyword;
mod line_marker;
mod literal;
mod metadata;
mod module;
mod node;
mod operand;
mod parts;
mod recovery;
mod reports;
mod statement;
mod steps;
mod variable;
mod vendor;

pub use cursor::Parser;
pub(crate) use draft::Draft;
pub(crate) use instruction::judge_instruction;
pub use instruction::parse_instruction;
pub use module::{Items, Recovered, items_as, parse_as, parse_both_ways, parse_recovering_as};
pub use node::{Parse, parse_whole};
pub use steps::{deeper, repeated};
