//! The errors that ptxas would find in a statement, whatever its operands are.

use std::ops::Range;

use ptx_instructions::template::{Hole, Shape, Template};
use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::vendor::Erased;
use ptx_instructions::{
    Code, Diagnostic, Fix, Span, Spanned, Statements, Target, Version, parse_whole,
};

use super::blocks::Braces;
use crate::commands::asm::sites::Skip;
use crate::commands::asm::statement::{Dialect, Piece, Scope, Statement};

pub struct Checker {
    arch: Option<Target>,
}

pub struct Checked {
    /// At their places in the file.
    pub faults: Vec<Diagnostic>,
    pub shape: Shape,
}

impl Checker {
    pub fn new(arch: Option<Target>) -> Self {
        Self { arch }
    }

    pub fn check(
        &self,
        statement: &Statement,
        braces: Braces,
        source: &str,
    ) -> Result<Checked, Skip> {
        let check = |shape| self.faults(statement, shape, braces, None);
        let first_error = |faults: &[Diagnostic]| {
            faults
                .iter()
                .find(|fault| fault.is_error())
                .map_or(usize::MAX, |fault| fault.span().range().start)
        };
        let mut shape =
            if statement.scope == Scope::Module { Shape::Items } else { Shape::Statements };
        let mut faults = check(shape);
        if statement.scope == Scope::Either && first_error(&faults) < usize::MAX {
            let outside = check(Shape::Items);
            if first_error(&outside) > first_error(&faults) {
                (shape, faults) = (Shape::Items, outside);
            }
        }
        if has_free_text(statement, &faults) {
            return Err(Skip::FreeText);
        }
        // A repair holds only if the checker then finds less.
        let fix = (!faults.is_empty()).then(|| repair(&statement.text)).flatten().and_then(|fix| {
            let place = place_of_fix(statement, &fix, source)?;
            (self.faults(statement, shape, braces, Some(&fix)).len() < faults.len())
                .then_some((place, fix))
        });
        let placed = faults.iter().map(|fault| {
            let (placed, bytes) = (placed(fault, statement, source), fault.span().range());
            match &fix {
                Some((place, fix)) if touch(&bytes, &fix.span.range()) => {
                    placed.with_fix(*place, &fix.replacement)
                }
                _ => placed,
            }
        });
        Ok(Checked { faults: placed.collect(), shape })
    }

    /// Their spans are in the statement's text.
    fn faults(
        &self,
        statement: &Statement,
        shape: Shape,
        braces: Braces,
        fix: Option<&Fix>,
    ) -> Vec<Diagnostic> {
        // The compilers write the newest version that they know, and 64-bit addresses.
        let mut template = Template::new(shape);
        template.version(Version::LATEST);
        if !statement.is_alternative {
            template.long_addresses();
        }
        if let Some(arch) = self.arch.as_ref().filter(|_| statement.is_built) {
            template.arch(arch);
        }
        let (text, end) = (&statement.text, statement.text.len());
        template.text(&"{ ".repeat(braces.before), Span::new(0..1));
        let mut fix = fix;
        for Piece { at, hole, operand, .. } in &statement.pieces {
            let mut written = text[at.clone()].to_owned();
            if let Some(fix) = fix.take_if(|fix| hole.is_none() && contains(at, &fix.span.range()))
            {
                let bytes = fix.span.range();
                written
                    .replace_range(bytes.start - at.start..bytes.end - at.start, &fix.replacement);
            }
            match hole {
                Some(hole) => template.hole(
                    *hole,
                    operand.map_or("...", |each| &statement.operands[each].name),
                    Span::new(at.clone()),
                ),
                None => template.text(&written, Span::new(at.clone())),
            };
        }
        template.text(&"\n}".repeat(braces.after), Span::new(end.saturating_sub(1)..end));
        template.check::<Erased>()
    }
}

fn touch(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start <= b.end && b.start <= a.end
}

fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Where the file has the very text that a fix replaces. That of a macro may serve other uses too.
fn place_of_fix(statement: &Statement, fix: &Fix, source: &str) -> Option<Span> {
    let bytes = fix.span.range();
    let piece =
        statement.pieces.iter().find(|piece| piece.is_verbatim() && contains(&piece.at, &bytes))?;
    let is_own = statement.expansion.is_none()
        && source.get(piece.place.clone()) == statement.text.get(piece.at.clone());
    let is_plain = !fix.replacement.contains(['%', '$', '{', '}', '"', '\n']);
    let start = piece.place.start + bytes.start - piece.at.start;
    (is_own && is_plain).then(|| Span::new(start..start + bytes.len()))
}

/// Whether a `"C"` operand is anything but whole modifiers in the head of an instruction. It can then be any text.
fn has_free_text(statement: &Statement, faults: &[Diagnostic]) -> bool {
    let holes = statement.pieces.iter().filter(|piece| piece.hole == Some(Hole::Modifiers));
    let mut holes = holes.map(|piece| piece.at.start).peekable();
    if holes.peek().is_none() {
        return false;
    }
    let (mut heads, mut expects_head, mut is_guard) = (Vec::new(), true, false);
    for lexeme in Lexer::new(&statement.text).filter(|lexeme| !lexeme.is_ignored()) {
        match lexeme.as_str() {
            ";" | ":" => expects_head = true,
            "{" | "}" | "!" => {}
            "@" => is_guard = true,
            _ if std::mem::take(&mut is_guard) => {}
            _ if std::mem::take(&mut expects_head) && lexeme.kind() == TokenKind::Name => {
                heads.push(lexeme.span().range())
            }
            _ => {}
        }
    }
    let is_unknown =
        |fault: &&Diagnostic| matches!(fault.kind(), Code::UnknownModifier | Code::UnknownOpcode);
    let unknown_ends =
        Vec::from_iter(faults.iter().filter(is_unknown).map(|fault| fault.span().range().end));
    holes.any(|at| {
        let head =
            heads.get(heads.partition_point(|head| head.end < at)).filter(|head| head.start < at);
        let splits_word =
            statement.text[at..].starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
        head.is_none()
            || splits_word
            || statement.text[..at].ends_with(['.', ':'])
            || unknown_ends.binary_search(&at).is_ok()
    })
}

/// The fault at its place in the file, with what the statement's language adds to it.
fn placed(fault: &Diagnostic, statement: &Statement, source: &str) -> Diagnostic {
    let bytes = fault.span().range();
    let mut placed = fault.clone().moved_to(shown(statement, bytes.clone(), source));
    for note in fault.related() {
        placed = placed.with_related(statement.place_of(note.span().range()), note.message());
    }
    let operand = statement.operand_at(bytes.clone()).map(|number| &statement.operands[number]);
    if let Some(operand) =
        operand.filter(|operand| !operand.reason.is_empty() && fault.kind() != Code::Syntax)
    {
        let value = operand.value.map_or(String::new(), |value| format!(" and the value {value}"));
        let help = fault.help().map_or(String::new(), |help| format!("; {help}"));
        return placed.with_help(format!("{} has {}{value}{help}", operand.name, operand.reason));
    }
    let around = statement
        .text
        .get(bytes.start.saturating_sub(1)..statement.text.len().min(bytes.start + 2));
    if statement.dialect == Dialect::Cpp
        && statement.operands.is_empty()
        && around.is_some_and(|text| text.contains("%%"))
    {
        return placed
            .with_help("nvcc leaves %% as it is in a statement without operands, so write one %");
    }
    placed
}

/// Only the first line of a fault is drawn. So if that has no more than a bracket, the fault starts after it.
fn shown(statement: &Statement, bytes: Range<usize>, source: &str) -> Span {
    let whole = statement.place_of(bytes.clone());
    let text = statement.text.get(bytes.clone()).unwrap_or_default();
    let inner = text.trim_start_matches(['{', '[', '(']).trim_start();
    let rest = statement.place_of(bytes.end - inner.len()..bytes.end);
    let lead = source.get(whole.range().start..rest.range().start);
    if !inner.is_empty() && lead.is_some_and(|lead| lead.contains('\n')) { rest } else { whole }
}

/// The parser's repair for a text.
fn repair(text: &str) -> Option<Fix> {
    parse_whole::<Statements<Erased>>(text).err()?.fix().cloned()
}
