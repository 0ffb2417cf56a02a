//! The debug sections that a renaming can change.

use crate::tree::words;

words! {
    /// The sections that hold register names, or offsets that those move.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(super) enum Part {
        Abbrev = ".debug_abbrev",
        Info = ".debug_info",
        Loc = ".debug_loc",
        PubNames = ".debug_pubnames",
        PubTypes = ".debug_pubtypes",
        Aranges = ".debug_aranges",
    }
    pub(super) fn word;
}

/// One value for each [`Part`].
pub(super) type PerPart<T> = [T; Part::ALL.len()];

/// The sections that may hold such things too, and are not read.
pub(super) const UNREAD: [&str; 5] = [
    ".debug_types",
    ".debug_names",
    ".debug_loclists",
    ".debug_gnu_pubnames",
    ".debug_gnu_pubtypes",
];
