//! The groups of targets that several gates name. A new family or chip is added here.

/// The families that have tensor memory, and the tensor copies that came with it.
macro_rules! tcgen05_families {
    () => {
        "sm_100f sm_110f"
    };
}

/// Each chip of those families, for the features that are promised to no whole family.
macro_rules! tcgen05_chips {
    () => {
        "sm_100a sm_103a sm_107a sm_110a"
    };
}

/// Every target that ends in `f`, and so every target from sm_100 on that ends in `a`.
macro_rules! all_families {
    () => {
        concat!(tcgen05_families!(), " sm_120f")
    };
}

/// The families that have arithmetic on `.u8x4` and `.s8x4`.
macro_rules! packed_byte_families {
    () => {
        "sm_107f sm_120f"
    };
}
