//! Both dependencies under other names.

#![deny(warnings, missing_docs)]
#![forbid(unsafe_code)]

/// A modifier, through `ptx-core`.
#[base::ptx(crate = base)]
pub enum Level {
    Low,
    High,
}

#[base::ptx("acme.sleep.level<.scope> t; .level: Level; t: read;", crate = base)]
pub struct Sleep;

#[gpu::ptx("acme.wake{.all};", crate = gpu)]
pub struct Wake;

/// A set, through `ptx-instructions`.
#[gpu::ptx(crate = gpu)]
pub enum Acme {
    Sleep(Sleep),
    Wake(Wake),
    #[ptx(flatten)]
    Standard(gpu::Instruction),
}

/// A node of the user's own.
#[derive(gpu::Spanned)]
#[spanned(crate = gpu)]
pub struct Pair(pub Acme, pub Acme);

#[test]
fn both_paths_name_the_same_library() {
    let mut parser = base::Parser::new("acme.sleep.gpu.high 5; acme.wake.all;");
    let pair = Pair(parser.parse().unwrap(), parser.parse().unwrap());
    assert!(matches!(&pair.0, Acme::Sleep(sleep) if sleep.level == Level::High));
    assert_eq!(gpu::Spanned::span(&pair).range(), 0..37);
}
