//! `ptx-passes`, and the subcommands over it.

mod command;
mod corpus;
mod data;
mod extract_strip_retarget;
mod flow;
mod link;
mod meaning;
mod nvlink;
mod random_graphs;
