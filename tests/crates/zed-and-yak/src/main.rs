//! The command for both vendors, with a subcommand that lowers what standard PTX can say.

use std::process::ExitCode;

use ptx_instructions::vendor::{Mapping, narrow_instruction};
use ptx_instructions::{Diagnostic, Instruction, Module, Name};
use ptx_tools::{Tool, clap};
use yak::Yak;
use zed::Zed;
use zed_and_yak::Both;

fn lower(module: Module<Both>) -> Result<Module<Instruction>, Diagnostic> {
    let mapping = Mapping::default()
        .target("zed1", "sm_80".parse()?)
        .register("%zed_core", Name::new("%smid")?);
    module.lower_with(&mapping, |instruction| {
        let (d, a) = match &instruction {
            Both::Zed(Zed::Relu(relu)) => (&relu.d, &relu.a),
            Both::Yak(Yak::Relu(relu)) => (&relu.d, &relu.a),
            other => return narrow_instruction::<Instruction>(other).map(Into::into),
        };
        ptx_quote::instruction!("max.f32 #d, #a, 0.0;").map(Into::into)
    })
}

fn main() -> ExitCode {
    Tool::<Both>::new("zed-and-yak", "7.1")
        .pass("lower", "Print a module in standard PTX", lower)
        .subcommand(clap::Command::new("vendors"), |_| {
            println!("zed yak");
            ExitCode::SUCCESS
        })
        .run()
}
