//! Where in the code each lane of a warp is.

pub(crate) fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// The lowest of some lanes.
pub(crate) fn first_lane(lanes: u32) -> usize {
    lanes.trailing_zeros() as usize % 32
}

/// Each value that some of these lanes have, with those lanes.
pub(crate) fn by_value<T: PartialEq>(
    mut lanes: u32,
    value_of: impl Fn(usize) -> T,
) -> impl Iterator<Item = (T, u32)> {
    std::iter::from_fn(move || {
        let value = value_of(each_lane(lanes).next()?);
        let alike =
            each_lane(lanes).fold(0, |all, lane| all | u32::from(value_of(lane) == value) << lane);
        lanes &= !alike;
        Some((value, alike))
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Ready,
    /// It lets the others run first, and goes on in the warp's next turn.
    Yielded,
    /// It waits at its step for other lanes of the warp.
    Gathering,
    /// The whole warp waits for other warps.
    AtBarrier,
}

/// Lanes at one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Group {
    pub(super) state: State,
    pub(super) pc: u32,
    pub(super) lanes: u32,
}

/// Sorted so that the last is the next to run: the ready one at the lowest step. That is where paths join again.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Groups(pub(super) Vec<Group>);

impl Groups {
    #[inline(always)]
    pub(super) fn place(&mut self, state: State, pc: u32, lanes: u32) {
        if lanes == 0 {
            return;
        }
        let at = self.0.iter().take_while(|group| (group.state, group.pc) > (state, pc)).count();
        match self.0.get_mut(at) {
            Some(group) if (group.state, group.pc) == (state, pc) => group.lanes |= lanes,
            Some(_) => self.0.insert(at, Group { state, pc, lanes }),
            None => self.0.push(Group { state, pc, lanes }),
        }
    }

    /// The step of the next group to run.
    #[inline(always)]
    pub(super) fn next_step(&self) -> Option<u32> {
        self.0.last().filter(|group| group.state == State::Ready).map(|group| group.pc)
    }

    #[inline(always)]
    pub(super) fn take(&mut self, state: State) -> Option<Group> {
        let at = self.0.iter().rposition(|group| group.state == state)?;
        if at + 1 == self.0.len() { self.0.pop() } else { Some(self.0.remove(at)) }
    }

    pub(super) fn having(&self, state: State) -> impl Iterator<Item = Group> {
        self.0.iter().rev().copied().filter(move |group| group.state == state)
    }

    /// Takes these lanes out of their groups.
    pub(super) fn remove(&mut self, lanes: u32) {
        self.0.retain_mut(|group| {
            group.lanes &= !lanes;
            group.lanes != 0
        });
    }
}
