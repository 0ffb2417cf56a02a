//! A `#[derive]` above the attribute. rustc has expanded and removed it by then, so only the source shows it.
//!
//! Left to rustc, a `Clone` there gives several errors, of which the first is about a missing value.
//! Reading the file only improves the message: an item that it refuses would not compile anyway.

use proc_macro2::Span;
use syn::Error;

/// The attribute implements these itself.
const CLASHING: [&str; 5] = ["Clone", "Debug", "PartialEq", "Eq", "Hash"];

/// The traits that the attributes directly above this one derive, if one of them clashes.
pub(super) fn derived_above() -> Option<(Vec<String>, Error)> {
    let span = proc_macro::is_available().then(proc_macro::Span::call_site)?;
    let source = std::fs::read_to_string(span.local_file()?).ok()?;
    let mut lines: Vec<&str> = source.lines().take(span.line()).collect();
    let own = lines.pop()?;
    let start = own.char_indices().nth(span.column() - 1)?.0;
    let before = Some(own[..start].trim()).filter(|before| !before.is_empty());
    let is_attribute =
        |line: &&str| line.starts_with("///") || (line.starts_with("#[") && line.ends_with(']'));
    let above = before
        .into_iter()
        .chain(lines.iter().rev().map(|line| line.trim()))
        .take_while(is_attribute);
    let lists = above.filter_map(|line| line.strip_prefix("#[derive(")?.split(')').next());
    let derived: Vec<String> =
        lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_owned()).collect();
    let clashing = derived.iter().find(|name| CLASHING.contains(&name.as_str()))?;
    let message = format!(
        "`#[derive({clashing})]` stands above `#[ptx]`, which implements that too; move it below"
    );
    Some((derived, Error::new(Span::call_site(), message)))
}
