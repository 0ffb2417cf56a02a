//! The one device.

use crate::errors::{Error, Outcome, require};
use crate::pointers::Out;
use crate::state::Driver;

/// The release of CUDA whose interface this follows.
pub(crate) const VERSION: i32 = 13050;
pub(crate) const MEMORY: u64 = 16 << 30;
pub(crate) const SMS: i32 = 132;
/// The shared memory that a block has without asking for more.
pub(crate) const PLAIN_SHARED: u64 = 48 << 10;

pub(crate) fn the_one(device: i32) -> Outcome {
    (device == 0).then_some(()).ok_or(Error::InvalidDevice)
}

impl Driver {
    pub(crate) fn most_shared(&self) -> u64 {
        1024 * match self.arch().number() {
            ..70 => 48,
            70 | 72 => 96,
            75 => 64,
            80 | 87 => 163,
            90..120 => 227,
            _ => 99,
        }
    }

    /// By its number in `CUdevice_attribute`. What is not listed is a feature that the device lacks.
    fn attribute(&self, attribute: u32) -> Outcome<i32> {
        let (sm, shared) = (self.arch().number() as i32, self.most_shared() as i32);
        Ok(match attribute {
            // Threads of a block in all and by axis, then blocks of a grid.
            1..=3 => 1024,
            4 => 64,
            5 => i32::MAX,
            6 | 7 => 65535,
            // Shared memory of a block, of one that asks for more, and of an SM; and the reserved part.
            8 => PLAIN_SHARED as i32,
            97 => shared,
            81 => shared + 1024,
            111 => 1024,
            // Constant memory, and the registers of a block and of an SM.
            9 | 12 | 82 => 65536,
            // Lanes of a warp, and blocks of an SM.
            10 | 106 => 32,
            // The largest pitch; the clocks in kHz; the width of the bus; the L2 cache.
            11 => i32::MAX,
            13 | 36 => 1_000_000,
            37 => 256,
            38 => 4 << 20,
            // SMs, and the threads of one.
            16 => SMS,
            39 => 2048,
            // Mapped host memory, unified addresses, managed memory, access to that at any time, cooperative launches.
            19 | 41 | 83 | 89 | 95 => 1,
            75 => sm / 10,
            76 => sm % 10,
            // Clusters and tensor maps.
            120 | 127 => (sm >= 90).into(),
            _ if (1..=161).contains(&attribute) => 0,
            _ => return Err(Error::InvalidValue),
        })
    }
}

fn name(out: Out<u8>, room: i32) -> Outcome {
    let name = b"ptx-run on the CPU";
    require(room > 0)?;
    out.put_all(&[&name[..name.len().min(room as usize - 1)], &[0]].concat())
}

calls! {
    needs Nothing: fn cuInit(flags: u32) driver => require(flags == 0).map(|()| driver.is_initialized = true);
    needs Nothing: fn cuDriverGetVersion(out: Out<i32>) _ => out.put(VERSION);
    needs Init: fn cuDeviceGetCount(out: Out<i32>) _ => out.put(1);
    needs Init: fn cuDeviceGet(out: Out<i32>, device: i32) _ => the_one(device).and_then(|()| out.put(0));
    needs Init: fn cuDeviceGetName(out: Out<u8>, room: i32, device: i32) _ => the_one(device).and_then(|()| name(out, room));
    needs Init: fn cuDeviceGetUuid | cuDeviceGetUuid_v2(out: Out<u8>, device: i32) _ =>
        the_one(device).and_then(|()| out.put_all(b"ptx-run-device-0"));
    needs Init: fn cuDeviceTotalMem_v2(out: Out<u64>, device: i32) _ => the_one(device).and_then(|()| out.put(MEMORY));
    needs Init: fn cuDeviceGetAttribute(out: Out<i32>, attribute: u32, device: i32) driver =>
        the_one(device).and_then(|()| out.put(driver.attribute(attribute)?));
    needs Init: fn cuDeviceComputeCapability(major: Out<i32>, minor: Out<i32>, device: i32) driver =>
        the_one(device).and_then(|()| major.put(driver.attribute(75)?)).and_then(|()| minor.put(driver.attribute(76)?));
    needs Init: fn cuDeviceCanAccessPeer(out: Out<i32>, device: i32, peer: i32) _ =>
        the_one(device).and(the_one(peer)).and_then(|()| out.put(0));
}
