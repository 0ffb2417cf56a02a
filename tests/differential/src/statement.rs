//! A generated statement, in parts that a mutation can change.

use std::fmt;

use ptx_instructions::__private::Punctuation;

#[derive(Clone)]
pub struct Statement {
    /// The opcode, then the modifiers with their dots.
    pub words: Vec<&'static str>,
    /// How many of the words are the name.
    pub name_length: usize,
    pub args: Vec<Arg>,
}

#[derive(Clone)]
pub struct Arg {
    pub punctuation: Punctuation,
    pub elements: Vec<String>,
    pub braced: bool,
}

impl Arg {
    pub fn scalar(text: impl Into<String>) -> Self {
        Self { punctuation: Punctuation::Comma, elements: vec![text.into()], braced: false }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words.concat())?;
        for (index, arg) in self.args.iter().enumerate() {
            f.write_str(match arg.punctuation {
                _ if index == 0 => " ",
                Punctuation::Pipe => "|",
                _ => ", ",
            })?;
            let text = arg.elements.join(", ");
            let text = if arg.braced { format!("{{{text}}}") } else { text };
            match arg.punctuation {
                Punctuation::OpenBracket => write!(f, "[{text}"),
                Punctuation::CloseBracket => write!(f, "{text}]"),
                _ => f.write_str(&text),
            }?;
        }
        f.write_str(";")
    }
}
