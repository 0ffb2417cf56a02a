//! The sizes and alignments of variables and parameters. Sizes saturate, and never overflow.

use std::fmt;

use crate::isa::{Modifier, Type, VectorWidth};
use crate::tree::{Dimension, Initializer, Parameter, Storage, Variable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) ty: Type,
    pub(crate) vector: Option<VectorWidth>,
    /// The number of elements in all dimensions: 0 for an array without a size, and `None` for no array.
    elements: Option<u64>,
    /// The written alignment, or that of an element if it is larger.
    pub(crate) align: u32,
}

impl Extent {
    fn new(storage: &Storage, elements: Option<u64>) -> Self {
        let mut extent = Self { ty: storage.ty.like(), vector: storage.vector, elements, align: 1 };
        extent.align = storage.align().unwrap_or(1).max(extent.element_size());
        extent
    }

    pub(crate) fn of_parameter(parameter: &Parameter) -> Self {
        let elements = parameter.dimension.map(|dimension| dimension.length().unwrap_or(0));
        Self::new(&parameter.storage, elements)
    }

    /// ptxas reads `[0]` as `[]`, and the initial values then give the size.
    pub(crate) fn of_variable(storage: &Storage, variable: &Variable) -> Self {
        let written = match variable.initializer.as_deref() {
            Some(Initializer::List(list)) => list.elements.len() as u64,
            _ => 0,
        };
        let length = |each: &Dimension| each.length().filter(|n| *n > 0).unwrap_or(written);
        Self::new(storage, variable.dimensions.iter().map(length).reduce(u64::saturating_mul))
    }

    fn element_size(self) -> u32 {
        self.ty.bits().div_ceil(8) * self.vector.map_or(1, VectorWidth::elements)
    }

    pub(crate) fn size(self) -> u64 {
        self.elements.unwrap_or(1).saturating_mul(self.element_size().into())
    }

    pub(crate) fn is_array(self) -> bool {
        self.elements.is_some()
    }

    pub(crate) fn is_unsized(self) -> bool {
        self.elements == Some(0)
    }
}

/// `.align 8 .b8[16]`.
impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.align != self.element_size() {
            write!(f, ".align {} ", self.align)?;
        }
        write!(f, "{}{}", self.vector.map_or("", |vector| vector.word()), self.ty.word())?;
        match self.elements {
            None => Ok(()),
            Some(0) => f.write_str("[]"),
            Some(elements) => write!(f, "[{elements}]"),
        }
    }
}

/// `align` is a power of two in any tree that passes the check.
pub(crate) fn align_up(offset: u64, align: u32) -> u64 {
    let low_bits = u64::from(align.max(1)) - 1;
    offset.checked_add(low_bits).map_or(u64::MAX, |end| end & !low_bits)
}
