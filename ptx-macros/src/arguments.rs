//! The attribute's arguments: strings of notation, and `crate = path`.

use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Path, Result, Token};

use crate::notation::Mistake;

#[derive(Default)]
pub(crate) struct Arguments {
    strings: Vec<LitStr>,
    pub(crate) root: Option<Path>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut arguments = Self::default();
        while !input.is_empty() {
            if input.peek(LitStr) {
                arguments.strings.push(input.parse()?);
            } else if input.parse::<Option<Token![crate]>>()?.is_some() {
                input.parse::<Token![=]>()?;
                arguments.root = Some(match input.parse::<Option<LitStr>>()? {
                    Some(text) => text.parse()?,
                    None => input.parse()?,
                });
            } else {
                return Err(input.error("expected the notation in a string, or `crate = path`"));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(arguments)
    }
}

impl Arguments {
    /// The strings as one text, each without its common indentation.
    pub(crate) fn notation(&self) -> Option<String> {
        let texts: Vec<String> = self.strings.iter().map(|text| dedent(&text.value())).collect();
        (!texts.is_empty()).then(|| texts.join("\n\n"))
    }

    /// Where errors in the notation point. Stable Rust cannot point inside a string, so they quote.
    pub(crate) fn span(&self) -> Span {
        self.strings.first().map_or_else(Span::call_site, LitStr::span)
    }

    pub(crate) fn error(&self, mistake: Mistake) -> Error {
        Error::new(self.span(), mistake)
    }

    /// One error for each of these mistakes, if there are any.
    pub(crate) fn refuse(&self, mistakes: Vec<Mistake>) -> Result<()> {
        combined(mistakes.into_iter().map(|mistake| self.error(mistake)))
    }
}

/// All these errors as one, if there are any.
pub(crate) fn combined(errors: impl IntoIterator<Item = Error>) -> Result<()> {
    let mut errors = errors.into_iter();
    let Some(mut all) = errors.next() else { return Ok(()) };
    all.extend(errors);
    Err(all)
}

fn dedent(text: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let common = filled.map(indentation).min().unwrap_or(0);
    let lines: Vec<&str> =
        text.lines().map(|line| line[common.min(indentation(line))..].trim_end()).collect();
    lines.join("\n").trim().to_owned()
}
