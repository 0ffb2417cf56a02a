//! The pages of the manual as rustdoc.

use std::path::Path;
use std::{env, fs, io};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// A documented module for each page in `docs/` of the package that is being compiled.
pub(crate) fn pages() -> io::Result<TokenStream> {
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let mut modules = TokenStream::new();
    for entry in fs::read_dir(Path::new(&package).join("docs"))? {
        let entry = entry?;
        if let Some(page) = entry.file_name().to_string_lossy().strip_suffix(".md") {
            let name = format_ident!("{}", page.replace('-', "_"));
            let text = with_module_links(&fs::read_to_string(entry.path())?);
            modules.extend(quote!(#[doc = #text] pub mod #name {}));
        }
    }
    Ok(modules)
}

/// The text with links such as `other.md#part` pointing at the sibling modules.
fn with_module_links(text: &str) -> String {
    let parts = text.split("](").enumerate().map(|(position, part)| match part.split_once(".md") {
        Some((page, rest))
            if position > 0 && page.chars().all(|c| c.is_ascii_lowercase() || c == '-') =>
        {
            format!("crate::manual::{}{rest}", page.replace('-', "_"))
        }
        _ => part.to_owned(),
    });
    parts.collect::<Vec<_>>().join("](")
}
