//! Reverses a block's numbers through shared memory. With the argument `race`, the barrier is left out.

use cudarc::driver::{CudaContext, DriverError, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;

const KERNEL: &str = ".version 8.0 .target sm_80 .address_size 64
.visible .entry reverse(.param .u64 data) {
    .shared .align 256 .u32 tile[64];
    .reg .u32 t, v, s;
    .reg .u64 p;
    ld.param.u64 p, [data];
    mov.u32 t, %tid.x;
    mad.wide.u32 p, t, 4, p;
    ld.global.u32 v, [p];
    mov.u32 s, tile;
    mad.lo.u32 t, t, 4, s;
    st.shared.u32 [t], v;
    bar.sync 0;
    xor.b32 t, t, 252;
    ld.shared.u32 v, [t];
    st.global.u32 [p], v;
}";

fn main() -> Result<(), DriverError> {
    let barrier = if std::env::args().any(|word| word == "race") {
        "ld.shared.u32 s, [tile];"
    } else {
        "bar.sync 0;"
    };
    let context = CudaContext::new(0)?;
    let stream = context.new_stream()?;
    let module = context.load_module(Ptx::from_src(KERNEL.replace("bar.sync 0;", barrier)))?;
    let (function, mut data) =
        (module.load_function("reverse")?, stream.clone_htod(&Vec::from_iter(0..64_u32))?);
    let config = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (64, 1, 1), shared_mem_bytes: 0 };
    // SAFETY: the kernel takes one pointer to 64 words.
    unsafe { stream.launch_builder(&function).arg(&mut data).launch(config) }?;
    assert_eq!(stream.clone_dtoh(&data)?, Vec::from_iter((0..64).rev()));
    Ok(())
}
