//! What holds for generated statements without ptxas.

use differential::generate::{self, declarations, rng};
use differential::known::{self, Known};
use differential::statement::Statement;
use ptx_instructions::__private::{Member, Node};
use ptx_instructions::{Instruction, InstructionSet, Spanned, Unparse, parse_recovering};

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

#[test]
fn every_fix_for_a_near_miss_passes_the_check() {
    let (mut fixed, mut wrong) = (0, Vec::new());
    for declaration in declarations() {
        let mut rng = rng(declaration);
        for statement in generate::sample(declaration, 6, &mut rng) {
            let misses = Vec::from_iter((0..8).map(|_| {
                differential::mutate::near_miss(&statement, declaration, &mut rng).to_string()
            }));
            let home = differential::setting::Setting::home_of(&statement.to_string());
            if home.ours(&[&statement.to_string()])[0].is_some() {
                continue;
            }
            let (mut text, _) = home.module(&Vec::from_iter(misses.iter().map(String::as_str)));
            let faults = parse_recovering(&text).check(&text);
            let faults = Vec::from_iter(
                faults.iter().filter_map(|fault| Some((fault.line()?, fault.fix()?))),
            );
            faults
                .iter()
                .rev()
                .for_each(|(_, fix)| text.replace_range(fix.span.range(), &fix.replacement));
            fixed += faults.len();
            for left in parse_recovering(&text).check(&text) {
                if faults.iter().any(|(line, _)| left.line() == Some(*line)) {
                    wrong.push(format!("{left} after fixing a near miss of {statement}"));
                }
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(fixed > 300, "{fixed}");
}
