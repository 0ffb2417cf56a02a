//! The manual, a module for each page.

use ptx_core::__private::manual_page;

#[doc = manual_page!(analysis)]
pub mod analysis {}

#[doc = manual_page!(architecture)]
pub mod architecture {}

#[doc = manual_page!(checking)]
pub mod checking {}

#[doc = manual_page!(command)]
pub mod command {}

#[doc = manual_page!(compatibility)]
pub mod compatibility {}

#[doc = manual_page!(diagnostics)]
pub mod diagnostics {}

#[doc = manual_page!(isa)]
pub mod isa {}

#[doc = manual_page!(json)]
pub mod json {}

#[doc = manual_page!(limits)]
pub mod limits {}

#[doc = manual_page!(notation)]
pub mod notation {}

#[doc = manual_page!(performance)]
pub mod performance {}

#[doc = manual_page!(rewriting)]
pub mod rewriting {}

#[doc = manual_page!(vendor_sets)]
pub mod vendor_sets {}
