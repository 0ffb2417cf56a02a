//! What the subcommands that report faults share: their options, and the text for a file's diagnostics.

use ptx_instructions::{Diagnostic, Target};

use super::diagnostic::Report;
use super::status::{Failure, Outcome, refuse};
use crate::files::batch::Messages;
use crate::files::input::{Input, Unread};
use crate::set::Set;

/// How many errors of a file, and how many warnings, people are shown unless they ask for more.
const SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Reporting {
    /// How to write the diagnostics
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Human)]
    message_format: Format,
    /// Show at most this many errors, and as many warnings, for each file; 0 shows all [default: 50 for people,
    /// all as JSON]
    #[arg(long, value_name = "N")]
    max_errors: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With the source line, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

impl Reporting {
    pub fn is_for_people(&self) -> bool {
        self.message_format == Format::Human
    }

    /// What to say of a file that has no text.
    pub fn unread(&self, unread: &Unread) -> Messages {
        self.said(&[Report::unread(unread)], Some(unread.failure()))
    }

    /// What to say of a file with these diagnostics.
    pub fn found(
        &self,
        input: &Input,
        diagnostics: &mut dyn Iterator<Item = Diagnostic>,
        reports: for<'a> fn(&'a Input, &'a [Diagnostic]) -> Vec<Report<'a>>,
    ) -> Messages {
        let for_people = self.is_for_people();
        let most = self.max_errors.or(for_people.then_some(SHOWN));
        let most = most.filter(|most| *most > 0).unwrap_or(usize::MAX);
        let (mut errors, mut warnings) = (0, 0);
        let shown = diagnostics.filter(|diagnostic| {
            let seen = if diagnostic.is_error() { &mut errors } else { &mut warnings };
            *seen += 1;
            *seen <= most
        });
        let shown: Vec<_> = shown.collect();
        let mut said = self.said(&reports(input, &shown), (errors > 0).then_some(Failure::Faults));
        for (seen, kind) in [(warnings, "warnings"), (errors, "errors")] {
            if seen > most && for_people {
                let name = &input.name;
                said.stderr.push(&format!(
                    "note: these are {most} of {seen} {kind} in {name}; --max-errors 0 shows all\n"
                ));
            }
        }
        said
    }

    fn said(&self, reports: &[Report<'_>], failure: Option<Failure>) -> Messages {
        let mut said = Messages { failure, ..Messages::default() };
        for report in reports {
            match self.message_format {
                Format::Human => said.stderr.push(report.drawn()),
                Format::Json => said.stdout.extend(report.json().bytes()),
            }
        }
        said
    }
}

/// The target that `--arch` names. A name that the set does not know is a wrong call.
pub fn target<I: Set>(arch: Option<&str>) -> Outcome<Option<Target>> {
    arch.map(Target::of::<I>).transpose().map_err(|error| refuse(format_args!("--arch: {error}")))
}
