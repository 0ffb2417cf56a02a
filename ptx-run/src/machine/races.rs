//! Handing each access to the race detector, and putting what it finds into words.

use ptx_instructions::Code;

use super::access::{Access, By, Kind};
use super::context::Warp;
use super::fault::Fault;
use super::grid::lock;
use super::lanes::{each_lane, first_lane};
use super::locate::{Home, Object};
use super::registers::{Row, lanes_where};
use crate::hazards::clock::{Agent, Engine};
use crate::hazards::shadow::{CHUNK, Cell, Conflict, Judge, Shadow, Stamp};
use crate::memory::region::byte_mask;

impl Warp<'_> {
    /// Makes an access with `touch` and records it, under one lock so that no other comes between.
    #[inline(always)]
    pub(super) fn judged(
        &self,
        shadow: &Shadow,
        object: &Object,
        access: Access,
        addresses: &Row,
        lanes: u32,
        touch: &mut dyn FnMut(u32) -> u32,
    ) -> Result<u32, Fault> {
        let (block, first_thread, origin) =
            (self.block(), self.first_thread() as usize, object.origin);
        let stamp = Stamp::new(block, self.common.now, Agent::default(), self.pc, access.strength);
        let chunk_of = |address: u64| address.wrapping_sub(origin) as usize / (4 * CHUNK);
        let (mut changed, mut untouched) = (0, lanes);
        for (mut remaining, known) in self.state.order.classes(lanes) {
            let is_shared = !matches!(object.home, Home::Global(_));
            let proxy_fence = matches!(access.by, By::Proxy(_))
                .then_some(self.common.proxy_fences[usize::from(is_shared)]);
            let judge = Judge {
                clock: &known.clock,
                own: known.clock.view(block),
                cluster: self.common.blocks(),
                is_shared,
                proxy_fence,
                meeting: self.state.pending.meeting,
            };
            while remaining != 0 {
                let first = addresses[first_lane(remaining)];
                // Only an access by one lane is long enough to pass the end of a chunk.
                let part = if remaining.is_power_of_two() {
                    remaining
                } else {
                    remaining
                        & lanes_where(addresses, |address| chunk_of(address) == chunk_of(first))
                };
                for chunk in chunk_of(first)..=chunk_of(first + access.size as u64 - 1) {
                    let mut cells = lock(&shadow.0[chunk]);
                    cells.resize(CHUNK, Cell::default());
                    if untouched & part != 0 {
                        changed |= touch(part);
                        untouched &= !part;
                    }
                    for lane in each_lane(part) {
                        let thread = Agent::new(Engine::Thread, first_thread + lane);
                        let agent = match access.by {
                            By::Each(engine) => Agent::new(engine, first_thread + lane),
                            By::Proxy(agent) | By::Agent(agent) => agent,
                        };
                        let offset = (addresses[lane] - origin) as usize;
                        let (mut at, end) = (
                            offset.max(4 * CHUNK * chunk),
                            (offset + access.size).min(4 * CHUNK * (chunk + 1)),
                        );
                        while at < end {
                            let (cell, new) = (
                                &mut cells[at / 4 % CHUNK],
                                stamp.by(agent, byte_mask(at, end - at)),
                            );
                            let verdict = match access.kind {
                                Kind::Read => judge.read(cell, new, thread),
                                kind => judge.write(
                                    cell,
                                    new,
                                    thread,
                                    kind == Kind::Update || changed >> lane & 1 != 0,
                                    kind == Kind::Swap,
                                ),
                            };
                            verdict.map_err(|conflict| {
                                self.race(lane, access, origin + at as u64, &conflict)
                            })?;
                            at = (at | 3) + 1;
                        }
                    }
                }
                remaining &= !part;
            }
        }
        Ok(changed)
    }

    #[cold]
    #[inline(never)]
    fn race(&self, lane: usize, access: Access, address: u64, conflict: &Conflict) -> Fault {
        let Conflict { earlier, is_write, needs_proxy_fence } = *conflict;
        let (noun, thread) = (if is_write { "write" } else { "read" }, earlier.agent.thread());
        let other = match thread.map(|thread| self.grid.name_of(earlier.block, thread)) {
            Some(name) if earlier.agent.is_thread() => format!("a {noun} by {name}"),
            Some(name) => format!("an asynchronous {noun} that {name} started"),
            None => format!("the {noun} of an asynchronous copy"),
        };
        let help = match () {
            () if needs_proxy_fence => {
                "put `fence.proxy.async` after the write, before the barrier that leads here"
            }
            () if !earlier.agent.is_thread() => {
                "wait for the asynchronous operation first, and then tell other threads through a barrier"
            }
            () if earlier.strength() > 0 && access.strength > 0 => {
                "give both accesses a scope that holds both threads"
            }
            () if !self.common.blocks().contains(&earlier.block) => {
                "blocks are ordered only by a release and an acquire of scope `.gpu`; a fence before an atomic is a release, and one after it an acquire"
            }
            () if earlier.block != self.block() => {
                "put `barrier.cluster.arrive` and `barrier.cluster.wait` between the two"
            }
            () if thread.is_some_and(|thread| thread / 32 == self.first_thread() / 32) => {
                "the threads of a warp do not run in step; put `bar.warp.sync` between the two"
            }
            () => "put a barrier such as `bar.sync` between the two",
        };
        let message = format!(
            "{} races with {other}: at {}",
            access.kind.noun(),
            self.describe(lane, access.memory, address)
        );
        Fault::new(Code::Race, lane, message)
            .with_related(self.span_of(earlier.step()), format!("the other access is this {noun}"))
            .with_help(help)
    }
}
