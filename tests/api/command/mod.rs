//! The command, as people and other tools meet it.

mod check_asm;
mod ci_options;
mod diff;
mod export;
#[cfg(target_os = "linux")]
mod files;
mod fmt;
mod info_syntax_completions;
mod long_names;
mod print_check_ast;
#[cfg(target_os = "linux")]
mod terminal;
mod unpack;
