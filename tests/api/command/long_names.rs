//! Names that are long, many, or mangled to explode.

use crate::harness::{module, read, tool};

/// Each step doubles the demangled name.
fn bomb() -> String {
    let steps = ('0'..='9').chain('A'..='Z').map(|at| format!("S_IS{at}_S{at}_E"));
    "_Z1f1AIiiE".to_owned() + &steps.collect::<String>()
}

#[test]
fn a_name_that_explodes_stays_mangled() {
    let name = bomb();
    let text = module(&format!(".entry {name}() {{ ret; }} .entry _Z1gv() {{ ret; }}"));
    for args in [
        &["cfg", "-"][..],
        &["info", "-"],
        &["info", "--json", "-"],
        &["extract", "--kernel", "f", "-"],
    ] {
        let run = tool(args, &text);
        assert!(
            run.status == 0 && run.stdout.contains(&name) && run.stdout.len() < 5000,
            "{args:?}"
        );
    }
    let run = tool(&["cfg", "--kernel", "h", "-"], &text);
    assert!(
        run.status == 2 && run.stderr.contains(&format!("  {name:.120}...\n  _Z1gv  g()\n")),
        "{run:?}"
    );
}

#[test]
fn a_name_whose_reading_never_ends_is_refused() {
    let run =
        tool(&["info", "-"], module(&format!(".entry _Z1fIX{}() {{ ret; }}", "nw".repeat(40))));
    assert!(run.status == 1 && run.stderr.starts_with("error[limit]"), "{run:?}");
}

#[test]
fn no_string_of_a_graph_is_too_long_for_graphviz() {
    let (name, list) = ("n".repeat(40_000), "1&1, ".repeat(10_000));
    let body = format!(".reg .pred p{name}; L{name}: @p{name} bra L{name}; call f, ({list} 1);");
    let graph = tool(&["cfg", "-"], module(&format!(".entry k{name}() {{ {body} }}"))).stdout;
    assert!(graph.split('"').all(|string| string.len() < 6000));
    let joined = graph.replace("\\l\"\n      + \"", "");
    for start in ["label=\"k", "label=\"p", "bra L"] {
        assert!(joined.contains(&format!("{start}{name}")), "{start}");
    }
}

#[test]
fn many_kernels_are_chosen_by_any_spelling() {
    let mangled = |number: usize| format!("_ZN2ns5k{number:04}IiEEvT_");
    let kernels: String =
        (0..2000).map(|number| format!(".entry {}() {{}}\n", mangled(number))).collect();
    let spelling = |number: usize| match number % 4 {
        0 => mangled(number),
        1 => format!("k{number:04}"),
        2 => format!("ns::k{number:04}<int>"),
        _ => format!("void ns::k{number:04}<int>(int)"),
    };
    let wanted: Vec<String> = (0..1000).map(spelling).collect();
    let mut args = vec!["extract", "--kernel"];
    args.extend(wanted.iter().map(String::as_str).chain(["-"]));
    let kept = read(&tool(&args, module(&kernels)).stdout);
    assert!(kept.kernels().map(|kernel| kernel.name.to_string()).eq((0..1000).map(mangled)));
    // Only whole parts of a path count.
    assert_eq!(tool(&["extract", "--kernel", "s::k0001", "-"], module(&kernels)).status, 2);
}

#[test]
fn a_pattern_chooses_all_that_it_matches() {
    let names = [
        "_ZN2ns4gemmILi64EEEvPf",
        "_ZN2ns4gemmILi128EEEvPf",
        "_Z4copyPf",
        "_Z4copyPfPf",
        "_Z3useN2ns4gemsE",
    ];
    let text = module(&String::from_iter(names.map(|name| format!(".entry {name}() {{}}"))));
    for (pattern, expected) in [
        ("gem*", &names[..2]),
        ("ns::gemm<1??>", &names[1..2]),
        ("_Z4*", &names[2..4]),
        ("copy(float*)", &names[2..3]),
        ("*o*y*,*", &names[3..4]),
        ("*", &names),
    ] {
        let kept = read(&tool(&["extract", "--kernel", pattern, "-"], &text).stdout);
        assert_eq!(Vec::from_iter(kept.kernels().map(|kernel| kernel.name.as_str())), expected);
        let brief = tool(&["info", "--brief", "--kernel", pattern, "-"], &text).stdout;
        let graphs = tool(&["cfg", "--kernel", pattern, "-"], &text).stdout;
        assert_eq!(
            [brief.lines().count() - 1, graphs.matches("subgraph").count()],
            [expected.len(); 2]
        );
    }
    assert_eq!(tool(&["info", "--kernel", "emm*", "-"], &text).status, 2);
}

#[test]
fn an_ambiguous_name_gives_a_short_list_that_shows_the_differences() {
    let long = "x".repeat(900);
    let kernels = (100..200).map(|tile| format!(".entry _Z4gemmI900{long}Li{tile}EEvv() {{}}"));
    let run = tool(&["info", "--kernel", "gemm", "-"], module(&String::from_iter(kernels)));
    assert!(run.status == 2 && run.stderr.len() < 1500, "{run:?}");
    assert!(
        ["x, 100>()\n", "x, 109>()\n", "and 90 more"].iter().all(|part| run.stderr.contains(part)),
        "{run:?}"
    );
}
