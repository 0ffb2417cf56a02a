//! PTX with holes, checked before they are filled.
//!
//! This is the checker behind the macros of `ptx-quote` and behind `ptx-tools check-asm`. Use it for PTX in the
//! strings of other languages.
//!
//! ```
//! use ptx_instructions::template::{Hole, Shape, Template};
//! use ptx_instructions::{Instruction, Span, Spanned, Type};
//!
//! let with = |ty| {
//!     let mut template = Template::new(Shape::Statements);
//!     template.text("brev", Span::new(0..4)).hole(Hole::Modifier, "$T", Span::new(4..6));
//!     template.text(" elsewhere, ", Span::new(6..18)).hole(Hole::Register(Some(ty)), "%1", Span::new(18..20));
//!     template.text(";", Span::new(20..21));
//!     template
//! };
//! assert!(with(Type::B64).check::<Instruction>().is_empty());
//! assert_eq!(with(Type::Pred).check::<Instruction>()[0].span().range(), 18..20);
//! assert_eq!(with(Type::B64).requirements::<Instruction>()?.targets().next().unwrap().0, "sm_20");
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```

mod builder;
pub(crate) mod check;
pub(crate) mod completion;
pub(crate) mod draft;
mod filled;
mod fragment;
pub(crate) mod holes;
pub(crate) mod instruction;
pub(crate) mod made_up;
mod operands;
mod parsed;
mod placeholder;
pub(crate) mod quoted;

pub use builder::Template;
pub use fragment::Shape;

pub use holes::Hole;
