//! What depends on the version or the target, against the code that ptxas makes.

use ptx_instructions::{Instruction, Version, parse};
use ptx_passes::{IsaVersion, link, retarget};
use support::{assemble, in_parallel, machine_code};

use crate::harness::read;

/// A kernel that loads the registers of the statement, runs it, and stores them.
fn around(version: &str, arch: &str, statement: &str) -> String {
    let size = if version < "2.3" { "" } else { ".address_size 64" };
    let registers = [("f32", "f"), ("f64", "d"), ("b32", "r"), ("b64", "l"), ("b16", "h")];
    let (mut before, mut after) = (String::new(), String::new());
    for (at, (ty, name)) in registers.into_iter().enumerate() {
        before += &format!(".reg .{ty} {name}<3>;");
        for number in 0..3 {
            let place = format!("[a+{}]", (at * 3 + number) * 8);
            before += &format!("ld.global.{ty} {name}{number}, {place};");
        }
        after += &format!("st.global.{ty} [a+{}], {name}0;", 200 + at * 8);
    }
    format!(
        ".version {version}\n.target {arch}\n{size}\n.entry k(.param .u64 o) {{ .reg .b64 a; .reg .pred p;
        ld.param.u64 a, [o]; {before}\n{statement}\n{after} exit; }}"
    )
}

/// Every float instruction that sm_13 has, and some texts that are none.
fn float_statements() -> Vec<String> {
    let mut all = Vec::new();
    for (ty, r) in [("f32", "f"), ("f64", "d")] {
        for mode in ["", ".rn", ".ftz", ".approx", ".approx.ftz", ".full"] {
            for name in ["abs", "neg", "rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2"] {
                all.push(format!("{name}{mode}.{ty} {r}0, {r}1;"));
            }
            for name in ["add", "sub", "mul", "div", "min", "max"] {
                all.push(format!("{name}{mode}.{ty} {r}0, {r}1, {r}2;"));
            }
            all.push(format!("mad{mode}.{ty} {r}0, {r}0, {r}1, {r}2;"));
            all.push(format!("set.lt{mode}.u32.{ty} r0, {r}1, {r}2;"));
            all.push(format!("setp.lt{mode}.{ty} p, {r}1, {r}2; selp.b32 r0, r1, r2, p;"));
            all.push(format!("slct{mode}.b32.{ty} r0, r1, r2, {r}1;"));
        }
    }
    let types = [("f32", "f"), ("f64", "d"), ("s32", "r"), ("u64", "l"), ("f16", "h")];
    for ((to, d), (from, a)) in types.iter().flat_map(|to| types.map(|from| (to, from))) {
        for mode in ["", ".rn", ".rzi", ".rn.ftz", ".ftz"] {
            all.push(format!("cvt{mode}.{to}.{from} {d}0, {a}1;"));
        }
    }
    all
}

#[test]
#[ignore = "needs PTXAS"]
fn a_change_is_stated_just_where_ptxas_makes_other_code() {
    let moves = [
        [("3.0", "sm_13"), ("3.0", "sm_20")],
        [("1.4", "sm_13"), ("1.5", "sm_13")],
        [("3.2", "sm_20"), ("4.0", "sm_20")],
    ];
    let statements = float_statements();
    let cases: Vec<_> =
        moves.iter().flat_map(|each| statements.iter().map(move |text| (each, text))).collect();
    let verdicts = in_parallel(&cases, |(headers, statement)| {
        let texts = headers.map(|(version, arch)| around(version, arch, statement));
        let [old, new] = [parse(&texts[0]).ok()?, parse(&texts[1]).ok()?];
        if !old.check().is_empty() || !new.check().is_empty() {
            return None;
        }
        let [before, after] =
            texts.map(|text| machine_code(&assemble("-arch=sm_90", &text).unwrap()));
        let changes =
            old.resolve().changes_under(new.version(), Some(&headers[1].1.parse().unwrap()));
        // Rounded towards zero, a subnormal number gives the integer 0 whether it is flushed or not.
        if before != after || !statement.starts_with("cvt.rzi") {
            assert_eq!(before != after, !changes.is_empty(), "{statement} {headers:?}");
        }
        Some(before != after)
    });
    let count = |verdict| verdicts.iter().filter(|each| **each == Some(verdict)).count();
    assert!(count(true) >= 30 && count(false) >= 200, "{} and {}", count(true), count(false));
}

#[test]
fn retarget_and_link_refuse_to_change_what_a_function_does() {
    for (version, arch, statement, cause) in [
        ("2.3", "sm_13", "add.f32 f0, f1, f2;", "before sm_20 it flushes subnormal numbers"),
        ("3.0", "sm_20", "rsqrt.approx.f64 d0, d1;", "before PTX ISA 4.0"),
        ("6.0", "sm_60", "ld.volatile.shared.u32 r0, [r1];", "run in step"),
        ("3.0", "sm_20", ".global .u32 g; .global .u64 q = g;", "generic(g)"),
    ] {
        let text = around(version, arch, statement);
        let isa = IsaVersion::Exactly(Version::new(8, 0));
        let errors = retarget::<Instruction>(&text, isa, Some("sm_80")).unwrap_err();
        assert_eq!(
            (errors.len(), errors[0].code(), errors[0].line()),
            (1, "changed-meaning", Some(6))
        );
        assert!(errors[0].message().contains(cause), "{}", errors[0]);

        let newer = read(".version 8.0 .target sm_80 .address_size 64 .visible .func f() { ret; }");
        let fault = link(vec![read(&text), newer]).unwrap_err();
        assert_eq!((fault.error.0, fault.error.1.message()), (0, errors[0].message()));
        assert_eq!(fault.other.unwrap().0, 1);
    }
}

#[test]
fn what_is_only_limited_on_old_targets_may_move_up() {
    let shuffle = "shfl.sync.up.b32 r0, r1, 1, 0, -1; add.ftz.f32 f0, f1, f2;";
    let moved = |from, to| {
        retarget::<Instruction>(&around("7.0", from, shuffle), IsaVersion::Same, Some(to))
    };
    assert!(moved("sm_60", "sm_80").is_ok() && moved("sm_80", "sm_70").is_ok());
    assert_eq!(moved("sm_80", "sm_60").unwrap_err()[0].code(), "changed-meaning");
}

#[test]
fn the_lowest_version_keeps_the_meaning() {
    let lowest = |statement| {
        let text =
            retarget::<Instruction>(&around("8.0", "sm_30", statement), IsaVersion::Lowest, None);
        read(&text.unwrap()).version().unwrap().to_string()
    };
    assert_eq!(lowest("rsqrt.approx.f32 f0, f1;"), "3.0");
    assert_eq!(lowest(".global .u32 g; .global .u64 q = g;"), "3.1");
    assert_eq!(lowest("rsqrt.approx.f64 d0, d1;"), "4.0");
    assert_eq!(lowest(".target sm_70"), "5.1");
}

#[test]
fn a_target_in_a_body_is_replaced_too() {
    let text = around("8.0", "sm_80", ".target sm_75");
    let moved = retarget::<Instruction>(&text, IsaVersion::Same, Some("sm_90")).unwrap();
    assert_eq!(moved, text.replace("sm_80", "sm_90").replace("sm_75", "sm_90"));
    let linked =
        link(vec![read(&around("8.0", "sm_75", ".target sm_86"))]).unwrap().module.to_string();
    assert_eq!((linked.matches(".target").count(), linked.contains("sm_86")), (1, true));
}

#[test]
fn a_loop_that_waits_for_another_thread_stays_on_sm_70() {
    let moves_down = |read: &str| {
        let body = format!("L: {read}; add.u32 r, r, 1; setp.ne.u32 p, r, 1; @p bra L;");
        let text = format!(
            ".version 8.0 .target sm_75 .global .u32 g; .entry k() {{ .reg .b32 r, s; .reg .pred p; {body} }}"
        );
        ptx_passes::retarget::<Instruction>(&text, ptx_passes::IsaVersion::Same, Some("sm_60"))
            .is_ok()
    };
    assert!(
        !moves_down("atom.global.add.u32 r, [g], 0")
            && !moves_down("ld.volatile.global.u32 r, [g]")
    );
    assert!(moves_down("atom.global.add.u32 s, [g], 1") && moves_down("ld.global.u32 r, [g]"));
}
