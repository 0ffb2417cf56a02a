//! Tensor maps, and the copies that they describe.

use super::Update;
use super::async_copy::{CLUSTER, Ending, Route};
use crate::TensorMap;
use crate::host::tensor_map::Tensor;
use crate::instructions::prelude::*;

list!(CpAsyncBulkTensor CpReduceAsyncBulkTensor TensormapReplace TensormapCpFenceproxy);

const GLOBAL: Memory = Memory::Space(Space::Global);

/// A copy between a box of a tensor and shared memory.
struct BoxCopy {
    map: Pointer,
    coordinates: Vec<Slot>,
    shared: Pointer,
    is_load: bool,
    /// Whether the coordinates are a column and four rows.
    has_rows: bool,
    op: Option<Op>,
}

impl BoxCopy {
    fn new(
        step: &mut Decoder<'_>,
        mode: Option<TensorMode>,
        map: &Operand,
        coordinates: &Operand,
        shared: Pointer,
    ) -> Decoded<Self> {
        let has_rows = match mode {
            None | Some(TensorMode::Tile) => false,
            Some(TensorMode::TileGather4 | TensorMode::TileScatter4) => true,
            Some(mode) => return Unsupported::of(format_args!("`{}`", mode.word())),
        };
        Ok(Self {
            map: step.bare_address(map)?,
            coordinates: step.inputs(coordinates)?,
            shared,
            is_load: false,
            has_rows,
            op: None,
        })
    }

    fn tensor(&self, warp: &mut Warp<'_>, lane: usize) -> Result<Tensor, Fault> {
        let (mut map, address) = (TensorMap([0; 128]), warp.addresses(self.map)?[lane]);
        warp.read_bytes(
            Access::read(self.map.memory(), 128).aligned(MAP_ALIGN),
            address,
            &mut map.0,
        )?;
        map.decode(if self.has_rows { 2 } else { self.coordinates.len() }).map_err(
            |(is_missing, what)| match is_missing {
                true => Fault::unsupported(lane, what),
                false => Fault::new(Code::Trap, lane, what),
            },
        )
    }

    /// The address of each row of the box. `None` for one outside the tensor.
    fn rows(&self, tensor: &Tensor, starts: &[i64]) -> Vec<Option<u64>> {
        let mut rows = vec![Some(tensor.address)];
        for (dimension, start) in tensor.dimensions.iter().zip(starts).skip(1) {
            let indices = if self.has_rows {
                starts[1..].to_vec()
            } else {
                (*start..).take(dimension.boxed as usize).step_by(dimension.step as usize).collect()
            };
            let offset = |index: i64| {
                u64::try_from(index)
                    .ok()
                    .filter(|index| *index < dimension.size)
                    .map(|index| index.wrapping_mul(dimension.stride))
            };
            // A box that is larger than all shared memory is out of bounds before these run out.
            rows = indices
                .into_iter()
                .flat_map(|index| {
                    rows.iter().map(move |row| Some((*row)?.wrapping_add(offset(index)?)))
                })
                .take(1 << 16)
                .collect();
        }
        rows
    }

    fn run(&self, warp: &mut Warp<'_>, lane: usize, route: &Route) -> Result<u64, Fault> {
        let (tensor, start) = (self.tensor(warp, lane)?, warp.addresses(self.shared)?[lane]);
        let starts = self
            .coordinates
            .iter()
            .map(|slot| setting(warp, *slot, lane).map(|bits| i64::from(bits as i32)))
            .collect::<Result<Vec<_>, _>>()?;
        let (inner, size) = (&tensor.dimensions[0], tensor.dimensions[0].stride as i64);
        warp.require_aligned(Access::read(CLUSTER, 16).aligned(128), &[start; 32])?;
        if starts[0] * size % 16 != 0 {
            return Err(Fault::new(
                Code::Misaligned,
                lane,
                format!(
                    "a box must start at a multiple of 16 bytes in its rows, not at {}",
                    starts[0] * size
                ),
            ));
        }
        let (update, mut at) =
            (self.op.map(|op| Update::new(op, tensor.element, !tensor.flushes)), start);
        for row in self.rows(&tensor, &starts) {
            for first in (starts[0] * size..).take(inner.boxed as usize * size as usize).step_by(16)
            {
                let length = if row.is_none() || first < 0 {
                    0
                } else {
                    (inner.size as i64 * size - first).clamp(0, 16) as usize
                };
                let (global, shared, mut bytes) = (
                    row.unwrap_or(0).wrapping_add_signed(first),
                    tensor.swizzle.apply(at),
                    [0; 16],
                );
                if self.is_load {
                    if length > 0 {
                        warp.read_bytes(
                            Access::read(GLOBAL, 16).by(route.read),
                            global,
                            &mut bytes[..length],
                        )?;
                    }
                    route.put(warp, self.shared.memory(), shared, (&bytes, false), None)?;
                } else if length > 0 {
                    let is_undefined = warp.read_bytes(
                        Access::read(self.shared.memory(), 16).by(route.read),
                        shared,
                        &mut bytes[..length],
                    )?;
                    route.put(warp, GLOBAL, global, (&bytes[..length], is_undefined), update)?;
                }
                at += 16;
            }
        }
        Ok(at - start)
    }
}

/// Parameters are laid out from an offset that depends on the GPU, so more than this cannot be asked of one.
const MAP_ALIGN: u64 = 16;

impl Execute for CpAsyncBulkTensor {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([
            (self.override_global_address, "`.override`"),
            (self.report.is_some(), "a report"),
            (self.cta_group == Some(CtaGroup::CtaGroup2), "`.cta_group::2`"),
        ])?;
        let shared = self.dst.as_ref().or(self.src.as_ref()).map_or_else(
            || Unsupported::of("a copy without shared memory"),
            |shared| step.address(shared),
        )?;
        let copy = BoxCopy {
            is_load: self.dst.is_some(),
            ..BoxCopy::new(step, self.mode, &self.tensor_map, &self.coords, shared)?
        };
        let ending = Ending::new(step, self.mbar.as_ref(), self.cta_mask.as_ref())?;
        step.run(move |warp| ending.run(warp, &|warp, lane, route| copy.run(warp, lane, route)))
    }
}

impl Execute for CpReduceAsyncBulkTensor {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.override_global_address, "`.override`")])?;
        let (shared, ending) = (step.address(&self.src)?, Ending::new(step, None, None)?);
        let copy = BoxCopy {
            op: Some(self.op),
            ..BoxCopy::new(step, self.mode, &self.tensor_map, &self.coords, shared)?
        };
        step.run(move |warp| ending.run(warp, &|warp, lane, route| copy.run(warp, lane, route)))
    }
}

impl Execute for TensormapReplace {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let ordinal = self.ord.as_ref().map_or(Ok(0), |ord| step.constant(ord))? as usize;
        let Some(place) = self
            .field
            .filter(|_| self.alloc_class.is_none())
            .and_then(|field| TensorMap::place(field, ordinal))
        else {
            return Unsupported::of("this field");
        };
        let (map, value) = (step.address(&self.addr)?, step.input_or_zero(&self.new_val)?);
        step.run(move |warp| {
            warp.store(
                Pointer { offset: map.offset.wrapping_add(place.start as u64), ..map },
                place.len(),
                value,
            )
        })
    }
}

impl Execute for TensormapCpFenceproxy {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (to, from, scope) = (step.address(&self.dst)?, step.address(&self.src)?, self.scope);
        step.together(move |warp| {
            let (lane, mut bytes) = (warp.first(), [0; 128]);
            warp.order_lanes(warp.active);
            warp.only(1 << lane, |warp| {
                let is_undefined = warp.read_bytes(
                    Access::read(from.memory(), 128),
                    warp.addresses(from)?[lane],
                    &mut bytes,
                )?;
                warp.write_bytes(
                    Access::write(to.memory(), 128),
                    warp.addresses(to)?[lane],
                    &bytes,
                    is_undefined,
                )
            })?;
            warp.order_lanes(warp.active);
            warp.fence(Sem::Release, scope);
            Ok(())
        })
    }
}
