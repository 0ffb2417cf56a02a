//! Forms that have been removed, and those that took their place.

use super::meaning::stands_for;
use super::repair::{forms_of, place_for};
use crate::diagnostic::one_of;
use crate::isa::Version;
use crate::isa::gate::Platform;
use crate::matcher::Form;

/// Whether the form is gone from this platform. Advice for a text without a version is for the latest.
pub(super) fn is_removed(form: &Form, platform: Platform<'_>) -> bool {
    let platform = Platform { version: platform.version.or(Some(Version::LATEST)), ..platform };
    form.declaration.gates_of(form.line).any(|each| {
        each.gate.removed
            && form.fields().holds(&each.when) == Some(true)
            && !platform.meets(each.gate)
    })
}

/// The help for a removed form. Its successors are the forms of its declaration that the platform has, and that say
/// in one more word what it left open, or promise more in one of its words.
#[cold]
pub(crate) fn successor(old: &Form, platform: Platform<'_>) -> Option<String> {
    let declaration = old.declaration;
    let written: Vec<_> = declaration.spell(old.syntax().slots, &old.values).collect();
    let mut found: Vec<Form> = Vec::new();
    for (number, line) in (0..).zip(declaration.lines) {
        for (position, slot) in line.slots.iter().enumerate().skip(1) {
            for word in declaration.words_of(slot) {
                let mut words = written.clone();
                match written.iter().position(|own| stands_for(own, word)) {
                    Some(at) => words[at] = word,
                    None => words.insert(place_for(declaration, line, position, &written), word),
                }
                let mut forms = forms_of(declaration, number, &words).into_iter();
                let new = forms.find(|new| {
                    new.present & old.present == old.present && platform.has(new, &new.fields())
                });
                found
                    .extend(new.filter(|new| found.iter().all(|known| known.head() != new.head())));
            }
        }
    }
    let first = found.first()?;
    let heads = one_of(found.iter().filter(|new| new.present == first.present).map(Form::head));
    let added = first
        .places
        .iter()
        .filter(|place| place.field().is_some_and(|field| old.present >> field & 1 == 0));
    let added = added.filter_map(|place| Some(format!("`{}`", place.declared(declaration)?.label)));
    Some(match added.collect::<Vec<_>>().join(" and ") {
        none if none.is_empty() => format!("write {heads}"),
        added => format!("write {heads}, and add the operand {added}"),
    })
}
