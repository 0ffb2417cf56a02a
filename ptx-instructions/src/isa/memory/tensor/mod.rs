//! Bulk operations on a box of a tensor that a tensor map describes.

use crate::ptx;

/// Declares an operation on the box at `coords` of the tensor that `tensor-map` describes.
///
/// Its lines hold `{.override_extent}` and the operands that then replace the map's own extents.
macro_rules! tensor_operation {
    ($(#[$doc:meta])* $name:ident, $($notation:literal),+) => {
        $(#[$doc])*
        #[$crate::ptx("
            .dim: Geometry = { .1d, .2d, .3d, .4d, .5d };
            .override_extent: ExtentOverride = { .override::global_dim, .override::global_dim_stride };

            tensor-map: .u64|.u32 symbol;
            coords: .s32[.dim] braced;
            sizes: .u16|.u8[.dim] braced with .override_extent;
            lower-strides: .b32[.dim - 1] braced reg with .override::global_dim_stride;
            upper-stride: .u16 reg;

            where .override::global_dim needs .1d;
            where .override::global_dim_stride excludes .1d;

            // It reads the tensor map itself.
            effects: loads(generic);
        ", $($notation),+)]
        #[non_exhaustive]
        pub struct $name;
    };
}

mod copy;
mod fabric;
mod map;

pub use copy::*;
pub use fabric::*;
pub use map::*;

/// How the elements of a box are picked from a tensor and laid out in shared memory.
#[ptx{"{
    .tile, .tile::gather4, .tile::scatter4,
    .im2col, .im2col::w, .im2col::w::128, .im2col_no_offs, .im2col_no_offs::w
}"}]
#[non_exhaustive]
pub enum TensorMode {}

/// Which extents of a tensor map the instruction's operands replace.
#[ptx("{ .override::global_dim, .override::global_dim_stride }")]
#[non_exhaustive]
pub enum ExtentOverride {}
