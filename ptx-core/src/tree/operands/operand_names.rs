//! The names within an operand.

use crate::tree::{Address, List, Name, Operand, Vector};

impl Operand {
    /// The names in it, in the order written: `a` and `i` for `a[i+1]`, and `%tid` for `%tid.x`.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let mut names = Vec::new();
        self.each_name(&mut |name| names.push(name));
        names.into_iter()
    }

    /// The names in it, to change them.
    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        let mut names = Vec::new();
        self.each_name_mut(&mut |name| names.push(name));
        names.into_iter()
    }

    pub(crate) fn each_name<'a>(&'a self, visit: &mut dyn FnMut(&'a Name)) {
        match self {
            Self::Name(name) => visit(name),
            Self::Constant(_) | Self::Sink(_) => {}
            Self::Component(part) => visit(&part.register),
            Self::Offset(sum) => visit(&sum.base),
            Self::Not(negated) | Self::Minus(negated) => negated.operand.each_name(visit),
            Self::Address(address) => address.each_name(visit),
            Self::Tokens(tokens) => tokens.names().for_each(visit),
            Self::Vector(Vector { elements, .. }) | Self::List(List { elements, .. }) => {
                elements.iter().for_each(|element| element.each_name(visit))
            }
        }
    }

    pub(crate) fn each_name_mut<'a>(&'a mut self, visit: &mut dyn FnMut(&'a mut Name)) {
        match self {
            Self::Name(name) => visit(name),
            Self::Constant(_) | Self::Sink(_) => {}
            Self::Component(part) => visit(&mut part.register),
            Self::Offset(sum) => visit(&mut sum.base),
            Self::Tokens(tokens) => tokens.names_mut().for_each(visit),
            Self::Not(negated) | Self::Minus(negated) => negated.operand.each_name_mut(visit),
            Self::Address(address) => {
                address.array.as_deref_mut().into_iter().chain(&mut address.base).for_each(visit);
            }
            Self::Vector(Vector { elements, .. }) | Self::List(List { elements, .. }) => {
                elements.iter_mut().for_each(|element| element.each_name_mut(visit))
            }
        }
    }
}

impl Address {
    pub(crate) fn each_name<'a>(&'a self, visit: &mut dyn FnMut(&'a Name)) {
        self.array.as_deref().into_iter().chain(&self.base).for_each(visit);
    }
}
