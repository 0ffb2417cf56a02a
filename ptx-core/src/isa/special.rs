//! The predefined registers, such as `%tid`.

use super::gate::{Gate, since};
use super::ty::Type;
use super::ty::Type::{B32, Pred, U32, U64};

/// A special register, or a numbered run of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct SpecialRegister {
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
        scalar(name, ty, gates).divergent().volatile()
    }

    const fn divergent(self) -> Self {
        Self { divergent: true, ..self }
    }

    const fn volatile(self) -> Self {
        Self { volatile: true, ..self }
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

const fn scalar(name: &'static str, ty: Type, gates: &'static [Gate]) -> SpecialRegister {
    SpecialRegister {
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
    scalar("%tid", U32, &[since!(1, 0)]).vector().divergent(),
    scalar("%ntid", U32, &[since!(1, 0)]).vector(),
    scalar("%laneid", U32, &[since!(1, 3)]).divergent(),
    scalar("%warpid", U32, &[since!(1, 3)]).place(),
    scalar("%nwarpid", U32, &[since!(2, 0, "sm_20")]),
    scalar("%ctaid", U32, &[since!(1, 0)]).vector(),
    scalar("%nctaid", U32, &[since!(1, 0)]).vector(),
    scalar("%smid", U32, &[since!(1, 3)]).place(),
    scalar("%nsmid", U32, &[since!(2, 0, "sm_20")]),
    scalar("%gridid", U64, &[since!(1, 0)]),
    scalar("%is_explicit_cluster", Pred, &[since!(7, 8, "sm_90")]),
    scalar("%clusterid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar("%nclusterid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar("%cluster_ctaid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar("%cluster_nctaid", U32, &[since!(7, 8, "sm_90")]).vector(),
    scalar("%cluster_ctarank", U32, &[since!(7, 8, "sm_90")]),
    scalar("%cluster_nctarank", U32, &[since!(7, 8, "sm_90")]),
    scalar("%lanemask_eq", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar("%lanemask_le", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar("%lanemask_lt", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar("%lanemask_ge", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar("%lanemask_gt", U32, &[since!(2, 0, "sm_20")]).divergent(),
    scalar("%clock", U32, &[since!(1, 0)]).divergent().volatile(),
    scalar("%clock_hi", U32, &[since!(5, 0, "sm_20")]).divergent().volatile(),
    scalar("%clock64", U64, &[since!(2, 0, "sm_20")]).divergent().volatile(),
    scalar("%pm0", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar("%pm1", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar("%pm2", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar("%pm3", U32, &[since!(1, 3)]).divergent().volatile(),
    scalar("%pm4", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar("%pm5", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar("%pm6", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar("%pm7", U32, &[since!(3, 0, "sm_20")]).divergent().volatile(),
    scalar("%pm0_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm1_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm2_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm3_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm4_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm5_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm6_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    scalar("%pm7_64", U64, &[since!(4, 0, "sm_50")]).divergent().volatile(),
    // The manual says 2.1, but ptxas takes it in every version.
    scalar("%envreg", B32, &[since!(1, 0)]).run(32),
    scalar("%globaltimer", U64, &[since!(3, 1, "sm_30")]).divergent().volatile(),
    scalar("%globaltimer_lo", U32, &[since!(3, 1, "sm_30")]).divergent().volatile(),
    scalar("%globaltimer_hi", U32, &[since!(3, 1, "sm_30")]).divergent().volatile(),
    scalar("%reserved_smem_offset_begin", B32, &[since!(7, 6, "sm_80")]),
    scalar("%reserved_smem_offset_end", B32, &[since!(7, 6, "sm_80")]),
    scalar("%reserved_smem_offset_cap", B32, &[since!(7, 6, "sm_80")]),
    scalar("%reserved_smem_offset_", B32, &[since!(7, 6, "sm_80")]).run(2),
    scalar("%total_smem_size", U32, &[since!(4, 1, "sm_20")]),
    scalar("%aggr_smem_size", U32, &[since!(8, 1, "sm_90")]),
    scalar("%dynamic_smem_size", U32, &[since!(4, 1, "sm_20")]),
    scalar("%current_graph_exec", U64, &[since!(8, 0, "sm_50")]),
    SpecialRegister {
        needs_cta_memory: true,
        ..scalar("%perctamemoryoffset", U64, &[since!(9, 4, "sm_80")])
    },
    SpecialRegister {
        needs_cta_memory: true,
        ..scalar("%perctamemorysize", U32, &[since!(9, 4, "sm_80")])
    },
    scalar("%locality_domain_id", U32, &[since!(9, 5, "sm_100")]).volatile(),
    scalar("%locality_domain_supplemental_sm", U32, &[since!(9, 5, "sm_100")]).volatile(),
];
