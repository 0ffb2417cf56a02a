//! What a vendor declares: directives, types and state spaces.

use crate::check::checker::Checker;
use crate::declaration::directives::table::Standing;
use crate::declaration::table::StandIn;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::resolve::Names;
use crate::text::Spanned;
use crate::tree::{Storage, VendorDirective};

impl Checker<'_> {
    pub(crate) fn vendor_directive(
        &self,
        directive: &VendorDirective,
        place: Standing,
        names: Names<'_>,
    ) -> Result<()> {
        let word = &directive.word;
        let Some(table) = self.index.directive(word) else {
            let message = format!("unknown directive {}", clipped(word));
            return Err(Diagnostic::error(Code::UnknownDirective, word.span(), message));
        };
        table.allows(place, word.span())?;
        (table.judge)(directive)?;
        self.gates(table.gates, word, word.span())?;
        directive.names().try_for_each(|name| self.symbol(&name, names).map(drop))
    }

    pub(crate) fn vendor_words(&self, storage: &Storage) -> Result<()> {
        let written = [
            (storage.space.vendor(), StandIn::Space(storage.space.like()), "state space"),
            (storage.ty.vendor(), StandIn::Type(storage.ty.like()), "type"),
        ];
        for (word, stand_in, kind) in written {
            let Some(word) = word else { continue };
            if self.index.word(word).is_none_or(|known| known.stand_in != stand_in) {
                let message =
                    format!("this set has no {kind} {} with this stand-in", clipped(word));
                return Err(Diagnostic::error(Code::BadDeclaration, word.span(), message));
            }
            let mut declared = self.index.words.iter().filter(|known| known.word == word.as_str());
            declared.try_for_each(|known| self.gates(known.gates, word, word.span()))?;
        }
        Ok(())
    }
}
