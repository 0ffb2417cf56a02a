//! The names that a statement declares, and those that it misspells.

use std::collections::HashSet;
use std::ops::Range;

use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::{
    Code, Diagnostic, Name, Names, Space, Span, Spanned, Statement as Node, SymbolKind, Unknown,
    Usage,
};

use super::outline::Outline;
use crate::commands::asm::statement::{Dialect, Scope, Statement};

/// For how many names of a file a misspelling is looked for, and how long they may be.
const MOST_SEARCHES: usize = 256;
const LONGEST_NAME: usize = 64;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%";

/// The names that the statements of a file leave to the others.
#[derive(Default)]
pub struct Shared {
    /// A range counts by its prefix.
    names: HashSet<String>,
    searches: usize,
}

/// A name that is declared outside the blocks that its statement opens and closes.
struct Exposed<'o> {
    name: &'o Name,
    /// What a message calls it, if it is a register or a label in no block at all.
    bare: Option<&'static str>,
}

fn exposed<'o>(
    nodes: &'o [Node<Unknown>],
    own: &Range<usize>,
    is_in_block: bool,
    found: &mut Vec<Exposed<'o>>,
) {
    for node in nodes {
        let bare = |kind| (!is_in_block).then_some(kind);
        match node {
            Node::Block(block)
                if block.span.range().start < own.start || block.span.range().end > own.end =>
            {
                exposed(&block.statements, own, true, found);
            }
            Node::Label(label) => found.push(Exposed { name: &label.name, bare: bare("label") }),
            Node::Variables(declaration) => {
                let bare = bare("register").filter(|_| declaration.storage.space == Space::Reg);
                found.extend(
                    declaration.variables.iter().map(|each| Exposed { name: &each.name, bare }),
                );
            }
            _ => {}
        }
    }
}

impl Outline {
    fn exposed(&self) -> Vec<Exposed<'_>> {
        let mut found = Vec::new();
        for body in self.module.functions().filter_map(|function| function.body.as_ref()) {
            exposed(&body.statements, &self.own, false, &mut found);
        }
        found
    }

    /// The bytes of a name in the statement's text, unless an operand has a part in it.
    fn fixed(&self, name: &Name, statement: &Statement) -> Option<Range<usize>> {
        let bytes = name.span().range().start.checked_sub(self.own.start)?
            ..name.span().range().end - self.own.start;
        let is_fixed = statement
            .pieces_in(bytes.clone())
            .iter()
            .all(|piece| piece.hole.is_none() && piece.operand.is_none());
        is_fixed.then_some(bytes)
    }
}

/// One warning for the registers outside braces, and one for the labels.
pub fn unscoped(statement: &Statement, outline: &Outline) -> Vec<Diagnostic> {
    if statement.scope == Scope::WholeBody {
        return Vec::new();
    }
    let mut kinds = HashSet::new();
    let warnings = outline.exposed().into_iter().filter_map(|Exposed { name, bare }| {
        let bytes = outline.fixed(name, statement)?;
        let kind = bare.filter(|kind| kinds.insert(*kind))?;
        let message =
            format!("{kind} {name} is outside braces, so it clashes once this is inlined twice");
        let braces = if statement.dialect == Dialect::Rust { "{{ and }}" } else { "{ and }" };
        let warning = Diagnostic::warning(Code::UnscopedName, statement.place_of(bytes), message);
        Some(warning.with_help(format!("put {braces} around the text that uses it")))
    });
    warnings.collect()
}

impl Shared {
    /// Without an outline, any name of the statement may be one that it declares.
    pub fn add(&mut self, statement: &Statement, outline: Option<&Outline>) {
        match outline {
            Some(outline) => {
                self.names.extend(outline.exposed().iter().map(|each| each.name.to_string()))
            }
            None => {
                let names =
                    Lexer::new(&statement.text).filter(|each| each.kind() == TokenKind::Name);
                self.names.extend(names.map(|name| name.as_str().to_owned()));
            }
        }
    }

    /// Any other name that nothing declares may come from another file.
    pub fn misspelt(
        &mut self,
        statement: &Statement,
        outline: &Outline,
        source: &str,
    ) -> Vec<Diagnostic> {
        let (mut found, exposed) = (
            Vec::new(),
            HashSet::<Span>::from_iter(outline.exposed().iter().map(|each| each.name.span())),
        );
        outline.module.resolve().for_each_occurrence(|occurrence| {
            let name = occurrence.name.as_str();
            let is_unknown = occurrence.symbol.is_none()
                && occurrence.usage == Usage::Used
                && name.len() <= LONGEST_NAME;
            let Some(bytes) =
                is_unknown.then(|| outline.fixed(occurrence.name, statement)).flatten()
            else {
                return;
            };
            let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
            if self.names.contains(name)
                || self.names.contains(prefix)
                || self.searches == MOST_SEARCHES
            {
                return;
            }
            self.searches += 1;
            let meant = meant(name, occurrence.names, &exposed);
            let Some(first) = meant.first() else { return };
            let place = statement.place_of(bytes);
            let error =
                Diagnostic::error(Code::Undeclared, place, format!("undeclared name {name}"));
            let error = error.suggesting(name, &mut std::iter::once(first.as_str()));
            // The `%` may be written twice.
            let (written, wanted) = (name.trim_start_matches('%'), first.trim_start_matches('%'));
            let end = place.range().end;
            let is_certain = meant.len() == 1
                && name.starts_with('%') == first.starts_with('%')
                && !wanted.contains('$');
            found.push(match source.get(place.range()) {
                Some(text) if is_certain && text.trim_start_matches('%') == written => {
                    error.with_fix(Span::new(end - written.len()..end), wanted)
                }
                _ => error,
            });
        });
        found
    }
}

/// The special registers and the names of closed blocks that are one slip from this one.
fn meant(name: &str, visible: Names<'_>, exposed: &HashSet<Span>) -> Vec<String> {
    let is_meant = |other: &String| {
        visible.lookup(other).is_some_and(|symbol| match symbol.kind() {
            // The compiler's own `%p1` is no slip for `%pm1`.
            SymbolKind::SpecialRegister => {
                name.trim_end_matches(|c: char| c.is_ascii_digit()).len() > 2
            }
            _ => {
                name.len() > 1
                    && symbol.declaration().is_some_and(|each| !exposed.contains(&each.span()))
            }
        })
    };
    let mut found = Vec::new();
    for at in (0..=name.len()).filter(|_| name.is_ascii()) {
        let (before, after) = name.split_at(at);
        let rest = after.get(1..);
        let inserted = LETTERS.chars().map(|letter| format!("{before}{letter}{after}"));
        let replaced = rest
            .into_iter()
            .flat_map(|rest| LETTERS.chars().map(move |letter| format!("{before}{letter}{rest}")));
        let dropped = rest.map(|rest| format!("{before}{rest}"));
        let swapped =
            after.get(2..).map(|rest| format!("{before}{}{}{rest}", &after[1..2], &after[..1]));
        found.extend(inserted.chain(replaced).chain(dropped).chain(swapped).filter(is_meant));
    }
    found.sort();
    found.dedup();
    found
}
