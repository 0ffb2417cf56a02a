//! What holds for generated statements without ptxas.

use differential::generate::{self, declarations, rng};
use differential::known::{self, Known};
use differential::statement::Statement;
use ptx_instructions::__private::{Member, Node};
use ptx_instructions::{Instruction, InstructionSet, Spanned, Unparse};

#[test]
fn every_line_and_value_round_trips() {
    let mut unreached = Vec::new();
    for declaration in declarations() {
        let mut rng = rng(declaration);
        let (mut statements, gaps) = generate::covering(declaration, &mut rng);
        unreached.extend(gaps);
        statements.extend(generate::sample(declaration, 20, &mut rng));
        for text in statements.iter().map(Statement::to_string) {
            let parsed: Instruction = text.parse().unwrap();
            assert!(
                matches!(parsed.__node(), Node::Declared(node) if node.declaration().name == declaration.name),
                "`{text}` of {} was read as {parsed:?}",
                declaration.name
            );
            assert_eq!(parsed.span().range(), 0..text.len());
            let words = |text: &str| {
                let mut words: Vec<String> =
                    text.split(['.', ' ', ';']).map(str::to_owned).collect();
                words.sort();
                words
            };
            assert_eq!(words(&parsed.to_text()), words(&text), "printing changed `{text}`");
            assert_eq!(parsed.validate().map_err(|error| error.to_string()), Ok(()), "{text}");
            let json = serde_json::to_string(&parsed).unwrap();
            assert_eq!(serde_json::from_str::<Instruction>(&json).unwrap(), parsed, "{json}");
        }
    }
    assert!(unreached.is_empty(), "declared, but in no legal statement: {unreached:#?}");
}

#[test]
fn every_declaration_has_an_example_of_itself() {
    for syntax in Instruction::syntax() {
        assert!(!syntax.examples().is_empty(), "{} has no example", syntax.type_name());
        for example in syntax.examples() {
            let parsed: Instruction =
                example.parse().unwrap_or_else(|error| panic!("{example} {error}"));
            assert!(
                format!("{parsed:?}").starts_with(&format!("{}(", syntax.type_name())),
                "{example}"
            );
        }
    }
}

#[test]
fn every_exception_is_explained() {
    for Known { reason, .. } in known::load() {
        assert!(include_str!("../../../docs/isa.md").contains(&format!("`{reason}`")), "{reason}");
    }
}
