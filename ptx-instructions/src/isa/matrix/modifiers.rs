//! The modifiers of the matrix instructions. Values are only ever appended.

use crate::isa::Repeat;
use crate::{Modifier, ptx};

/// The size of a multiplication of an M×K matrix by a K×N matrix.
///
/// ```
/// use ptx_instructions::isa::Shape;
///
/// let shape = Shape::M16n8k32;
/// assert_eq!((shape.m(), shape.n(), shape.k()), (16, 8, 32));
/// ```
#[ptx{"{
    .m8n8k4, .m8n8k16, .m8n8k32, .m8n8k128, .m8n32k16, .m16n16k8, .m16n16k16, .m32n8k16,
    .m16n8k4, .m16n8k8, .m16n8k16, .m16n8k32, .m16n8k64, .m16n8k128, .m16n8k256,
    .m64n{8..=256 by 8}k8, .m64n{8..=256 by 8}k16, .m64n{8..=256 by 8}k32, .m64n{8..=256 by 8}k64,
    .m64n{8..=32 by 8}k256, .m64n{48..=256 by 16}k256
}"}]
#[non_exhaustive]
pub enum Shape {}

impl Shape {
    /// The rows of A, C and D.
    pub fn m(self) -> u32 {
        number(self.word(), 0)
    }

    /// The columns of B, C and D.
    pub fn n(self) -> u32 {
        number(self.word(), 1)
    }

    /// The columns of A and the rows of B.
    pub fn k(self) -> u32 {
        number(self.word(), 2)
    }
}

/// The rows and columns of a matrix that is moved as a whole.
#[ptx("{ .m8n8, .m8n16, .m16n8, .m16n16 }")]
#[non_exhaustive]
pub enum TileShape {}

/// Whether the elements of a row or those of a column are adjacent.
#[ptx("{ .row, .col }")]
#[non_exhaustive]
pub enum Layout {}

/// A matrix of `D = A * B + C`.
#[ptx("{ .a, .b, .c, .d }")]
#[non_exhaustive]
pub enum Matrix {}

/// The family of element types that a multiplication takes.
#[ptx{"{
    .kind::f16, .kind::tf32, .kind::f8f6f4, .kind::i8, .kind::ti16,
    .kind::mxf8f6f4, .kind::mxf4, .kind::mxf4nvf4
}"}]
#[non_exhaustive]
pub enum MmaKind {}

/// How many scale factors a row has, or how many elements share one.
#[ptx("{ .scale_vec::1X, .scale_vec::2X, .scale_vec::4X, .block16, .block32 }")]
#[non_exhaustive]
pub enum ScaleVector {}

/// That matrix A is sparse, and what its metadata promises.
#[ptx("{ .sp, .sp::ordered_metadata }")]
#[non_exhaustive]
pub enum Sparse {}

/// How many elements are kept of each group: `.sp::2:4` keeps two of four.
#[ptx{"{
    .sp::1:2, .sp::1:4, .sp::1:8, .sp::1:16, .sp::2:4, .sp::2:8, .sp::2:16, .sp::4:8, .sp::4:16
}"}]
#[non_exhaustive]
pub enum SparseRatio {}

impl SparseRatio {
    /// The elements that are kept of each group.
    pub fn kept(self) -> u32 {
        number(self.word(), 0)
    }

    /// The elements of a group.
    pub fn group(self) -> u32 {
        number(self.word(), 1)
    }
}

impl Repeat {
    /// The number of times: 4 for `.x4`.
    pub fn count(self) -> u32 {
        number(self.word(), 0)
    }
}

/// The number at this position among those in a word.
fn number(word: &str, position: usize) -> u32 {
    word.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .nth(position)
        .unwrap_or(0)
}
