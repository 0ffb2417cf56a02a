//! Loads and stores.

use ptx_instructions::{Code, Memory, Space};

use super::context::Warp;
use super::fault::Fault;
use super::lanes::{each_lane, first_lane};
use super::locate::{Home, split};
use super::registers::{Row, blend, lanes_where, vectorised};
use crate::hazards::clock::{Agent, Engine};
use crate::host::observer::MemoryEvent;
use crate::memory::region::Region;
use crate::number::int::Int;
use crate::program::operands::{Pointer, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Read,
    Write,
    Update,
    /// A compare-and-swap. Its first guess commonly comes from a plain load, which is not called a race.
    Swap,
}

/// Who makes an access, for the race detector.
#[derive(Clone, Copy)]
pub(crate) enum By {
    /// Each thread's own engine of this kind.
    Each(Engine),
    /// An agent of the asynchronous proxy.
    Proxy(Agent),
    /// An agent that needs no fence between proxies.
    Agent(Agent),
}

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub(crate) memory: Memory,
    pub(crate) kind: Kind,
    pub(crate) size: usize,
    pub(crate) align: u64,
    /// 0 for a weak access, and else one more than the level of its scope.
    pub(crate) strength: u32,
    pub(crate) by: By,
}

/// A value for each lane.
pub(crate) struct Values {
    pub(crate) row: Row,
    pub(crate) undefined: u32,
}

impl Kind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Read => "a read",
            Self::Write => "a write",
            Self::Update | Self::Swap => "an atomic update",
        }
    }
}

impl Access {
    /// A weak one, at a multiple of its size.
    #[inline]
    pub(crate) fn read(memory: Memory, size: usize) -> Self {
        Self {
            memory,
            kind: Kind::Read,
            size,
            align: size as u64,
            strength: 0,
            by: By::Each(Engine::Thread),
        }
    }

    #[inline]
    pub(crate) fn write(memory: Memory, size: usize) -> Self {
        Self { kind: Kind::Write, ..Self::read(memory, size) }
    }

    pub(crate) fn by(self, by: By) -> Self {
        Self { by, ..self }
    }

    pub(crate) fn aligned(self, align: u64) -> Self {
        Self { align, ..self }
    }

    pub(crate) fn is_global(self, address: u64) -> bool {
        self.memory != Memory::Tensor && split(self.memory, address).0 == Space::Global
    }
}

impl Warp<'_> {
    /// Loads 1, 2, 4 or 8 bytes into a slot, for each lane from its own address.
    ///
    /// # Errors
    /// An address is outside every allocation or misaligned, or the load is a race.
    pub fn load(&mut self, from: Pointer, bytes: usize, into: Slot) -> Result<(), Fault> {
        let addresses = self.addresses(from)?;
        self.load_vector(
            Access::read(from.memory(), self.scalar_size(bytes)?),
            &addresses,
            &[into],
            None,
        )
    }

    /// Stores the low 1, 2, 4 or 8 bytes of a slot.
    ///
    /// # Errors
    /// As for [`load`](Self::load), or an undefined value would reach global memory.
    pub fn store(&mut self, to: Pointer, bytes: usize, value: Slot) -> Result<(), Fault> {
        let addresses = self.addresses(to)?;
        self.store_vector(
            Access::write(to.memory(), self.scalar_size(bytes)?),
            &addresses,
            &[value],
        )
    }

    fn scalar_size(&self, bytes: usize) -> Result<usize, Fault> {
        [1, 2, 4, 8]
            .contains(&bytes)
            .then_some(bytes)
            .ok_or_else(|| Fault::unsupported(self.first(), &format!("a value of {bytes} bytes")))
    }

    #[inline(always)]
    pub(crate) fn addresses(&self, pointer: Pointer) -> Result<Row, Fault> {
        self.require_defined(pointer.base, "is part of an address")?;
        let mut addresses = *self.row(pointer.base);
        for address in &mut addresses {
            *address = address.wrapping_add(pointer.offset) & pointer.mask;
        }
        Ok(addresses)
    }

    /// `access` is that of one element. `signed` is the type to extend it from.
    #[inline(always)]
    pub(crate) fn load_vector(
        &mut self,
        access: Access,
        addresses: &Row,
        slots: &[Slot],
        signed: Option<Int>,
    ) -> Result<(), Fault> {
        self.each_element(
            access,
            addresses,
            slots,
            #[inline(always)]
            |warp, addresses, slot| {
                let Values { mut row, undefined } = warp.read(access, addresses)?;
                if let Some(int) = signed {
                    row.iter_mut().for_each(|value| *value = int.extend(*value));
                }
                blend(&mut warp.state.registers.rows[slot.index()], warp.active, &row);
                warp.mark(slot, undefined);
                Ok(())
            },
        )
    }

    #[inline(always)]
    pub(crate) fn store_vector(
        &mut self,
        access: Access,
        addresses: &Row,
        slots: &[Slot],
    ) -> Result<(), Fault> {
        self.each_element(
            access,
            addresses,
            slots,
            #[inline(always)]
            |warp, addresses, slot| {
                let values = warp.stored(access, addresses, slot)?;
                warp.write(access, addresses, &values)
            },
        )
    }

    #[inline(always)]
    fn each_element(
        &mut self,
        access: Access,
        addresses: &Row,
        slots: &[Slot],
        mut each: impl FnMut(&mut Self, &Row, Slot) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (size, mut addresses) = (access.size * slots.len(), *addresses);
        if slots.len() > 1 {
            self.require_aligned(Access { size, align: size as u64, ..access }, &addresses)?;
        }
        for (at, slot) in slots.iter().enumerate() {
            if at > 0 {
                addresses
                    .iter_mut()
                    .for_each(|address| *address = address.wrapping_add(access.size as u64));
            }
            if *slot != Slot::SINK {
                each(self, &addresses, *slot)?;
            }
        }
        Ok(())
    }

    /// The values of a slot that are about to be stored. Only defined ones may go to global memory.
    #[inline(always)]
    pub(crate) fn stored(
        &mut self,
        access: Access,
        addresses: &Row,
        slot: Slot,
    ) -> Result<Values, Fault> {
        let undefined = self.state.registers.undefined(slot) & self.active;
        if undefined != 0 {
            let global = lanes_where(addresses, |address| access.is_global(address));
            self.only(global & undefined, |warp| {
                warp.require_defined(slot, "is stored to global memory")
            })?;
        }
        Ok(Values { row: *self.row(slot), undefined })
    }

    /// Up to 8 bytes for each active lane.
    pub(crate) fn read(&mut self, access: Access, addresses: &Row) -> Result<Values, Fault> {
        let mut values = Values { row: [0; 32], undefined: 0 };
        self.transfer(
            access,
            addresses,
            #[inline(always)]
            |region, lanes, origin| {
                for_lanes(
                    lanes,
                    #[inline(always)]
                    |lane| {
                        values.row[lane] =
                            region.load(addresses[lane].wrapping_sub(origin) as usize, access.size)
                    },
                );
                if region.follows_definedness() {
                    for_lanes(
                        lanes,
                        #[inline(always)]
                        |lane| {
                            values.undefined |= u32::from(region.is_undefined(
                                addresses[lane].wrapping_sub(origin) as usize,
                                access.size,
                            )) << lane
                        },
                    );
                }
                0
            },
        )?;
        Ok(values)
    }

    pub(crate) fn write(
        &mut self,
        access: Access,
        addresses: &Row,
        values: &Values,
    ) -> Result<(), Fault> {
        self.transfer(
            access,
            addresses,
            #[inline(always)]
            |region, lanes, origin| {
                let mut changed = 0;
                for_lanes(
                    lanes,
                    #[inline(always)]
                    |lane| {
                        changed |= u32::from(region.store(
                            addresses[lane].wrapping_sub(origin) as usize,
                            access.size,
                            values.row[lane],
                        )) << lane
                    },
                );
                if region.follows_definedness() {
                    for_lanes(
                        lanes,
                        #[inline(always)]
                        |lane| {
                            region.mark(
                                addresses[lane].wrapping_sub(origin) as usize,
                                access.size,
                                values.undefined >> lane & 1 == 0,
                            )
                        },
                    );
                }
                changed
            },
        )
    }

    /// Each lane in turn puts what `new` makes of the old value in its place. It gives the old values.
    pub(crate) fn update(
        &mut self,
        access: Access,
        addresses: &Row,
        new: &dyn Fn(usize, u64) -> u64,
    ) -> Result<(Values, u32), Fault> {
        let (mut old, mut changed) = (Values { row: [0; 32], undefined: 0 }, 0);
        self.transfer(access, addresses, |region, lanes, origin| {
            for lane in each_lane(lanes) {
                let offset = addresses[lane].wrapping_sub(origin) as usize;
                old.row[lane] = region.load(offset, access.size);
                old.undefined |= u32::from(region.is_undefined(offset, access.size)) << lane;
                changed |=
                    u32::from(region.store(offset, access.size, new(lane, old.row[lane]))) << lane;
                // An exchange defines the place, and a sum with an undefined value stays so.
                if old.undefined >> lane & 1 != 0 && new(lane, 0) == new(lane, u64::MAX >> 1) {
                    region.mark(offset, access.size, true);
                }
            }
            changed & lanes
        })?;
        Ok((old, changed))
    }

    /// Any number of bytes, for the one lane that is active. It tells whether they are all undefined.
    pub(crate) fn read_bytes(
        &mut self,
        access: Access,
        address: u64,
        bytes: &mut [u8],
    ) -> Result<bool, Fault> {
        let mut is_undefined = false;
        self.transfer(
            Access { size: bytes.len(), ..access },
            &[address; 32],
            |region, _, origin| {
                region.read((address - origin) as usize, bytes);
                is_undefined = region.is_undefined((address - origin) as usize, bytes.len());
                0
            },
        )?;
        Ok(is_undefined)
    }

    pub(crate) fn write_bytes(
        &mut self,
        access: Access,
        address: u64,
        bytes: &[u8],
        is_undefined: bool,
    ) -> Result<(), Fault> {
        if is_undefined && access.is_global(address) {
            return Err(self.undefined(self.active, self.pc, "is copied to global memory"));
        }
        self.transfer(
            Access { size: bytes.len(), ..access },
            &[address; 32],
            |region, lanes, origin| {
                region.mark((address - origin) as usize, bytes.len(), !is_undefined);
                if region.write((address - origin) as usize, bytes) { lanes } else { 0 }
            },
        )
    }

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
        vectorised(
            #[inline(always)]
            || {
                self.require_aligned(access, addresses)?;
                let mut remaining = self.active;
                while remaining != 0 {
                    let (lane, size) = (first_lane(remaining), access.size as u64);
                    let fits = |object: &super::locate::Object| {
                        object.bytes.contains(&addresses[lane])
                            && object.bytes.end - addresses[lane] >= size
                    };
                    let Some(object) =
                        self.locate(lane, access.memory, addresses[lane])?.filter(fits)
                    else {
                        return Err(self.stray(
                            Code::OutOfBounds,
                            lane,
                            access,
                            addresses[lane],
                            "is out of bounds",
                        ));
                    };
                    let (start, last) =
                        (object.bytes.start, object.bytes.end - size - object.bytes.start);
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
                        _ if remaining == 1 << lane => remaining,
                        _ => {
                            remaining
                                & lanes_where(addresses, |address| {
                                    address.wrapping_sub(start) <= last
                                })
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
            },
        )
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

/// A whole warp gets a loop of a known length.
#[inline(always)]
fn for_lanes(lanes: u32, mut each: impl FnMut(usize)) {
    if lanes == u32::MAX {
        for lane in 0..32 {
            each(lane);
        }
    } else {
        for lane in each_lane(lanes) {
            each(lane % 32);
        }
    }
}
