//! The values of the special registers.

use ptx_instructions::resolved::Special;
use rustc_hash::FxHashMap;

use crate::program::meanings::SpecialFunction;

/// How many SMs the machine says that it has.
pub(crate) const SMS: u32 = 132;

/// Where a thread stands in its launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thread {
    /// `%tid`.
    pub index: [u32; 3],
    /// `%ntid`.
    pub block_shape: [u32; 3],
    /// `%ctaid`.
    pub block: [u32; 3],
    /// `%nctaid`.
    pub grid_shape: [u32; 3],
    /// `%cluster_nctaid`.
    pub cluster_shape: [u32; 3],
    /// `%cluster_ctarank`.
    pub rank: u32,
    /// `%warpid`.
    pub warp: u32,
    /// `%laneid`.
    pub lane: u32,
    pub(super) number_of_block: u32,
    pub(super) is_explicit_cluster: bool,
    pub(super) dynamic_shared: u64,
    pub(super) total_shared: u64,
}

type Formula = fn(&Thread, usize) -> u32;

#[derive(Clone)]
pub(crate) enum SpecialValue {
    /// The same in every cluster. With each is the component.
    Fixed(Formula, usize),
    /// The same for all threads of a block.
    OfBlock(Formula, usize),
    Vendor(SpecialFunction, u32),
    /// The time, shifted right by this.
    Time(u32),
    /// The same for the address of the memory in which cooperative groups keep the barrier of a grid.
    Workspace(u32),
}

impl SpecialValue {
    pub(crate) fn new(
        special: Special,
        component: u32,
        own: &FxHashMap<String, SpecialFunction>,
    ) -> Result<Self, String> {
        let fixed = |formula: Formula| Self::Fixed(formula, component as usize);
        let of_block = |formula: Formula| Self::OfBlock(formula, component as usize);
        Ok(match special {
            Special::Vendor(name, member) => Self::Vendor(
                own.get(name).ok_or_else(|| format!("{name} has no value"))?.clone(),
                member.unwrap_or(component),
            ),
            _ if component == 3 => fixed(|_, _| 0),
            Special::Tid => fixed(|thread, axis| thread.index[axis]),
            Special::Ntid => fixed(|thread, axis| thread.block_shape[axis]),
            Special::Ctaid => of_block(|thread, axis| thread.block[axis]),
            Special::Nctaid => fixed(|thread, axis| thread.grid_shape[axis]),
            Special::Laneid => fixed(|thread, _| thread.lane),
            Special::Warpid => fixed(|thread, _| thread.warp),
            Special::Nwarpid => fixed(|_, _| 64),
            Special::Smid => of_block(|thread, _| thread.number_of_block % SMS),
            Special::Nsmid => fixed(|_, _| SMS),
            Special::Gridid => fixed(|_, _| 1),
            Special::IsExplicitCluster => fixed(|thread, _| thread.is_explicit_cluster.into()),
            Special::Clusterid => {
                of_block(|thread, axis| thread.block[axis] / thread.cluster_shape[axis])
            }
            Special::Nclusterid => {
                fixed(|thread, axis| thread.grid_shape[axis] / thread.cluster_shape[axis])
            }
            Special::ClusterCtaid => {
                of_block(|thread, axis| thread.block[axis] % thread.cluster_shape[axis])
            }
            Special::ClusterNctaid => fixed(|thread, axis| thread.cluster_shape[axis]),
            Special::ClusterCtarank => fixed(|thread, _| thread.rank),
            Special::ClusterNctarank => fixed(|thread, _| thread.cluster_shape.iter().product()),
            Special::LanemaskEq => fixed(|thread, _| 1 << thread.lane),
            Special::LanemaskLe => fixed(|thread, _| u32::MAX >> (31 - thread.lane)),
            Special::LanemaskLt => fixed(|thread, _| !(u32::MAX << thread.lane)),
            Special::LanemaskGe => fixed(|thread, _| u32::MAX << thread.lane),
            Special::LanemaskGt => fixed(|thread, _| !(u32::MAX >> (31 - thread.lane))),
            Special::Clock | Special::Clock64 | Special::Globaltimer | Special::GlobaltimerLo => {
                Self::Time(0)
            }
            Special::ClockHi | Special::GlobaltimerHi => Self::Time(32),
            Special::DynamicSmemSize => fixed(|thread, _| thread.dynamic_shared as u32),
            Special::TotalSmemSize | Special::AggrSmemSize => {
                fixed(|thread, _| thread.total_shared as u32)
            }

            Special::Envreg(half @ (1 | 2)) => Self::Workspace(if half == 1 { 32 } else { 0 }),
            // No graph runs, no counter counts, and the driver has set nothing else.
            Special::CurrentGraphExec | Special::Pm(_) | Special::Pm64(_) | Special::Envreg(_) => {
                fixed(|_, _| 0)
            }
            _ => return Err("it reads a special register that is not implemented".to_owned()),
        })
    }
}
