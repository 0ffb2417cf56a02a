//! The standard declarations against recorded verdicts of ptxas, and against the ledger of their API.

mod arithmetic;
mod ledger;
mod matrix;
mod tables;
