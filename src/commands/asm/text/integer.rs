//! Integer literals, and C's constant expressions of them. A value that is not certain is `None`.

use super::budget::DEEPEST;
use super::groups::tree_length;
use super::token::{Kind, Token};
use crate::commands::asm::language::Language;

/// The binary operators, loosest first.
const LEVELS: [&[&str]; 10] = [
    &["||", "or"],
    &["&&", "and"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub fn literal(token: &Token<'_>, language: Language) -> Option<i64> {
    (token.kind == Kind::Number).then_some(())?;
    let text = token.text.to_ascii_lowercase().replace(['_', '\''], "");
    let number = &text[..text.find(['u', 'l', 'i', 'z']).unwrap_or(text.len())];
    let (digits, radix) = match number.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ if number.starts_with('0') && language == Language::Cpp => (number, 8),
        _ => (number, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}

/// What the words of an expression stand for.
pub trait Words {
    fn value(&self, word: &str) -> Option<i64>;

    /// The answer of `defined`.
    fn is_defined(&self, word: &str) -> Option<bool>;
}

/// The value, if no step of it is beyond `largest` in size. An unknown operand of `&&` or `||` need not matter.
pub fn evaluate(tokens: &[Token<'_>], words: &dyn Words, largest: i64) -> Option<i64> {
    let is_unsigned =
        |token: &Token<'_>| token.kind == Kind::Number && token.text.contains(['u', 'U']);
    // Unsigned arithmetic would wrap.
    let least = if tokens.iter().any(is_unsigned) { 0 } else { -largest };
    let mut reader = Reader { rest: tokens, words, least, largest };
    reader.conditional(0).ok()?.filter(|_| reader.rest.is_empty())
}

struct Reader<'t, 's> {
    rest: &'t [Token<'s>],
    words: &'t dyn Words,
    least: i64,
    largest: i64,
}

struct Malformed;

type Value = Result<Option<i64>, Malformed>;

impl<'t, 's> Reader<'t, 's> {
    fn next(&mut self) -> Result<&'t Token<'s>, Malformed> {
        self.rest.split_off_first().ok_or(Malformed)
    }

    fn skip(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text)) && self.next().is_ok()
    }

    fn require(&mut self, text: &str) -> Result<(), Malformed> {
        self.skip(text).then_some(()).ok_or(Malformed)
    }

    fn bounded(&self, value: Option<i64>) -> Option<i64> {
        value.filter(|value| (self.least..=self.largest).contains(value))
    }

    fn conditional(&mut self, depth: usize) -> Value {
        let condition = self.binary(0, depth)?;
        if !self.skip("?") {
            return Ok(condition);
        }
        let then = self.conditional(depth + 1)?;
        self.require(":")?;
        let otherwise = self.conditional(depth + 1)?;
        Ok(condition.and_then(|value| if value != 0 { then } else { otherwise }))
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Value {
        let level_of =
            |token: &Token<'_>| LEVELS.iter().position(|each| each.contains(&&*token.text));
        let mut left = self.unary(depth)?;
        while let Some(level) =
            self.rest.first().and_then(level_of).filter(|level| *level >= loosest)
        {
            let operator = self.next()?;
            let right = self.binary(level + 1, depth + 1)?;
            left = self.bounded(apply(&operator.text, left, right));
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Value {
        let token = self.next().ok().filter(|_| depth < DEEPEST).ok_or(Malformed)?;
        let value = match &*token.text {
            "(" => {
                let value = self.conditional(depth + 1)?;
                self.require(")")?;
                value
            }
            "!" | "not" => self.unary(depth + 1)?.map(|value| i64::from(value == 0)),
            "~" => self.unary(depth + 1)?.map(|value| !value),
            "-" => self.unary(depth + 1)?.and_then(i64::checked_neg),
            "+" => self.unary(depth + 1)?,
            "true" => Some(1),
            "false" => Some(0),
            "defined" => {
                let is_enclosed = self.skip("(");
                let name = self.next()?;
                if is_enclosed {
                    self.require(")")?;
                }
                self.words.is_defined(&name.text).map(i64::from)
            }
            _ if token.kind != Kind::Word => literal(token, Language::Cpp),
            _ if self.rest.first().is_some_and(|next| next.is("(")) => {
                self.rest = &self.rest[tree_length(self.rest)..];
                None
            }
            word => self.words.value(word),
        };
        Ok(self.bounded(value))
    }
}

fn apply(operator: &str, left: Option<i64>, right: Option<i64>) -> Option<i64> {
    let truths = [left, right].map(|value| value.map(|value| value != 0));
    match operator {
        "||" | "or" if truths.contains(&Some(true)) => return Some(1),
        "&&" | "and" if truths.contains(&Some(false)) => return Some(0),
        _ => {}
    }
    let (a, b) = (left?, right?);
    match operator {
        "||" | "or" => Some(0),
        "&&" | "and" => Some(1),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "&" => Some(a & b),
        "==" => Some(i64::from(a == b)),
        "!=" => Some(i64::from(a != b)),
        "<" => Some(i64::from(a < b)),
        ">" => Some(i64::from(a > b)),
        "<=" => Some(i64::from(a <= b)),
        ">=" => Some(i64::from(a >= b)),
        "<<" => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        _ => a.checked_rem(b),
    }
}
