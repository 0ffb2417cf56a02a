//! Instructions on their way between sets, in memory and as JSON.

use std::collections::HashSet;

use ptx_instructions::{
    Block, Instruction, InstructionSet, Module, Name, VendorDirective, isa, parse_as, vendor,
};
use yak::{HintedHeat, Yak};
use zed::{Setting, Zed};
use zed_and_yak::Both;

use crate::{BOTH, module};

/// The stored tree as it was before instructions kept their heads.
fn without_heads(json: &mut serde_json::Value) {
    match json {
        serde_json::Value::Object(fields) => {
            fields.retain(|key, _| key != "$head");
            fields.values_mut().for_each(without_heads);
        }
        serde_json::Value::Array(elements) => elements.iter_mut().for_each(without_heads),
        _ => {}
    }
}

#[test]
fn the_sets_have_no_mistakes() {
    assert_eq!(vendor::audit::<Both>(), [""; 0]);
    let module = parse_as::<Both>(BOTH).unwrap();
    assert_eq!((module.check().len(), module.validate().is_ok()), (0, true));
    assert_eq!(parse_as::<Both>(&module.to_string()).unwrap(), module);
    assert_eq!(
        serde_json::from_value::<Module<Both>>(serde_json::to_value(&module).unwrap()).unwrap(),
        module
    );
}

#[test]
fn a_stored_instruction_opens_as_itself() {
    for text in [
        "yak.relu.f32 f, f;",
        "yak.stop;",
        "exit;",
        "neg.f32 f, f;",
        "yak.neg.f32 f, f;",
        "st.hot.u32 [rd], r;",
    ] {
        let stored = serde_json::to_value(module::<Yak>(text)).unwrap();
        assert_eq!(serde_json::from_value::<Module<Both>>(stored.clone()).unwrap(), module(text));
        if text.contains("yak") || text.contains("hot") {
            assert!(serde_json::from_value::<Module<Zed>>(stored).is_err(), "{text}");
        }
    }
    for text in ["exit;", "neg.f32 f, f;"] {
        let mut stored = serde_json::to_value(module::<Instruction>(text)).unwrap();
        assert_eq!(serde_json::from_value::<Module<Yak>>(stored.clone()).unwrap(), module(text));
        without_heads(&mut stored);
        assert_eq!(serde_json::from_value::<Module<Yak>>(stored).unwrap(), module(text));
    }
}

#[test]
fn a_tree_without_heads_opens_in_its_own_set_and_is_never_guessed() {
    for text in ["yak.relu.f32 f, f;", "yak.stop;"] {
        let mut stored = serde_json::to_value(module::<Yak>(text)).unwrap();
        without_heads(&mut stored);
        assert_eq!(serde_json::from_value::<Module<Yak>>(stored.clone()).unwrap(), module(text));
        let error = serde_json::from_value::<Module<Both>>(stored).unwrap_err();
        assert!(error.to_string().contains("open it in its own set"), "{error}");
    }
}

#[test]
fn a_standard_instruction_is_one_value_by_any_way() {
    let converted: Module<Both> = module::<Yak>("add.u32 r, r, 1; yak.stop;").into_set();
    assert_eq!(
        (converted.validate().is_ok(), &converted),
        (true, &module("add.u32 r, r, 1; yak.stop;"))
    );

    let ret = Instruction::from(isa::Ret::new());
    let ways: [Both; 5] = [
        isa::Ret::new().into(),
        ret.clone().into(),
        Yak::from(ret.clone()).into(),
        Both::Yak(Yak::Standard(ret)),
        "ret;".parse().unwrap(),
    ];
    assert_eq!(HashSet::from(ways).len(), 1);
    assert!(matches!(yak::Stop::new().into(), Both::Yak(Yak::Exit(_))));

    let mut block = Block::<Zed>::default();
    block.push(isa::Ret::new());
    assert_eq!(block.statements[0].to_string(), "ret;");
}

#[test]
fn the_modifiers_of_two_vendors_stand_together() {
    let store: Both = "st.global.nt.cold.u32 [rd], r;".parse().unwrap();
    assert_eq!(store, "st.cold.global.u32.nt [rd], r;".parse().unwrap());
    assert_ne!(store, "st.global.nt.hot.u32 [rd], r;".parse().unwrap());
    assert_eq!(
        (store.to_string(), store.validate().is_ok()),
        ("st.global.cold.nt.u32 [rd], r;".to_owned(), true)
    );
    assert!(vendor::narrow_instruction::<Zed>(&store).is_err());
    let Both::Zed(Zed::NonTemporal(inner)) = store else { panic!() };
    assert!(Zed::from(*inner).validate().is_err());
    assert!("st.global.hot.cold.u32 [rd], r;".parse::<Both>().is_err());

    let Ok(Yak::Hinted(mut hinted)) = "st.hot.u32 [rd], r;".parse() else { panic!() };
    assert_eq!(hinted.1, HintedHeat::Hot);
    hinted.1 = HintedHeat::Cold;
    assert_eq!(hinted.to_string(), "st.cold.u32 [rd], r;");
}

#[test]
fn an_integer_field_and_a_skipped_one() {
    let mut rotate: yak::Rotate = "yak.rotate r, 1 + 2;".parse().unwrap();
    assert_eq!((rotate.bits, rotate.cycle), (3, 0));
    rotate.cycle = 9;
    assert_eq!(rotate, yak::Rotate::new(Name::new("r").unwrap(), 3));
    assert!(matches!(rotate.into(), Both::Yak(Yak::Rotate(kept)) if kept.cycle == 9));
    for wrong in ["256", "-1", "i", "1.5"] {
        assert!(format!("yak.rotate r, {wrong};").parse::<yak::Rotate>().is_err(), "{wrong}");
    }
}

#[test]
fn a_directive_has_its_own_punctuation() {
    let settings = parse_as::<Both>(BOTH).unwrap().take_directives::<Setting>();
    assert_eq!(settings, [Setting { key: Name::new("cores").unwrap(), value: 4, limit: Some(8) }]);
    assert_eq!(VendorDirective::new(&settings[0]).get(), Some(settings[0].clone()));
    assert!(parse_as::<Both>(BOTH).unwrap().to_string().contains(".zed_option cores = 4, (8)"));
    let error = parse_as::<Both>(&BOTH.replace("cores = 4", "cores: 4")).unwrap_err();
    assert_eq!(
        (error.line(), error.help()),
        (Some(5), Some("write .zed_option key = value{, (limit)}"))
    );
}
