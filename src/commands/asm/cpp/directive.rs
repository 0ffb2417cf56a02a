//! A file as its directives, and the code between them.

use std::ops::Range;

use super::lexer::tokens;
use super::macros::Macro;
use crate::commands::asm::text::groups::starts_with;
use crate::commands::asm::text::token::{Kind, Token};

pub enum Directive<'s> {
    /// `#ifdef` and `#ifndef` have their condition written out.
    If(Vec<Token<'s>>),
    Elif(Vec<Token<'s>>),
    Else,
    Endif,
    Define(Macro<'s>),
    Undef(Token<'s>),
    Include(String, Range<usize>),
    Once,
}

#[derive(Default)]
pub struct Directives<'s> {
    /// Each with the number of tokens of code before it.
    pub all: Vec<(usize, Directive<'s>)>,
    /// Whether `#pragma once` or an include guard keeps the file from being read again.
    pub is_read_once: bool,
}

impl<'s> Directives<'s> {
    /// `file` is the position of the text among the sources.
    pub fn of(text: &'s str, file: usize) -> Self {
        let (mut all, mut count) = (Vec::new(), 0);
        let mut rest = tokens(text).peekable();
        while let Some(token) = rest.next() {
            if !starts_directive(&token) {
                count += 1;
                continue;
            }
            let line =
                Vec::from_iter(std::iter::from_fn(|| rest.next_if(|next| !next.starts_line)));
            all.extend(directive(&line, file).map(|directive| (count, directive)));
        }
        let has_guard = has_include_guard(&all);
        if has_guard {
            all.pop();
            all.remove(0);
        }
        let is_read_once = has_guard || all.iter().any(|(_, each)| matches!(each, Directive::Once));
        Self { all, is_read_once }
    }

    pub fn macros(&self) -> impl Iterator<Item = &Macro<'s>> {
        self.all.iter().filter_map(|(_, directive)| match directive {
            Directive::Define(definition) => Some(definition),
            _ => None,
        })
    }
}

/// The tokens outside directives.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut is_in_directive = false;
    tokens(text).filter(move |token| {
        if token.starts_line {
            is_in_directive = starts_directive(token);
        }
        !is_in_directive
    })
}

/// The name in each `#include "..."`, and its place.
pub fn includes(text: &str) -> Vec<(String, Range<usize>)> {
    // Most headers of a library have none, which is much quicker to tell than where their comments are.
    let is_quoted = |(at, word): (usize, &str)| {
        text[at + word.len()..].trim_start().starts_with(['"', '/', '\\'])
    };
    if !text.match_indices("include").any(is_quoted) {
        return Vec::new();
    }
    let names = Directives::of(text, 0).all.into_iter().filter_map(|(_, each)| match each {
        Directive::Include(name, place) => Some((name, place)),
        _ => None,
    });
    names.collect()
}

pub fn starts_with_directive(text: &str) -> bool {
    let first = Vec::from_iter(tokens(text).take(2));
    let names = ["ifndef", "ifdef", "if", "include", "pragma", "define"];
    names.iter().any(|name| starts_with(&first, &["#", name]))
}

fn starts_directive(token: &Token<'_>) -> bool {
    token.starts_line && token.is("#")
}

fn directive<'s>(line: &[Token<'s>], file: usize) -> Option<Directive<'s>> {
    let (name, rest) = line.split_first()?;
    let condition = || {
        let not = name.text.ends_with("ndef").then(|| name.made(Kind::Other, "!"));
        let defined = name.text.ends_with("def").then(|| name.made(Kind::Word, "defined"));
        not.into_iter().chain(defined).chain(rest.iter().cloned()).collect()
    };
    Some(match &*name.text {
        "if" | "ifdef" | "ifndef" => Directive::If(condition()),
        "elif" | "elifdef" | "elifndef" => Directive::Elif(condition()),
        "else" => Directive::Else,
        "endif" => Directive::Endif,
        "define" => Directive::Define(Macro::read(rest, file)?),
        "undef" => Directive::Undef(rest.first()?.clone()),
        "include" => {
            let name = rest.first()?.text.strip_prefix('"')?.strip_suffix('"')?;
            Directive::Include(name.to_owned(), rest[0].place.clone())
        }
        "pragma" if starts_with(rest, &["once"]) => Directive::Once,
        _ => return None,
    })
}

/// Whether all directives are within `#ifndef NAME`, `#define NAME` and an `#endif` without an `#else`.
fn has_include_guard(all: &[(usize, Directive<'_>)]) -> bool {
    let [
        (0, Directive::If(condition)),
        (0, Directive::Define(guard)),
        inner @ ..,
        (count, Directive::Endif),
    ] = all
    else {
        return false;
    };
    let words = condition.iter().filter(|token| !token.is("(") && !token.is(")"));
    let depth = inner.iter().try_fold(0_usize, |depth, (_, directive)| match directive {
        Directive::If(_) => Some(depth + 1),
        Directive::Elif(_) | Directive::Else => (depth > 0).then_some(depth),
        Directive::Endif => depth.checked_sub(1),
        _ => Some(depth),
    });
    // With nothing else in it, this gives a macro its default.
    let guards_something = *count > 0 || !inner.is_empty();
    words.map(|token| &*token.text).eq(["!", "defined", &guard.name.text])
        && depth == Some(0)
        && guards_something
}
