//! Mutated modules through the loader and the machine, with the hazard checks and without.

#![no_main]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::{Spanned, parse};
use ptx_run::{Device, Kernel, Launch, Observer, StepEvent, Value};

const MOST_STEPS: u32 = 20_000;

/// Counts down the steps of a run, and unwinds out of it at zero. That calls no panic hook, so it is no finding.
struct Budget(u32);

impl Observer for Budget {
    fn step(&mut self, _: &StepEvent) {
        self.0 = self.0.checked_sub(1).unwrap_or_else(|| resume_unwind(Box::new(())));
    }
}

/// A buffer for each parameter of 8 bytes, and a small number for each other.
fn arguments(device: &mut Device, kernel: &Kernel) -> Vec<Value> {
    let mut value = |size: usize| match size {
        8 => device.upload(&Vec::from_iter(0..1024_u32)).unwrap().into(),
        _ => Value::from(&Vec::from_iter((0..size).map(|at| if at == 0 { 40 } else { 0 }))[..]),
    };
    kernel.params().iter().map(|layout| value(layout.size as usize)).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(module) = parse(text) else { return };
    let Some(name) = module.kernels().next().map(|kernel| kernel.name.clone()) else { return };
    let mut device = Device::new();
    (device.options.threads, device.options.timeout) = (1, Some(Duration::from_secs(1)));
    let Ok(kernel) = device.load(module).and_then(|program| program.kernel(&name)) else { return };
    let (launch, values) = (Launch::new(2, 64).shared(1024), arguments(&mut device, &kernel));
    for checks in [true, false] {
        device.options.checks = checks;
        let run = || device.observe(&kernel, launch, &values, &mut Budget(MOST_STEPS));
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(())) => {}
            Ok(Err(fault)) => assert!(text.get(fault.span().range()).is_some(), "{fault:?}"),
            Err(_) => return,
        }
    }
});

// Few changes of single bytes pass the check. So most mutants get a token or a line from elsewhere in the module.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    const NUMBERS: [&str; 8] =
        ["0", "1", "3", "31", "64", "255", "0x7fffffff", "0xffffffffffffffff"];
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mut text = String::from_utf8_lossy(&data[..size]).into_owned();
    let tokens = Vec::from_iter(Lexer::new(&text).filter(|token| !token.is_ignored()));
    let Some(token) = rng.choice(&tokens).filter(|_| rng.u8(..4) > 0) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    };
    let place = token.span().range();
    let alike = Vec::from_iter(tokens.iter().filter(|other| other.kind() == token.kind()));
    let new = match token.as_str() {
        ";" => format!(";{}", rng.choice(Vec::from_iter(text.lines())).unwrap_or_default()),
        _ if token.kind() == TokenKind::Number => NUMBERS[rng.usize(..NUMBERS.len())].to_owned(),
        _ => alike[rng.usize(..alike.len())].as_str().to_owned(),
    };
    text.replace_range(place, &new);
    let length = text.len().min(most);
    data[..length].copy_from_slice(&text.as_bytes()[..length]);
    length
});
