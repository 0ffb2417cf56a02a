//! The debug sections that a renaming can change.

/// The sections that hold register names, or offsets that those move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Abbrev,
    Info,
    Loc,
    PubNames,
    PubTypes,
    Aranges,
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

impl Part {
    pub(super) const ALL: [Self; 6] =
        [Self::Abbrev, Self::Info, Self::Loc, Self::PubNames, Self::PubTypes, Self::Aranges];

    pub(super) fn named(name: &str) -> Option<Self> {
        let names = [
            ".debug_abbrev",
            ".debug_info",
            ".debug_loc",
            ".debug_pubnames",
            ".debug_pubtypes",
            ".debug_aranges",
        ];
        Some(Self::ALL[names.iter().position(|known| *known == name)?])
    }
}
