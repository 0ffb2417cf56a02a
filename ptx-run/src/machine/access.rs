//! Loads and stores.

use ptx_instructions::{Memory, Space};

use super::context::Warp;
use super::fault::Fault;
use super::lanes::each_lane;
use super::locate::split;
use super::registers::{Row, blend, lanes_where, vectorised};
use crate::hazards::clock::{Agent, Engine};
use crate::memory::windows::FIRST_OFFSET;
use crate::number::int::Int;
use crate::program::operands::{Pointer, Slot};

const ADDRESS: &str = "is part of an address";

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
        self.load_vector(Access::read(from.memory(), self.scalar_size(bytes)?), from, &[into], None)
    }

    /// Stores the low 1, 2, 4 or 8 bytes of a slot.
    ///
    /// # Errors
    /// As for [`load`](Self::load), or an undefined value would reach global memory.
    pub fn store(&mut self, to: Pointer, bytes: usize, value: Slot) -> Result<(), Fault> {
        self.store_vector(Access::write(to.memory(), self.scalar_size(bytes)?), to, &[value])
    }

    fn scalar_size(&self, bytes: usize) -> Result<usize, Fault> {
        [1, 2, 4, 8]
            .contains(&bytes)
            .then_some(bytes)
            .ok_or_else(|| Fault::unsupported(self.first(), &format!("a value of {bytes} bytes")))
    }

    pub(crate) fn addresses(&self, pointer: Pointer) -> Result<Row, Fault> {
        self.require_defined(pointer.base, ADDRESS).map(|()| self.sums(pointer))
    }

    #[inline(always)]
    fn sums(&self, pointer: Pointer) -> Row {
        let mut addresses = *self.row(pointer.base);
        for address in &mut addresses {
            *address = address.wrapping_add(pointer.offset) & pointer.mask;
        }
        addresses
    }

    /// `access` is that of one element. `signed` is the type to extend it from.
    pub(crate) fn load_vector(
        &mut self,
        access: Access,
        from: Pointer,
        slots: &[Slot],
        signed: Option<Int>,
    ) -> Result<(), Fault> {
        self.each_element(
            access,
            from,
            slots,
            #[inline(always)]
            |warp, addresses, slot| {
                let mut values = Values { row: [0; 32], undefined: 0 };
                warp.read_into(access, addresses, &mut values)?;
                if let Some(int) = signed {
                    values.row.iter_mut().for_each(|value| *value = int.extend(*value));
                }
                blend(&mut warp.state.registers.rows[slot], warp.active, &values.row);
                warp.mark(slot, values.undefined);
                Ok(())
            },
        )
    }

    pub(crate) fn store_vector(
        &mut self,
        access: Access,
        to: Pointer,
        slots: &[Slot],
    ) -> Result<(), Fault> {
        self.each_element(
            access,
            to,
            slots,
            #[inline(always)]
            |warp, addresses, slot| {
                let values = warp.stored(access, addresses, slot, slots)?;
                warp.write_inline(access, addresses, &values)
            },
        )
    }

    #[inline(always)]
    fn each_element(
        &mut self,
        access: Access,
        pointer: Pointer,
        slots: &[Slot],
        mut each: impl FnMut(&mut Self, &Row, Slot) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        vectorised(
            #[inline(always)]
            || {
                self.require_defined(pointer.base, ADDRESS)?;
                let (size, mut addresses) = (access.size * slots.len(), self.sums(pointer));
                if slots.len() > 1 {
                    self.require_aligned(
                        Access { size, align: size as u64, ..access },
                        &addresses,
                    )?;
                }
                for (at, slot) in slots.iter().enumerate() {
                    if at > 0 {
                        addresses.iter_mut().for_each(|address| {
                            *address = address.wrapping_add(access.size as u64)
                        });
                    }
                    if *slot != Slot::SINK {
                        each(self, &addresses, *slot)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// A parameter of the kernel at a fixed place, which all lanes get at once. It tells whether it is that simple.
    #[inline]
    pub(crate) fn load_parameter(&mut self, from: Pointer, int: Int, slot: Slot) -> bool {
        let (offset, size) = (
            self.get(from.base, 0).wrapping_add(from.offset).wrapping_sub(FIRST_OFFSET),
            u64::from(int.bits / 8),
        );
        let is_simple = offset & (size - 1) == 0
            && offset.saturating_add(size) <= self.grid.code.param_bytes
            && self.observer.is_none();
        if is_simple {
            let value = int.extend(self.grid.params.load(offset as usize, size as usize));
            vectorised(
                #[inline(always)]
                || blend(&mut self.state.registers.rows[slot], self.active, &[value; 32]),
            );
            self.mark(slot, 0);
        }
        is_simple
    }

    /// The values of a slot that are about to be stored. Only defined ones, and the padding of their vector, may go to global memory.
    #[inline(always)]
    pub(crate) fn stored(
        &mut self,
        access: Access,
        addresses: &Row,
        slot: Slot,
        vector: &[Slot],
    ) -> Result<Values, Fault> {
        let undefined = self.state.registers.undefined(slot) & self.active;
        if undefined != 0 {
            let global = lanes_where(addresses, |address| access.is_global(address));
            self.only(global & undefined & !self.state.registers.padding(slot, vector), |warp| {
                warp.require_defined(slot, "is stored to global memory")
            })?;
        }
        Ok(Values { row: *self.row(slot), undefined })
    }

    /// Up to 8 bytes for each active lane.
    pub(crate) fn read(&mut self, access: Access, addresses: &Row) -> Result<Values, Fault> {
        let mut values = Values { row: [0; 32], undefined: 0 };
        self.read_into(access, addresses, &mut values).map(|()| values)
    }

    pub(crate) fn write(
        &mut self,
        access: Access,
        addresses: &Row,
        values: &Values,
    ) -> Result<(), Fault> {
        self.write_inline(access, addresses, values)
    }

    #[inline(always)]
    fn read_into(
        &mut self,
        access: Access,
        addresses: &Row,
        values: &mut Values,
    ) -> Result<(), Fault> {
        self.transfer(
            access,
            addresses,
            #[inline(always)]
            |region, lanes, origin| {
                let offset = |lane: usize| addresses[lane].wrapping_sub(origin) as usize;
                match access.size {
                    4 if are_neighbours(lanes, addresses) => {
                        region.load_row(offset(0), &mut values.row)
                    }
                    4 => for_lanes(
                        lanes,
                        #[inline(always)]
                        |lane| values.row[lane] = region.load(offset(lane), 4),
                    ),
                    size => each_lane(lanes)
                        .for_each(|lane| values.row[lane] = region.load(offset(lane), size)),
                }
                if region.follows_definedness() {
                    for_lanes(
                        lanes,
                        #[inline(always)]
                        |lane| {
                            values.undefined |=
                                u32::from(region.is_undefined(offset(lane), access.size)) << lane
                        },
                    );
                }
                0
            },
        )
    }

    #[inline(always)]
    fn write_inline(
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
                let (offset, mut changed) =
                    (|lane: usize| addresses[lane].wrapping_sub(origin) as usize, 0);
                match access.size {
                    4 if are_neighbours(lanes, addresses) => {
                        changed = region.store_row(offset(0), &values.row)
                    }
                    4 => for_lanes(
                        lanes,
                        #[inline(always)]
                        |lane| {
                            changed |=
                                u32::from(region.store(offset(lane), 4, values.row[lane])) << lane
                        },
                    ),
                    size => each_lane(lanes).for_each(|lane| {
                        changed |=
                            u32::from(region.store(offset(lane), size, values.row[lane])) << lane
                    }),
                }
                if region.follows_definedness() {
                    each_lane(lanes).for_each(|lane| {
                        region.mark(offset(lane), access.size, values.undefined >> lane & 1 == 0)
                    });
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

/// Whether each lane of a whole warp has the word after that of the lane before it.
#[inline(always)]
fn are_neighbours(lanes: u32, addresses: &Row) -> bool {
    let mut differences = u64::from(!lanes);
    for (lane, address) in addresses.iter().enumerate() {
        differences |= address.wrapping_sub(4 * lane as u64) ^ addresses[0];
    }
    differences == 0
}
