//! `put!`, with which a node prints as its syntax reads.

use super::printer::{Printer, Unparse};
use crate::tree::{Pack, Packed};

/// Appends each [`Part`] in turn: `put!(out, ".alias ", self.alias, ", ", self.aliasee, ";")`.
macro_rules! put {
    ($out:expr, $($part:expr),+) => {{
        use $crate::print::parts::Part;
        $($part.put($out);)+
    }};
}

pub(super) use put;

/// A node, plain text, a list of nodes with `, ` between them, or a node that may be absent.
pub(super) trait Part {
    fn put(&self, out: &mut Printer);
}

impl<T: Unparse> Part for T {
    fn put(&self, out: &mut Printer) {
        self.unparse(out);
    }
}

impl Part for str {
    #[inline]
    fn put(&self, out: &mut Printer) {
        out.push(self);
    }
}

impl<T: Unparse> Part for [T] {
    fn put(&self, out: &mut Printer) {
        out.list(self);
    }
}

impl<T: Unparse + Pack> Part for Packed<T> {
    fn put(&self, out: &mut Printer) {
        let mut separator = "";
        self.each(|node| {
            out.push(std::mem::replace(&mut separator, ", "));
            node.unparse(out);
        });
    }
}

impl<T: Unparse> Part for Option<T> {
    fn put(&self, out: &mut Printer) {
        if let Some(node) = self {
            node.unparse(out);
        }
    }
}

/// Implements `Unparse` for nodes that are only a row of parts: `Label |label| label.name, ":";`.
macro_rules! syntax {
    ($($node:ident |$this:ident| $($part:expr),+;)*) => {$(
        impl Unparse for $node {
            fn unparse(&self, out: &mut Printer) {
                let $this = self;
                put!(out, $($part),+);
            }
        }
    )*};
}

pub(super) use syntax;
