//! What is measured.

use std::hint::black_box;

use logos::Logos;
use ptx_instructions::{Instruction, Unparse, format, parse, parse_as, ptx};
use ptx_passes::flow::{Dominators, Graph, Liveness, Registers};

use crate::inputs::File;
use crate::turns::Stage;

/// The least that a PTX lexer can do: it tells words, numbers and strings from punctuation.
#[derive(Logos)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
enum Bare {
    #[regex(r"[a-zA-Z_$%.][a-zA-Z0-9_$.:]*")]
    Word,
    #[regex(r"[0-9][0-9a-zA-Z.]*")]
    Number,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r"[-+*/,;:@!|<>=(){}\[\]]")]
    Punctuation,
}

#[ptx("acme.dot{.sat}.width d, a, b; .width = { .x4, .x8 };")]
struct Dot;

#[ptx]
enum Vendor {
    Dot(Box<Dot>),
    #[ptx(flatten)]
    Standard(Instruction),
}

pub const ALL: [Stage; 8] = [
    ("bare logos pass", |file| finish(Bare::lexer(&file.text).count())),
    ("parse", |file| finish(parse(&file.text).unwrap())),
    ("our lexer", |file| finish(ptx_instructions::__private::count_tokens(&file.text))),
    ("parse and check", |file| finish(parse(&file.text).unwrap().check())),
    ("print", |file| finish(file.module.to_text())),
    ("parse with a vendor's set", |file| finish(parse_as::<Vendor>(&file.text).unwrap())),
    ("format", |file| finish(format(&file.text).unwrap())),
    ("graph, dominators, liveness", analyse),
];

pub fn finish<T>(result: T) {
    drop(black_box(result));
}

fn analyse(File { module, .. }: &File) {
    let resolution = module.resolve();
    for function in module.functions() {
        let graph = Graph::new(function, &resolution);
        finish((Dominators::new(&graph), Liveness::new(&graph, &Registers::new(&graph))));
    }
}
