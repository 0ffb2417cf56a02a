//! Barriers and fences.

use crate::hazards::order::releases;
use crate::instructions::prelude::*;
use crate::program::decoder::Described;
use crate::program::step::{Action, Barrier};

list!(BarrierSync BarrierArrive BarrierRed BarrierClusterArrive BarrierClusterWait Fence FenceProxy Membar MembarProxy);

fn barrier(
    step: &mut Decoder<'_>,
    number: &Operand,
    threads: Option<&Operand>,
    is_aligned: bool,
    waits: bool,
    reduction: Option<(Op, Slot, Slot)>,
) -> Meaning {
    let (number, threads) =
        (step.input(number)?, threads.map(|threads| step.input(threads)).transpose()?);
    Ok(Described(Action::Barrier(Box::new(Barrier {
        number,
        threads,
        waits,
        is_aligned,
        reduction,
    }))))
}

impl Execute for BarrierSync {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        barrier(
            step,
            &self.a,
            self.b.as_ref(),
            self.aligned || self.opcode == BarrierSyncOpcode::Bar,
            true,
            None,
        )
    }
}

impl Execute for BarrierArrive {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        barrier(
            step,
            &self.a,
            Some(&self.b),
            self.aligned || self.opcode == BarrierArriveOpcode::Bar,
            false,
            None,
        )
    }
}

impl Execute for BarrierRed {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let reduction = (self.op, step.output(&self.d)?, step.input(&self.c)?);
        barrier(
            step,
            &self.a,
            self.b.as_ref(),
            self.aligned || self.opcode == BarrierRedOpcode::Bar,
            true,
            Some(reduction),
        )
    }
}

impl Execute for BarrierClusterArrive {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let is_release = self.sem.is_none_or(releases);
        let arrive = move |warp: &mut Warp<'_>| warp.arrive_in_cluster(is_release);
        if self.aligned { step.together(arrive) } else { step.run(arrive) }
    }
}

impl Execute for BarrierClusterWait {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let wait = |warp: &mut Warp<'_>| {
            warp.wait_in_cluster();
            Ok(())
        };
        if self.aligned { step.together(wait) } else { step.run(wait) }
    }
}

/// A fence between threads, between proxies, or both.
fn fence(
    step: &mut Decoder<'_>,
    order: Option<(Sem, Scope)>,
    is_async: bool,
    space: Option<Space>,
) -> Meaning {
    step.run(move |warp| {
        order.inspect(|(sem, scope)| warp.fence(*sem, *scope));
        if is_async {
            warp.fence_proxies(space);
        }
        Ok(())
    })
}

impl Execute for Fence {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        fence(step, Some((self.sem.unwrap_or(Sem::AcqRel), self.scope)), false, None)
    }
}

impl Execute for FenceProxy {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let is_async = self.proxy_kind == Some(Proxy::Async)
            || self.direction == Some(ProxyDirection::AsyncGeneric);
        fence(step, self.sem.zip(self.scope), is_async, self.space)
    }
}

impl Execute for Membar {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        fence(
            step,
            Some((Sem::Sc, if self.level == MembarLevel::Cta { Scope::Cta } else { Scope::Sys })),
            false,
            None,
        )
    }
}

impl Execute for MembarProxy {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        fence(step, None, self.proxy_kind == Proxy::Async, None)
    }
}
