//! Walks over every node of a tree.
//!
//! Implement [`Visit`] to read, or [`VisitMut`] to change. Each has a method for each kind of node, which by default
//! goes on to the nodes within. A method of your own goes on with [`Node::visit_children`].
//!
//! ```
//! use ptx_instructions::visit::{Node, Visit};
//! use ptx_instructions::{Address, Instruction, parse};
//!
//! struct Addresses(Vec<String>);
//!
//! impl Visit for Addresses {
//!     type Set = Instruction;
//!
//!     fn visit_address(&mut self, address: &Address) {
//!         self.0.push(address.to_string());
//!         address.visit_children(self);
//!     }
//! }
//!
//! let module = parse(".version 8.0 .target sm_80 .entry k() { ld.u32 %r1, [a]; st.u32 [b+4], %r1; }")?;
//! let mut found = Addresses(Vec::new());
//! found.visit_module(&module);
//! assert_eq!(found.0, ["[a]", "[b+4]"]);
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```
//!
//! Fields are visited in the order of their struct. An instruction shows each operand as an
//! [`Operand`](crate::Operand), whatever the type of its field. A visitor cannot keep a reference to a node, since
//! such operands and the numbers of a [`Packed`](crate::tree::Packed) list are made for the visit.

mod fields;
mod names;
mod visitors;

pub(crate) use fields::{Accept, AcceptInstruction, AcceptWord};
pub use names::for_each_name;
pub(crate) use names::respan;
pub use visitors::{Node, Visit, VisitMut};
