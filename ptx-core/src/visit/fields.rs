//! How a visitor gets through each type of field. `#[node]` calls one of these traits for every field.

use super::visitors::{Node, Visit, VisitMut};
use crate::InstructionSet;
use crate::declaration::{self, NodeMut};
use crate::isa::{Space, Type, VectorWidth, Version};
use crate::text::{Span, Spanned};
use crate::tree::*;

/// The usual way.
pub(crate) trait Accept<I: InstructionSet> {
    fn accept<V: Visit<Set = I> + ?Sized>(&self, _: &mut V) {}
    fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, _: &mut V) {}
}

/// For a `Name` that is a word of the language and stands for nothing, such as the `x` of `%tid.x`.
pub(crate) trait AcceptWord {
    fn accept<V: Visit + ?Sized>(&self, visitor: &mut V);
    fn accept_mut<V: VisitMut + ?Sized>(&mut self, visitor: &mut V);
}

/// For an instruction, whose operands only its declaration knows.
pub(crate) trait AcceptInstruction: InstructionSet {
    fn accept<V: Visit<Set = Self> + ?Sized>(&self, visitor: &mut V) {
        match self.__node() {
            declaration::Node::Unknown(unknown) => {
                unknown.operands().for_each(|operand| visitor.visit_operand(operand));
            }
            declaration::Node::Declared(node) => {
                let fields = (0..node.declaration().operands.len() as u8)
                    .filter_map(|each| node.operand(each));
                fields.for_each(|field| visitor.__visit_field(field));
            }
        }
        visitor.visit_span(&self.span());
    }

    fn accept_mut<V: VisitMut<Set = Self> + ?Sized>(&mut self, visitor: &mut V) {
        match self.__node_mut() {
            NodeMut::Unknown(unknown) => {
                unknown.args.iter_mut().for_each(|arg| visitor.visit_operand(&mut arg.operand));
                visitor.visit_span(&mut unknown.span);
            }
            NodeMut::Declared(node) => {
                for field in 0..node.declaration().operands.len() as u8 {
                    let Some(mut operand) = node.operand(field).map(|each| each.get().into_owned())
                    else {
                        continue;
                    };
                    visitor.visit_operand(&mut operand);
                    node.store(field, operand).unwrap_or_else(|error| visitor.refused(error));
                }
                visitor.visit_span(node.span_mut());
            }
        }
    }
}

impl<I: InstructionSet> AcceptInstruction for I {}

macro_rules! accept {
    (nothing in $($ty:ty),*) => {$(
        impl<I: InstructionSet> Accept<I> for $ty {}
    )*};
    (children of $($ty:ty),*) => {$(
        impl<I: InstructionSet> Accept<I> for $ty {
            fn accept<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
                self.visit_children(visitor);
            }

            fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
                self.visit_children_mut(visitor);
            }
        }
    )*};
    (elements of $($ty:ty),*) => {$(
        impl<I: InstructionSet, T: Accept<I>> Accept<I> for $ty {
            fn accept<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
                self.iter().for_each(|each| each.accept(visitor));
            }

            fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
                self.iter_mut().for_each(|each| each.accept_mut(visitor));
            }
        }
    )*};
    (one field $($ty:ty: $field:tt),*) => {$(
        impl<I: InstructionSet> Node<I> for $ty {
            fn visit_children<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
                Accept::accept(&self.$field, visitor);
            }

            fn visit_children_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
                Accept::accept_mut(&mut self.$field, visitor);
            }
        }
    )*};
}

accept!(nothing in bool, u8, u32, u64, Version, Space, Type, VectorWidth, Linkage, FunctionKind, Dimension);
accept!(nothing in Part, AttributeKind, SourcePosition, DataWidth, Radix, FloatFormat, UnaryOp, BinaryOp);
accept!(children of DirectiveKind, Language, Qualifier, AttributeList, FieldValue, Parenthesized, Piece, Mark);
accept!(children of DebugSymbol, SectionLine, DataValue, DwarfLine, MetadataValue);
accept!(elements of [T], Vec<T>, Option<T>);
accept!(one field Name: span, StringLiteral: span, SectionName: span, SourceText: span, Word: span, Mark: span);
accept!(one field Statements<I>: 0);

impl<I: InstructionSet> Node<I> for Integer {
    fn visit_children<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
        visitor.visit_span(&self.span());
    }

    fn visit_children_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
        visitor.visit_span(self.span_mut());
    }
}

impl<I: InstructionSet> Accept<I> for Span {
    fn accept<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
        visitor.visit_span(self);
    }

    fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
        visitor.visit_span(self);
    }
}

impl<I: InstructionSet, T: Accept<I> + ?Sized> Accept<I> for Box<T> {
    fn accept<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
        T::accept(self, visitor);
    }

    fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
        T::accept_mut(self, visitor);
    }
}

impl<I: InstructionSet, T: Accept<I> + Pack> Accept<I> for Packed<T> {
    fn accept<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
        if visitor.visits_numbers() {
            self.each(|element| element.accept(visitor));
        } else {
            self.symbolic().accept(visitor);
        }
    }

    fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
        if !visitor.visits_numbers() {
            return self.symbolic_mut().accept_mut(visitor);
        }
        let changed = self.iter().map(|element| {
            let mut element = element.into_owned();
            element.accept_mut(visitor);
            element
        });
        *self = changed.collect();
    }
}

impl<I: InstructionSet, T> Accept<I> for StorageWord<T> {
    fn accept<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V) {
        if let Self::Vendor { word, .. } = self {
            visitor.visit_word(word);
        }
    }

    fn accept_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V) {
        if let Self::Vendor { word, .. } = self {
            visitor.visit_word(word);
        }
    }
}

impl AcceptWord for Name {
    fn accept<V: Visit + ?Sized>(&self, visitor: &mut V) {
        visitor.visit_span(&self.span);
    }

    fn accept_mut<V: VisitMut + ?Sized>(&mut self, visitor: &mut V) {
        visitor.visit_span(&mut self.span);
    }
}

impl AcceptWord for Vec<Name> {
    fn accept<V: Visit + ?Sized>(&self, visitor: &mut V) {
        self.iter().for_each(|word| visitor.visit_span(&word.span));
    }

    fn accept_mut<V: VisitMut + ?Sized>(&mut self, visitor: &mut V) {
        self.iter_mut().for_each(|word| visitor.visit_span(&mut word.span));
    }
}
