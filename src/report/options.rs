//! What the subcommands that report faults share: their options, and the text for a file's diagnostics.

use ptx_instructions::text::LineIndex;
use ptx_instructions::vendor::Erased;
use ptx_instructions::{Code, Diagnostic, Severity, Target};

use super::allow::{self, Allowances, Places};
use super::diagnostic::Report;
use super::status::{Failure, Outcome, refuse};
use crate::files::batch::Messages;
use crate::files::input::{Input, Unread};

/// How many errors of a file, and how many warnings, people are shown unless they ask for more.
const SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Reporting {
    /// How to write the diagnostics
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Human)]
    message_format: Format,
    /// Show at most this many errors, and as many warnings, for each file; 0 shows all [default: 50 for people,
    /// else all]
    #[arg(long, value_name = "N")]
    max_errors: Option<usize>,
    /// Report each warning as an error
    #[arg(long)]
    deny_warnings: bool,
    /// Report nothing with this code; the comment `ptx-tools: allow(CODE)` does so for one place
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code)]
    allow: Vec<Code>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source line, on standard error
    Human,
    /// One object a line, on standard output
    Json,
    /// One line each, as `file:line:column: error[code]: message`, on standard output
    Short,
    /// As annotations of GitHub Actions, on standard output
    Github,
}

impl Format {
    fn reporting(self) -> Reporting {
        Reporting {
            message_format: self,
            max_errors: None,
            deny_warnings: false,
            allow: Vec::new(),
        }
    }

    /// Tells of a file that has no text.
    pub fn tell_unread(self, unread: &Unread) -> Failure {
        let _ = self.reporting().unread(unread).say();
        unread.failure()
    }

    /// Tells of errors that no comment can allow.
    pub fn tell(
        self,
        input: &Input,
        errors: &[Diagnostic],
        reports: for<'a> fn(&'a Input, &'a [Diagnostic]) -> Vec<Report<'a>>,
    ) {
        let (mut errors, lines) = (errors.to_vec(), LineIndex::new(&input.text));
        Diagnostic::locate(&mut errors, &input.text);
        let mut reports = reports(input, &errors);
        reports.iter_mut().for_each(|report| report.measure(&lines));
        // The caller fails in any case.
        let _ = self.reporting().said(&reports, None).say();
    }
}

/// Reads a code on the command line.
pub fn code(name: &str) -> Result<Code, &'static str> {
    allow::known(name).ok_or("there is no such code")
}

impl Reporting {
    pub fn is_json(&self) -> bool {
        self.message_format == Format::Json
    }

    /// What to say of a file that has no text.
    pub fn unread(&self, unread: &Unread) -> Messages {
        self.said(&[Report::unread(unread)], Some(unread.failure()))
    }

    /// What to say of a file with these diagnostics. `places` gives those that a comment can speak of.
    pub fn found(
        &self,
        input: &Input,
        diagnostics: &mut dyn Iterator<Item = Diagnostic>,
        places: &dyn Fn() -> Places,
        reports: for<'a> fn(&'a Input, &'a [Diagnostic]) -> Vec<Report<'a>>,
    ) -> Messages {
        let for_people = self.message_format == Format::Human;
        let most = self.max_errors.or(for_people.then_some(SHOWN));
        let most = most.filter(|most| *most > 0).unwrap_or(usize::MAX);
        let mut allowances = Allowances::of(&input.text, places);
        let mistakes = std::mem::take(&mut allowances.mistakes);
        let has_mistakes = !mistakes.is_empty();
        let counted = diagnostics
            .chain(mistakes)
            .filter(|each| !self.allow.contains(&each.kind()) && !allowances.cover(each))
            .map(|each| match each.severity() {
                Severity::Warning if self.deny_warnings => each.with_severity(Severity::Error),
                _ => each,
            });
        let (mut errors, mut warnings) = (0, 0);
        let shown = counted.filter(|diagnostic| {
            let seen = match diagnostic.severity() {
                Severity::Error => &mut errors,
                Severity::Warning => &mut warnings,
                _ => return true,
            };
            *seen += 1;
            *seen <= most
        });
        let mut shown: Vec<_> = shown.collect();
        if has_mistakes {
            Diagnostic::locate(&mut shown, &input.text);
        }
        let mut reports = reports(input, &shown);
        if !for_people && !reports.is_empty() {
            let lines = LineIndex::new(&input.text);
            reports.iter_mut().for_each(|report| report.measure(&lines));
        }
        let mut said = self.said(&reports, (errors > 0).then_some(Failure::Faults));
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
                Format::Short => said.stdout.extend(report.short().bytes()),
                Format::Github => said.stdout.extend(report.github().bytes()),
            }
        }
        said
    }
}

/// The target that `--arch` names. A name that the set does not know is a wrong call.
pub fn target(arch: Option<&str>) -> Outcome<Option<Target>> {
    arch.map(Target::of::<Erased>)
        .transpose()
        .map_err(|error| refuse(format_args!("--arch: {error}")))
}
