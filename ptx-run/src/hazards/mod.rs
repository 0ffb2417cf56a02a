//! Races and undefined values. They watch the machine, and what an instruction computes knows nothing of them.
//!
//! Races are found with vector clocks, as in FastTrack: each word remembers its last write and one read, and an access
//! is a race if its thread's clock does not cover them. So a run also finds races that its own schedule did not show.
//! Where the record is too small to be sure, the detector stays silent. It can miss a race, and should never invent one.

pub(crate) mod clock;
pub(crate) mod order;
pub(crate) mod shadow;
pub(crate) mod undefined;
