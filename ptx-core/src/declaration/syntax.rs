//! A declaration as reference text.

use std::fmt;

use super::table::{Declaration, Slot};

/// One declaration of a set. `Display` gives its notation: syntax lines, sets, rules and gates.
#[derive(Clone, Copy)]
pub struct Syntax(pub(crate) &'static Declaration);

impl Syntax {
    /// The name of the struct.
    pub fn type_name(&self) -> &'static str {
        self.0.name
    }

    /// The path of the module that holds the struct.
    pub fn module_path(&self) -> &'static str {
        self.0.module
    }

    /// The instruction names that it declares, such as `mul.lo` and `mul.hi`.
    pub fn mnemonics(&self) -> Vec<String> {
        let mut names = Vec::new();
        for name in self.0.lines.iter().flat_map(|line| self.spellings(line.name())) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Its example statements.
    pub fn examples(&self) -> &'static [&'static str] {
        self.0.examples
    }

    fn spellings(&self, slots: &[Slot]) -> Vec<String> {
        slots.iter().fold(vec![String::new()], |starts, slot| {
            let absent = (slot.group != 0).then_some(&"");
            let words = absent.into_iter().chain(self.0.words_of(slot));
            starts
                .iter()
                .flat_map(|start| words.clone().map(move |word| format!("{start}{word}")))
                .collect()
        })
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.notation)
    }
}

impl fmt::Debug for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Syntax").field(&self.0.name).finish()
    }
}
