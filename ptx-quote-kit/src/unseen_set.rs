//! Checking text for a set that is only named by `set = Acme`.
//!
//! The text is checked as NVIDIA's. Each fault becomes an assertion that the vendor's set has something which could
//! make its statement legal. So a slip does not compile, and legal text always does.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::{Code, Diagnostic, Instruction, Spanned, Unknown, ptx};
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

use crate::fault::shown;

/// Reads past an instruction that NVIDIA does not have.
#[ptx]
pub enum Open {
    #[ptx(flatten)]
    Standard(Instruction),
    Unknown(Unknown),
}

pub struct UnseenSet<'a> {
    pub set: &'a Path,
    pub library: &'a Path,
    pub text: &'a str,
    pub file: Option<&'a str>,
    pub span: Span,
}

impl UnseenSet<'_> {
    /// An assertion for each distinct faulty statement.
    pub fn assertions(&self, mut faults: Vec<Diagnostic>) -> Vec<TokenStream> {
        faults.retain(Diagnostic::is_error);
        Diagnostic::locate(&mut faults, self.text);
        let (Self { set, library, text, file, span }, mut seen) = (self, HashSet::new());
        let (tokens, name) = (tokens(text), set.to_token_stream().to_string().replace(' ', ""));
        let assertion = |fault: &Diagnostic| {
            let statement = statement_of(&tokens, fault);
            let words = statement
                .iter()
                .map(|(_, word)| *word)
                .filter(|word| word.len() > 1 || is_name(word));
            let heads = (0..statement.len()).filter_map(|at| head(&statement[at..]));
            // Only a special register of the vendor's can mend an undeclared name.
            let heads = heads.filter(|_| fault.kind() != Code::Undeclared).map(|(words, operands)| {
                let operands = operands.map_or(quote!(None), |count| quote!(Some(#count)));
                quote!(#library::__private::PossibleHead { words: &[#(#words),*], operands: ::core::option::Option::#operands })
            });
            let question = quote!(&[#(#words),*], &[#(#heads),*]);
            let message = format!(
                "{}\nnote: no declaration of `{name}` takes it either",
                shown(fault, text, *file)
            );
            let assertion = quote_spanned! {*span=>
                ::core::assert!(#library::__private::vendor_may_take(<#set as #library::__private::Member>::__CONTENTS, #question), "{}", #message)
            };
            // `cargo check` evaluates only an item, but only a block can see a type parameter.
            let is_generic = file.is_none()
                && set.segments.first().is_some_and(|first| {
                    first.ident == "Self" || first.ident.to_string().len() == 1
                });
            seen.insert(question.to_string()).then(|| {
                if is_generic {
                    quote!(const { #assertion };)
                } else {
                    quote!(const _: () = #assertion;)
                }
            })
        };
        faults.iter().filter_map(assertion).collect()
    }
}

/// Where a token starts, and its text.
type Token<'t> = (usize, &'t str);

/// The tokens, with each word of a head on its own. A hole is the token `#`.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut lexer, mut tokens) = (Lexer::new(text), Vec::new());
    while lexer.offset() < text.len() {
        let (at, rest) = (lexer.offset(), &text[lexer.offset()..]);
        if let Some(variable) = rest.strip_prefix('#') {
            tokens.push((at, "#"));
            lexer.advance(
                rest.len()
                    - variable.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').len(),
            );
        } else if lexer
            .next()
            .is_some_and(|token| !matches!(token.kind(), TokenKind::Comment | TokenKind::Blank))
        {
            let whole = &text[at..lexer.offset()];
            let starts = whole
                .char_indices()
                .filter(|(offset, c)| *offset == 0 || *c == '.')
                .map(|(offset, _)| offset);
            let ends = starts.clone().skip(1).chain([whole.len()]);
            tokens.extend(starts.zip(ends).map(|(start, end)| (at + start, &whole[start..end])));
        }
    }
    tokens
}

/// From the `;` before the fault to the one after it.
fn statement_of<'a, 't>(tokens: &'a [Token<'t>], fault: &Diagnostic) -> &'a [Token<'t>] {
    let place = fault.span().range();
    if place.end == 0 {
        return tokens;
    }
    let [first, last] =
        [place.start, place.end - 1].map(|at| tokens.partition_point(|(start, _)| *start < at));
    let is_end = |(_, text): &Token<'_>| *text == ";";
    let start = tokens[..first].iter().rposition(is_end).map_or(0, |end| end + 1);
    let end = tokens[last..].iter().position(is_end).map_or(tokens.len(), |end| last + end);
    &tokens[start.min(end)..end]
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// The fixed words of the head that starts here, and how many operands follow it, if no hole leaves that open.
fn head<'t>(tokens: &[Token<'t>]) -> Option<(Vec<&'t str>, Option<usize>)> {
    let mut words =
        vec![tokens.first().map(|(_, opcode)| *opcode).filter(|opcode| is_name(opcode))?];
    let mut rest = &tokens[1..];
    while let [(at, word), others @ ..] = rest
        && word.starts_with('.')
    {
        // A word with a hole in it, as in `.v#n`, may be any. What follows it is not looked at.
        if others.first().is_some_and(|(next, text)| *text == "#" && *next == at + word.len()) {
            return Some((words, None));
        }
        words.push(word);
        rest = others;
    }
    let mut depth = 0;
    let is_separator = |(_, text): &&Token<'_>| {
        depth +=
            i32::from(["(", "[", "{"].contains(text)) - i32::from([")", "]", "}"].contains(text));
        depth == 0 && *text == ","
    };
    let has_holes = rest.iter().any(|(_, text)| *text == "#");
    let count = usize::from(!rest.is_empty()) + rest.iter().filter(is_separator).count();
    Some((words, (!has_holes).then_some(count)))
}
