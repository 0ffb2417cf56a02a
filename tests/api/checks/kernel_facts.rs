//! Kernel facts, and `ptx-tools info`.

use ptx_instructions::parse;
use serde_json::json;

use crate::harness::{module, read, tool};

const OVER_ALIGNED: &str = ".param .b8 a, .param .align 32 .b8 b[1], .param .align 64 .b8 c[1], .param .align 256 .b8 d[1], .param .b8 e";
const LARGE: &str = ".param .b8 a, .param .align 64 .b8 b[5000], .param .b8 c";

/// Parameters, an architecture, and the offsets that its cubin records.
const LAYOUTS: &[(&str, &str, &[u64])] = &[
    (
        ".param .b8 a, .param .align 1 .b32 b, .param .align 2 .b64 c[2], .param .b8 d",
        "sm_80",
        &[0, 4, 8, 24],
    ),
    (
        ".param .b8 a, .param .u64 .ptr .global .align 128 b, .param .v4 .b32 c[1]",
        "sm_90",
        &[0, 8, 16],
    ),
    (".param .b8 a, .hidden .param .u64 b, .param .b8 c", "sm_90", &[0, 16]),
    (OVER_ALIGNED, "sm_75", &[0, 32, 96, 160, 161]),
    (OVER_ALIGNED, "sm_89", &[0, 32, 96, 160, 161]),
    (OVER_ALIGNED, "sm_90a", &[0, 16, 48, 240, 241]),
    (OVER_ALIGNED, "sm_100", &[0, 32, 64, 256, 257]),
    (OVER_ALIGNED, "sm_120", &[0, 32, 64, 256, 257]),
    (LARGE, "sm_80", &[0, 64, 5064]),
    (LARGE, "sm_90", &[0, 48, 5048]),
];

/// Items, the static shared memory that ptxas reports for `k`, and whether it has dynamic.
const SHARED: &[(&str, u64, bool)] = &[
    (".entry k() { .shared .b8 unused[3]; }", 3, false),
    (
        ".shared .b8 a[3], unused[99]; .entry k() { .shared .align 16 .b8 b[5]; USE(a) USE(b) }",
        21,
        false,
    ),
    (
        ".func f() { .shared .b32 a[4]; USE(a) } .func g() { call f; } .entry k() { call g; }",
        16,
        false,
    ),
    (".func f() { .shared .b32 a[4]; USE(a) } .entry k() { ret; }", 0, false),
    (".extern .shared .align 64 .b8 d[]; .entry k() { .shared .b8 a[3]; USE(a) USE(d) }", 64, true),
    (".extern .shared .b8 d[]; .entry k() { .shared .b8 a[3]; USE(a) USE(d) }", 16, true),
    (".extern .shared .b8 d[]; .entry k() { .shared .b8 a[3]; USE(a) }", 16, false),
    (
        ".extern .shared .align 256 .b8 b[]; .extern .shared .b8 d[]; .entry k() { .shared .b8 a[3]; USE(a) USE(d) }",
        256,
        true,
    ),
    (
        ".func f() { .shared .b32 a[4]; USE(a) } .global .u64 table = f;
        .entry k() { .reg .b64 p; ld.global.u64 p, [table]; t: .callprototype _ (); call p, t; }",
        16,
        false,
    ),
];

fn with_params(params: &str) -> String {
    format!(".version 9.5\n.target sm_75\n.address_size 64\n.entry k({params}) {{ ret; }}\n")
}

fn with_shared(items: &str) -> String {
    let store = |text: String, name| {
        text.replace(&format!("USE({name})"), &format!("st.volatile.shared.b8 [{name}], 1;"))
    };
    module(&["a", "b", "d"].into_iter().fold(items.to_owned(), store))
}

#[test]
fn parameters_have_the_recorded_offsets() {
    for (params, arch, offsets) in LAYOUTS {
        let module = parse(&with_params(params)).unwrap();
        let facts = module.kernel_facts_for(arch).unwrap();
        assert_eq!(
            Vec::from_iter(facts[0].params.iter().map(|param| param.offset)),
            *offsets,
            "{arch}: {params}"
        );
    }
}

#[test]
fn kernels_have_the_recorded_shared_memory() {
    for (items, bytes, dynamic) in SHARED {
        let module = parse(&with_shared(items)).unwrap();
        let facts = &module.kernel_facts()[0];
        assert_eq!((facts.static_shared, facts.dynamic_shared), (*bytes, *dynamic), "{items}");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn the_recorded_facts_are_those_of_ptxas() {
    let assemble = |text: String, arch: &str| {
        let support::Assembly { cubin, log } =
            support::ptxas("13.5", &format!("-v -arch {arch}"), &text);
        (cubin.unwrap_or_else(|| panic!("{log}")), log)
    };
    for (params, arch, offsets) in LAYOUTS {
        // A parameter's record is a tag of two bytes, its length 12, four zeros, an ordinal and the offset.
        let recorded = |record: &[u8]| match *record {
            [4, 0x17 | 0x45, 12, 0, 0, 0, 0, 0, _, _, low, high] => {
                Some(u64::from(u16::from_le_bytes([low, high])))
            }
            _ => None,
        };
        let mut found: Vec<u64> =
            assemble(with_params(params), arch).0.windows(12).filter_map(recorded).collect();
        found.sort_unstable();
        found.dedup();
        assert_eq!(found, *offsets, "{arch}: {params}");
    }
    for (items, bytes, _) in SHARED {
        let log = assemble(with_shared(items), "sm_90").1;
        let reported = log
            .split_once(" bytes smem")
            .map_or("0", |(before, _)| before.rsplit(' ').next().unwrap());
        assert_eq!(reported, bytes.to_string(), "{items}");
    }
}

#[test]
fn an_old_kernel_declares_its_parameters_in_its_body() {
    let module =
        parse(".version 1.3 .target sm_13 .entry k { .param .b8 a; .param .b32 b[2], c; exit; }")
            .unwrap();
    let layout = module.kernel_facts().remove(0).params;
    assert_eq!(
        Vec::from_iter(layout.iter().map(|param| (param.offset, param.size))),
        [(0, 1), (4, 8), (12, 4)]
    );
}

#[test]
fn huge_sizes_saturate() {
    let huge = "[4000000000][4000000000][4000000000]";
    let text = module(&format!(
        ".entry k(.param .b64 p[1000000000]) {{ .reg .b32 %r<4000000000>; .shared .b64 a{huge}, b{huge}; }}"
    ));
    let module = parse(&text).unwrap();
    let facts = &module.kernel_facts()[0];
    assert_eq!((facts.param_bytes, facts.static_shared), (8_000_000_000, u64::MAX));
}

const KERNEL: &str = ".visible .entry scale(.param .u32 n, .param .align 32 .b8 map[64])
.maxntid 128, 2 .minnctapersm 2 .reqnctapercluster 2 .explicitcluster
{
    .reg .b32 r; .reg .b64 d; .shared .b32 tile[8];
    ld.param.u32 r, [n];
    { mul.wide.u32 d, r, 4; ld.global.u32 r, [d]; }
}";

#[test]
fn info_as_json() {
    let info = tool(&["info", "--json", "-"], module(KERNEL)).json().remove(0);
    let expected = json!([{
        "name": "scale",
        "params": [
            {"name": "n", "type": ".u32", "offset": 0, "size": 4, "align": 4},
            {"name": "map", "type": ".b8[64]", "offset": 16, "size": 64, "align": 32},
        ],
        "param_bytes": 80, "layout_depends_on_gpu": true, "static_shared": 32, "local_bytes": 0, "local_with_calls": 0, "dynamic_shared": false,
        "max_threads": [128, 2, 1], "required_threads": null, "min_blocks_per_sm": 2, "max_registers": null,
        "cluster_shape": [2, 1, 1], "max_cluster_rank": null, "explicit_cluster": true, "blocks_are_clusters": false,
        "instructions": {"ld": 2, "mul.wide": 1}, "cannot_run": [],
    }]);
    assert_eq!(info["kernels"], expected);
    assert_eq!(
        (&info["requires"]["version"], &info["requires"]["targets"][0]),
        (&json!("7.8"), &json!("sm_90"))
    );
    assert_eq!(
        info["requires"]["target_cause"],
        json!({"feature": ".reqnctapercluster", "line": 5})
    );

    let moved = tool(&["info", "--json", "--arch", "sm_100", "-"], module(KERNEL)).json().remove(0);
    assert_eq!(moved["kernels"][0]["params"][1]["offset"], 32);
}

#[test]
fn info_for_people() {
    let expected = "PTX ISA 9.0 for sm_90
needs ISA 7.8, for .reqnctapercluster on line 5
needs one of 23 targets from sm_90 to sm_121a, for .reqnctapercluster on line 5

kernel scale
  parameters: 80 bytes
    offset  size  align  type       name
         0     4      4  .u32       n
        16    64     32  .b8[64]    map
    these offsets depend on the GPU that compiles the module; --arch chooses one
  shared memory: 32 bytes static
  local memory: 0 bytes
  live registers, at most: 1
  threads, at most: 128 x 2 x 1
  blocks on an SM, at least: 2
  cluster shape: 2 x 1 x 1
  explicit cluster: yes
  runs on the CPU: yes
  instructions: 3
    2 ld, 1 mul.wide
";
    assert_eq!(tool(&["info", "-"], module(KERNEL)).stdout, expected);
    let wrong = tool(&["info", "--arch", "hopper", "-"], module(KERNEL));
    assert_eq!((wrong.status, wrong.stdout.as_str()), (2, ""));
}

#[test]
fn the_shared_memory_of_kernels_with_variables_in_common_ends_at_their_last_offset() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut common =
        |i| format!(".shared .align {} .b8 c{i}[{}];", 1 << rng.u32(..6), rng.u32(1..9));
    let body = String::from_iter((0..150).map(&mut common));
    let kernel = |i| format!(".visible .entry k{i}() {{ .shared .b8 own[{i}]; call f; }}");
    let kernels = String::from_iter((1..80).map(kernel));
    let tree = parse(&module(&format!(".func f() {{ {body} }} {kernels}"))).unwrap();
    let resolution = tree.resolve();
    let ends = resolution.module().kernels().map(|kernel| resolution.shared_offsets(kernel)).map(
        |offsets| {
            assert_eq!(offsets.len(), 151);
            offsets[150].1 + offsets[150].0.size().unwrap()
        },
    );
    assert!(ends.eq(tree.kernel_facts().iter().map(|facts| facts.static_shared)));
}

#[test]
fn a_layout_that_depends_on_the_gpu_says_so() {
    let (moving, first) =
        (".param .u32 n, .param .align 64 .b8 map[128]", ".param .align 64 .b8 map[128]");
    for (target, params, depends) in [
        ("sm_80", moving, true),
        ("sm_90", moving, true),
        ("sm_90", first, true),
        ("sm_90a", moving, false),
        ("sm_100", moving, false),
        ("sm_80", ".param .u32 n, .param .align 16 .b8 map[128]", false),
    ] {
        let text = format!(".version 9.0 .target {target} .entry k({params}) {{ ret; }}");
        let info = tool(&["info", "--json", "-"], &text).json();
        assert_eq!(info[0]["kernels"][0]["layout_depends_on_gpu"], depends, "{text}");
        assert_eq!(tool(&["info", "-"], &text).stdout.contains("depend on the GPU"), depends);
    }
}

#[test]
fn shared_variables_follow_the_first_declarations_of_their_functions() {
    let functions = ".func f() { .shared .b8 a; st.shared.u8 [a], 1; }
        .func g() { .shared .b64 b; st.shared.u64 [b], 1; } .entry k() { call f; call g; }";
    let bytes = |items: &str| read(&module(items)).kernel_facts()[0].static_shared;
    assert_eq!((bytes(functions), bytes(&format!(".func g(); {functions}"))), (16, 9));
}
