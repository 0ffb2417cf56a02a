//! Any text with any holes through the template checker.

#![no_main]

use ptx_instructions::template::{Hole, Shape, Template};
use ptx_instructions::{Instruction, Span, Spanned, Type, parse};

const SHAPES: [Shape; 5] =
    [Shape::Instruction, Shape::Statements, Shape::Function, Shape::Items, Shape::Module];

/// The control characters from 14 on stand for these.
const HOLES: [Hole; 12] = [
    Hole::Any,
    Hole::List,
    Hole::Register(None),
    Hole::Register(Some(Type::B32)),
    Hole::Register(Some(Type::Pred)),
    Hole::Input(Some(Type::F64)),
    Hole::Integer,
    Hole::Name,
    Hole::Modifier,
    Hole::Modifiers,
    Hole::Guard,
    Hole::Statements,
];

fn hole(mark: char) -> Option<Hole> {
    HOLES.get((mark as usize).checked_sub(14)?).copied()
}

fn template(text: &str, shape: Shape) -> Template {
    let (mut template, mut start) = (Template::new(shape), 0);
    for (at, kind) in text.char_indices().filter_map(|(at, mark)| Some((at, hole(mark)?))) {
        template.text(&text[start..at], Span::new(start..at));
        template.hole(kind, &format!("#{kind:?}"), Span::new(at..at + 1));
        start = at + 1;
    }
    template.text(&text[start..], Span::new(start..text.len()));
    template
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for shape in SHAPES {
        let template = template(text, shape);
        let faults = template.check::<Instruction>();
        for fault in faults.iter().chain(&template.requirements::<Instruction>().err()) {
            assert!(fault.span().range().end <= text.len(), "{fault:?} is outside the text");
        }
        let is_legal = || parse(text).is_ok_and(|module| module.check().is_empty());
        if shape == Shape::Module && !text.contains(|mark| hole(mark).is_some()) && is_legal() {
            assert!(!faults.iter().any(|fault| fault.is_error()), "a legal module has {faults:?}");
        }
    }
});
