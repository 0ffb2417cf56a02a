//! Names that a module does not use.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::query::InstructionSet;
use crate::text::Span;
use crate::tree::{Module, Name};
use crate::visit::for_each_name;

/// A source of names that clash with nothing in a module, in any scope, nor with each other.
///
/// ```
/// use ptx_instructions::{FreshNames, parse};
///
/// let mut fresh = FreshNames::new(&parse(".version 8.0 .target sm_80 .entry k() { .reg .b32 %t<4>; }")?);
/// assert_eq!([fresh.name("%u")?, fresh.name("%u")?, fresh.name("%t")?], ["%u", "%u_a", "%t_a"]);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct FreshNames {
    /// Each name without the digits at its end, so that one entry stands for a range and its members.
    taken: FxHashSet<String>,
    /// How many suffixes have been tried on each hint.
    suffixes: FxHashMap<String, usize>,
}

pub(super) fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

impl FreshNames {
    /// Notes every name that the module declares or mentions now, and the special registers.
    pub fn new<I: InstructionSet>(module: &Module<I>) -> Self {
        let special = I::__set().index().special_registers();
        let mut taken: FxHashSet<String> =
            special.map(|register| stem(register.name).to_owned()).collect();
        for_each_name(module, |name| {
            if !taken.contains(stem(name)) {
                taken.insert(stem(name).to_owned());
            }
        });
        Self { taken, suffixes: FxHashMap::default() }
    }

    /// A new name: `hint` itself, or `hint` with a suffix. It never ends in a digit, and is free as the
    /// prefix of a range too.
    ///
    /// # Errors
    /// `hint` is not a PTX identifier.
    pub fn name(&mut self, hint: &str) -> Result<Name, Diagnostic> {
        let mut name = Name::new(hint)?.to_string();
        let tried = self.suffixes.entry(name.clone()).or_default();
        while stem(&name) != name || !self.taken.insert(name.clone()) {
            name = format!("{hint}_{}", letters(*tried));
            *tried += 1;
        }
        Ok(Name::lexed(&name, Span::default()))
    }
}

/// `a` to `z`, then `aa`.
fn letters(number: usize) -> String {
    let mut text = (number / 26).checked_sub(1).map(letters).unwrap_or_default();
    text.push(char::from(b'a' + (number % 26) as u8));
    text
}
