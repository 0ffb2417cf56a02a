//! What ends a run.

use ptx_instructions::{Code, Diagnostic, Span};

use super::context::Warp;

/// How many calls of a stack are shown.
const CALLS_SHOWN: usize = 8;

/// Something that one thread did wrong. The machine adds the instruction, the thread and its block.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    code: Code,
    lane: usize,
    message: String,
    help: Option<&'static str>,
    related: Option<(Span, String)>,
}

impl Fault {
    /// One with a code such as [`Code::Trap`], in this lane of the warp.
    #[cold]
    pub fn new(code: Code, lane: usize, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            lane: lane % 32,
            message: message.into(),
            help: None,
            related: None,
        }))
    }

    /// For a value, known only now, that asks for something which is not implemented.
    pub(crate) fn unsupported(lane: usize, what: &str) -> Self {
        Self::new(Code::CannotRun, lane, format!("{what} is not implemented"))
    }

    pub(crate) fn with_help(mut self, help: &'static str) -> Self {
        self.0.help = Some(help);
        self
    }

    pub(crate) fn with_related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.0.related = Some((span, message.into()));
        self
    }
}

impl Warp<'_> {
    /// A fault at the current step.
    pub(super) fn report(&self, fault: Fault) -> Diagnostic {
        let Details { code, lane, message, help, related } = *fault.0;
        let who = self.grid.name_of(self.block(), self.first_thread() + lane as u32);
        let error = Diagnostic::error(code, self.span_of(self.pc), format!("{message}, in {who}"));
        let calls = self
            .state
            .stacks
            .get(lane)
            .into_iter()
            .flat_map(|stack| stack.calls())
            .take(CALLS_SHOWN);
        let notes = related
            .into_iter()
            .chain(calls.map(|pc| (self.span_of(pc), "called from here".to_owned())));
        let error = notes.fold(error, |error, (span, note)| error.with_related(span, note));
        help.into_iter().fold(error, Diagnostic::with_help)
    }

    pub(super) fn span_of(&self, pc: u32) -> Span {
        self.grid.code.steps[pc as usize].span
    }
}
