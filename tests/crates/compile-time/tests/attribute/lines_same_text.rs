#![deny(warnings)]

use ptx_instructions::ptx;

#[ptx("acme.op d, a; acme.op d, b;")]
pub struct Op;

fn main() {}
