//! `fmt`, `diff`, `unpack`, and the output for people and for other tools.

mod diff;
mod export;
#[cfg(target_os = "linux")]
mod files;
mod fmt;
mod names;
mod people;
#[cfg(target_os = "linux")]
mod terminal;
mod unpack;
