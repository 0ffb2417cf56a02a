//! Tree to text.

mod debug;
mod display;
mod function;
mod instruction;
mod module;
mod operand;
mod parts;
mod printer;
mod statement;
mod token;
mod variable;
mod vendor;

pub use display::display;
pub use instruction::print_instruction;
pub use printer::{Printer, Unparse};
pub use token::Token;
pub(crate) use token::tokens;
