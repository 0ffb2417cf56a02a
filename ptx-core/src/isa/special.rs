//! The predefined registers, such as `%tid`.

use super::gate::{Gate, since};
use super::special_names::Special::{self, *};
use super::ty::Type;
use super::ty::Type::{B32, Pred, U32, U64};

/// A special register, or a numbered run of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct SpecialRegister {
    /// For a run, its first member.
    pub which: Special,
    pub name: &'static str,
    pub ty: Type,
    /// Whether it is a `.v4` with the components `.x` to `.w`.
    pub vector: bool,
    /// `Some(n)` for the names `name0` to `name(n-1)`.
    pub count: Option<u32>,
    pub gates: &'static [Gate],
    /// Whether a kernel that reads it must ask for memory with `.minperctamemory`.
    pub needs_cta_memory: bool,
    /// Whether the threads of a warp may read different values.
    pub divergent: bool,
    /// Whether a thread may read another value each time.
    pub volatile: bool,
    /// Whether that is only because it tells where the thread runs, and a thread can be moved.
    pub tells_place: bool,
}

impl SpecialRegister {
    /// A scalar register, as a vendor set declares one. Nothing is known of its value.
    pub const fn new(name: &'static str, ty: Type, gates: &'static [Gate]) -> Self {
        scalar(Vendor(name, None), name, ty, gates).divergent().volatile()
    }

    const fn divergent(self) -> Self {
        Self { divergent: true, ..self }
    }

    const fn volatile(self) -> Self {
        Self { volatile: true, ..self }
    }

    /// The same with one value in all threads of a warp.
    #[must_use]
    pub const fn uniform(self) -> Self {
        Self { divergent: false, ..self }
    }

    /// The same with a value that never changes within a thread.
    #[must_use]
    pub const fn steady(self) -> Self {
        Self { volatile: false, ..self }
    }

    const fn place(self) -> Self {
        Self { tells_place: true, ..self.volatile() }
    }

    /// The same as a `.v4`.
    #[must_use]
    pub const fn vector(self) -> Self {
        Self { vector: true, ..self }
    }

    /// The same as a numbered run.
    #[must_use]
    pub const fn run(self, count: u32) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Whether old code may read it at this width, which it had in early versions of the ISA.
    pub(crate) fn once_had(&self, bits: u32) -> bool {
        matches!(
            (self.name, bits),
            ("%tid" | "%ntid" | "%ctaid" | "%nctaid", 16) | ("%gridid", 16 | 32)
        )
    }

    /// Whether this is its name, or that of a member of its run.
    pub fn is_named(&self, name: &str) -> bool {
        match (name.strip_prefix(self.name), self.count) {
            (Some(rest), None) => rest.is_empty(),
            (Some(rest), Some(count)) => {
                rest.parse().is_ok_and(|index: u32| index < count && index.to_string() == rest)
            }
            (None, _) => false,
        }
    }
}

const fn scalar(
    which: Special,
    name: &'static str,
    ty: Type,
    gates: &'static [Gate],
) -> SpecialRegister {
    SpecialRegister {
        which,
        name,
        ty,
        vector: false,
        count: None,
        gates,
        needs_cta_memory: false,
        divergent: false,
        volatile: false,
        tells_place: false,
    }
}

/// NVIDIA's special register of this name.
pub(crate) fn find(name: &str) -> Option<&'static SpecialRegister> {
    if may_be_named(name.as_bytes()) { search(name) } else { None }
}

/// A quick test that the registers of compilers fail, such as `%r1` and `%rd1`. Among the special
/// ones, only `%pm0` looks like those.
pub(crate) fn may_be_named(name: &[u8]) -> bool {
    matches!(name, [b'%', b'p', b'm', ..] | [b'%', _, _, b'_'..=b'z', ..])
}

fn search(name: &str) -> Option<&'static SpecialRegister> {
    STANDARD.iter().find(|register| register.is_named(name))
}

/// NVIDIA's.
pub const STANDARD: &[SpecialRegister] = &[
    scalar(Tid, "%tid", U32, &[since!(1, 0)]).vector().divergent(),
    scalar(Ntid, "%ntid", U32, &[since!(1, 0)]).vector(),
    scalar(Laneid, "%laneid", U32, &[since!(1, 3)]).divergent(),
    scalar(Warpid, "%warpid", U32, &[since!(1, 3)]).place(),
    scalar(Nwarpid, "%nwarpid", U32, &[since!(2, 0, "sm_20")]),
    scalar(Ctaid, "%ctaid", U32, &[since!(1, 0)]).vector(),
    scalar(Nctaid, "%nctaid", U32, &[since!(1, 0)]).vector(),
    scalar(Smid, "%smid", U32, &[since!(1, 3)]).place(),
    scalar(Nsmid, "%nsmid", U32, &[since!(2, 0, "sm_20")]),
    scalar(Gridid, "%gridid", U64, &[since!(1, 0)]),
    scalar(IsExplicitCluster, "%is_explicit_cluster", Pred, &[since!(7, 8, "sm_90")]),
    scalar(Clusterid, "%clusterid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar(Nclusterid, "%nclusterid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar(ClusterCtaid, "%cluster_ctaid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar(ClusterNctaid, "%cluster_nctaid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar(ClusterCtarank, "%cluster_ctarank", U32, &[since!(7, 8, "sm_90")]),
    scalar(ClusterNctarank, "%cluster_nctarank", U32, &[since!(7, 8, "sm_90")]),
    scalar(LanemaskEq, "%lanemask_eq", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar(LanemaskLe, "%lanemask_le", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar(LanemaskLt, "%lanemask_lt", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar(LanemaskGe, "%lanemask_ge", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar(LanemaskGt, "%lanemask_gt", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar(Clock, "%clock", U32, &[since!(1, 0)]).divergent().volatile(),
    scalar(ClockHi, "%clock_hi", U32, &[since!(5, 0, "sm_20")]).divergent().volatile(),
    scalar(Clock64, "%clock64", U64, &[since!(2, 0, "sm_20")]).divergent().volatile(),
    scalar(Pm(0), "%pm0", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar(Pm(1), "%pm1", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar(Pm(2), "%pm2", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar(Pm(3), "%pm3", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar(Pm(4), "%pm4", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar(Pm(5), "%pm5", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar(Pm(6), "%pm6", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar(Pm(7), "%pm7", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar(Pm64(0), "%pm0_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(1), "%pm1_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(2), "%pm2_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(3), "%pm3_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(4), "%pm4_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(5), "%pm5_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(6), "%pm6_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar(Pm64(7), "%pm7_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    // The manual says 2.1, but ptxas takes it in every version.
    scalar(Envreg(0), "%envreg", B32, &[since!(1, 0)]).run(32),
    scalar(Globaltimer, "%globaltimer", U64, &[since!(3, 1, "sm_30")]).divergent().volatile(),
    scalar(GlobaltimerLo, "%globaltimer_lo", U32, &[since!(3, 1, "sm_30")]).divergent().volatile(),
    scalar(GlobaltimerHi, "%globaltimer_hi", U32, &[since!(3, 1, "sm_30")]).divergent().volatile(),
    scalar(ReservedSmemOffsetBegin, "%reserved_smem_offset_begin", B32, &[since!(7, 6, "sm_80")]),
    scalar(ReservedSmemOffsetEnd, "%reserved_smem_offset_end", B32, &[since!(7, 6, "sm_80")]),
    scalar(ReservedSmemOffsetCap, "%reserved_smem_offset_cap", B32, &[since!(7, 6, "sm_80")]),
    scalar(ReservedSmemOffset(0), "%reserved_smem_offset_", B32, &[since!(7, 6, "sm_80")]).run(2),
    scalar(TotalSmemSize, "%total_smem_size", U32, &[since!(4, 1, "sm_20")]),
    scalar(AggrSmemSize, "%aggr_smem_size", U32, &[since!(8, 1, "sm_90")]),
    scalar(DynamicSmemSize, "%dynamic_smem_size", U32, &[since!(4, 1, "sm_20")]),
    scalar(CurrentGraphExec, "%current_graph_exec", U64, &[since!(8, 0, "sm_50")]),
    SpecialRegister {
        needs_cta_memory: true,
        ..scalar(Perctamemoryoffset, "%perctamemoryoffset", U64, &[since!(9, 4, "sm_80")])
    },
    SpecialRegister {
        needs_cta_memory: true,
        ..scalar(Perctamemorysize, "%perctamemorysize", U32, &[since!(9, 4, "sm_80")])
    },
    scalar(LocalityDomainId, "%locality_domain_id", U32, &[since!(9, 5, "sm_100")]).volatile(),
    scalar(
        LocalityDomainSupplementalSm,
        "%locality_domain_supplemental_sm",
        U32,
        &[since!(9, 5, "sm_100")],
    )
    .volatile(),
];
