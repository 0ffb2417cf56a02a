//! `fmt`, `diff`, `unpack`, and the output for people and for other tools.

mod diff;
mod export;
mod fmt;
mod people;
mod unpack;
