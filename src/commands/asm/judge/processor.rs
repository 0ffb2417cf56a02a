//! Whether a statement that is no legal PTX was meant to be PTX.

use std::collections::HashSet;

use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::vendor::Erased;
use ptx_instructions::{InstructionSet, Modifier, Space, Type};

use crate::commands::asm::statement::{Dialect, Origin, Statement};

/// The directives that the assemblers of other processors lack.
const DIRECTIVES: [&str; 3] = [".reg", ".visible", ".entry"];

/// The first words of a set's instructions.
pub struct Vocabulary {
    opcodes: HashSet<String>,
}

impl Vocabulary {
    pub fn new() -> Self {
        let mnemonics = Erased::syntax().flat_map(|syntax| syntax.mnemonics());
        Self { opcodes: mnemonics.map(|mnemonic| first_words(&mnemonic, 1).to_owned()).collect() }
    }

    /// Other processors share many opcodes with PTX, and have dotted words and `;` too. So those count only in code
    /// for a GPU, and elsewhere it takes a word that only PTX has, or other statements of the file that have one.
    pub fn recognise(&self, statement: &Statement, is_among_ptx: bool) -> bool {
        let text: String = Lexer::new(&statement.text)
            .map(|lexeme| if lexeme.kind() == TokenKind::Comment { " " } else { lexeme.as_str() })
            .collect();
        let heads = Vec::from_iter(text.split([';', '\n']).filter_map(head));
        let any = |test: &dyn Fn(&str) -> bool| heads.iter().any(|head| test(head));
        let is_closed = ends_with_semicolon(&text);
        // `$1` and `#1` are constants of x86 and Arm.
        let has_foreign_constant = text
            .as_bytes()
            .windows(2)
            .any(|pair| b"$#".contains(&pair[0]) && pair[1].is_ascii_digit());
        let has_own = any(&|head| self.is_own(head, statement.origin))
            || is_closed && any(&|head| self.has_long_modifier(head));
        let is_dotted = |head: &str| head.trim_start_matches('.').contains('.');
        match statement.origin {
            Origin::Ptx => true,
            _ if statement.has_foreign_operand => has_own && is_closed && !has_foreign_constant,
            _ if has_own => true,
            _ if has_foreign_constant => false,
            Origin::Unknown => {
                is_closed
                    && any(&|head| {
                        is_typed(head) && !head.starts_with(['v', '.'])
                            || is_among_ptx && self.is_known(head) && is_dotted(head)
                    })
            }
            // A comment without its line break has taken all the code.
            _ if heads.is_empty() && !is_closed => ends_with_semicolon(&statement.text),
            Origin::Device
                if is_closed && is_for_any_gpu(statement) && !may_be_amd(&text, &heads) =>
            {
                true
            }
            _ if is_closed => heads.iter().all(|head| self.is_known(head)) || any(&is_dotted),
            Origin::Cuda => any(&|head| self.has_long_modifier(head)),
            Origin::Device => {
                any(&|head| self.is_known(head) && (is_dotted(head) || head == text.trim()))
            }
        }
    }

    fn is_known(&self, head: &str) -> bool {
        self.opcodes.contains(first_words(head, 1))
    }

    /// Whether no other processor has such a head.
    fn is_own(&self, head: &str, origin: Origin) -> bool {
        // Arm's vector instructions have PTX's types, and all start with `v`.
        let may_be_arm =
            head.starts_with('v') && head.matches('.').count() < 3 && origin != Origin::Device;
        self.is_known(head) && (is_typed(head) && !may_be_arm || head.contains("::"))
            || DIRECTIVES.contains(&first_words(head, 2))
    }

    /// Those of other processors are short, as in `add.w` and `fence.tso`.
    fn has_long_modifier(&self, head: &str) -> bool {
        self.is_known(head)
            && head.split('.').skip(1).any(|word| {
                word.len() > 3
                    && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            })
    }
}

fn ends_with_semicolon(text: &str) -> bool {
    text.trim_end_matches(|c: char| c.is_whitespace() || c == '}').ends_with(';')
}

/// Whether every build of the function has the statement, so that no condition keeps it from NVIDIA's compiler.
fn is_for_any_gpu(statement: &Statement) -> bool {
    statement.dialect == Dialect::Cpp && !statement.is_conditional
}

/// HIP has `__global__` functions too. AMD's opcodes have an underscore, and its comments start with `;`.
fn may_be_amd(text: &str, heads: &[&str]) -> bool {
    text.trim_start().starts_with(';')
        || heads.iter().any(|head| head.starts_with('.') || first_words(head, 1).contains('_'))
}

fn is_typed(head: &str) -> bool {
    head.match_indices('.').any(|(at, _)| is_type_or_space(&head[at..]))
}

/// The first word that is no brace, label or guard.
fn head(statement: &str) -> Option<&str> {
    statement
        .split(|c: char| c.is_whitespace() || "{}".contains(c))
        .find(|word| !word.is_empty() && !word.ends_with(':') && !word.starts_with('@'))
}

fn first_words(head: &str, count: usize) -> &str {
    &head[..head.match_indices('.').nth(count - 1).map_or(head.len(), |(at, _)| at)]
}

fn is_type_or_space(words: &str) -> bool {
    let word = first_words(words, 2);
    Type::WORDS.contains(&word) || Space::WORDS.contains(&word)
}
