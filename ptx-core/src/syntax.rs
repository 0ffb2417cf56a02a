//! Between text and nodes: the attribute, the parser, the printer and spans, for any instruction set.

pub use ptx_macros::{NodeEq, Parse, Unparse, ptx};

pub use crate::declaration::table::Fields;
pub use crate::declaration::{Syntax, Unknown};
pub use crate::format::format_as;
pub use crate::parse::{
    Items, Parse, Parser, Recovered, items_as, parse_as, parse_recovering_as, parse_whole,
};
pub use crate::print::{Printer, Token, Unparse};
pub use crate::text::span::{Span, Spanned};
