//! `ptx-tools run`.

use std::fs;
use std::process::Command;

use super::program;
use crate::harness::{Run, TOOL, folder_of, tool, tool_in};

const SAXPY: &str = include_str!("../../../examples/saxpy.ptx");

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

fn run(text: &str, options: &str) -> Run {
    tool(&Vec::from_iter(["run", "-"].into_iter().chain(options.split(' '))), text)
}

#[test]
fn buffers_come_from_files_and_go_to_files() {
    let (folder, header) = (
        folder_of(&[("saxpy.ptx", SAXPY)]),
        "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }\n",
    );
    let floats = |values: [f32; 2]| npy(header, values.map(f32::to_le_bytes).as_flattened());
    fs::write(folder.path().join("3.npy"), floats([1.0, -2.5])).unwrap();
    let run = |output: &str| {
        let words = format!("run saxpy.ptx --grid 1 --block 32 {output} -- 2 3 3.npy 3.npy");
        tool_in(folder.path(), &Vec::from_iter(words.split_whitespace()), "")
    };
    assert_eq!(run("").stdout, "3: [4.0 -10.0]\n");
    assert_eq!(
        (run("-o out").stdout, fs::read(folder.path().join("out/3.npy")).unwrap()),
        (String::new(), floats([4.0, -10.0]))
    );
    assert!(run("-o .").stderr.contains("would replace the input"));
    for (contents, cause) in [
        (npy(&header.replace('<', ">"), &[0; 8]), "big-endian"),
        (npy(&header.replace("False", "True").replace('1', "2"), &[0; 16]), "Fortran"),
        (npy(&header.replace("<f4", "|O"), &[0; 8]), "Python objects"),
        (npy(header, &[0; 7]), "7 bytes of data"),
        (b"PK\x03\x04".to_vec(), "numpy.savez"),
    ] {
        fs::write(folder.path().join("3.npy"), contents).unwrap();
        assert!(
            matches!(run(""), Run { status: 2, stderr, .. } if stderr.contains(cause)),
            "{cause}"
        );
    }
}

#[test]
fn wrong_arguments_list_the_parameters() {
    for arguments in [
        "1",
        "1.5 2 0 0",
        "4294967296 2 0 0",
        "zeros:f32:1 2 0 0",
        "1 hex:00 0 0",
        "1 2 zeros:f33:1 0",
        "1 2 x 0",
    ] {
        let Run { status, stderr, .. } = run(SAXPY, &format!("--grid 1 --block 1 -- {arguments}"));
        assert!(status == 2 && stderr.contains("1: .param .f32"), "{arguments}: {stderr}");
    }
}

#[test]
fn a_long_buffer_is_shortened_and_a_fault_has_its_source_line() {
    let text = program(".file 1 \"fill.cu\"", "\n.loc 1 7 3\nst.u32 [own], id;");
    assert_eq!(
        run(&text, "--grid 2 --block 1000 -- zeros:s32:2000").stdout,
        "0: [0 1 2 ... 1997 1998 1999]\n"
    );
    let failed = run(&text, "--grid 2 --block 1 --message-format json -- zeros:s32:1");
    let error = &failed.json()[0];
    assert_eq!(
        (failed.status, &error["code"], &error["source"][0]["line"]),
        (1, &"out-of-bounds".into(), &7.into())
    );
}

#[test]
fn a_timeout_ends_a_loop_that_never_repeats() {
    let text = program("", "again: red.add.u64 [out], 1; bra again;");
    let Run { status, stderr, .. } = run(&text, "--grid 1 --block 1 --timeout 0.05 -- zeros:u64:1");
    assert!(
        status == 1 && stderr.contains("error[stopped]") && stderr.contains("again: red"),
        "{stderr}"
    );
}

#[test]
fn printf_takes_its_values_as_c_does() {
    let format = b"%d %5.2f %s %#x %c%%\n\0hi\0".map(|byte| byte.to_string()).join(", ");
    let items = format!(
        ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a); .global .b8 format[] = {{{format}}};"
    );
    let body = ".local .align 8 .b8 all[32]; cvta.global.u64 x, format; add.u64 y, x, 22; st.local.u32 [all], -3; st.local.f64 [all+8], 1.5;
        st.local.u64 [all+16], y; st.local.v2.u32 [all+24], {255, 65}; cvta.local.u64 y, all; call (a), vprintf, (x, y);";
    assert_eq!(
        run(&program(&items, body), "--grid 1 --block 1 -- 0").stdout,
        "-3  1.50 hi 0xff A%\n"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn exec_needs_its_library_and_gives_the_programs_status() {
    let folder = folder_of(&[]);
    let (copy, library) = (folder.path().join("ptx-tools"), folder.path().join("libptx_driver.so"));
    // Another process copies it, since one that this test forks meanwhile could keep the file busy.
    assert!(Command::new("cp").arg(TOOL).arg(&copy).status().unwrap().success());
    let exec =
        |script| Command::new(&copy).args(["exec", "--", "sh", "-c", script]).output().unwrap();
    assert!(String::from_utf8_lossy(&exec("true").stderr).contains("cargo build --release"));
    fs::write(library, "ours").unwrap();
    assert_eq!(exec("cat ${LD_LIBRARY_PATH%%:*}/libcuda.so.1").stdout, b"ours");
    let statuses = ["exit 7", "kill -9 $$", ": > ${LD_LIBRARY_PATH%%:*}/ptx-tools-faults"]
        .map(|script| exec(script).status.code());
    assert_eq!(statuses, [7, 137, 1].map(Some));
}

#[test]
fn info_says_what_cannot_run() {
    let reasons = |body| {
        tool(&["info", "--json", "-"], program("", body)).json()[0]["kernels"][0]["cannot_run"]
            .clone()
    };
    assert_eq!(reasons("ret;"), serde_json::json!([]));
    assert_eq!(
        reasons("multimem.st.u32 [own], t;"),
        serde_json::json!(["multimem.st.u32 cannot run: it is not implemented"])
    );
}

#[test]
fn an_untyped_parameter_is_the_float_that_the_kernel_takes_it_for() {
    let given = |bits: u32, statements: &str, value: &str| {
        let text = crate::harness::module(&format!(
            ".func use(.param .b32 v) {{ .reg .b32 r; ld.param.b32 r, [v]; abs.f32 r, r; }}
            .entry k(.param .b{bits} x, .param .u64 out) {{ .reg .b{bits} a, b; .reg .b32 f; .reg .b64 p; .reg .b16 z;
                ld.param.b{bits} a, [x]; ld.param.u64 p, [out]; mov.b{bits} b, a; mov.b16 z, 0; {statements} st.b32 [p], f; }}"
        ));
        let run = run(&text, &format!("--grid 1 --block 1 -- {value} zeros:f32:1"));
        if run.status == 0 { run.stdout } else { run.stderr }
    };
    let doubled = "add.f32 f, b, b;";
    assert!(given(32, doubled, "2").contains("write 2.0"));
    assert_eq!([given(32, doubled, "2.0"), given(32, doubled, "0x40000000")], ["1: [4.0]\n"; 2]);
    assert_eq!(given(32, "cvt.rn.f32.s32 f, b;", "2"), "1: [2.0]\n");
    assert!(given(32, "add.f16x2 f, b, b;", "2.0").contains("several floats"));
    assert!(given(32, "cvt.rn.f32.s32 f, b;", "2.0").contains("as an integer"));
    for as_float in [
        "red.add.f32 [p], b; mov.b32 f, 0;",
        "st.f32 [p], b; mov.b32 f, 0;",
        "add.f16x2 f, b, b;",
        ".local .b32 s[2]; mov.u64 p, s; st.local.b32 [p+4], b; ld.local.b32 f, [p+4]; abs.f32 f, f;",
        "{ .param .b32 v; st.param.b32 [v], b; call use, (v); } mov.b32 f, 0;",
        "{ .reg .b64 at; mov.u64 at, x; ld.param.b32 f, [at]; } abs.f32 f, f;",
    ] {
        assert!(given(32, as_float, "2").contains("as a float"), "{as_float}");
    }
    let beside =
        ".local .b32 s[2]; st.local.b32 [s], b; st.local.f32 [s+4], 1.0; ld.local.f32 f, [s+4];";
    assert_eq!(given(32, beside, "2"), "1: [1.0]\n");
    // The register holds something else by then.
    assert_eq!(given(32, "mov.b32 b, 0f3F800000; add.f32 f, b, b;", "2"), "1: [2.0]\n");
    assert!(given(16, "mov.b16 b, 0; cvt.f32.bf16 f, b;", "1.5").contains("which float"));
    for widening in ["cvt.f32.f16 f, b;", "cvt.f32.bf16 f, b;", "mov.b32 f, {z, b}; abs.f32 f, f;"]
    {
        assert_eq!(given(16, widening, "1.5"), "1: [1.5]\n", "{widening}");
    }
    assert!(given(16, "cvt.f32.f16 f, b;", "1e6").contains("too large"));
    assert_eq!(given(16, "cvt.f32.bf16 f, b;", "131072.0"), "1: [131072.0]\n");
    assert!(given(16, "mov.b32 f, {b, b};", "1.5").contains("0x3e00 for f16, or 0x3fc0 for bf16"));
}

#[test]
fn an_array_larger_than_any_memory_is_refused() {
    for space in [".local", ".shared"] {
        let body = format!(
            "{space} .align 4 .b32 a[0xffffffffffffffff]; .reg .b64 p; mov.u64 p, a; st{space}.b32 [p], 0;"
        );
        let run =
            run(&crate::harness::module(&format!(".entry k() {{ {body} }}")), "--grid 1 --block 1");
        assert!(matches!(run.status, 1 | 2) && run.stderr.starts_with("error["), "{}", run.stderr);
    }
}
