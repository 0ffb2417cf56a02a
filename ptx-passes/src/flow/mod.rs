//! Control flow and data flow within one function.
//!
//! Start with a [`Graph`]. Each analysis borrows the tree, and keeps its results in tables of its own.
//!
//! ```
//! use ptx_core::{Module, ptx};
//! use ptx_passes::flow::{Dominators, Graph, Liveness, Loops, Registers};
//!
//! #[ptx("step d, a;  d, a: .u32;  effects: none;")]
//! pub struct Step;
//!
//! #[ptx("jump to;  to: label;  flow branch;  effects: none;")]
//! pub struct Jump;
//!
//! #[ptx]
//! pub enum Tiny {
//!     Step(Step),
//!     Jump(Jump),
//! }
//!
//! let text = ".version 8.0 .target sm_80 .func f(.reg .pred p, .reg .u32 i) { top: step i, i; @p jump top; }";
//! let module: Module<Tiny> = text.parse()?;
//! let resolution = module.resolve();
//! let graph = Graph::new(module.functions().next().unwrap(), &resolution);
//! assert_eq!(Loops::new(&graph, &Dominators::new(&graph)).all().count(), 1);
//! assert_eq!(Liveness::new(&graph, &Registers::new(&graph)).peak(), 2);
//! # Ok::<(), ptx_core::Diagnostic>(())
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
mod register_set;
mod registers;
mod solver;

pub use definitions::{Definition, Definitions};
pub use divergence::Uniformity;
pub use dominators::Dominators;
pub use graph::Graph;
pub use ids::{BlockId, LoopId, RegisterId, StatementId};
pub use liveness::Liveness;
pub use loops::Loops;
pub use register_set::RegisterSet;
pub use registers::Registers;
pub use solver::{Direction, Problem, Solution, solve};
