//! The instructions of mbarriers. The state that an arrival gives is the mbarrier's own bits before it.

use crate::hazards::clock::Clock;
use crate::instructions::prelude::*;
use crate::machine::lanes::by_value;
use crate::machine::mbarrier::{MOST, Mbarrier};

list!(
    MbarrierInit MbarrierInval MbarrierExpectTx MbarrierCompleteTx MbarrierArrive MbarrierArriveDrop MbarrierTestWait
    MbarrierTryWait MbarrierPendingCount CpAsyncMbarrierArrive
);

/// Runs `each` for one lane after the other, with the address of its mbarrier.
fn at_each(
    step: &mut Decoder<'_>,
    addr: Pointer,
    each: impl Fn(&mut Warp<'_>, usize, u64) -> Result<(), Fault> + Send + Sync + 'static,
) -> Meaning {
    step.run(move |warp| {
        let addresses = warp.addresses(addr)?;
        alone(warp, |warp, lane| {
            each(warp, lane, warp.mbarrier_at(addr.memory(), addresses[lane])?)
        })
    })
}

fn count(warp: &Warp<'_>, slot: Slot, lane: usize) -> Result<i64, Fault> {
    Ok((setting(warp, slot, lane)? as u32).into())
}

impl Execute for MbarrierInit {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.layout == Some(MbarrierLayout::LayoutV1), "`.layout::v1`")])?;
        let (addr, arrivals) = (step.address(&self.addr)?, step.input(&self.count)?);
        at_each(step, addr, move |warp, lane, address| match count(warp, arrivals, lane)? {
            count @ 1..=MOST => warp.set_mbarrier(
                address,
                Some(Mbarrier { expected: count, pending: count, ..Mbarrier::default() }),
            ),
            count => Err(Fault::new(
                Code::Trap,
                lane,
                format!("an mbarrier expects 1 to {MOST} arrivals, not {count}"),
            )),
        })
    }
}

impl Execute for MbarrierInval {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let addr = step.address(&self.addr)?;
        at_each(step, addr, |warp, _, address| warp.set_mbarrier(address, None))
    }
}

macro_rules! transactions {
    ($($name:ident $sign:literal),*) => {$(
        impl Execute for $name {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                refuse([(self.multicast.is_some(), "`.multicast`")])?;
                let (addr, bytes) = (step.address(&self.addr)?, step.input(&self.tx_count)?);
                at_each(step, addr, move |warp, lane, address| {
                    let change = Mbarrier { bytes: count(warp, bytes, lane)?.wrapping_mul($sign), ..Mbarrier::default() };
                    warp.change_mbarrier(address, change, &warp.fenced()).map(drop)
                })
            }
        }
    )*};
}

transactions!(MbarrierExpectTx 1, MbarrierCompleteTx -1);

macro_rules! arrivals {
    ($($name:ident $dropped:literal),*) => {$(
        impl Execute for $name {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                refuse([(self.multicast.is_some(), "`.multicast`")])?;
                let (addr, state) = (step.address(&self.addr)?, step.output(&self.state)?);
                let arrivals = self.count.as_ref().map(|count| step.input(count)).transpose()?;
                let (bytes, is_relaxed) = (step.input_or_zero(&self.tx_count)?, self.sem == Some(Sem::Relaxed));
                at_each(step, addr, move |warp, lane, address| {
                    let pending = -arrivals.map_or(Ok(1), |slot| count(warp, slot, lane))?;
                    let (expected, bytes) = ($dropped * pending, count(warp, bytes, lane)?);
                    let known = if is_relaxed { warp.fenced() } else { warp.publish(1 << lane) };
                    let before = warp.change_mbarrier(address, Mbarrier { parity: false, expected, pending, bytes }, &known)?;
                    warp.set(state, lane, before.to_bits());
                    Ok(())
                })
            }
        }
    )*};
}

arrivals!(MbarrierArrive 0, MbarrierArriveDrop 1);

macro_rules! waits {
    ($($name:ident)*) => {$(
        impl Execute for $name {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                refuse([(self.phase_type.is_some(), "`.phase_type`")])?;
                let phase = step.input_or_zero(if self.parity { &self.phase_parity } else { &self.state })?;
                let (addr, result) = (step.address(&self.addr)?, step.output(&self.wait_complete)?);
                let (bit, acquires) = (if self.parity { 0 } else { 63 }, self.sem != Some(Sem::Relaxed));
                step.run(move |warp| wait(warp, addr, (phase, bit), acquires, result))
            }
        }
    )*};
}

waits!(MbarrierTestWait MbarrierTryWait);

/// The parity of the phase is in this bit of this slot.
fn wait(
    warp: &mut Warp<'_>,
    addr: Pointer,
    (phase, bit): (Slot, u32),
    acquires: bool,
    result: Slot,
) -> Result<(), Fault> {
    warp.require_defined(phase, "is the phase to wait for")?;
    let (addresses, phases) = (warp.addresses(addr)?, *warp.row(phase));
    by_value(warp.active, |lane| (addresses[lane], phases[lane] >> bit & 1 != 0)).try_for_each(
        |((address, parity), lanes)| {
            warp.only(lanes, |warp| {
                let is_complete = warp.test_mbarrier(
                    warp.mbarrier_at(addr.memory(), address)?,
                    parity,
                    acquires,
                )?;
                warp.lanes().for_each(|lane| warp.set(result, lane, is_complete.into()));
                Ok(())
            })
        },
    )
}

impl Execute for MbarrierPendingCount {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.depends_on_machine();
        step.each(&self.count, [&self.state], |[state]| Mbarrier::from_bits(state).pending as u64)
    }
}

impl Execute for CpAsyncMbarrierArrive {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (addr, change) = (
            step.address(&self.addr)?,
            Mbarrier { pending: -i64::from(self.noinc), ..Mbarrier::default() },
        );
        at_each(step, addr, move |warp, lane, address| {
            let copies: Clock = warp.work_of(Engine::Copies, 1 << lane);
            warp.change_mbarrier(address, change, &copies).map(drop)
        })
    }
}
