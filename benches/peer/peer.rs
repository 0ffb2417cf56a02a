//! The throughput benchmark, with ptx-syntax beside it in the same run.

#[path = "../throughput/inputs.rs"]
mod inputs;
#[path = "../throughput/stages.rs"]
mod stages;
#[path = "../throughput/turns.rs"]
mod turns;

fn main() {
    let peer: turns::Stage =
        ("ptx-syntax", |file| stages::finish(ptx_syntax::parse_ptx(&file.text).unwrap()));
    for mut input in inputs::all() {
        // It cannot read every module, and timing a refusal would flatter it.
        let all = input.files.len();
        input.files.retain(|file| ptx_syntax::parse_ptx(&file.text).is_ok());
        println!("ptx-syntax reads {} of {all} in {}", input.files.len(), input.name);
        if !input.files.is_empty() {
            turns::compare(&input, &[stages::ALL[0], stages::ALL[1], peer]);
        }
    }
}
