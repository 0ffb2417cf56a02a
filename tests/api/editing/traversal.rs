//! Walking and changing the tree, and building it in code.

use ptx_instructions::isa::{Exit, Ld};
use ptx_instructions::tree::*;
use ptx_instructions::*;

fn module(body: &str) -> Module<Instruction> {
    parse(&format!(
        ".version 8.0 .target sm_80 .func g(); .func f() {{ exit; }} .entry k() {{ {body} }}"
    ))
    .unwrap()
}

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

#[test]
fn walks_reach_nested_blocks_in_order() {
    let mut module = module("{ { trap; } L: {} } ret;");
    let word = |statement: &Statement<Instruction>| match statement {
        Statement::Instruction(instruction) => instruction.opcode().to_owned(),
        Statement::Block(block) => block.statements.len().to_string(),
        other => other.to_string().trim().to_owned(),
    };
    assert!(module.walk().map(word).eq(["exit", "3", "1", "trap", "L:", "0", "ret"]));
    assert!(
        module.kernels().flat_map(Function::instructions).map(Guarded::opcode).eq(["trap", "ret"])
    );
    let mut seen = Vec::new();
    module.walk_mut(|statement| seen.push(word(statement)));
    assert_eq!(seen, ["exit", "trap", "1", "L:", "0", "3", "ret"]);
}

#[test]
fn instructions_change_in_place() {
    let mut changed = module("{ add.s32 a, a, 1; } ld.u32 b, [a+4];");
    for instruction in changed.instructions_mut() {
        let swap = |each: &Argument<'_>| {
            let mut operand = each.operand().clone();
            operand.names_mut().filter(|each| **each == "a").for_each(|each| *each = name("z"));
            Some(operand)
        };
        instruction.replace_operands(swap).unwrap();
    }
    assert_eq!(changed, module("{ add.s32 z, z, 1; } ld.u32 b, [z+4];"));
}

#[test]
fn one_statement_becomes_several_or_none() {
    let mut changed = module("{ trap; brkpt; } trap;");
    changed.replace_statements(|statement| match statement.as_instruction()?.opcode() {
        "trap" => Some(vec![Exit::new().into(), statement.clone()]),
        "brkpt" => Some(vec![]),
        _ => None,
    });
    assert_eq!(changed, module("{ exit; trap; } exit; trap;"));
}

fn lowered(body: &str, replacement: &str) -> Result<Module<Instruction>, Diagnostic> {
    module(body)
        .lower(|each| if each.opcode() == "trap" { replacement.parse() } else { Ok(each.into()) })
}

#[test]
fn lowering_keeps_guards() {
    let result = lowered("@p ret; { @!q trap; }", "{ .reg .b32 t; brkpt; { not.pred q, q; } }");
    assert_eq!(
        result.unwrap(),
        module("@p ret; { { .reg .b32 t; @!q brkpt; { @!q not.pred q, q; } } }")
    );
    assert_eq!(lowered("trap;", "@p exit;").unwrap(), module("@p exit;"));
}

#[test]
fn lowering_branches_around_what_a_guard_would_change() {
    for replacement in ["@q exit;", "{ not.pred p1, p1; exit; }", "{ .reg .pred p<2>; exit; }"] {
        let expected = module(&format!("{{ @!p1 bra $L__past; {replacement} $L__past: }}"));
        assert_eq!(lowered("@p1 trap;", replacement).unwrap(), expected);
    }
}

#[test]
fn a_built_module_equals_the_parsed_one() {
    let mut body = Block::default();
    body.push(VariableDeclaration::new(Space::Reg, Type::B32, Variable::range(name("%r"), 2)));
    body.push(Guarded::new(Exit::new()).with_guard(Guard::unless(name("p"))));
    body.push(Label::new(name("L")));
    body.push(Exit::new());
    let mut built = Module::<Instruction>::new(Version::new(8, 0), name("sm_80"));
    built.push(
        Function::kernel(name("k"))
            .with_param(Parameter::new(Type::U64, name("x")))
            .with_body(body),
    );
    let mut pointer = Variable::from(&name("entry"));
    pointer.initializer = Some(Box::new(SymbolAddress::new(name("k")).into()));
    built.push(VariableDeclaration::new(Space::Global, Type::U64, pointer));
    built.validate().unwrap();
    let text = ".version 8.0 .target sm_80 .address_size 64
        .visible .entry k(.param .u64 x) { .reg .b32 %r<2>; @!p exit; L: exit; }
        .global .u64 entry = k;";
    assert_eq!(built, parse(text).unwrap());
}

#[test]
fn validate_quotes_what_the_parser_would_refuse() {
    let mut load: Ld = "ld.u32 a, [b];".parse().unwrap();
    load.d = 7.into();
    let mut module = module("");
    let function = module.functions_mut().last().unwrap();
    function.body.as_mut().unwrap().push(load);
    for error in [function.validate().unwrap_err(), module.validate().unwrap_err()] {
        assert!(error.message().contains("`ld.u32 7, [b];`"), "{error}");
    }
    assert!(Module::<Instruction>::from_iter([]).validate().is_err());
}

#[test]
fn validate_finds_a_tree_that_reads_back_as_another() {
    let mut module = module("{ add.s32 a, b, 2 * (3 + 4); }");
    let sum = module.instructions_mut().last().unwrap();
    let without_parentheses = |each: &Argument<'_>| {
        let Operand::Constant(Expr::Binary(mut product)) = each.operand().clone() else {
            return None;
        };
        product.right = "3 + 4".parse().unwrap();
        Some(Expr::Binary(product).into())
    };
    sum.replace_operands(without_parentheses).unwrap();
    let error = module.validate().unwrap_err();
    assert_eq!(error.code(), "no-round-trip");
    assert!(error.message().starts_with("`add.s32 a, b, "), "{error}");
}

#[test]
fn lowering_fails_rather_than_disturb_the_code_around() {
    let lower = |text: &str, replacement: &str| {
        let replace = |each: Instruction| {
            if each.opcode() == "pmevent" || each.opcode() == "not" {
                replacement.parse()
            } else {
                Ok(each.into())
            }
        };
        crate::harness::read(text).lower::<Instruction, Diagnostic>(replace)
    };
    let text = crate::harness::text_of(&crate::harness::data("passes/lower_guarded_call.ptx"));
    let call = lower(&text, "{ .param .b32 x; st.param.b32 [x], 1; call f, (x); }").unwrap();
    assert!(call.check().is_empty() && call.to_string().contains("@!p bra"));

    let code = |body: &str, replacement: &str| {
        let text = crate::harness::kernel(&format!(".reg .b32 a, t; {body}"));
        lower(&text, replacement).err().map(|error| error.code())
    };
    let (hides, carries) = ("{ .reg .b32 t; xor.b32 t, t, -1; }", "add.cc.u32 t, t, 1;");
    assert_eq!(code("not.b32 t, t;", hides), Some("bad-lowering"));
    assert_eq!(
        code("add.cc.u32 a, a, 1; pmevent 1; addc.u32 a, a, 0;", carries),
        Some("bad-lowering")
    );
    assert_eq!(code("pmevent 1; add.cc.u32 a, a, 1; addc.u32 a, a, 0;", carries), None);
    assert_eq!(code("pmevent 1;", "mov.b32 nowhere, 1;"), Some("undeclared"));
}
