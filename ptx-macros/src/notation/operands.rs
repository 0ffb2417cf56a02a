//! The operands of a syntax line, flattened into pieces.

use super::mistake::Result;
use super::scanner::Scanner;
use super::word::{Word, repeated};

const MAX_GROUPS: u32 = 12;

#[derive(Clone, PartialEq)]
pub(crate) enum Holds {
    Named(Word),
    Sink,
    Integer(i64),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Value,
    Address,
    List,
}

/// One operand. `ptx-core` has a table entry of the same name, which explains the fields.
#[derive(Clone)]
pub(crate) struct Piece {
    pub(crate) holds: Holds,
    pub(crate) shape: Shape,
    pub(crate) groups: u16,
    pub(crate) piped: bool,
    pub(crate) bracket: u8,
    pub(crate) brace: u8,
    pub(crate) not: bool,
    pub(crate) minus: bool,
    pub(crate) unified: bool,
    /// The set of video selectors, and whether one is required.
    pub(crate) selector: Option<(Word, bool)>,
}

impl Piece {
    pub(crate) fn name(&self) -> Option<&Word> {
        match &self.holds {
            Holds::Named(name) => Some(name),
            Holds::Sink | Holds::Integer(_) => None,
        }
    }
}

/// What stands around the pieces being read.
#[derive(Clone, Copy, Default)]
struct Around {
    groups: u16,
    bracket: u8,
    brace: u8,
}

struct Reader<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    pieces: Vec<Piece>,
    /// The `,` or `|` since the last piece.
    separator: Option<char>,
    groups: u32,
    enclosures: u8,
}

pub(super) fn pieces(scanner: &mut Scanner<'_>) -> Result<Vec<Piece>> {
    let mut reader =
        Reader { scanner, pieces: Vec::new(), separator: None, groups: 0, enclosures: 0 };
    reader.sequence(Around::default())?;
    let Reader { scanner, pieces, separator, .. } = reader;
    if separator.is_some() {
        return Err(scanner.expected("an operand"));
    }
    if let Some(name) = repeated(pieces.iter().filter_map(Piece::name)) {
        let message = format!("the operand `{name}` appears twice; give each its own name");
        return Err(name.mistake(message));
    }
    Ok(pieces)
}

impl Reader<'_, '_> {
    /// Reads up to a closing bracket or the end of the operands.
    fn sequence(&mut self, around: Around) -> Result<()> {
        self.scanner.deepen()?;
        loop {
            let next = self.scanner.rest.trim_start().chars().next();
            match next {
                None | Some(';' | '}' | ']') => return Ok(()),
                _ if self.scanner.sees_keyword(&["where", "since", "until"]) => return Ok(()),
                // The manual leaves out some `;`. A new line without a comma is then the next statement.
                Some('.' | 'a'..='z')
                    if self.separator.is_none()
                        && self.scanner.at_line_break()
                        && (next == Some('.') || !self.pieces.is_empty()) =>
                {
                    return Ok(());
                }
                Some(separator @ (',' | '|')) => {
                    if self.pieces.is_empty() || self.separator.replace(separator).is_some() {
                        return Err(self.scanner.expected("an operand"));
                    }
                    self.scanner.eat(&separator.to_string());
                }
                _ if self.scanner.sees("[|") => self.optional(around, "[", "]")?,
                Some('[') => self.bracket(around)?,
                Some('{') if self.scanner.sees("{!}") || self.scanner.sees("{-}") => {
                    self.piece(around)?
                }
                Some('{') if self.opens_optional() => self.optional(around, "{", "}")?,
                Some('{') => self.vector(around)?,
                Some(_) => self.piece(around)?,
            }
        }
    }

    /// Braces mean "optional" when they hold the separator too, as in `{, b}` and `{b,}`.
    fn opens_optional(&self) -> bool {
        let inside = &self.scanner.rest.trim_start()[1..];
        let mut depth = 0;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth < 0
        };
        let inside = inside[..inside.find(closes).unwrap_or(inside.len())].trim();
        inside.starts_with([',', '|']) || inside.ends_with(',')
    }

    fn optional(&mut self, around: Around, open: &str, close: &str) -> Result<()> {
        if self.groups == MAX_GROUPS {
            return Err(self
                .scanner
                .fault(format!("a line has at most {MAX_GROUPS} optional groups of operands")));
        }
        let groups = around.groups | 1 << self.groups;
        self.groups += 1;
        let inside = self.enclosed(Around { groups, ..around }, open, close)?;
        if !self.pieces[inside..]
            .iter()
            .any(|piece| piece.groups == groups && piece.name().is_some())
        {
            return Err(self
                .scanner
                .fault("an optional group needs a named operand, to record that it was written"));
        }
        Ok(())
    }

    fn vector(&mut self, around: Around) -> Result<()> {
        if around.brace != 0 {
            return Err(self.scanner.fault("vectors do not nest"));
        }
        self.enclosures += 1;
        self.enclosed(Around { brace: self.enclosures, ..around }, "{", "}").map(drop)
    }

    fn bracket(&mut self, around: Around) -> Result<()> {
        if around.brace != 0 || around.bracket != 0 || self.separator == Some('|') {
            return Err(self
                .scanner
                .fault("an address stands on its own; for an alternative, write another line"));
        }
        self.enclosures += 1;
        let inside = self.enclosed(Around { bracket: self.enclosures, ..around }, "[", "]")?;
        match &mut self.pieces[inside..] {
            [piece]
                if piece.name().is_some() && piece.groups == around.groups && piece.brace == 0 =>
            {
                (piece.shape, piece.bracket) = (Shape::Address, 0);
                piece.unified = self.scanner.eat_here("{.unified}");
                Ok(())
            }
            pieces => {
                let required = |piece: &Piece| piece.groups == around.groups;
                if required(&pieces[0]) && pieces[0].brace == 0 && pieces[1..].iter().any(required)
                {
                    return Ok(());
                }
                Err(self.scanner.fault(
                    "brackets hold one address, or a name and at least one more required operand",
                ))
            }
        }
    }

    /// Returns the index of the first piece inside.
    fn enclosed(&mut self, around: Around, open: &str, close: &str) -> Result<usize> {
        let first = self.pieces.len();
        self.scanner.expect(open)?;
        self.sequence(around)?;
        if self.pieces.len() == first {
            return Err(self.scanner.expected("an operand"));
        }
        self.scanner.expect(close).map(|()| first)
    }

    fn piece(&mut self, Around { groups, bracket, brace }: Around) -> Result<()> {
        let (scanner, separator) = (&mut *self.scanner, self.separator.take());
        if separator.is_none() && !self.pieces.is_empty() {
            return Err(scanner.expected("`,` between operands, or `;` after the line"));
        }
        let piped = separator == Some('|');
        if (piped && bracket != 0) || self.pieces.len() == 200 {
            return Err(scanner.expected("the end of the operands"));
        }
        let (not, minus) = (scanner.eat("{!}"), scanner.eat("{-}"));
        let shape = if scanner.eat("(") { Shape::List } else { Shape::Value };
        let holds = match scanner.name() {
            Some(name) => Holds::Named(name),
            None if shape == Shape::List => return Err(scanner.expected("a name for the list")),
            None if scanner.eat("_") => Holds::Sink,
            None => {
                let no_operand = scanner.expected("an operand");
                Holds::Integer(scanner.integer().map_err(|_| no_operand)?)
            }
        };
        if shape == Shape::List {
            scanner.expect(")")?;
        }
        // `var+imm` is one operand, as `[a]` is with its offset.
        let mut ahead = scanner.clone();
        if ahead.eat("+") && ahead.name().is_some() {
            *scanner = ahead;
        }
        let selector = if scanner.rest.starts_with("{.") {
            scanner.expect("{")?;
            let set = scanner.dotted()?;
            scanner.expect("}")?;
            Some((set, false))
        } else if scanner.rest.starts_with('.') {
            Some((scanner.dotted()?, true))
        } else {
            None
        };
        self.pieces.push(Piece {
            holds,
            shape,
            groups,
            piped,
            bracket,
            brace,
            not,
            minus,
            unified: false,
            selector,
        });
        Ok(())
    }
}
