//! The one way to memory, with its tests of alignment and bounds.

use ptx_instructions::{Code, Memory};

use super::access::{Access, Kind};
use super::context::Warp;
use super::fault::Fault;
use super::lanes::{each_lane, first_lane};
use super::locate::{Home, Object, split};
use super::registers::{Row, lanes_where};
use crate::host::observer::MemoryEvent;
use crate::memory::region::Region;

impl Warp<'_> {
    #[inline(always)]
    pub(crate) fn require_aligned(&self, access: Access, addresses: &Row) -> Result<(), Fault> {
        if addresses.iter().fold(0, |all, address| all | address) & (access.align - 1) == 0 {
            return Ok(());
        }
        match self.lanes().find(|lane| addresses[*lane] & (access.align - 1) != 0) {
            Some(lane) => Err(self.stray(
                Code::Misaligned,
                lane,
                access,
                addresses[lane],
                &format!("is not at a multiple of {}", access.align),
            )),
            None => Ok(()),
        }
    }

    /// Calls `touch` with a region, the lanes that go there and the address of its start, until all are served. That
    /// tells which lanes have changed something. As a rule all go to one place, and one test of its bounds serves them.
    #[inline(always)]
    pub(super) fn transfer(
        &mut self,
        access: Access,
        addresses: &Row,
        mut touch: impl FnMut(&Region, u32, u64) -> u32,
    ) -> Result<(), Fault> {
        self.require_aligned(access, addresses)?;
        let mut remaining = self.active;
        while remaining != 0 {
            let (lane, size) = (first_lane(remaining), access.size as u64);
            let fits = |object: &Object| {
                object.bytes.contains(&addresses[lane])
                    && object.bytes.end - addresses[lane] >= size
            };
            let Some(object) = self.locate(lane, access.memory, addresses[lane])?.filter(fits)
            else {
                return Err(self.stray(
                    Code::OutOfBounds,
                    lane,
                    access,
                    addresses[lane],
                    "is out of bounds",
                ));
            };
            let (start, last) = (object.bytes.start, object.bytes.end - size - object.bytes.start);
            let lanes = match object.home {
                Home::Const(_) | Home::Params if access.kind != Kind::Read => {
                    return Err(self.stray(
                        Code::OutOfBounds,
                        lane,
                        access,
                        addresses[lane],
                        "goes to memory that can only be read",
                    ));
                }
                Home::Local(_) => 1 << lane,
                _ if remaining == 1 << lane || all_within(addresses, start, last) => remaining,
                _ => {
                    remaining
                        & lanes_where(addresses, |address| address.wrapping_sub(start) <= last)
                }
            };
            let changed = match object.home.parts(self.grid, self.common, self.state) {
                (region, None) => touch(region, lanes, object.origin),
                (region, Some(shadow)) => {
                    self.judged(shadow, &object, access, addresses, lanes, &mut |lanes| {
                        touch(region, lanes, object.origin)
                    })?
                }
            };
            if changed != 0 {
                self.common.has_changed |= !matches!(object.home, Home::Local(_));
                self.common.has_published |= matches!(object.home, Home::Global(_));
            }
            if self.observer.is_some() {
                self.observe(access, addresses, lanes);
            }
            remaining &= !lanes;
        }
        Ok(())
    }

    #[cold]
    fn observe(&mut self, access: Access, addresses: &Row, lanes: u32) {
        let step = &self.grid.code.steps[self.pc as usize];
        for lane in each_lane(lanes) {
            let (space, address) = split(access.memory, addresses[lane]);
            let memory = if access.memory == Memory::Tensor {
                Memory::Tensor
            } else {
                Memory::Space(space.base())
            };
            let (reads, writes, thread) =
                (access.kind != Kind::Write, access.kind != Kind::Read, self.thread(lane));
            let event = MemoryEvent {
                instruction: step.instruction as usize,
                span: step.span,
                thread,
                memory,
                address,
                bytes: access.size,
                reads,
                writes,
            };
            self.observer.iter_mut().for_each(|observer| observer.memory(&event));
        }
    }
}

/// The quick test for the usual case: no address is below `start`, or more than `last` above it.
#[inline(always)]
fn all_within(addresses: &Row, start: u64, last: u64) -> bool {
    let mut signs = 0;
    for address in addresses {
        let offset = address.wrapping_sub(start);
        signs |= offset | last.wrapping_sub(offset);
    }
    signs >> 63 == 0
}
