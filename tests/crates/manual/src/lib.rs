//! Each page of the manual as a doctest. A test in `tests/api/manual.rs` sees that none is left out.

#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    notation "docs/notation.md"
}
