//! A set of registers.

use std::fmt;

use super::bits::Bits;
use super::ids::RegisterId;

/// A set of registers. A copy is cheap, since it shares its memory until it changes.
#[derive(Clone, Default)]
pub struct RegisterSet(Bits);

impl RegisterSet {
    /// Whether it holds this register.
    pub fn contains(&self, register: RegisterId) -> bool {
        self.0.contains(register.index())
    }

    /// Adds a register, and tells whether it is new.
    pub fn insert(&mut self, register: RegisterId) -> bool {
        self.0.set(register.index(), true)
    }

    /// Takes a register out, and tells whether it was there.
    pub fn remove(&mut self, register: RegisterId) -> bool {
        self.0.set(register.index(), false)
    }

    /// Adds those of another set, and tells whether any is new.
    pub fn union(&mut self, other: &Self) -> bool {
        self.0.union(&other.0)
    }

    /// How many it holds.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The registers, by their numbers.
    pub fn iter(&self) -> impl Iterator<Item = RegisterId> {
        self.0.within(0..usize::MAX).map(RegisterId::new)
    }
}

impl Extend<RegisterId> for RegisterSet {
    fn extend<T: IntoIterator<Item = RegisterId>>(&mut self, registers: T) {
        registers.into_iter().for_each(|register| _ = self.insert(register));
    }
}

impl fmt::Debug for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
