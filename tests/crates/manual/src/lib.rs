//! Each page of the manual as a doctest. `tests/api/manual.rs` sees that none is left out.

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
    effects "docs/effects.md"
    control_flow "docs/control-flow.md"
    modules "docs/modules.md"
    templates "docs/templates.md"
    inline_asm "docs/inline-asm.md"
    isa_export "docs/isa-export.md"
    vendor_sets "docs/vendor-sets.md"
}

// The same pages as they were released.
pages! {
    readme_0_1 "tests/released/0.1/README.md"
    analysis_0_1 "tests/released/0.1/docs/analysis.md"
    checking_0_1 "tests/released/0.1/docs/checking.md"
    diagnostics_0_1 "tests/released/0.1/docs/diagnostics.md"
    json_0_1 "tests/released/0.1/docs/json.md"
    limits_0_1 "tests/released/0.1/docs/limits.md"
    notation_0_1 "tests/released/0.1/docs/notation.md"
    rewriting_0_1 "tests/released/0.1/docs/rewriting.md"
    vendor_sets_0_1 "tests/released/0.1/docs/vendor-sets.md"
    control_flow_0_1_1 "tests/released/0.1.1/docs/control-flow.md"
    deriving_0_1_1 "tests/released/0.1.1/docs/deriving.md"
    diagnostics_0_1_1 "tests/released/0.1.1/docs/diagnostics.md"
    effects_0_1_1 "tests/released/0.1.1/docs/effects.md"
    modules_0_1_1 "tests/released/0.1.1/docs/modules.md"
    rewriting_0_1_1 "tests/released/0.1.1/docs/rewriting.md"
    templates_0_1_1 "tests/released/0.1.1/docs/templates.md"
    vendor_sets_0_1_1 "tests/released/0.1.1/docs/vendor-sets.md"
}
