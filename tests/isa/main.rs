//! The standard declarations against recorded verdicts of ptxas, and a snapshot of the API that they generate.

mod arithmetic;
mod generated_api;
mod matrix;
mod tables;
