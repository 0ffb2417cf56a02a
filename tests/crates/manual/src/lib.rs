//! Each page of the manual as a doctest. `tests/api/manual.rs` sees that none is left out.
//!
//! A snippet that includes a file is marked `standalone_crate`. Otherwise rustdoc would compile every snippet on its own.

#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    analysis "docs/analysis.md"
    architecture "docs/architecture.md"
    checking "docs/checking.md"
    command "docs/command.md"
    compatibility "docs/compatibility.md"
    diagnostics "docs/diagnostics.md"
    isa "docs/isa.md"
    json "docs/json.md"
    limits "docs/limits.md"
    notation "docs/notation.md"
    performance "docs/performance.md"
    rewriting "docs/rewriting.md"
    deriving "docs/deriving.md"
    control_flow "docs/control-flow.md"
    modules "docs/modules.md"
    translating "docs/translating.md"
    templates "docs/templates.md"
    inline_asm "docs/inline-asm.md"
    isa_export "docs/isa-export.md"
    running "docs/running.md"
    hazards "docs/hazards.md"
    exec "docs/exec.md"
    vendor_sets "docs/vendor-sets.md"
}
