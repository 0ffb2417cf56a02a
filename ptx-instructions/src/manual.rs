//! The manual, a module for each page.

#[doc = ptx_core::__private::manual_page!(analysis)]
pub mod analysis {}

#[doc = ptx_core::__private::manual_page!(architecture)]
pub mod architecture {}

#[doc = ptx_core::__private::manual_page!(checking)]
pub mod checking {}

#[doc = ptx_core::__private::manual_page!(command)]
pub mod command {}

#[doc = ptx_core::__private::manual_page!(compatibility)]
pub mod compatibility {}

#[doc = ptx_core::__private::manual_page!(diagnostics)]
pub mod diagnostics {}

#[doc = ptx_core::__private::manual_page!(isa)]
pub mod isa {}

#[doc = ptx_core::__private::manual_page!(json)]
pub mod json {}

#[doc = ptx_core::__private::manual_page!(limits)]
pub mod limits {}

#[doc = ptx_core::__private::manual_page!(notation)]
pub mod notation {}

#[doc = ptx_core::__private::manual_page!(performance)]
pub mod performance {}

#[doc = ptx_core::__private::manual_page!(rewriting)]
pub mod rewriting {}

#[doc = ptx_core::__private::manual_page!(vendor_sets)]
pub mod vendor_sets {}

#[doc = ptx_core::__private::manual_page!(deriving)]
pub mod deriving {}

#[doc = ptx_core::__private::manual_page!(effects)]
pub mod effects {}

#[doc = ptx_core::__private::manual_page!(control_flow)]
pub mod control_flow {}

#[doc = ptx_core::__private::manual_page!(modules)]
pub mod modules {}

#[doc = ptx_core::__private::manual_page!(templates)]
pub mod templates {}

#[doc = ptx_core::__private::manual_page!(inline_asm)]
pub mod inline_asm {}

#[doc = ptx_core::__private::manual_page!(isa_export)]
pub mod isa_export {}
