//! The caller's memory. These types come only from the arguments of a call, or through a pointer among them, so the
//! caller has promised that one which is not null is valid for what the reference says of it.

use std::ffi::{CStr, c_char};

use crate::errors::{Error, Outcome, require};

/// Where a result goes.
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

/// What the caller passes by address.
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<T> {}
impl<T> Copy for In<T> {}

impl<T: Copy> Out<T> {
    pub(crate) fn address(self) -> u64 {
        self.0 as u64
    }

    pub(crate) fn put(self, value: T) -> Outcome {
        self.put_all(&[value])
    }

    /// For a result that the caller may decline with a null pointer.
    pub(crate) fn offer(self, value: T) {
        let _ = self.put(value);
    }

    pub(crate) fn put_all(self, values: &[T]) -> Outcome {
        require(!self.0.is_null())?;
        // SAFETY: see the module. Bytes need no alignment.
        unsafe { self.0.cast::<u8>().copy_from(values.as_ptr().cast(), size_of_val(values)) };
        Ok(())
    }
}

impl<T: Copy> In<T> {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    pub(crate) fn address(self) -> u64 {
        self.0 as u64
    }

    pub(crate) fn cast<U>(self) -> In<U> {
        In(self.0.cast())
    }

    pub(crate) fn at(self, index: usize) -> Outcome<T> {
        require(!self.0.is_null())?;
        // SAFETY: see the module.
        Ok(unsafe { self.0.add(index).read_unaligned() })
    }

    pub(crate) fn first(self, count: usize) -> Outcome<Vec<T>> {
        (0..count).map(|index| self.at(index)).collect()
    }
}

impl In<u8> {
    pub(crate) fn bytes(&self, count: usize) -> Outcome<&[u8]> {
        require(!self.0.is_null() && isize::try_from(count).is_ok())?;
        // SAFETY: see the module.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    /// Up to its zero byte.
    pub(crate) fn text(&self) -> Outcome<&[u8]> {
        // SAFETY: see the module.
        (!self.0.is_null())
            .then(|| unsafe { CStr::from_ptr(self.0.cast::<c_char>()) }.to_bytes())
            .ok_or(Error::InvalidValue)
    }
}
