//! Running kernels on the CPU.

mod command;
mod faults;
mod host;
mod machine;
mod values;
mod vendor;

use ptx_instructions::{Diagnostic, parse};
use ptx_run::{Device, Launch};

/// A kernel `k` with one buffer. `out` points to it, `own` to the word of the thread `t`, and `id` counts through the grid.
pub fn program(items: &str, body: &str) -> String {
    format!(
        ".version 8.8\n.target sm_90a\n.address_size 64\n{items}\n.visible .entry k(.param .u64 buffer) {{
.reg .pred p, q; .reg .b32 t, id, a, b, c, d; .reg .b64 out, own, x, y;
ld.param.u64 out, [buffer]; mov.u32 t, %tid.x; mov.u32 a, %ctaid.x; mov.u32 b, %ntid.x; mad.lo.u32 id, a, b, t; mad.wide.u32 own, id, 4, out;
{body}\n}}\n"
    )
}

/// The buffer afterwards. It starts as a zero for each thread, and eight more.
pub fn outcome(items: &str, body: &str, launch: Launch) -> Result<Vec<u32>, Diagnostic> {
    let text = program(items, body);
    let mut device = Device::new();
    device.options.timeout = Some(std::time::Duration::from_secs(120));
    let kernel = device.load(parse(&text).unwrap()).unwrap().kernel("k").unwrap();
    let buffer = device.allocate(4 * (launch.grid.count() * launch.block.count() + 8)).unwrap();
    device.launch(&kernel, launch, &[buffer.into()]).map_err(|error| {
        let mut errors = [error];
        Diagnostic::locate(&mut errors, &text);
        errors[0].clone()
    })?;
    device.read(buffer)
}
