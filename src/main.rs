//! The `ptx-tools` command, for NVIDIA's instruction set.

fn main() -> std::process::ExitCode {
    ptx_tools::run::<ptx_instructions::Instruction>()
}
