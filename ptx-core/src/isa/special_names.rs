//! The special registers as an enum.

use super::modifier::Modifier;

/// Which special register a name stands for. Each variant is its name in camel case: `ClusterCtaid` is `%cluster_ctaid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Special {
    Tid,
    Ntid,
    Laneid,
    Warpid,
    Nwarpid,
    Ctaid,
    Nctaid,
    Smid,
    Nsmid,
    Gridid,
    IsExplicitCluster,
    Clusterid,
    Nclusterid,
    ClusterCtaid,
    ClusterNctaid,
    ClusterCtarank,
    ClusterNctarank,
    LanemaskEq,
    LanemaskLe,
    LanemaskLt,
    LanemaskGe,
    LanemaskGt,
    Clock,
    ClockHi,
    Clock64,
    Globaltimer,
    GlobaltimerLo,
    GlobaltimerHi,
    ReservedSmemOffsetBegin,
    ReservedSmemOffsetEnd,
    ReservedSmemOffsetCap,
    TotalSmemSize,
    AggrSmemSize,
    DynamicSmemSize,
    CurrentGraphExec,
    Perctamemoryoffset,
    Perctamemorysize,
    LocalityDomainId,
    LocalityDomainSupplementalSm,
    /// `%pm0` to `%pm7`.
    Pm(u32),
    /// `%pm0_64` to `%pm7_64`.
    Pm64(u32),
    /// `%envreg0` to `%envreg31`.
    Envreg(u32),
    /// `%reserved_smem_offset_0` and `%reserved_smem_offset_1`.
    ReservedSmemOffset(u32),
    /// One that a vendor's set declares: its name, and for a range its number in that.
    Vendor(&'static str, Option<u32>),
}

impl Special {
    /// A vendor's register as a value of the vendor's own enum, whose variants are named like the registers.
    ///
    /// ```
    /// use ptx_instructions::{ptx, resolved::Special};
    ///
    /// #[ptx]
    /// pub enum AcmeRegister {
    ///     AcmeCore,
    ///     AcmeLane,
    /// }
    ///
    /// assert_eq!(Special::Vendor("%acme_lane", None).vendor(), Some(AcmeRegister::AcmeLane));
    /// ```
    pub fn vendor<M: Modifier>(self) -> Option<M> {
        let Self::Vendor(name, _) = self else { return None };
        M::from_index(M::WORDS.iter().position(|word| word.get(1..) == name.get(1..))?)
    }

    pub(crate) fn member(self, member: Option<u32>) -> Self {
        match (self, member) {
            (Self::Envreg(_), Some(number)) => Self::Envreg(number),
            (Self::ReservedSmemOffset(_), Some(number)) => Self::ReservedSmemOffset(number),
            (Self::Vendor(name, _), _) => Self::Vendor(name, member),
            _ => self,
        }
    }
}
