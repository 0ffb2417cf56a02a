//! Two vendors from separate crates, as a third crate meets them.

mod analyses;
mod command;
mod sets;
mod templates;

use ptx_instructions::{InstructionSet, Module, parse_as};

const BOTH: &str = include_str!("../both.ptx");

fn kernel(body: &str) -> String {
    format!(
        ".version 8.0 .target sm_80 .address_size 64 .global .u32 g;\n\
         .entry k() {{ .reg .b32 r, i; .reg .f32 f; .reg .b64 rd; .reg .pred p; {body} }}"
    )
}

#[track_caller]
fn module<I: InstructionSet>(body: &str) -> Module<I> {
    parse_as(&kernel(body)).unwrap()
}
