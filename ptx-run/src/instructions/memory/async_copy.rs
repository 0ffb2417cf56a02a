//! Asynchronous copies. The data moves at once, but the race detector counts it as moving until the wait.

use ptx_instructions::Address;

use super::Update;
use super::load_store::counted;
use crate::hazards::clock::Agent;
use crate::instructions::prelude::*;
use crate::machine::lanes::each_lane;
use crate::machine::mbarrier::Mbarrier;
use crate::memory::windows::RANK_SHIFT;

list!(
    CpAsync CpAsyncCommitGroup CpAsyncWaitGroup CpAsyncWaitAll CpAsyncBulk CpReduceAsyncBulk CpAsyncBulkCommitGroup
    CpAsyncBulkWaitGroup StAsync RedAsync
);

pub(super) const CLUSTER: Memory = Memory::Space(Space::SharedCluster);

impl Execute for CpAsync {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (to, from, size) =
            (step.address(&self.dst)?, step.address(&self.src)?, step.constant(&self.cp_size)?);
        let limit = self
            .src_size
            .as_ref()
            .map(|limit| Ok((step.input(limit)?, step.scalar(limit)?.is_predicate)))
            .transpose()?;
        let [read, write] =
            [Access::read(from.memory(), size as usize), Access::write(to.memory(), size as usize)]
                .map(|access| access.by(By::Each(Engine::Copies)));
        step.run(move |warp| {
            let (sources, targets) = (warp.addresses(from)?, warp.addresses(to)?);
            alone(warp, |warp, lane| {
                let length = match limit {
                    None => size,
                    Some((ignores, true)) => size * (!setting(warp, ignores, lane)? & 1),
                    Some((length, false)) => setting(warp, length, lane)? & low_bits(32),
                };
                let bytes = &mut [0; 16][..size as usize];
                match bytes.get_mut(..length as usize) {
                    None => {
                        return Err(Fault::new(
                            Code::OutOfBounds,
                            lane,
                            format!("this copies {size} bytes, and so cannot read {length}"),
                        ));
                    }
                    Some([]) => {}
                    Some(part) => _ = warp.read_bytes(read, sources[lane], part)?,
                }
                warp.write_bytes(write, targets[lane], bytes, false)
            })
        })
    }
}

/// A commit, a wait for these engines with so many groups left, or both.
fn groups(
    step: &mut Decoder<'_>,
    commit: Option<bool>,
    wait: Option<(&'static [Engine], u64)>,
) -> Meaning {
    step.run(move |warp| {
        commit.inspect(|is_bulk| warp.commit_copies(*is_bulk));
        wait.inspect(|(engines, left)| warp.wait_for_copies(engines, *left));
        Ok(())
    })
}

impl Execute for CpAsyncCommitGroup {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        groups(step, Some(false), None)
    }
}

impl Execute for CpAsyncWaitGroup {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        groups(step, None, Some((&[Engine::Copies], step.constant(&self.n)?)))
    }
}

impl Execute for CpAsyncWaitAll {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        groups(step, Some(false), Some((&[Engine::Copies], 0)))
    }
}

impl Execute for CpAsyncBulkCommitGroup {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        groups(step, Some(true), None)
    }
}

impl Execute for CpAsyncBulkWaitGroup {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.sync_restrict.is_some(), "`.sync_restrict`")])?;
        let engines: &[Engine] =
            if self.read { &[Engine::BulkReads] } else { &[Engine::BulkReads, Engine::BulkWrites] };
        groups(step, None, Some((engines, step.constant(&self.n)?)))
    }
}

/// How a bulk copy tells that it is done: through an mbarrier in each block that it goes to, or else in a group.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    mbarrier: Option<Pointer>,
    blocks: Option<Slot>,
}

/// The one lane's copy to one place.
pub(super) struct Route {
    pub(super) read: By,
    pub(super) write: By,
    /// The rank of the block that a multicast goes to.
    rank: Option<u64>,
}

impl Route {
    /// An address of the destination, in the block that it goes to.
    pub(super) fn target(&self, address: u64) -> u64 {
        self.rank.map_or(address, |rank| (rank + 1) << RANK_SHIFT | address & low_bits(RANK_SHIFT))
    }

    /// Writes bytes, or combines them with what is there.
    pub(super) fn put(
        &self,
        warp: &mut Warp<'_>,
        memory: Memory,
        address: u64,
        (bytes, is_undefined): (&[u8], bool),
        update: Option<Update>,
    ) -> Result<(), Fault> {
        let access = Access::write(memory, bytes.len()).by(self.write);
        let Some(update) = update.filter(|_| !(is_undefined && access.is_global(address))) else {
            return warp.write_bytes(access, self.target(address), bytes, is_undefined);
        };
        let access = Access {
            kind: Kind::Update,
            strength: 3,
            ..Access::read(memory, update.ty.bits() as usize / 8).by(self.write)
        };
        (0..).step_by(access.size).zip(bytes.chunks(access.size)).try_for_each(|(at, element)| {
            let (addresses, b) = ([self.target(address).wrapping_add(at); 32], from_bytes(element));
            warp.strongly(access, Sem::Relaxed, &addresses, &mut |warp| {
                warp.update(access, &addresses, &|_, old| {
                    update.apply(old, b, 0, access.is_global(address))
                })
                .map(|_| u32::MAX)
            })
        })
    }
}

impl Ending {
    pub(super) fn new(
        step: &mut Decoder<'_>,
        mbarrier: Option<&Address>,
        blocks: Option<&Operand>,
    ) -> Decoded<Self> {
        Ok(Self {
            mbarrier: mbarrier.map(|each| step.address(each)).transpose()?,
            blocks: blocks.map(|each| step.input(each)).transpose()?,
        })
    }

    /// Calls `copy` for each lane and each block that it copies to. That tells how many bytes it has moved.
    pub(super) fn run(
        self,
        warp: &mut Warp<'_>,
        copy: &dyn Fn(&mut Warp<'_>, usize, &Route) -> Result<u64, Fault>,
    ) -> Result<(), Fault> {
        alone(warp, |warp, lane| {
            let Some(mbarrier) = self.mbarrier else {
                let [read, write] = [Engine::BulkReads, Engine::BulkWrites]
                    .map(|engine| By::Proxy(warp.agent(engine, lane)));
                return copy(warp, lane, &Route { read, write, rank: None }).map(drop);
            };
            let address = warp.mbarrier_at(mbarrier.memory(), warp.addresses(mbarrier)?[lane])?;
            let (agent, blocks): (Agent, _) = (
                Warp::reporter(address),
                self.blocks.map(|mask| setting(warp, mask, lane)).transpose()?,
            );
            each_lane(blocks.map_or(1, |mask| mask as u16).into()).try_for_each(|rank| {
                let route = Route {
                    read: By::Proxy(agent),
                    write: By::Proxy(agent),
                    rank: blocks.map(|_| rank as u64),
                };
                let change =
                    Mbarrier { bytes: -(copy(warp, lane, &route)? as i64), ..Mbarrier::default() };
                let known = warp.publish_with(agent);
                warp.change_mbarrier(route.target(address), change, &known).map(drop)
            })
        })
    }
}

fn bulk(
    step: &mut Decoder<'_>,
    [dst, src]: [&Address; 2],
    size: &Operand,
    ending: Ending,
    update: Option<Update>,
) -> Meaning {
    let (to, from, size) = (step.address(dst)?, step.address(src)?, step.input(size)?);
    step.run(move |warp| {
        let (targets, sources) = (warp.addresses(to)?, warp.addresses(from)?);
        ending.run(warp, &|warp, lane, route| {
            let (size, mut bytes) = (setting(warp, size, lane)? & low_bits(32), [0; 16]);
            if size % 16 != 0 {
                return Err(Fault::new(
                    Code::Misaligned,
                    lane,
                    format!("a bulk copy moves a multiple of 16 bytes, not {size}"),
                ));
            }
            for at in (0..size).step_by(16) {
                let is_undefined = warp.read_bytes(
                    Access::read(from.memory(), 16).by(route.read),
                    sources[lane].wrapping_add(at),
                    &mut bytes,
                )?;
                route.put(
                    warp,
                    to.memory(),
                    targets[lane].wrapping_add(at),
                    (&bytes, is_undefined),
                    update,
                )?;
            }
            Ok(size)
        })
    })
}

impl Execute for CpAsyncBulk {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([
            (self.ignore_oob, "`.ignore_oob`"),
            (self.cp_mask, "`.cp_mask`"),
            (self.report.is_some(), "a report"),
            (self.scope.is_some(), "`.relaxed`"),
        ])?;
        let ending = Ending::new(step, self.mbar.as_ref(), self.cta_mask.as_ref())?;
        bulk(step, [&self.dst, &self.src], &self.size, ending, None)
    }
}

impl Execute for CpReduceAsyncBulk {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let ending = Ending::new(step, self.mbar.as_ref(), None)?;
        bulk(
            step,
            [&self.dst, &self.src],
            &self.size,
            ending,
            Some(Update::new(self.op, self.ty, self.noftz)),
        )
    }
}

/// From registers to another block.
fn send(
    step: &mut Decoder<'_>,
    a: &Address,
    mbar: Option<&Address>,
    slots: Vec<Slot>,
    ty: Type,
    update: Option<Update>,
) -> Meaning {
    refuse([(mbar.is_none(), "the form without an mbarrier")])?;
    let (to, ending, size) =
        (step.address(a)?, Ending::new(step, mbar, None)?, ty.bits().min(64) as usize / 8);
    step.run(move |warp| {
        let addresses = warp.addresses(to)?;
        ending.run(warp, &|warp, lane, route| {
            let bytes: Vec<u8> = slots
                .iter()
                .flat_map(|slot| warp.get(*slot, lane).to_le_bytes().into_iter().take(size))
                .collect();
            let is_undefined =
                slots.iter().all(|slot| warp.state.registers.undefined(*slot) >> lane & 1 != 0);
            route
                .put(warp, to.memory(), addresses[lane], (&bytes, is_undefined), update)
                .map(|()| bytes.len() as u64)
        })
    })
}

impl Execute for StAsync {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let slots = counted(step.inputs(&self.b)?, self.ty, self.vec)?;
        send(step, &self.a, self.mbar.as_ref(), slots, self.ty, None)
    }
}

impl Execute for RedAsync {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let slots = vec![step.input(&self.b)?];
        send(
            step,
            &self.a,
            self.mbar.as_ref(),
            slots,
            self.ty,
            Some(Update::new(self.op, self.ty, true)),
        )
    }
}
