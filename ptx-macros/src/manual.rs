//! A page of the manual as rustdoc.

use std::path::Path;

/// The text of `docs/NAME.md`, with links such as `other.md#part` pointing at the sibling modules.
pub(crate) fn page(name: &str) -> Result<String, String> {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let file = Path::new(&package).join("docs").join(name).with_extension("md");
    let text =
        std::fs::read_to_string(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    let parts = text.split("](").enumerate().map(|(position, part)| match part.split_once(".md") {
        Some((page, rest))
            if position > 0 && page.chars().all(|c| c.is_ascii_lowercase() || c == '-') =>
        {
            format!("crate::manual::{}{rest}", page.replace('-', "_"))
        }
        _ => part.to_owned(),
    });
    Ok(parts.collect::<Vec<_>>().join("]("))
}
