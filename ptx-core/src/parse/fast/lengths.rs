//! The lengths of common tokens, found eight bytes at a time. Each function takes a part of what the
//! lexer takes, and gives `None` for the rest, and near the end of the text.

use crate::tree::{FloatFormat, Radix, is_keyword};

const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOPS: u64 = ONES << 7;

/// The top bit of each byte of `word` that lies in this ASCII range. A byte outside ASCII is in no range,
/// and spoils the answers for those after it.
#[inline(always)]
fn within(word: u64, first: u8, last: u8) -> u64 {
    let reaches = |byte: u8| word.wrapping_add(ONES * u64::from(0x80 - byte));
    reaches(first) & !reaches(last + 1)
}

#[inline(always)]
fn letters_and_digits(word: u64) -> u64 {
    within(word | (ONES * 0x20), b'a', b'z') | within(word, b'0', b'9')
}

/// The number of bytes before the first for which `takes` sets no top bit.
#[inline(always)]
fn run(mut text: &[u8], takes: impl Fn(u64) -> u64) -> Option<usize> {
    let mut length = 0;
    loop {
        let (word, rest) = text.split_first_chunk()?;
        match !takes(u64::from_le_bytes(*word)) & TOPS {
            0 => (text, length) = (rest, length + 8),
            others => return Some(length + others.trailing_zeros() as usize / 8),
        }
    }
}

/// Visible ASCII characters.
#[inline(always)]
pub(super) fn word(text: &[u8]) -> Option<usize> {
    /// Without a bound, each statement of a text without blanks would look at all the others.
    const MOST: usize = 128;
    run(text.get(..MOST).unwrap_or(text), |word| within(word, b'!', b'~'))
}

/// The same if there are fewer than 16, and those bytes as a number.
#[inline(always)]
pub(super) fn short_word(text: &[u8]) -> Option<(usize, u128)> {
    let window: &[u8; 16] = text.first_chunk()?;
    let length = run(window, |word| within(word, b'!', b'~'))?;
    Some((length, u128::from_le_bytes(*window) & !(u128::MAX << (8 * length))))
}

/// A register as compilers name them: `%`, one or two small letters and a number, within seven bytes.
/// It is never a special one, since `%pm0` and its kin are left out. It is whole only if a blank or
/// punctuation follows.
#[inline(always)]
pub(super) fn register(text: &[u8]) -> Option<usize> {
    let word = u64::from_le_bytes(*text.first_chunk()?);
    if word as u8 != b'%' || (word >> 16) as u8 == b'm' {
        return None;
    }
    let taken = within(word, b'a', b'z') & 0x80_80_00 | within(word, b'0', b'9');
    let length = (!taken & TOPS << 8).trailing_zeros() as usize / 8;
    (2..8).contains(&length).then_some(length)
}

/// A name.
#[inline(always)]
pub(super) fn name(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'%' => any_name(text),
        _ => None,
    }
}

#[inline(never)]
fn any_name(text: &[u8]) -> Option<usize> {
    let rest = run(&text[1..], |word| {
        letters_and_digits(word) | within(word, b'_', b'_') | within(word, b'$', b'$')
    })?;
    let is_name = rest > 0 || text[0].is_ascii_alphabetic();
    (is_name && !is_keyword(&text[..=rest])).then_some(rest + 1)
}

/// A decimal integer with its sign, or a hexadecimal one. It is whole only if punctuation follows.
#[inline(always)]
pub(super) fn integer(text: &[u8]) -> Option<(usize, u64, Radix)> {
    /// More could overflow.
    const MOST_DIGITS: usize = 19;
    let first = usize::from(*text.first()? == b'-');
    let (mut magnitude, mut length) = (0_u64, first);
    while let digit @ 0..10 = text.get(length)?.wrapping_sub(b'0') {
        (magnitude, length) = (magnitude.wrapping_mul(10).wrapping_add(digit.into()), length + 1);
    }
    match length - first {
        1 if text[length] == b'x' => hexadecimal(text.strip_prefix(b"0x")?),
        1 => Some((length, magnitude, Radix::Decimal)),
        2..=MOST_DIGITS if text[first] != b'0' => Some((length, magnitude, Radix::Decimal)),
        _ => None,
    }
}

#[inline(never)]
fn hexadecimal(digits: &[u8]) -> Option<(usize, u64, Radix)> {
    let (mut magnitude, mut length) = (0, 0);
    while let Some(digit) = char::from(*digits.get(length)?).to_digit(16) {
        (magnitude, length) = (magnitude << 4 | u64::from(digit), length + 1);
    }
    (1..=16).contains(&length).then_some(("0x".len() + length, magnitude, Radix::Hexadecimal))
}

/// A float that is written as its bits. It is whole only if punctuation follows.
#[inline(always)]
pub(super) fn float(text: &[u8]) -> Option<(usize, u64, FloatFormat)> {
    let (length, format) = match text {
        [b'0', b'f', ..] => (10, FloatFormat::Single),
        [b'0', b'd', ..] => (18, FloatFormat::Double),
        _ => return None,
    };
    let (found, bits, _) = hexadecimal(&text[2..])?;
    (found == length).then_some((length, bits, format))
}

/// The text after the blanks at its start.
#[inline(always)]
pub(super) fn after_blanks(mut text: &[u8]) -> &[u8] {
    if let [b' ', b'\t', rest @ ..] = text {
        text = rest;
    }
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

/// The text after the blanks, line breaks and ASCII line comments at its start.
#[inline(always)]
pub(super) fn after_gap(mut text: &[u8]) -> Option<&[u8]> {
    if let [b'\n', b'\t', rest @ ..] = text {
        text = rest;
    }
    loop {
        text = match text {
            [b'0'..=b'z' | b'.', ..] => return Some(text),
            [b' ', b' ', ..] => &text[run(text, |word| within(word, b' ', b' '))?..],
            [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] => rest,
            [b'/', b'/', ..] => after_comment(text)?,
            _ => return Some(text),
        }
    }
}

#[inline(never)]
fn after_comment(text: &[u8]) -> Option<&[u8]> {
    text[run(text, |word| within(word, 1, 9) | within(word, 11, b'~'))?..].strip_prefix(b"\n")
}
