//! The debug sections that a renaming can change.

/// The sections that hold register names, or offsets that those move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Abbrev,
    Info,
    Loc,
    PubNames,
    PubTypes,
}

impl Part {
    pub(super) const ALL: [Self; 5] =
        [Self::Abbrev, Self::Info, Self::Loc, Self::PubNames, Self::PubTypes];

    pub(super) fn named(name: &str) -> Option<Self> {
        let names =
            [".debug_abbrev", ".debug_info", ".debug_loc", ".debug_pubnames", ".debug_pubtypes"];
        Some(Self::ALL[names.iter().position(|known| *known == name)?])
    }
}
