//! The strings of `.pragma`.

use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::gate::{Gate, since};
use crate::parse::parse_whole;
use crate::text::{Span, Spanned};
use crate::tree::{Expr, StringLiteral};

/// Where a pragma stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Module,
    Signature,
    Body,
}

/// The pragmas for a body, which ptxas knows by the start of the string. Each has its gate, and the least value of
/// its number if it takes one.
const KNOWN: [(&str, Gate, Option<i64>); 4] = [
    ("used_bytes_mask", since!(8, 3, "sm_50"), Some(i64::MIN)),
    (ONLY_IN_KERNEL, since!(8, 7, "sm_75"), None),
    ("frequency", since!(9, 0), Some(1)),
    ("mma_throughput", since!(9, 3), None),
];

const ONLY_IN_KERNEL: &str = "enable_smem_spilling";

impl Checker<'_> {
    pub(crate) fn pragma(&self, strings: &[StringLiteral], span: Span, reach: Reach) -> Result<()> {
        self.directive(".pragma", span)?;
        strings.iter().try_for_each(|string| self.pragma_string(string, reach))
    }

    /// ptxas ignores a string that it does not know, except at module scope.
    fn pragma_string(&self, string: &StringLiteral, reach: Reach) -> Result<()> {
        let fault = |message: String| Diagnostic::error(Code::BadDirective, string.span(), message);
        let known = KNOWN.into_iter().find(|(word, ..)| string.starts_with(word));
        let Some((word, need, least)) = known else {
            if reach != Reach::Module || string.as_str() == "nounroll" || self.is_from_the_future()
            {
                return Ok(());
            }
            let message = format!("the pragma {:?} cannot stand at module scope", clipped(string));
            return Err(fault(message).with_help("only \"nounroll\" can"));
        };
        let in_func = !self.body.borrow().is_kernel() && !self.is_incomplete();
        if reach != Reach::Body || (word == ONLY_IN_KERNEL && in_func) {
            let owner = if word == ONLY_IN_KERNEL { "kernel" } else { "function" };
            let message = format!("the pragma {word} can only stand in the body of a {owner}");
            return Err(fault(message));
        }
        self.require(need, &format!("the pragma {word}"), string.span())?;
        let number = string[word.len()..].strip_prefix(' ').filter(|text| !text.ends_with(' '));
        let value = number.and_then(|text| match parse_whole(text) {
            Ok(Expr::Integer(integer)) => Some(integer.value()),
            _ => None,
        });
        match least {
            Some(1) if value < least => {
                Err(fault(format!("the pragma {word} takes one number above 0")))
            }
            Some(_) if value.is_none() => Err(fault(format!("the pragma {word} takes one number"))),
            _ => Ok(()),
        }
    }
}
