//! The full check of whole modules, and what a module requires.

use ptx_instructions::{
    Diagnostic, Instruction, Item, Module, Name, Rounding, Spanned, Statement, Type, Unknown,
    Version, parse, parse_as, parse_recovering, ptx,
};

use crate::harness::{data, kernel, module, ptx_files, text_of, tool};

/// Each row of `check.tsv`: the code of its error or `valid`, its target, and its module.
fn rows() -> Vec<(String, String, String)> {
    let table = text_of(&data("check.tsv"));
    let rows = table.lines().skip(1).map(|row| {
        let [code, version, target, text] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {row}")
        };
        let size = if version < "2.3" || text.contains(".address_size") {
            ""
        } else {
            ".address_size 64\n"
        };
        (
            code.to_owned(),
            target.to_owned(),
            format!(".version {version}\n.target {target}\n{size}{text}\n"),
        )
    });
    let rows: Vec<_> = rows.collect();
    assert!(rows.len() >= 509);
    rows
}

/// `line: message` for every diagnostic of the text.
fn faults(text: &str) -> Vec<String> {
    let found = parse_recovering(text).check(text);
    found.iter().map(|fault| format!("{}: {}", fault.line().unwrap(), fault.message())).collect()
}

fn codes(found: &[Diagnostic]) -> Vec<(&'static str, bool)> {
    found.iter().map(|fault| (fault.code(), fault.is_error())).collect()
}

#[test]
fn modules_get_the_recorded_verdict_and_one_error() {
    let mut wrong = Vec::new();
    for (code, _, text) in rows() {
        let found = parse_recovering(&text).check(&text);
        let expected = if code == "valid" { vec![] } else { vec![(code.as_str(), true)] };
        if codes(&found) != expected {
            wrong.push(format!("{text}is {code}, but gives {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
#[ignore = "needs ptxas"]
fn the_recorded_verdicts_are_those_of_ptxas() {
    for (code, target, text) in support::sampled(rows()) {
        let sm = target.split(',').next().unwrap().replace("compute", "sm").replace("101", "110");
        let number: u32 = sm[3..].trim_end_matches(['a', 'f']).parse().unwrap();
        let arch = if number < 90 || code == "unknown-target" { "sm_90" } else { &sm };
        let separate = if number >= 20 && text.as_str() >= ".version 3.1" { "-c" } else { "" };
        let verdict = support::assemble(&format!("-arch {arch} {separate}"), &text).err();
        assert_eq!(
            verdict.is_none(),
            code == "valid",
            "{text}
{verdict:?}"
        );
    }
}

#[test]
fn valid_modules_pass() {
    for file in ptx_files(&data("syntax/accept")) {
        assert_eq!(faults(&text_of(&file)), [""; 0], "{file:?}");
    }
}

#[test]
fn messages_speak_in_the_terms_of_ptx() {
    let text = kernel(
        ".reg .b32 %r<10>, total; .reg .f32 %f<2>;
        add.u32 %r11, %r12, 1;
        add.u32 %r1, totl, 1;
        add.u32 %r1, %f1, %f0;
        add.u32 %r1, %tid.x, 1;
        wgmma.fence.sync.aligned;
        mov.b32 late, 1; .reg .b32 late;",
    );
    let found = faults(&text);
    assert_eq!(found[0], "6: undeclared name %r11; %r<10> declares %r0 to %r9");
    assert_eq!(found[1], "7: undeclared name totl");
    assert_eq!(found[2], "8: operand `a` of add.u32 must be .u32; %f1 is a .f32 register");
    assert!(found[3].starts_with("9: ") && found[3].contains("special register"), "{found:?}");
    assert_eq!(found[4], "10: wgmma.fence needs sm_90a; this module targets sm_90");
    assert_eq!(found[5..], ["11: late is used before its declaration"]);
    assert_eq!(parse_recovering(&text).check(&text)[1].help(), Some("did you mean total?"));
}

#[test]
fn a_statement_that_did_not_parse_causes_no_other_error() {
    let lines = |text: &str| -> Vec<String> {
        faults(text).iter().map(|fault| fault[..2].to_owned()).collect()
    };
    assert_eq!(
        lines(&kernel(".reg .b33 %r<4>, x;\nadd.u32 %r1, x, 1;\nadd.u32 %q1, 1, 1;")),
        ["5:", "7:"]
    );
    assert_eq!(lines(&kernel(".reg .b64 x; {\n.rge .b32 x;\nmov.b32 x, 1; }")), ["6:"]);
    assert_eq!(
        lines(&module(".func f(.param .b33 a) { ret; }\n.entry k() { call f, (1); }")),
        ["4:"]
    );
    assert_eq!(lines(&module(".func f();\n.func f() .bad { ret; }")), ["5:"]);
    assert_eq!(
        lines(&module(".golbal .u32 g;\n.entry k() { .reg .b32 r; ld.global.u32 r, [g]; }")),
        ["4:"]
    );
    assert_eq!(lines(".target sm_90\n.entry k() { exit; }"), ["1:"]);
    // A faulty instruction declares nothing, and a name is lost only to its own function.
    assert_eq!(lines(&kernel("add.u33 x, 1, 1;\nmov.b32 x, 1;")), ["5:", "6:"]);
    assert_eq!(
        lines(&module(".entry j() { .reg .b33 x; }\n.entry k() { mov.b32 x, 1; }")),
        ["4:", "5:"]
    );
}

#[test]
fn a_newer_version_or_target_is_a_warning_and_the_check_goes_on() {
    let body = ".entry k() { .reg .b32 r; wgmma.fence.sync.aligned; mov.b32 r, %next_year; mov.b64 r, 1; }";
    let found = parse(&format!(".version 10.1 .target sm_130a {body}")).unwrap().check();
    let expected = [
        ("unknown-version", false),
        ("unknown-target", false),
        ("undeclared", false),
        ("operand-type", true),
    ];
    assert_eq!(codes(&found), expected);
    let check = |header: &str| codes(&parse(header).unwrap().check());
    assert_eq!(check(".version 9.0 .target sm_130"), [("unknown-target", false)]);
    assert_eq!(check(".version 9.0 .target sm_91"), [("unknown-target", true)]);
}

#[test]
fn an_unknown_instruction_is_a_warning() {
    #[ptx]
    enum Tolerant {
        #[ptx(flatten)]
        Standard(Instruction),
        #[ptx(unknown)]
        Other(Unknown),
    }
    let found = parse_as::<Tolerant>(&kernel("warp.fold %new; @p warp.fold;")).unwrap().check();
    assert_eq!(codes(&found), [("unchecked", false), ("undeclared", true)]);
}

#[test]
fn an_instruction_changed_in_code_is_held_to_its_declaration() {
    let changed = |change: &dyn Fn(&mut ptx_instructions::isa::Sqrt)| {
        let mut module = parse(&kernel(".reg .f32 f; sqrt.rn.f32 f, f;")).unwrap();
        let body = module.functions_mut().next().unwrap().body.as_mut().unwrap();
        let Statement::Instruction(guarded) = &mut body.statements[1] else { panic!() };
        let Instruction::Sqrt(sqrt) = &mut guarded.instruction else { panic!() };
        change(sqrt);
        codes(&module.check())
    };
    assert_eq!(changed(&|sqrt| sqrt.rnd = Some(Rounding::Rz)), []);
    assert_eq!(changed(&|sqrt| sqrt.ty = Type::F64), [("operand-type", true)]);
    assert_eq!(changed(&|sqrt| sqrt.ty = Type::U8), [("unknown-modifier", true)]);
    assert_eq!(changed(&|sqrt| sqrt.d = 1.into()), [("operand-kind", true)]);
}

#[test]
fn a_module_built_without_a_header_is_refused() {
    let empty: Module<Instruction> = std::iter::empty::<Item<_>>().collect();
    assert_eq!(codes(&empty.check()), [("header", true)]);
    assert_eq!(
        codes(&Module::<Instruction>::new(Version::new(8, 0), Name::new("sm_90").unwrap()).check()),
        []
    );
}

#[test]
fn every_one_of_many_errors_is_reported() {
    let text: String = (0..20_000)
        .map(|number| format!(".reg .b32 a{number}x; mov.b32 b{number}x, 1;\n"))
        .collect();
    let found = faults(&kernel(&text));
    assert_eq!((found.len(), found[19_999].as_str()), (20_000, "20004: undeclared name b19999x"));
}

#[test]
fn only_the_full_check_knows_the_declarations() {
    let text = kernel("mov.b32 x, 1;");
    assert_eq!(tool(&["check", "--syntax-only", "-"], &text).status, 0);
    let run = tool(&["check", "--message-format", "json", "-"], &text);
    assert_eq!((run.status, run.json()[0]["line"].as_u64()), (1, Some(5)));
}

#[test]
fn requirements_name_what_forces_them() {
    let text = kernel(
        ".reg .b32 r;\nmov.b32 r, %clusterid.x;\nwgmma.fence.sync.aligned;\n.reg .b128 wide;",
    );
    let needed = parse(&text).unwrap().requirements();
    assert_eq!(Vec::from_iter(needed.targets()), [("sm_90a", Version::new(8, 3))]);
    assert_eq!(&text[needed.target_cause().unwrap().span().range()], "wgmma.fence.sync.aligned;");
    assert_eq!(needed.version_cause().unwrap().name, "the type .b128");

    let needed = |body: &str| parse(&kernel(body)).unwrap().requirements();
    // What was removed from sm_70 on in ISA 6.4 rules out the targets that came later.
    assert_eq!(
        needed(".reg .b32 r; shfl.up.b32 r, r, 1, 0;").targets().last(),
        Some(("sm_75", Version::new(6, 3)))
    );
    let impossible = needed("wgmma.fence.sync.aligned; tcgen05.fence::before_thread_sync;");
    assert_eq!((impossible.version(), impossible.targets().count()), (None, 0));
    let plain = parse(".version 9.0 .target sm_90 .entry k { exit; }").unwrap().requirements();
    assert_eq!(
        (plain.version(), plain.version_cause(), plain.target_cause()),
        (Some(Version::new(1, 0)), None, None)
    );
}

#[test]
fn the_required_version_is_the_lowest_that_passes() {
    let with_header = |module: &Module<Instruction>, version: Version, target: &str| {
        let mut module = module.clone();
        module.items[0] = format!(".version {version}").parse().unwrap();
        module.items[1] = format!(".target {target}").parse().unwrap();
        module.check()
    };
    let mut rows = rows();
    rows.retain(|(code, target, text)| {
        code == "valid" && target == "sm_90" && !text.contains(".target sm_80")
    });
    assert!(rows.len() >= 100, "{}", rows.len());
    for (_, _, text) in rows {
        let module = parse(&text).unwrap();
        let needed = module.requirements();
        let (target, version) =
            needed.targets().next().unwrap_or_else(|| panic!("no target for {text}"));
        assert!(
            with_header(&module, version, target).is_empty(),
            "{version} {target} will not do for {text}"
        );
        let lower = match version.minor {
            0 => Version::new(version.major - 1, 0),
            minor => Version::new(version.major, minor - 1),
        };
        assert!(
            !with_header(&module, lower, target).is_empty(),
            "{lower} {target} will do for {text}"
        );
    }
}

/// ptxas 13.0 assembles these at its newest version, and 13.1 refuses them.
#[test]
fn mmio_with_gpu_scope_ends_with_the_last_ptxas_that_takes_it() {
    for head in ["st.async.mmio.release.gpu.b32", "red.async.mmio.release.gpu.add.u32"] {
        let fault = |version: &str| {
            let text = format!(
                ".version {version} .target sm_100a .address_size 64
                 .entry k() {{ .reg .b64 a; .reg .b32 r; {head} [a], r; }}"
            );
            let faults = ptx_instructions::parse_recovering(&text).check(&text);
            faults.first().map(|fault| fault.code())
        };
        assert_eq!((fault("9.0"), fault("9.1")), (None, Some("removed")));
    }
}

#[test]
fn hand_written_modules_get_the_verdict_of_ptxas() {
    for (folder, is_valid) in [("verdicts/accept", true), ("verdicts/reject", false)] {
        for file in ptx_files(&data(folder)) {
            let text = text_of(&file);
            let found = parse_recovering(&text).check(&text);
            assert_eq!(!found.iter().any(Diagnostic::is_error), is_valid, "{file:?}: {found:?}");
        }
    }
}

#[test]
fn an_unknown_pragma_in_a_body_is_no_error() {
    assert_eq!(faults(&kernel(".pragma \"next_year\";")), [""; 0]);
}

#[test]
fn short_addresses_rule_out_the_targets_that_lack_them() {
    let module = parse(".version 8.0 .target sm_80 .address_size 32 .entry k() { ret; }").unwrap();
    assert_eq!(module.requirements().targets().last().unwrap().0, "sm_89");
}
