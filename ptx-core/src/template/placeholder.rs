//! The texts that can stand in for a hole while a template is parsed.

use super::holes::Hole;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placeholder {
    Name,
    /// A word that only the head of an instruction takes, before it is judged.
    Modifier,
    Guard,
    /// A whole instruction, after a guard.
    Instruction,
    Parameter,
    /// A number that every directive takes, or a float that is also a version.
    Number(&'static str),
    String,
    Word(&'static str),
    Nothing,
}

impl Placeholder {
    /// In the order in which they are tried. `before` is the text up to the hole.
    pub(super) fn all(hole: Hole, before: &str) -> &'static [Self] {
        use Placeholder::*;
        const INTEGER: Placeholder = Number("64");
        let follows_word = before.ends_with(crate::text::is_in_name);
        let statement = before.rsplit([';', ':', '{', '}']).next().unwrap_or_default().trim();
        // A directive such as `.loc` needs no `;`, so a statement may follow it at once.
        let may_be_statement = statement.is_empty()
            || statement.starts_with('.')
            || before.trim_end_matches([' ', '\t']).ends_with('\n');
        let last_word = statement.split_whitespace().next_back().unwrap_or_default();
        match hole {
            Hole::Any if follows_word => &[INTEGER],
            Hole::Any if last_word.len() > 1 && last_word.starts_with('@') && last_word != "@!" => {
                &[Instruction]
            }
            Hole::Any if may_be_statement => {
                &[Name, INTEGER, Number("9.5"), String, Parameter, Nothing]
            }
            Hole::Any => &[Name, INTEGER, Number("9.5"), String, Parameter],
            Hole::List => &[Name, INTEGER, String, Parameter],
            Hole::Register(_) | Hole::Input(_) | Hole::Name => &[Name],
            Hole::Integer => &[INTEGER],
            Hole::Modifier => &[
                Modifier,
                Word(".b32"),
                Word(".global"),
                Word(".param"),
                Word(".v2"),
                Word(".visible"),
                Word(".func"),
            ],
            Hole::Modifiers => &[Modifier],
            Hole::Guard => &[Guard],
            Hole::Statements => &[Nothing],
        }
    }

    pub(super) fn text(self, number: usize) -> String {
        let name = Self::name(number);
        match self {
            Self::Name => name,
            Self::Modifier => format!(".{name}"),
            Self::Guard => format!("@{name}"),
            Self::Instruction => format!("{}{name};", crate::parse::Parser::INSTRUCTION_HOLE),
            Self::Parameter => format!(".param .b32 {name}"),
            Self::Number(text) | Self::Word(text) => text.to_owned(),
            Self::String => "\"nounroll\"".to_owned(),
            Self::Nothing => "\n".to_owned(),
        }
    }

    /// It does not end in a digit, so it is no member of a range.
    pub(super) fn name(number: usize) -> String {
        format!("{}{number}_", Self::PREFIX)
    }

    pub(super) const PREFIX: &str = "__ptx_hole_";
}
