//! Where control goes: `flow branch or next`.

use super::mistake::Result;
use super::scanner::Scanner;
use super::word::Word;

pub(crate) struct Flow {
    pub(crate) kind: Word,
    /// `Some(true)` after `or next`, and `Some(false)` after `always`.
    pub(crate) is_conditional: Option<bool>,
}

impl Flow {
    pub(crate) fn leaves(&self) -> bool {
        matches!(self.kind.as_str(), "branch" | "return" | "exit")
    }

    pub(crate) fn falls_through(&self) -> bool {
        !self.leaves() || self.is_conditional == Some(true)
    }
}

/// What follows the word `flow`.
pub(super) fn flow(scanner: &mut Scanner<'_>) -> Result<Flow> {
    let is_kind =
        |kind: &Word| ["branch", "call", "return", "exit", "next"].contains(&kind.as_str());
    let Some(kind) = scanner.name().filter(is_kind) else {
        return Err(scanner.fault("expected `branch`, `call`, `return`, `exit` or `next`"));
    };
    let mut flow = Flow { kind, is_conditional: None };
    if flow.leaves() && scanner.keyword("always") {
        flow.is_conditional = Some(false);
    } else if flow.leaves() && scanner.keyword("or") {
        scanner.expect("next")?;
        flow.is_conditional = Some(true);
    } else if flow.leaves() && !scanner.at_end() {
        return Err(scanner.expected("`or next`, `always` or `;`"));
    }
    Ok(flow)
}
