//! A tensor map. NVIDIA keeps the layout of its 128 bytes to itself, so this one is ours.

use ptx_instructions::isa::TensormapReplaceField as Field;
use ptx_instructions::{Code, Diagnostic, Span, Type};

use super::arguments::Buffer;
use super::launch::bad_launch;
use crate::number::from_bytes;

/// The types of element, by their number in `tensormap.replace`. The second `.f32` flushes in a reduction.
const ELEMENTS: [Type; 11] = [
    Type::U8,
    Type::U16,
    Type::U32,
    Type::S32,
    Type::U64,
    Type::S64,
    Type::F16,
    Type::F32,
    Type::F32,
    Type::F64,
    Type::Bf16,
];

/// How the pieces of 16 bytes in each row of a box are shuffled in shared memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names give the length of a row")]
pub enum Swizzle {
    #[default]
    None,
    Bytes32,
    Bytes64,
    Bytes128,
}

impl Swizzle {
    pub(crate) fn bytes(self) -> u64 {
        16 << self as u64
    }

    /// Where the byte that would be at this address of shared memory lies.
    pub(crate) fn apply(self, address: u64) -> u64 {
        address ^ (address >> 3 & (self.bytes() - 16))
    }
}

/// What `cuTensorMapEncodeTiled` makes: a tensor in global memory, and the box that one copy moves.
///
/// Pass it as an argument, or upload its [bytes](Self::to_bytes).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TensorMap(pub(crate) [u8; 128]);

/// A map as a copy needs it. The first dimension is the innermost.
pub(crate) struct Tensor {
    pub(crate) address: u64,
    pub(crate) element: Type,
    pub(crate) flushes: bool,
    pub(crate) swizzle: Swizzle,
    pub(crate) dimensions: Vec<Dimension>,
}

pub(crate) struct Dimension {
    pub(crate) size: u64,
    /// In bytes.
    pub(crate) stride: u64,
    pub(crate) boxed: u64,
    pub(crate) step: u64,
}

impl TensorMap {
    /// A dense tensor with these sizes, of which a copy moves a box of those sizes. The first is the innermost.
    ///
    /// # Errors
    /// There is no such type of element, or the numbers of sizes differ or are not 1 to 5. A copy tests the rest.
    pub fn new(
        buffer: Buffer,
        element: Type,
        sizes: &[u32],
        boxed: &[u32],
    ) -> Result<Self, Diagnostic> {
        let number = ELEMENTS
            .iter()
            .position(|each| *each == element)
            .ok_or_else(|| bad_launch(format!("a tensor map has no elements of {element}")))?;
        if !(1..=5).contains(&sizes.len()) || sizes.len() != boxed.len() {
            return Err(bad_launch("a tensor has 1 to 5 dimensions, and its box as many"));
        }
        let map = Self([0; 128])
            .with(Field::GlobalAddress, [buffer.address()])
            .with(Field::Rank, [sizes.len() as u64 - 1])
            .with(Field::Elemtype, [number as u64]);
        let strides = sizes.iter().scan(u64::from(element.bits() / 8), |stride, size| {
            *stride = stride.saturating_mul((*size).into());
            Some(*stride)
        });
        let [sizes, boxed] = [sizes, boxed].map(|all| all.iter().map(|each| u64::from(*each)));
        Ok(map
            .with(Field::GlobalStride, strides)
            .with(Field::GlobalDim, sizes)
            .with(Field::BoxDim, boxed)
            .steps(&[1; 5]))
    }

    /// The same with these distances in bytes, for each dimension but the first.
    #[must_use]
    pub fn strides(self, bytes: &[u64]) -> Self {
        self.with(Field::GlobalStride, bytes.iter().copied())
    }

    /// The same with only every so many elements of each dimension in the box.
    #[must_use]
    pub fn steps(self, elements: &[u32]) -> Self {
        self.with(Field::ElementStride, elements.iter().map(|each| u64::from(*each)))
    }

    /// The same with a swizzle.
    #[must_use]
    pub fn swizzle(self, swizzle: Swizzle) -> Self {
        self.with(Field::SwizzleMode, [swizzle as u64])
    }

    /// The same, if a copy would take it.
    ///
    /// # Errors
    /// It is beyond a limit of CUDA, or asks for what is not implemented.
    pub fn checked(self) -> Result<Self, Diagnostic> {
        self.decode(self.get(Field::Rank, 0) as usize + 1).map(|_| self).map_err(
            |(is_missing, what)| match is_missing {
                true => Diagnostic::error(
                    Code::CannotRun,
                    Span::default(),
                    format!("{what} is not implemented"),
                ),
                false => bad_launch(what),
            },
        )
    }

    /// As a kernel reads it.
    pub fn to_bytes(self) -> [u8; 128] {
        self.0
    }

    /// The bytes that hold one value of a field, if it has that many.
    pub(crate) fn place(field: Field, ordinal: usize) -> Option<std::ops::Range<usize>> {
        let (start, size, count) = match field {
            Field::GlobalAddress => (0, 8, 1),
            Field::GlobalStride => (8, 8, 4),
            Field::GlobalDim => (40, 4, 5),
            Field::BoxDim => (60, 4, 5),
            Field::ElementStride => (80, 4, 5),
            Field::Rank => (100, 4, 1),
            Field::Elemtype => (104, 4, 1),
            Field::InterleaveLayout => (108, 4, 1),
            Field::SwizzleMode => (112, 4, 1),
            Field::SwizzleAtomicity => (116, 4, 1),
            Field::FillMode => (120, 4, 1),
            _ => return None,
        };
        (ordinal < count).then(|| start + ordinal * size..start + (ordinal + 1) * size)
    }

    fn with(mut self, field: Field, values: impl IntoIterator<Item = u64>) -> Self {
        for (place, value) in (0..).map_while(|ordinal| Self::place(field, ordinal)).zip(values) {
            self.0[place.clone()].copy_from_slice(&value.to_le_bytes()[..place.len()]);
        }
        self
    }

    fn get(&self, field: Field, ordinal: usize) -> u64 {
        Self::place(field, ordinal).map_or(0, |place| from_bytes(&self.0[place]))
    }

    /// An error is either what is not implemented, or what is wrong.
    pub(crate) fn decode(&self, rank: usize) -> Result<Tensor, (bool, &'static str)> {
        let number = self.get(Field::Elemtype, 0) as usize;
        let element =
            *ELEMENTS.get(number).ok_or((true, "a tensor of `.tf32` or of packed elements"))?;
        let swizzles = [Swizzle::None, Swizzle::Bytes32, Swizzle::Bytes64, Swizzle::Bytes128];
        let swizzle = *swizzles
            .get(self.get(Field::SwizzleMode, 0) as usize)
            .ok_or((true, "a swizzle of 96 bytes"))?;
        let (address, bytes) = (self.get(Field::GlobalAddress, 0), u64::from(element.bits() / 8));
        let dimension = |at: usize| Dimension {
            size: self.get(Field::GlobalDim, at),
            stride: at.checked_sub(1).map_or(bytes, |at| self.get(Field::GlobalStride, at)),
            boxed: self.get(Field::BoxDim, at),
            // The innermost dimension has no step of its own.
            step: if at == 0 { 1 } else { self.get(Field::ElementStride, at) },
        };
        let dimensions: Vec<_> = (0..rank).map(dimension).collect();
        let row = dimensions[0].boxed * bytes;
        Err(if self.get(Field::Rank, 0) + 1 != rank as u64 {
            (
                false,
                "the tensor map has another number of dimensions, or was not made by this machine",
            )
        } else if dimensions
            .iter()
            .any(|each| !(1..=256).contains(&each.boxed) || !(1..=8).contains(&each.step))
        {
            (false, "each size of a tensor map's box is 1 to 256, and each step 1 to 8")
        } else if dimensions[1..].iter().fold(address | row, |all, each| all | each.stride) % 16
            != 0
        {
            (
                false,
                "the address and the strides of a tensor, and a row of its box, are multiples of 16 bytes",
            )
        } else if swizzle != Swizzle::None && row != swizzle.bytes() {
            (row < swizzle.bytes(), "a box whose rows have another length than its swizzle")
        } else if [Field::InterleaveLayout, Field::SwizzleAtomicity, Field::FillMode]
            .iter()
            .any(|field| self.get(*field, 0) != 0)
        {
            (true, "a tensor map with interleaving, a fill of NaN or larger atoms")
        } else {
            return Ok(Tensor { address, element, flushes: number == 8, swizzle, dimensions });
        })
    }
}
