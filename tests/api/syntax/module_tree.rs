//! What the tree of a module holds, and building one in code.

use ptx_instructions::*;

use crate::harness::{kernel, module, read};
use ptx_instructions::tree::*;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn body(tree: &Module<Instruction>) -> &[Statement<Instruction>] {
    &tree.kernels().next().unwrap().body.as_ref().unwrap().statements
}

#[test]
fn a_module_answers_for_its_header_and_symbols() {
    let tree = read(
        "# 1 \"a.ptx\"\n.version 8.10 .target sm_90a, debug .address_size 32
         .global .u32 a, b[2]; .extern .entry other(); .func f() {} .entry k {}",
    );
    assert_eq!((tree.version(), tree.address_size()), (Some(Version::new(8, 10)), Some(32)));
    assert_eq!(tree.target().unwrap().architectures().collect::<Vec<_>>(), [&name("sm_90a")]);
    assert_eq!(tree.functions().map(|f| f.name.as_str()).collect::<Vec<_>>(), ["other", "f", "k"]);
    assert_eq!(
        tree.kernels().map(|k| (k.name.as_str(), k.params.is_some())).collect::<Vec<_>>(),
        [("k", false)]
    );
    assert_eq!(tree.variables().map(|(_, v)| v.name.as_str()).collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn declarations_print_as_they_were_written() {
    for text in [
        ".visible .align 16 .global .attribute(.managed) .align 4 .v2 .u32 a, b[WARP_SZ][2];",
        ".reg .b32 %r<4000000000>;",
        ".global .u8 a[1000000000] = {1};",
        ".extern .const[2] .b8 bank[];",
        ".global .b64 a[] = {0x1F, 017, 0b11, 7U, -1, 1.5, -2.5, 0f7FC00001, -0d3FF0000000000000, 1 << 3, f};",
        ".global .u8 a[2][2] = {{0xFF(generic(g)+4), 0xFF00(258)}, {}};",
    ] {
        assert_eq!(text.parse::<VariableDeclaration>().unwrap().to_string(), text);
    }
}

#[test]
fn the_largest_alignment_counts_and_the_pointee_has_its_own() {
    let param: Parameter =
        ".param .align 16 .align 4 .u64 .ptr .global .align 256 p".parse().unwrap();
    assert_eq!((param.storage.align(), param.pointee_align), (Some(16), Some(256)));
    assert_eq!(param.pointer.unwrap().space, Some(Space::Global));
}

#[test]
fn packed_elements_keep_their_spans() {
    let text = "{1,  -0x20, -1.5, - 2.5, {3, 0f3F800000}, g+4, {h}}";
    let Initializer::List(list) = text.parse().unwrap() else { panic!("not a list") };
    let pieces = |list: &InitializerList| {
        list.elements.iter().map(|each| &text[each.span().range()]).collect::<Vec<_>>()
    };
    assert_eq!(pieces(&list), ["1", "-0x20", "-1.5", "- 2.5", "{3, 0f3F800000}", "g+4", "{h}"]);
    let Initializer::List(inner) = list.elements.iter().nth(4).unwrap().into_owned() else {
        panic!("not a list")
    };
    assert_eq!(pieces(&inner), ["3", "0f3F800000"]);
}

#[test]
fn a_name_in_a_packed_list_can_be_changed_in_place() {
    let Initializer::List(mut list) = "{1, old, 2}".parse().unwrap() else { panic!("not a list") };
    let [Initializer::Address(address)] = list.elements.symbolic_mut() else {
        panic!("not one address")
    };
    address.name = name("new");
    assert_eq!(Initializer::List(list).to_string(), "{1, new, 2}");
}

#[test]
fn a_line_marker_within_a_statement_moves_behind_it() {
    let tree = read(&kernel(".reg .b32\n#line 7 \"a.cu\"\na;\nexit;"));
    let printed: Vec<_> = body(&tree).iter().map(ToString::to_string).collect();
    assert_eq!(printed, [".reg .b32 a;", "#line 7 \"a.cu\"", "exit;"]);
    let tree = read(&module(".entry k(\n# 7 \"a.cu\" 2\n) {}"));
    assert!(body(&tree).is_empty());
    assert_eq!(tree.items.last().unwrap().to_string(), "# 7 \"a.cu\" 2");
}

#[test]
fn embedded_source_is_kept_byte_for_byte() {
    let source = "a \" /* .source_end }\n#define x\n  ";
    let text = module(&format!(
        ".nv_intermediate_source_section {{ .code_block {{ .ir_name: \"x\" .sourceFileName: 1\n\
         .source_begin\n{source}.source_end\n}} }}"
    ));
    let tree = read(&text);
    let Some(Item::IntermediateSource(section)) = tree.items.last() else { panic!("no source") };
    assert_eq!(section.blocks[0].source.as_str(), source);
    assert_eq!(read(&text.replace('\n', "\r\n")), tree);
}

#[test]
fn a_built_module_equals_the_same_one_parsed() {
    let mut table = Variable::array(name("table"), 2);
    table.initializer = Some(Box::new([1, -2].into_iter().collect()));
    let mut block = Block::default();
    block.push(VariableDeclaration::new(Space::Reg, Type::B32, Variable::range(name("%r"), 4)));
    block.push(Label::new(name("done")));
    block.extend(".loc 1 2 3 exit;".parse::<Statements<Instruction>>().unwrap());
    let mut tree = Module::new(Version::new(9, 0), name("sm_90"));
    tree.push(VariableDeclaration::new(Space::Global, Type::S32, table));
    tree.push(
        Function::kernel(name("k"))
            .with_param(Parameter::new(Type::U64, name("p")))
            .with_body(block),
    );
    let text = module(
        "\n.global .s32 table[2] = {1, -2};\n\n\
         .visible .entry k(\n\t.param .u64 p\n)\n{\n\t.reg .b32 %r<4>;\ndone:\n\t.loc 1 2 3\n\texit;\n}",
    );
    assert_eq!(tree.to_string(), text);
    assert_eq!(tree, read(&text));
}

#[test]
fn text_that_would_read_back_as_something_else_is_refused() {
    for text in ["a\" .entry k {} \"", "a\0", "a\r\nb"] {
        assert_eq!(StringLiteral::new(text).unwrap_err().code(), "bad-text");
    }
    for text in ["debug", ".a {} .section .b", ".b8", ".quad", ""] {
        assert_eq!(SectionName::new(text).unwrap_err().code(), "bad-text");
    }
    for text in ["a\n.source_end\n} }\n", "no line end"] {
        assert_eq!(SourceText::new(text).unwrap_err().code(), "bad-text");
    }
}

#[test]
fn one_node_is_read_only_from_a_text_that_holds_nothing_else() {
    assert!(".func f() {} .func g() {}".parse::<Function<Instruction>>().is_err());
    assert!("exit; exit;".parse::<Statement<Instruction>>().is_err());
    assert!("exit; }".parse::<Statements<Instruction>>().is_err());
    assert!("exit;\n# 1 \"a\"".parse::<Statement<Instruction>>().is_err());
    assert_eq!("L: { exit; } exit;".parse::<Statements<Instruction>>().unwrap().0.len(), 3);
}

#[test]
fn items_come_one_at_a_time_until_the_first_error() {
    let text = module(".func f() {}\n.bad\n.func g() {}");
    let lines = |items: Items<'_, Instruction>| {
        items.map(|item| item.err().and_then(|e| e.line())).collect::<Vec<_>>()
    };
    assert_eq!(lines(items(&text)), [None, None, None, None, Some(5)]);
    assert_eq!(lines(items(&text).recovering()), [None, None, None, None, Some(5), None]);
}
