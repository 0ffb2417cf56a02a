//! Whether a statement that is no legal PTX was meant to be PTX.

use std::collections::HashSet;

use ptx_instructions::{InstructionSet, Modifier, Space, Type};

use super::statement::Statement;
use ptx_instructions::text::{Lexer, TokenKind};

/// The usual dotted instructions of Arm and RISC-V that start with an opcode of PTX.
const FOREIGN: [&str; 7] = ["fence.i", "fence.tso", "add.w", "sub.w", "mov.w", "and.w", "mul.w"];

/// The first words of a set's instructions.
pub struct Opcodes(HashSet<String>);

impl Opcodes {
    pub fn of<I: InstructionSet>() -> Self {
        let mnemonics = I::syntax().flat_map(|syntax| syntax.mnemonics());
        Self(
            mnemonics
                .map(|mut mnemonic| {
                    mnemonic.truncate(mnemonic.find('.').unwrap_or(mnemonic.len()));
                    mnemonic
                })
                .collect(),
        )
    }

    /// Other processors share some opcodes, dotted words or the `;` with PTX, but not two of the three.
    pub fn recognise(&self, statement: &Statement) -> bool {
        let text: String = Lexer::new(&statement.outline())
            .map(|lexeme| if lexeme.kind() == TokenKind::Comment { " " } else { lexeme.as_str() })
            .collect();
        let heads = Vec::from_iter(text.split([';', '\n']).filter_map(head));
        let is_known = |head: &&str| self.0.contains(head.split('.').next().unwrap_or_default());
        let is_typed =
            |head: &&str| head.match_indices('.').any(|(at, _)| is_type_or_space(&head[at..]));
        let is_closed =
            text.trim_end_matches(|c: char| c.is_whitespace() || c == '}').ends_with(';');
        let has_full_head =
            heads.iter().any(|head| is_known(head) && is_typed(head) || head.starts_with(".reg"));
        // `$1` and `#1` are constants of x86 and Arm.
        let has_foreign_constant = text
            .as_bytes()
            .windows(2)
            .any(|pair| b"$#".contains(&pair[0]) && pair[1].is_ascii_digit());
        match statement.is_ptx {
            Some(true) => true,
            Some(false) => has_full_head && is_closed && !has_foreign_constant,
            None => {
                let is_dotted = |head: &&str| head.trim_start_matches('.').contains('.');
                let is_likely = match is_closed {
                    true => heads.iter().all(is_known) || heads.iter().any(is_dotted),
                    false => heads
                        .iter()
                        .any(|head| is_known(head) && is_dotted(head) && !FOREIGN.contains(head)),
                };
                has_full_head || is_likely && !has_foreign_constant
            }
        }
    }
}

/// The first word that is no brace, label or guard.
fn head(statement: &str) -> Option<&str> {
    statement
        .split(|c: char| c.is_whitespace() || "{}".contains(c))
        .find(|word| !word.is_empty() && !word.ends_with(':') && !word.starts_with('@'))
}

fn is_type_or_space(words: &str) -> bool {
    let word = words[1..].find('.').map_or(words, |length| &words[..=length]);
    Type::WORDS.contains(&word) || Space::WORDS.contains(&word)
}
