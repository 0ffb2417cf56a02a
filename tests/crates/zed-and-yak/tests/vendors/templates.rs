//! Templates in a vendor's set: through its own macros, and through `set =`.

use ptx_instructions::{Diagnostic, Guarded, Name, Statements};
use zed::Zed;
use zed_and_yak::Both;

mod named {
    ptx_quote::include_ptx!("../both.ptx", set = zed_and_yak::Both);
}

mod own {
    zed_quote::include_ptx!("../zed.ptx", arch = "zed1");
}

#[test]
fn a_file_in_a_vendors_set_is_included() {
    assert_eq!(named::k::Args { out: 1 }.to_bytes(), 1_u64.to_le_bytes());
    assert_eq!(own::k::Args { n: 2 }.to_bytes(), 2_u32.to_le_bytes());
}

/// Both macros must take the text, and give the same node.
macro_rules! both_ways {
    ($name:ident, $text:literal) => {{
        let node = zed_quote::$name!($text)?;
        assert_eq!(node, ptx_quote::$name!(set = Zed, $text)?);
        node
    }};
}

#[test]
fn legal_text_is_never_refused() -> Result<(), Diagnostic> {
    let (r, n) = (Name::new("r")?, 3);
    let body = both_ways!(
        statements,
        "add.u32 a, b, c, #r; zed.bits #r[0:#n], r[1:2]; st.global.nt.u32 [a], #r;"
    );
    assert_eq!(
        body.to_string(),
        "add.u32 a, b, c, r;\nzed.bits r[0:3], r[1:2];\nst.global.nt.u32 [a], r;"
    );
    let kernel = both_ways!(
        function,
        ".entry k() .zed_option a = #n { .reg .u32 r; mov.u32 r, %zed_core; }"
    );
    let module =
        both_ways!(module, ".version 8.0 .target zed1 .address_size 64 .zed_option b = 2; #kernel");
    assert!(module.check().is_empty());
    both_ways!(
        module,
        ".version 8.0 .target sm_80 .entry k() { .reg .u32 r; mov.u32 r, %zed_core; }"
    );
    let relu = zed::Relu::new(&r, &r);
    let guarded: Guarded<Zed> = both_ways!(instruction, "@!p #relu");
    let all: Statements<Both> =
        ptx_quote::statements!(set = Both, ".loc 1 2 3 #guarded st.hot.nt.u32 [a], r; yak.stop;")?;
    assert_eq!(all.0[1].to_string(), "@!p zed.relu.f32 r, r;");
    Ok(())
}
