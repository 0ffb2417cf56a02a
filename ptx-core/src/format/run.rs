//! Formatting a module, an item at a time.

use super::atoms::{CTRL_Z, Reader};
use super::marks::Marks;
use super::writer::Writer;
use crate::InstructionSet;
use crate::diagnostic::Result;
use crate::parse::items_as;
use crate::text::Spanned;
use crate::tree::Item;

/// The text of a module of the set `I` in the standard layout. Every token and comment stays, and so do the line
/// endings, and the line breaks within a list of values or operands.
///
/// ```
/// use ptx_instructions::{Instruction, format_as};
///
/// let text = format_as::<Instruction>(".version 8.0 .target sm_80 .entry k() {mov.b32 a,0x10;// why\n}")?;
/// assert_eq!(text, ".version 8.0\n.target sm_80\n.entry k()\n{\n    mov.b32 a, 0x10; // why\n}\n");
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
///
/// # Errors
/// The first syntax error.
pub fn format_as<I: InstructionSet>(source: &str) -> Result<String> {
    let text = source.trim_start_matches('\u{feff}').trim_end_matches('\0');
    let start = source.len() - source.trim_start_matches('\u{feff}').len();
    let (mut reader, mut writer) =
        (Reader::new(&source[..start + text.len()], start), Writer::new(source, start));
    let mut marks = Marks::default();
    for item in items_as::<I>(source) {
        // A line marker may stand within another item. It is laid out where the lexer meets it.
        let item = item?;
        if !matches!(item, Item::LineMarker(_)) {
            writer.write(reader.up_to(item.span().range().end, marks.of(&item)));
        }
    }
    writer.write(reader.up_to(usize::MAX, &[]));
    let mut formatted = writer.finish();
    if text.as_bytes().last() == Some(&CTRL_Z) {
        formatted.truncate(formatted.trim_ascii_end().len());
    }
    Ok(formatted + &source[start + text.len()..])
}
