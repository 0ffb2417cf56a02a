//! The library, the command and the examples, as users meet them. They are one binary, since each costs a link.

mod checks;
mod command;
mod editing;
mod examples;
mod harness;
mod manual;
mod passes;
mod queries;
mod run;
mod syntax;
mod templates;
mod vendor;
