//! The full check: all that ptxas's front end decides with the declarations and the header at hand.
//!
//! What it knows about an instruction comes from the instruction's declaration alone.

mod address;
mod call;
mod checker;
mod debug;
mod distant;
mod draft;
mod fixes;
mod function;
mod header;
pub(crate) mod holes;
mod initializer;
mod instruction;
mod loose;
mod lost;
mod meaning;
mod metadata;
mod names;
mod operand;
mod pragma;
mod redeclaration;
mod requirements;
mod run;
mod site;
mod target_list;
mod template;
mod types;
mod uses;
mod variable;
mod vendor;
mod within;

pub use requirements::Requirements;
pub use uses::Feature;
