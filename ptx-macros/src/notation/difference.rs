//! What an instruction did under earlier headers: `differs before sm_20 if .f32: it flushes subnormal numbers`.

use super::condition::{Condition, GateOption, gate_option, proviso};
use super::mistake::Result;
use super::scanner::Scanner;

pub(crate) struct Difference {
    pub(crate) only_limits: bool,
    pub(crate) boundary: GateOption,
    pub(crate) when: Option<Condition>,
    pub(crate) text: String,
}

/// The statement, if `differs before` or `limited before` follows.
pub(super) fn difference(scanner: &mut Scanner<'_>) -> Option<Result<Difference>> {
    let mut ahead = scanner.clone();
    let only_limits = ahead.keyword("limited");
    if !(only_limits || ahead.keyword("differs")) || !ahead.keyword("before") {
        return None;
    }
    *scanner = ahead;
    Some(after_keywords(scanner, only_limits))
}

fn after_keywords(scanner: &mut Scanner<'_>, only_limits: bool) -> Result<Difference> {
    let boundary = gate_option(scanner)?;
    let when = proviso(scanner)?;
    scanner.expect(":")?;
    if scanner.at_end() {
        return Err(scanner.expected("words that say what the instruction did"));
    }
    Ok(Difference { only_limits, boundary, when, text: scanner.through_statement() })
}
