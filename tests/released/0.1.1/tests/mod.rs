//! The programs in `examples/`, and a stored tree.

#[allow(dead_code, reason = "only a program calls its `main`")]
#[path = "../examples"]
mod programs {
    pub mod acme_tools;
    pub mod build_kernel;
    pub mod dead_code;
    pub mod liveness;
    pub mod spin_wait;
    pub mod trace_memory;
    pub mod vendor;
}
mod stored;

use programs::*;
use ptx_instructions::{parse, parse_as};

const SAXPY: &str = include_str!("../examples/saxpy.ptx");

#[test]
fn the_dialect_checks_and_prints() {
    let text = include_str!("../examples/acme.ptx");
    let module = parse_as::<acme_tools::Acme>(text).unwrap();
    assert!(module.check().is_empty());
    assert_eq!(parse_as(&module.to_string()).unwrap(), module);
}

#[test]
fn templates_build_modules_that_pass_the_check() {
    let traced = parse(&trace_memory::trace(SAXPY).unwrap()).unwrap();
    assert_eq!(traced.instructions().filter(|each| each.opcode() == "call").count(), 3);
    for module in [traced, build_kernel::build().unwrap(), vendor::lowered().unwrap()] {
        assert!(module.check().is_empty());
    }
}

#[test]
fn the_passes_find_dead_code_and_live_registers() {
    let planted = SAXPY.replace("done:", "mov.u32 %r0, 1; add.u32 %r0, %r0, 1;\ndone:");
    let module = parse(&dead_code::without_dead_code(planted).unwrap()).unwrap();
    assert_eq!(module, parse(SAXPY).unwrap());
    assert_eq!(liveness::peak(module.kernels().next().unwrap(), &module.resolve()), 4);
}

#[test]
fn the_derives_read_a_sequence() {
    spin_wait::main().unwrap();
}
