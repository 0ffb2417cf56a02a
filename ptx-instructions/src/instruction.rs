//! The standard instruction set.

use crate::isa::*;
use crate::ptx;

/// An instruction of NVIDIA's ISA. Each variant holds the struct of the same name from [`isa`](crate::isa).
#[ptx]
#[non_exhaustive]
pub enum Instruction {
    // Arithmetic, comparison, logic and conversion

    // Control flow, stack, video and the rest
    Exit(Box<Exit>),

    // Loads, stores, atomics and caches
    Ld(Box<Ld>),
    Ldu(Box<Ldu>),
    St(Box<St>),
    StAsync(Box<StAsync>),
    StBulk(Box<StBulk>),
    Atom(Box<Atom>),
    Red(Box<Red>),
    RedAsync(Box<RedAsync>),
    Prefetch(Box<Prefetch>),
    Prefetchu(Box<Prefetchu>),
    Applypriority(Box<Applypriority>),
    ApplypriorityAsyncBulk(Box<ApplypriorityAsyncBulk>),
    Discard(Box<Discard>),
    CreatepolicyRange(Box<CreatepolicyRange>),
    CreatepolicyFractional(Box<CreatepolicyFractional>),
    CreatepolicyCvt(Box<CreatepolicyCvt>),

    // Barriers, fences and warp collectives
    BarrierSync(Box<BarrierSync>),
    BarrierArrive(Box<BarrierArrive>),
    BarrierRed(Box<BarrierRed>),
    BarWarpSync(Box<BarWarpSync>),
    BarrierClusterArrive(Box<BarrierClusterArrive>),
    BarrierClusterWait(Box<BarrierClusterWait>),
    Griddepcontrol(Box<Griddepcontrol>),
    ClusterlaunchcontrolTryCancel(Box<ClusterlaunchcontrolTryCancel>),
    ClusterlaunchcontrolQueryCancel(Box<ClusterlaunchcontrolQueryCancel>),
    MbarrierInit(Box<MbarrierInit>),
    MbarrierInval(Box<MbarrierInval>),
    MbarrierExpectTx(Box<MbarrierExpectTx>),
    MbarrierCompleteTx(Box<MbarrierCompleteTx>),
    MbarrierArrive(Box<MbarrierArrive>),
    MbarrierArriveDrop(Box<MbarrierArriveDrop>),
    MbarrierTestWait(Box<MbarrierTestWait>),
    MbarrierTryWait(Box<MbarrierTryWait>),
    MbarrierPendingCount(Box<MbarrierPendingCount>),
    MbarrierCheckLayout(Box<MbarrierCheckLayout>),
    Fence(Box<Fence>),
    FenceProxy(Box<FenceProxy>),
    Membar(Box<Membar>),
    MembarProxy(Box<MembarProxy>),
    TensormapCpFenceproxy(Box<TensormapCpFenceproxy>),
    Shfl(Box<Shfl>),
    Vote(Box<Vote>),
    Match(Box<Match>),
    Redux(Box<Redux>),
    Elect(Box<Elect>),
    Activemask(Box<Activemask>),

    // Asynchronous copies, multimem and fabric
    CpAsync(Box<CpAsync>),
    CpAsyncCommitGroup(Box<CpAsyncCommitGroup>),
    CpAsyncWaitGroup(Box<CpAsyncWaitGroup>),
    CpAsyncWaitAll(Box<CpAsyncWaitAll>),
    CpAsyncMbarrierArrive(Box<CpAsyncMbarrierArrive>),
    CpAsyncBulk(Box<CpAsyncBulk>),
    CpReduceAsyncBulk(Box<CpReduceAsyncBulk>),
    CpAsyncBulkPrefetch(Box<CpAsyncBulkPrefetch>),
    CpAsyncBulkCommitGroup(Box<CpAsyncBulkCommitGroup>),
    CpAsyncBulkWaitGroup(Box<CpAsyncBulkWaitGroup>),
    MultimemLdReduce(Box<MultimemLdReduce>),
    MultimemSt(Box<MultimemSt>),
    MultimemRed(Box<MultimemRed>),
    MultimemStAsync(Box<MultimemStAsync>),
    MultimemRedAsync(Box<MultimemRedAsync>),
    MultimemCpAsyncBulk(Box<MultimemCpAsyncBulk>),
    MultimemCpReduceAsyncBulk(Box<MultimemCpReduceAsyncBulk>),

    // Textures and surfaces

    // Matrices
}

#[cfg(target_pointer_width = "64")]
const _: () = assert!(size_of::<Instruction>() <= 16);
