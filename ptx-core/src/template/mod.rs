//! PTX with holes, checked before they are filled.
//!
//! This is the checker behind the macros of `ptx-quote` and behind `ptx-tools check-asm`. Use it for PTX in the
//! strings of other languages.
//!
//! ```
//! use ptx_core::template::{Hole, Shape, Template};
//! use ptx_core::{Span, Spanned, Type, ptx};
//!
//! #[ptx("acme.add.type d, a;  .type: Type = { .u32, .u64 };  d, a: .type;  since sm_90;")]
//! pub struct Add;
//!
//! let with = |ty| {
//!     let mut template = Template::new(Shape::Statements);
//!     template.text("acme.add", Span::new(0..8)).hole(Hole::Modifier, "$T", Span::new(8..10));
//!     template.text(" elsewhere, ", Span::new(10..22)).hole(Hole::Register(Some(ty)), "%1", Span::new(22..24));
//!     template.text(";", Span::new(24..25));
//!     template
//! };
//! assert!(with(Type::B64).check::<Add>().is_empty());
//! assert_eq!(with(Type::F32).check::<Add>()[0].span().range(), 22..24);
//! assert_eq!(with(Type::B64).requirements::<Add>()?.targets().next().unwrap().0, "sm_90");
//! # Ok::<(), ptx_core::Diagnostic>(())
//! ```

mod builder;
pub(crate) mod check;
pub(crate) mod completion;
pub(crate) mod draft;
mod filled;
mod fragment;
pub(crate) mod holes;
pub(crate) mod instruction;
pub(crate) mod operands;
mod parsed;
mod placeholder;
pub(crate) mod quoted;

pub use builder::Template;
pub use fragment::Shape;

pub use holes::Hole;
