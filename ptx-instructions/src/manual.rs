//! The manual, a module for each page.

ptx_core::__private::manual_pages!();
