//! Control flow, and the instructions that only hint.

use crate::instructions::prelude::*;
use crate::program::decoder::Described;
use crate::program::step::Action;

list!(
    Bra BrxIdx Call Ret Exit Trap Brkpt Nanosleep Pmevent Setmaxnreg TraceMark Griddepcontrol Prefetch Prefetchu
    Applypriority ApplypriorityAsyncBulk ApplypriorityAsyncBulkTensor CpAsyncBulkPrefetch CpAsyncBulkPrefetchTensor Discard
    CreatepolicyRange CreatepolicyFractional CreatepolicyCvt WgmmaFence Tcgen05Fence Tcgen05Wait Tcgen05RelinquishAllocPermit
);

impl Execute for Bra {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        Ok(Described(Action::Branch(step.labels(&self.target)?[0])))
    }
}

impl Execute for BrxIdx {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        Ok(Described(Action::Table(step.input(&self.index)?, step.labels(&self.targets)?.into())))
    }
}

impl Execute for Call {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.call()
    }
}

impl Execute for Ret {
    fn execute(&self, _: &mut Decoder<'_>) -> Meaning {
        Ok(Described(Action::Return))
    }
}

impl Execute for Exit {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.exit()
    }
}

impl Execute for Trap {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.run(|warp| Err(Fault::new(Code::Trap, warp.first(), "the kernel traps")))
    }
}

impl Execute for Brkpt {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.run(|warp| {
            Err(Fault::new(Code::Trap, warp.first(), "the kernel stops at a breakpoint"))
        })
    }
}

impl Execute for Nanosleep {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let duration = step.input(&self.t)?;
        step.run(move |warp| {
            warp.tick(warp.get(duration, warp.first()) & low_bits(32));
            Ok(())
        })
    }
}

/// Launches run one after the other, there are no caches, and an asynchronous operation does its work at once.
macro_rules! nothing {
    ($($name:ident)*) => {$(
        impl Execute for $name {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                step.nothing()
            }
        }
    )*};
}

nothing!(
    Pmevent Setmaxnreg TraceMark Griddepcontrol Prefetch Prefetchu Applypriority ApplypriorityAsyncBulk
    ApplypriorityAsyncBulkTensor CpAsyncBulkPrefetch CpAsyncBulkPrefetchTensor Discard WgmmaFence Tcgen05Fence Tcgen05Wait
    Tcgen05RelinquishAllocPermit
);

/// A policy is opaque, and nothing here looks at one.
macro_rules! policies {
    ($($name:ident)*) => {$(
        impl Execute for $name {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                step.depends_on_machine();
                step.each(&self.cache_policy, [], |[]| 0)
            }
        }
    )*};
}

policies!(CreatepolicyRange CreatepolicyFractional CreatepolicyCvt);
