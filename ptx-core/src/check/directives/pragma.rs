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

/// A pragma for a body. ptxas knows it by the start of the string.
struct Known {
    word: &'static str,
    need: Gate,
    /// The least value of its number, if it takes one.
    least: Option<i64>,
    only_in_kernel: bool,
}

const KNOWN: [Known; 4] = [
    Known {
        word: "used_bytes_mask",
        need: since!(8, 3, "sm_50"),
        least: Some(i64::MIN),
        only_in_kernel: false,
    },
    Known {
        word: "enable_smem_spilling",
        need: since!(8, 7, "sm_75"),
        least: None,
        only_in_kernel: true,
    },
    Known { word: "frequency", need: since!(9, 0), least: Some(1), only_in_kernel: false },
    Known { word: "mma_throughput", need: since!(9, 3), least: None, only_in_kernel: false },
];

impl Checker<'_> {
    pub(crate) fn pragma(&self, strings: &[StringLiteral], span: Span, reach: Reach) -> Result<()> {
        self.directive(".pragma", span)?;
        strings.iter().try_for_each(|string| self.pragma_string(string, reach))
    }

    /// ptxas ignores a string that it does not know, except at module scope.
    fn pragma_string(&self, string: &StringLiteral, reach: Reach) -> Result<()> {
        let fault = |message: String| Diagnostic::error(Code::BadDirective, string.span(), message);
        let Some(Known { word, need, least, only_in_kernel }) =
            KNOWN.iter().find(|known| string.starts_with(known.word))
        else {
            if reach != Reach::Module || string.as_str() == "nounroll" || self.is_from_the_future()
            {
                return Ok(());
            }
            let message = format!("the pragma {:?} cannot stand at module scope", clipped(string));
            return Err(fault(message).with_help("only \"nounroll\" can"));
        };
        let in_func = !self.body.borrow().is_kernel() && !self.is_incomplete();
        if reach != Reach::Body || (*only_in_kernel && in_func) {
            let owner = if *only_in_kernel { "kernel" } else { "function" };
            return Err(fault(format!(
                "the pragma {word} can only stand in the body of a {owner}"
            )));
        }
        self.require(*need, &format!("the pragma {word}"), string.span())?;
        let number = string[word.len()..].strip_prefix(' ').filter(|text| !text.ends_with(' '));
        let value = number.and_then(|text| match parse_whole(text) {
            Ok(Expr::Integer(integer)) => Some(integer.value()),
            _ => None,
        });
        match least {
            Some(1) if value < *least => {
                Err(fault(format!("the pragma {word} takes one number above 0")))
            }
            Some(_) if value.is_none() => Err(fault(format!("the pragma {word} takes one number"))),
            _ => Ok(()),
        }
    }
}
