//! Moving an instruction into a set that holds it at any depth.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::extension::Added;
use crate::declaration::{Member, Node, NodeMut, Unknown};

/// The instruction in the one place that the set `J` has for its declaration, which is where parsing puts it.
pub(crate) fn into_place<J: Member>(instruction: impl Member) -> Option<J> {
    let path = J::__set().index().path_of(instruction.__node())?;
    Some(J::__from_struct(path, instruction.__into_struct()))
}

/// The body of `From` for a set that flattens others.
pub fn into_set<T: Member, J: Member>(mut instruction: T) -> J {
    const {
        assert!(
            J::__CONTENTS.holds(T::__CONTENTS),
            "`into` needs a set that holds this instruction or flattens its set"
        )
    };
    if let Some(path) = J::__set().index().path_of(instruction.__node()) {
        return J::__from_struct(path, instruction.__into_struct());
    }
    // It has a modifier of a vendor that `J` lacks. That stays, and `validate` and `check` report it.
    let added = swap_added(&mut instruction, Added::default());
    let mut placed: J = into_place(instruction).expect("a set has a place for all that it holds");
    swap_added(&mut placed, added);
    placed
}

fn swap_added(instruction: &mut impl Member, new: Added) -> Added {
    match instruction.__node_mut() {
        NodeMut::Declared(node) => node.set_added(new),
        NodeMut::Unknown(_) => Added::default(),
    }
}

// A set converts from whatever lies below it, which the one `From` tells from the set itself by how deep each is.
// Each trait here has that `Set` among its parameters, so rustc knows that no other crate can add an impl.

/// How many sets deep a member is.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an instruction")]
pub trait Depth<Set> {
    type Of;
}

impl<T: Depth<Set>, Set> Depth<Set> for Box<T> {
    type Of = T::Of;
}

impl<Set> Depth<Set> for Unknown {
    type Of = Zero;
}

/// The depth of a struct.
pub struct Zero;

/// One more than `N`.
pub struct Above<N>(PhantomData<N>);

pub trait Larger<Other, Set> {
    type Of;
}

impl<N, Set> Larger<N, Set> for Zero {
    type Of = N;
}

impl<N, Set> Larger<Zero, Set> for Above<N> {
    type Of = Self;
}

impl<A: Larger<B, Set>, B, Set> Larger<Above<B>, Set> for Above<A> {
    type Of = Above<A::Of>;
}

#[diagnostic::on_unimplemented(message = "`{Set}` does not hold this instruction")]
pub trait Below<Other, Set> {}

impl<N, Set> Below<Above<N>, Set> for Zero {}

impl<A: Below<B, Set>, B, Set> Below<Above<B>, Set> for Above<A> {}

/// Equality for a set that can reach one declaration by several variants.
pub fn is_same_instruction(a: Node<'_>, b: Node<'_>) -> bool {
    match (a, b) {
        (Node::Unknown(a), Node::Unknown(b)) => a == b,
        (Node::Declared(a), Node::Declared(b)) => {
            let is_same = |field| match a.operand(field).zip(b.operand(field)) {
                Some((a, b)) if a.text().is_some() => a.text() == b.text(),
                Some((a, b)) => a.get() == b.get(),
                None => true,
            };
            std::ptr::eq(a.declaration(), b.declaration())
                && a.key() == b.key()
                && (0..a.declaration().operands.len() as u8).all(is_same)
        }
        _ => false,
    }
}

pub fn hash_instruction(node: Node<'_>, mut state: &mut dyn Hasher) {
    match node {
        Node::Unknown(unknown) => unknown.hash(&mut state),
        Node::Declared(node) => {
            (node.declaration().name, node.key()).hash(&mut state);
            for field in
                (0..node.declaration().operands.len() as u8).filter_map(|field| node.operand(field))
            {
                field.text().map_or_else(|| field.get().hash(&mut state), drop);
            }
        }
    }
}
