#![deny(warnings)]

use ptx_instructions::ptx;

#[ptx("acme.op d; .width = { .x4, .x8 };")]
pub struct Op;

fn main() {}
