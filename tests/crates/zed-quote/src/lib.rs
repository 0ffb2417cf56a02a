//! The macros of `ptx-quote`, for the set of Zed.

ptx_quote_kit::macros!(::zed::Zed);
