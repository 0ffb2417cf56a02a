//! Allocations, copies and fills.

use ptx_run::Buffer;

use crate::device::MEMORY;
use crate::errors::{Error, Outcome, require};
use crate::pointers::{In, Out};
use crate::state::{Driver, Handle};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Device,
    Managed,
    Pinned,
}

impl Driver {
    fn used(&self) -> u64 {
        self.buffers
            .values()
            .filter(|(.., is_pinned)| !is_pinned)
            .map(|(_, buffer, _)| buffer.size())
            .sum()
    }

    fn allocate(&mut self, out: Out<u64>, bytes: u64, kind: Kind) -> Outcome {
        out.put(0).and(require(bytes > 0 || kind == Kind::Pinned))?;
        let made = match kind {
            _ if bytes > MEMORY => return Err(Error::OutOfMemory),
            Kind::Device => self.device.allocate(bytes),
            _ => self.device.allocate_on_host(bytes),
        };
        let buffer = made.map_err(|_| Error::OutOfMemory)?;
        self.buffers.insert(buffer.address(), (self.context, buffer, kind == Kind::Pinned));
        out.put(buffer.address())
    }

    fn free(&mut self, address: u64, is_pinned: bool) -> Outcome {
        match self.buffers.get(&address) {
            None if address == 0 => Ok(()),
            Some(&(context, buffer, own)) if own == is_pinned => {
                self.require_sound(context)?;
                self.buffers.remove(&address);
                self.device.free(buffer).map_err(|_| Error::InvalidValue)
            }
            _ => self.refuse(
                Error::InvalidValue,
                "no allocation of this kind starts there, or it is free already",
            ),
        }
    }

    /// Bytes that lie within one allocation.
    fn range(&mut self, address: u64, bytes: u64) -> Outcome<Buffer> {
        match self
            .device
            .allocation_at(address)
            .is_some_and(|own| bytes <= own.address() + own.size() - address)
        {
            true => Ok(Buffer::new(address, bytes)),
            false => self.refuse(
                Error::InvalidValue,
                &format!("no allocation holds the {bytes} bytes at {address:#x}"),
            ),
        }
    }

    fn read(&mut self, address: u64, bytes: u64) -> Outcome<Vec<u8>> {
        let buffer = self.range(address, bytes)?;
        self.device.read(buffer).map_err(|_| Error::InvalidValue)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Outcome {
        let buffer = self.range(address, bytes.len() as u64)?;
        self.device.write(buffer, bytes).map_err(|_| Error::InvalidValue)
    }

    /// Each side is the device's if the call says so, or if its address is one that the device gives.
    fn copy(
        &mut self,
        (to, is_to_device): (Out<u8>, bool),
        (from, is_from_device): (In<u8>, bool),
        bytes: u64,
    ) -> Outcome {
        if bytes == 0 {
            return Ok(());
        }
        let [is_to_device, is_from_device] =
            [(to.address(), is_to_device), (from.address(), is_from_device)]
                .map(|(address, is_said)| is_said || self.device.knows(address));
        if is_to_device {
            self.range(to.address(), bytes)?;
        }
        let own = is_from_device.then(|| self.read(from.address(), bytes)).transpose()?;
        let data = own.as_deref().map_or_else(|| from.bytes(bytes as usize), Ok)?;
        if is_to_device { self.write(to.address(), data) } else { to.put_all(data) }
    }

    fn fill(&mut self, address: u64, pattern: &[u8], count: u64) -> Outcome {
        if count == 0 {
            return Ok(());
        }
        require(address.is_multiple_of(pattern.len() as u64))?;
        self.range(address, count.saturating_mul(pattern.len() as u64))?;
        self.write(address, &pattern.repeat(count as usize))
    }
}

calls! {
    needs Context: fn cuMemAlloc_v2(out: Out<u64>, bytes: u64) driver => driver.allocate(out, bytes, Kind::Device);
    needs Context: fn cuMemAllocAsync | cuMemAllocAsync_ptsz(out: Out<u64>, bytes: u64, stream: Handle) driver =>
        if bytes == 0 { out.put(0) } else { driver.on(stream)?.allocate(out, bytes, Kind::Device) };
    needs Context: fn cuMemAllocPitch_v2(out: Out<u64>, pitch: Out<u64>, width: u64, height: u64, element: u32) driver => {
        require([4, 8, 16].contains(&element))?;
        let row = width.checked_next_multiple_of(512).ok_or(Error::InvalidValue)?;
        pitch.put(row).and_then(|()| driver.allocate(out, row.saturating_mul(height), Kind::Device))
    };
    needs Context: fn cuMemAllocManaged(out: Out<u64>, bytes: u64, flags: u32) driver =>
        require([1, 2].contains(&flags)).and_then(|()| driver.allocate(out, bytes, Kind::Managed));
    needs Context: fn cuMemAllocHost_v2(out: Out<u64>, bytes: u64) driver => driver.allocate(out, bytes, Kind::Pinned);
    needs Context: fn cuMemHostAlloc(out: Out<u64>, bytes: u64, flags: u32) driver =>
        require(flags < 8).and_then(|()| driver.allocate(out, bytes, Kind::Pinned));
    needs Init: fn cuMemFree_v2(address: u64) driver => driver.free(address, false);
    needs Init: fn cuMemFreeAsync | cuMemFreeAsync_ptsz(address: u64, stream: Handle) driver => driver.on(stream)?.free(address, false);
    needs Init: fn cuMemFreeHost(address: u64) driver => driver.free(address, true);
    needs Context: fn cuMemHostGetDevicePointer_v2(out: Out<u64>, address: u64, _flags: u32) driver =>
        driver.range(address, 1).and_then(|_| out.put(address));
    needs Context: fn cuMemGetInfo_v2(free: Out<u64>, total: Out<u64>) driver => {
        free.offer(MEMORY.saturating_sub(driver.used()));
        total.offer(MEMORY);
        Ok(())
    };
    needs Context: fn cuMemGetAddressRange_v2(start: Out<u64>, size: Out<u64>, address: u64) driver => {
        let buffer = driver.device.allocation_at(address).ok_or(Error::NotFound)?;
        start.offer(buffer.address());
        size.offer(buffer.size());
        Ok(())
    };
    // Hints, whose further arguments differ between versions and do not matter.
    needs Context: fn cuMemAdvise | cuMemAdvise_v2 | cuMemPrefetchAsync | cuMemPrefetchAsync_v2 | cuMemPrefetchAsync_v2_ptsz(address: u64, bytes: u64) driver =>
        driver.range(address, bytes).map(drop);
    needs Context: fn cuStreamAttachMemAsync | cuStreamAttachMemAsync_ptsz(stream: Handle, address: u64, bytes: u64, _flags: u32) driver =>
        driver.on(stream)?.range(address, bytes).map(drop);

    needs Context: fn cuMemcpy | cuMemcpy_ptds(to: Out<u8>, from: In<u8>, bytes: u64) driver => driver.copy((to, false), (from, false), bytes);
    needs Context: fn cuMemcpyHtoD_v2 | cuMemcpyHtoD_v2_ptds(to: Out<u8>, from: In<u8>, bytes: u64) driver => driver.copy((to, true), (from, false), bytes);
    needs Context: fn cuMemcpyDtoH_v2 | cuMemcpyDtoH_v2_ptds(to: Out<u8>, from: In<u8>, bytes: u64) driver => driver.copy((to, false), (from, true), bytes);
    needs Context: fn cuMemcpyDtoD_v2 | cuMemcpyDtoD_v2_ptds(to: Out<u8>, from: In<u8>, bytes: u64) driver => driver.copy((to, true), (from, true), bytes);
    needs Context: fn cuMemcpyAsync | cuMemcpyAsync_ptsz(to: Out<u8>, from: In<u8>, bytes: u64, stream: Handle) driver =>
        driver.on(stream)?.copy((to, false), (from, false), bytes);
    needs Context: fn cuMemcpyHtoDAsync_v2 | cuMemcpyHtoDAsync_v2_ptsz(to: Out<u8>, from: In<u8>, bytes: u64, stream: Handle) driver =>
        driver.on(stream)?.copy((to, true), (from, false), bytes);
    needs Context: fn cuMemcpyDtoHAsync_v2 | cuMemcpyDtoHAsync_v2_ptsz(to: Out<u8>, from: In<u8>, bytes: u64, stream: Handle) driver =>
        driver.on(stream)?.copy((to, false), (from, true), bytes);
    needs Context: fn cuMemcpyDtoDAsync_v2 | cuMemcpyDtoDAsync_v2_ptsz(to: Out<u8>, from: In<u8>, bytes: u64, stream: Handle) driver =>
        driver.on(stream)?.copy((to, true), (from, true), bytes);

    needs Context: fn cuMemsetD8_v2 | cuMemsetD8_v2_ptds(to: u64, value: u8, count: u64) driver => driver.fill(to, &[value], count);
    needs Context: fn cuMemsetD16_v2 | cuMemsetD16_v2_ptds(to: u64, value: u16, count: u64) driver => driver.fill(to, &value.to_le_bytes(), count);
    needs Context: fn cuMemsetD32_v2 | cuMemsetD32_v2_ptds(to: u64, value: u32, count: u64) driver => driver.fill(to, &value.to_le_bytes(), count);
    needs Context: fn cuMemsetD8Async | cuMemsetD8Async_ptsz(to: u64, value: u8, count: u64, stream: Handle) driver => driver.on(stream)?.fill(to, &[value], count);
    needs Context: fn cuMemsetD16Async | cuMemsetD16Async_ptsz(to: u64, value: u16, count: u64, stream: Handle) driver =>
        driver.on(stream)?.fill(to, &value.to_le_bytes(), count);
    needs Context: fn cuMemsetD32Async | cuMemsetD32Async_ptsz(to: u64, value: u32, count: u64, stream: Handle) driver =>
        driver.on(stream)?.fill(to, &value.to_le_bytes(), count);
}
