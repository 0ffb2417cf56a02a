//! An mbarrier, whose state lies in its eight bytes of shared memory.

use ptx_instructions::{Code, Memory, Space};

use super::access::Access;
use super::context::{Awaited, Warp};
use super::fault::Fault;
use crate::hazards::clock::{Agent, Clock, Engine};

/// No count may pass this.
pub(crate) const MOST: i64 = (1 << 20) - 1;
const IS_VALID: u64 = 1 << 62;

#[derive(Clone, Copy, Default)]
pub(crate) struct Mbarrier {
    pub(crate) parity: bool,
    pub(crate) expected: i64,
    pub(crate) pending: i64,
    pub(crate) bytes: i64,
}

impl Mbarrier {
    pub(crate) fn to_bits(self) -> u64 {
        u64::from(self.parity) << 63
            | IS_VALID
            | ((self.bytes + MOST) << 40 | self.expected << 20 | self.pending) as u64
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        let fields = bits as i64;
        Self {
            parity: fields < 0,
            expected: fields >> 20 & MOST,
            pending: fields & MOST,
            bytes: (fields >> 40 & (2 * MOST + 1)) - MOST,
        }
    }

    fn is_in_range(self) -> bool {
        (0..=MOST).contains(&self.expected)
            && (0..=MOST).contains(&self.pending)
            && (-MOST..=MOST).contains(&self.bytes)
    }
}

impl Warp<'_> {
    /// The address of an mbarrier in the cluster.
    pub(crate) fn mbarrier_at(&self, memory: Memory, address: u64) -> Result<u64, Fault> {
        let outside = || {
            Fault::new(
                Code::OutOfBounds,
                self.first(),
                format!("an mbarrier must be in shared memory, and {address:#x} is not"),
            )
        };
        self.in_cluster(memory, address).ok_or_else(outside)
    }

    /// Who does the asynchronous work that reports to an mbarrier.
    pub(crate) fn reporter(address: u64) -> Agent {
        Agent::new(Engine::Mbarrier, address as usize / 8)
    }

    /// Starts its life, or with `None` ends it.
    pub(crate) fn set_mbarrier(
        &mut self,
        address: u64,
        state: Option<Mbarrier>,
    ) -> Result<(), Fault> {
        self.common.mbarriers.remove(&address);
        // libcu++ has one lane end an mbarrier that the others have just used, with only a `match` between.
        let access = Access {
            strength: if state.is_some() { 0 } else { 3 },
            ..Access::write(Memory::Space(Space::SharedCluster), 8)
        };
        self.write_bytes(access, address, &state.map_or(0, Mbarrier::to_bits).to_le_bytes(), false)
    }

    /// Adds these counts to its own, and completes its phase if nothing is pending then. It gives the state before.
    /// Those who see that phase complete learn what `known` knows.
    pub(crate) fn change_mbarrier(
        &mut self,
        address: u64,
        by: Mbarrier,
        known: &Clock,
    ) -> Result<Mbarrier, Fault> {
        let (lane, mut bits, mut new) = (self.first(), 0, Mbarrier::default());
        // Its operations race only with what is not one of them.
        let access = Access { strength: 3, ..Access::read(Memory::Space(Space::SharedCluster), 8) };
        self.only(1 << lane, |warp| {
            warp.transfer(access, &[address; 32], |region, lanes, origin| {
                bits = region.load((address - origin) as usize, 8);
                let old = Mbarrier::from_bits(bits);
                new = Mbarrier {
                    expected: old.expected + by.expected,
                    pending: old.pending + by.pending,
                    bytes: old.bytes + by.bytes,
                    ..old
                };
                if new.pending == 0 && new.bytes == 0 && (old.pending, old.bytes) != (0, 0) {
                    (new.parity, new.pending) = (!old.parity, new.expected);
                }
                let is_stored = bits & IS_VALID != 0
                    && new.is_in_range()
                    && region.store((address - origin) as usize, 8, new.to_bits());
                if is_stored { lanes } else { 0 }
            })
        })?;
        let old = Mbarrier::from_bits(bits);
        if bits & IS_VALID == 0 {
            return Err(Fault::new(
                if self.is_checked() { Code::Uninitialized } else { Code::Trap },
                lane,
                "no `mbarrier.init` has set up this mbarrier",
            ));
        }
        if !new.is_in_range() {
            let message = format!(
                "a count of this mbarrier leaves its range: {} arrivals and {} bytes would be pending",
                new.pending, new.bytes
            );
            return Err(Fault::new(Code::Trap, lane, message));
        }
        if self.is_checked() {
            let [current, completed] = self.common.mbarriers.entry(address).or_default();
            current.join(known);
            if new.parity != old.parity {
                completed.clone_from(current);
            }
        }
        Ok(old)
    }

    /// Whether the phase of this parity is complete.
    pub(crate) fn test_mbarrier(
        &mut self,
        address: u64,
        parity: bool,
        acquires: bool,
    ) -> Result<bool, Fault> {
        let state = self.change_mbarrier(address, Mbarrier::default(), &Clock::default())?;
        let is_complete = state.parity != parity;
        match self.common.mbarriers.get(&address) {
            _ if !is_complete => self.wait(self.active, Awaited::Mbarrier(address, state)),
            Some([_, completed]) if acquires => self.state.order.learn(self.active, completed),
            Some([_, completed]) => {
                self.state.order.change(self.active, |known| known.observed[0].join(completed))
            }
            None => {}
        }
        Ok(is_complete)
    }
}
