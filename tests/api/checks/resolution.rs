//! What names stand for.

use ptx_instructions::{
    Block, Function, Guarded, Instruction, Module, Name, Space, Spanned, Statement, SymbolKind,
    Type, Variable, VariableDeclaration, VectorWidth, Version, parse,
};

use crate::harness::{kernel, module};

/// For each name that is used and not declared there, the line of its declaration.
fn declared_on(text: &str) -> Vec<(String, usize)> {
    let module = parse(text).unwrap();
    let resolution = module.resolve();
    let mut found = Vec::new();
    resolution.for_each_name(|name, symbol| {
        assert_eq!(resolution.symbol(name), Some(symbol));
        if name.span().range() != symbol.span().range() {
            found.push((
                name.to_string(),
                1 + text[..symbol.span().range().start].matches('\n').count(),
            ));
        }
    });
    found
}

#[track_caller]
fn assert_lines(text: &str, expected: &[(&str, usize)]) {
    assert_eq!(
        Vec::from_iter(declared_on(text).iter().map(|(name, line)| (name.as_str(), *line))),
        expected
    );
}

#[test]
fn a_name_is_hidden_from_its_inner_declaration_on() {
    let text = kernel(".reg .b32 a;\n{ mov.b32 a, 1;\n.reg .b32 a; mov.b32 a, 2; }\nmov.b32 a, 3;");
    assert_lines(&text, &[("a", 5), ("a", 7), ("a", 5)]);
}

#[test]
fn an_inner_range_hides_only_its_own_members() {
    let text = kernel(".reg .b32 %r<20>;\n{ .reg .b32 %r<5>; add.u32 %r4, %r5, %r04; }");
    assert_lines(&text, &[("%r4", 6), ("%r5", 5), ("%r04", 6)]);
}

#[test]
fn a_label_is_visible_in_all_of_its_block() {
    assert_lines(&kernel("L:\n{ bra L; bra M;\nL: }\nbra L; M:"), &[("L", 7), ("M", 8), ("L", 5)]);
}

#[test]
fn a_prototype_and_its_definition_are_one_function() {
    let text =
        module(".func f();\n.global .u64 table[] = {f};\n.entry k() { call f; }\n.func f() { }");
    assert_lines(&text, &[("f", 7), ("f", 7), ("f", 7)]);
}

#[test]
fn addresses_guards_and_debug_sections_name_symbols() {
    let text = module(
        ".global .b32 a[4];
        .entry k() { .reg .pred p; .reg .b32 i;
        L: @p ld.global.b32 i, a[i]; }
        .section .debug_info { .b64 L }",
    );
    assert_lines(&text, &[("p", 5), ("i", 5), ("a", 4), ("i", 5), ("L", 6)]);
}

#[test]
fn the_declaration_decides_what_a_name_is() {
    let text = module(
        ".global .v2 .f32 %r1;\n.func f(.reg .b32 %clock, .param .b8 p[4]) { .reg .u64 x<4000000000>; ret; }",
    );
    let module = parse(&text).unwrap();
    let resolution = module.resolve();
    let (_, names) = resolution.statements(module.functions().next().unwrap()).last().unwrap();
    let facts = |name| {
        names
            .lookup(name)
            .map(|symbol| (symbol.kind(), symbol.space(), symbol.vector(), symbol.ty()))
    };
    assert_eq!(
        facts("%r1"),
        Some((SymbolKind::Variable, Some(Space::Global), Some(VectorWidth::V2), Some(Type::F32)))
    );
    assert_eq!(
        facts("%clock"),
        Some((SymbolKind::Register, Some(Space::Reg), None, Some(Type::B32)))
    );
    assert_eq!(
        facts("%tid"),
        Some((
            SymbolKind::SpecialRegister,
            Some(Space::Sreg),
            Some(VectorWidth::V4),
            Some(Type::U32)
        ))
    );
    assert_eq!(facts("p"), Some((SymbolKind::Parameter, Some(Space::Param), None, Some(Type::B8))));
    assert_eq!(facts("f"), Some((SymbolKind::Function, None, None, None)));
    assert_eq!(facts("x4000000000"), None);

    let last = names.lookup("x03999999999").unwrap();
    assert_eq!((last.to_string(), last.member()), ("x3999999999".to_owned(), Some(3_999_999_999)));
    assert_ne!(Some(last), names.lookup("x1"));
    assert_eq!(last.range(), names.lookup("x1").unwrap().range());
    assert_eq!(
        resolution.module_scope().lookup("%clock").unwrap().kind(),
        SymbolKind::SpecialRegister
    );
}

#[test]
fn a_tree_built_in_code_needs_no_spans() {
    let name = |text| Name::new(text).unwrap();
    let block = |ty| {
        let declaration = VariableDeclaration::new(Space::Reg, ty, Variable::from(name("x")));
        Block::from_iter([
            declaration.into(),
            "mov.b32 x, 1;".parse::<Guarded<Instruction>>().unwrap().into(),
        ])
    };
    let mut module = Module::new(Version::new(8, 0), name("sm_80"));
    let body = [block(Type::U32), block(Type::F32)].map(Statement::from);
    module.push(Function::kernel(name("k")).with_body(Block::from_iter(body)));
    let resolution = module.resolve();
    let mut types = Vec::new();
    resolution.for_each_name(|name, _| types.extend(resolution.symbol(name).unwrap().ty()));
    assert_eq!(types, [Type::U32, Type::U32, Type::F32, Type::F32]);
    assert_eq!(resolution.symbol(&name("x")), None);
}

#[test]
fn a_copy_of_an_address_register_has_its_symbol() {
    use ptx_instructions::{InstructionSet, Statement};

    let module = parse(&crate::harness::kernel(".reg .b64 a; st.u64 [a+8], a;")).unwrap();
    let resolution = module.resolve();
    let Some(Statement::Instruction(store)) = module.walk().last() else { panic!() };
    let address = store.instruction.memory_accesses().next().unwrap().address;
    assert_eq!(resolution.symbol(address.base.as_ref().unwrap()).unwrap().to_string(), "a");
}
