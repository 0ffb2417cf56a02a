//! Control flow and data flow within one function.
//!
//! Start with a [`Graph`]. Each analysis borrows the tree, and keeps its results in tables of its own.
//!
//! ```
//! use ptx_passes::flow::{Dominators, Graph, Liveness, Loops, Registers};
//!
//! let text = ".version 8.0 .target sm_80 .func f(.reg .pred p, .reg .b32 i) { top: not.b32 i, i; @p bra top; }";
//! let module = ptx_instructions::parse(text)?;
//! let resolution = module.resolve();
//! let graph = Graph::new(module.functions().next().unwrap(), &resolution);
//! assert_eq!(Loops::new(&graph, &Dominators::new(&graph)).all().count(), 1);
//! assert_eq!(Liveness::new(&graph, &Registers::new(&graph)).peak(), 2);
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```

mod bits;
mod definitions;
mod divergence;
mod dominators;
mod edges;
mod graph;
mod held;
mod ids;
mod jumps;
mod liveness;
mod loops;
mod registers;
mod solver;

pub use definitions::{Definition, Definitions};
pub use divergence::Uniformity;
pub use dominators::Dominators;
pub use graph::Graph;
pub(crate) use ids::FunctionTag;
pub use ids::{BlockId, LoopId, RegisterId, StatementId};
pub use liveness::Liveness;
pub use loops::Loops;
pub use registers::{RegisterSet, Registers};
pub use solver::{Direction, Problem, Solution, solve};
