//! `ptx-passes`, and the subcommands over it.

mod command;
mod corpus;
mod data;
mod flow;
mod link;
mod meaning;
mod modules;
mod nvlink;
mod random_graphs;
