//! Parses a file once, does one job on the tree, and drops it.

use std::error::Error;
use std::hint::black_box;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, job, path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a job and a PTX file".into());
    };
    let module = black_box(ptx_instructions::parse(&std::fs::read_to_string(path)?)?);
    match job.as_str() {
        "parse" => {}
        "check" => drop(black_box(module.check())),
        "memory" => module
            .instructions()
            .flat_map(|each| each.memory_accesses())
            .for_each(|each| _ = black_box(each)),
        _ => return Err("the jobs are parse, check and memory".into()),
    }
    Ok(())
}
