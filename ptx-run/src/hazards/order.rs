//! How the threads of a warp come to know of other threads' accesses: barriers, fences, release and acquire.

use ptx_instructions::{Scope, Sem};
use rustc_hash::FxHashMap;

use super::clock::Clock;

/// A scope as a number: the block, the cluster, or everything.
pub(crate) fn level(scope: Scope) -> usize {
    match scope {
        Scope::Cta => 0,
        Scope::Cluster => 1,
        _ => 2,
    }
}

pub(crate) fn releases(sem: Sem) -> bool {
    matches!(sem, Sem::Release | Sem::AcqRel | Sem::Sc)
}

pub(crate) fn acquires(sem: Sem) -> bool {
    matches!(sem, Sem::Acquire | Sem::AcqRel | Sem::Sc)
}

/// The state of some lanes.
#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    pub(crate) clock: Clock,
    /// For each level, what the last fence made ready for a strong write to pass on.
    pub(crate) released: [Clock; 3],
    /// For each level, what strong reads have seen, which the next fence takes in.
    pub(crate) observed: [Clock; 3],
}

impl Knowledge {
    /// A barrier of a block passes on what fences have prepared too. The memory model does not promise that, but
    /// GPUs do it, and many kernels have their fence before the barrier and one thread's atomic after it.
    pub(crate) fn join(&mut self, other: &Self) {
        self.clock.join(&other.clock);
        for level in 0..3 {
            self.released[level].join(&other.released[level]);
            self.observed[level].join(&other.observed[level]);
        }
    }
}

/// The lanes of a warp in classes that know the same. As a rule there is one.
pub(crate) struct Order(Vec<(u32, Knowledge)>);

impl Default for Order {
    fn default() -> Self {
        Self(vec![(u32::MAX, Knowledge::default())])
    }
}

impl Order {
    pub(crate) fn classes(&self, lanes: u32) -> impl Iterator<Item = (u32, &Knowledge)> {
        self.0
            .iter()
            .map(move |(class, known)| (class & lanes, known))
            .filter(|(class, _)| *class != 0)
    }

    /// All that any of these lanes knows.
    pub(crate) fn gathered(&self, lanes: u32) -> Clock {
        let mut all = Clock::default();
        self.classes(lanes).for_each(|(_, known)| all.join(&known.clock));
        all
    }

    pub(crate) fn change(&mut self, lanes: u32, mut change: impl FnMut(&mut Knowledge)) {
        for at in 0..self.0.len() {
            let (inside, outside) = (self.0[at].0 & lanes, self.0[at].0 & !lanes);
            if inside != 0 {
                if outside != 0 {
                    self.0.push((outside, self.0[at].1.clone()));
                }
                self.0[at].0 = inside;
                change(&mut self.0[at].1);
            }
        }
    }

    /// All lanes now know just this.
    pub(crate) fn replace(&mut self, known: &Knowledge) {
        self.0.clear();
        self.0.push((u32::MAX, known.clone()));
    }

    /// These lanes learn what a clock knows.
    pub(crate) fn learn(&mut self, lanes: u32, clock: &Clock) {
        self.change(lanes, |known| known.clock.join(clock));
        let is_same = |a: &[Clock], b: &[Clock]| a.iter().zip(b).all(|(a, b)| a.is(b));
        self.0.dedup_by(|(lanes, a), (kept, b)| {
            let are_alike = a.clock.is(&b.clock)
                && is_same(&a.released, &b.released)
                && is_same(&a.observed, &b.observed);
            *kept |= if are_alike { *lanes } else { 0 };
            are_alike
        });
    }
}

/// What strong writes have left at each place, for each level and each block or cluster that can see it there.
#[derive(Default)]
pub(crate) struct Messages(FxHashMap<(u64, usize, u32), Clock>);

impl Messages {
    /// `homes` are the thread's block, its cluster, and 0.
    pub(crate) fn post(&mut self, address: u64, homes: [u32; 3], clocks: &[Clock]) {
        for (level, clock) in
            clocks.iter().enumerate().filter(|(_, clock)| !clock.is(&Clock::default()))
        {
            self.0.entry((address, level, homes[level])).or_default().join(clock);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn at(&self, address: u64, homes: [u32; 3], level: usize) -> Option<&Clock> {
        self.0.get(&(address, level, homes[level]))
    }
}
