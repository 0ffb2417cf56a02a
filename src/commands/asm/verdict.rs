//! From the statements of a file to its diagnostics.

use ptx_instructions::template::{Shape, Template};
use ptx_instructions::{Diagnostic, InstructionSet, Span, Spanned, Version};

use super::processor::Opcodes;
use super::statement::{Part, Statement};
use ptx_instructions::Target;
use ptx_instructions::text::Lexer;

pub struct Judge {
    opcodes: Opcodes,
    arch: Option<Target>,
    check: fn(&Template) -> Vec<Diagnostic>,
}

impl Judge {
    pub fn new<I: InstructionSet>(arch: Option<Target>) -> Self {
        Self { opcodes: Opcodes::of::<I>(), arch, check: Template::check::<I> }
    }

    /// The faults of each statement that is PTX.
    pub fn file(&self, statements: &[Statement]) -> Vec<Vec<Diagnostic>> {
        // One statement may open a block that a later one closes.
        let braces = Vec::from_iter(statements.iter().map(unmatched_braces));
        let is_paired = braces.iter().map(|(closed, _)| closed).sum::<usize>()
            == braces.iter().map(|(_, opened)| opened).sum::<usize>();
        let verdicts = statements.iter().zip(braces).filter_map(|(statement, braces)| {
            let faults = self.statement(statement, if is_paired { braces } else { (0, 0) });
            let is_legal = !faults.iter().any(Diagnostic::is_error);
            (is_legal || self.opcodes.recognise(statement)).then_some(faults)
        });
        verdicts.collect()
    }

    fn statement(&self, statement: &Statement, braces: (usize, usize)) -> Vec<Diagnostic> {
        let check = |shape| (self.check)(&self.template(statement, shape, braces));
        let first_error = |faults: &[Diagnostic]| {
            faults
                .iter()
                .find(|fault| fault.is_error())
                .map_or(usize::MAX, |fault| fault.span().range().start)
        };
        let mut faults = check(Shape::Statements);
        // Without operands it may stand outside any function.
        if !statement.has_operands && first_error(&faults) < usize::MAX {
            let outside = check(Shape::Items);
            if first_error(&outside) > first_error(&faults) {
                faults = outside;
            }
        }
        statement
            .faults
            .iter()
            .cloned()
            .chain(faults.into_iter().map(|fault| with_reason(fault, statement)))
            .collect()
    }

    fn template(
        &self,
        statement: &Statement,
        shape: Shape,
        (closed, opened): (usize, usize),
    ) -> Template {
        // The compilers write the newest version that they know, and 64-bit addresses.
        let mut template = Template::new(shape);
        template.version(Version::LATEST).long_addresses();
        if let Some(arch) = self.arch.as_ref().filter(|_| !statement.depends_on_arch) {
            template.arch(arch);
        }
        let place_of = |part: Option<&Part>| {
            part.map_or(Span::default(), |part| Span::new(part.place.clone()))
        };
        template.text(&"{ ".repeat(closed), place_of(statement.parts.first()));
        for Part { text, operand, place } in &statement.parts {
            match operand {
                Some(operand) => template.hole(operand.hole, text, Span::new(place.clone())),
                None => template.text(text, Span::new(place.clone())),
            };
        }
        template.text(&"\n}".repeat(opened), place_of(statement.parts.last()));
        template
    }
}

/// How many blocks it closes that it did not open, and how many it leaves open.
fn unmatched_braces(statement: &Statement) -> (usize, usize) {
    let text = statement.outline();
    let code = Lexer::new(&text).map(|lexeme| lexeme.as_str());
    code.fold((0, 0), |(closed, opened), token| match token {
        "{" => (closed, opened + 1),
        "}" if opened > 0 => (closed, opened - 1),
        "}" => (closed + 1, opened),
        _ => (closed, opened),
    })
}

/// A fault at a placeholder says what made it the operand that it is.
fn with_reason(fault: Diagnostic, statement: &Statement) -> Diagnostic {
    let place = fault.span().range();
    let part =
        statement.parts.get(statement.parts.partition_point(|part| part.place.end <= place.start));
    match part {
        Some(Part { text, operand: Some(operand), place: own })
            if *own == place && !operand.reason.is_empty() =>
        {
            let help = fault.help().map_or(String::new(), |help| format!("; {help}"));
            fault.with_help(format!("{text} has {}{help}", operand.reason))
        }
        _ => fault,
    }
}
