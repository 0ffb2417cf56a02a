//! `ptx-passes`, and the subcommands over it.

mod command;
mod corpus;
mod data;
mod flow;
mod link;
mod modules;
mod random_graphs;
