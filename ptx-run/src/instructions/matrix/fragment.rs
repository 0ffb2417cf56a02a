//! The elements of matrices, and how the threads of a warp share them.

use crate::instructions::prelude::*;

/// The type of an element, with the bits that it takes.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub(super) bits: u32,
    int: Int,
    float: Option<Float>,
    /// The unused bits below it.
    shift: u32,
    saturates: bool,
}

impl Number {
    pub(super) fn of(ty: Type) -> Self {
        Self { bits: ty.bits(), int: Int::of(ty), float: Float::of(ty), shift: 0, saturates: false }
    }

    /// The same where it has a whole byte.
    pub(super) fn padded(self) -> Self {
        Self { bits: 8, shift: if self.bits == 4 { 2 } else { 0 }, ..self }
    }

    pub(super) fn saturating(self, saturates: bool) -> Self {
        Self {
            saturates,
            float: self.float.map(|float| Float { satfinite: saturates, ..float }),
            ..self
        }
    }

    pub(super) fn decode(self, bits: u64) -> f64 {
        self.float.map_or_else(
            || self.int.extend(bits) as i64 as f64,
            |float| float.read(bits >> self.shift),
        )
    }

    pub(super) fn encode(self, value: f64) -> u64 {
        self.float.map_or_else(
            || self.int.fit(value as i128, self.saturates) & self.int.mask,
            |float| float.write(value),
        )
    }
}

/// A matrix by rows. Both factors of a product have their k along a row.
pub(super) struct Table {
    pub(super) values: Vec<f64>,
    pub(super) columns: usize,
    /// For each row of a factor, whether any of it is undefined.
    pub(super) undefined: Vec<bool>,
}

impl Table {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        Self { values: vec![0.0; rows * columns], columns, undefined: vec![false; rows] }
    }

    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub(super) fn at(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.values[row * self.columns + column]
    }

    /// Adds the product of two factors, a term at a time.
    pub(super) fn accumulate(
        &mut self,
        a: &Self,
        b: &Self,
        add_term: impl Fn(f64, f64, f64) -> f64,
    ) {
        for (at, sum) in self.values.iter_mut().enumerate() {
            *sum = a
                .row(at / self.columns)
                .iter()
                .zip(b.row(at % self.columns))
                .fold(*sum, |sum, (a, b)| add_term(*a, *b, sum));
        }
    }
}

/// One matrix in the registers of a warp.
#[derive(Clone)]
pub(super) struct Fragment {
    pub(super) slots: Vec<Slot>,
    pub(super) number: Number,
    pub(super) matrix: Matrix,
    /// As a [`Table`] has them.
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Fragment {
    pub(super) fn new(
        slots: Vec<Slot>,
        number: Number,
        matrix: Matrix,
        [m, n, k]: [u32; 3],
    ) -> Self {
        let (rows, columns) = match matrix {
            Matrix::A => (m, k),
            Matrix::B => (n, k),
            _ => (m, n),
        };
        Self { slots, number, matrix, rows: rows as usize, columns: columns as usize }
    }

    pub(super) fn per_register(&self) -> usize {
        (32 / self.number.bits).max(1) as usize
    }

    /// The row and the column of a lane's element. Four lanes share each row of a tile of eight rows.
    pub(super) fn place(&self, lane: usize, element: usize) -> (usize, usize) {
        let run =
            if matches!(self.matrix, Matrix::A | Matrix::B) { self.per_register() } else { 2 };
        let (tile, down, across) = (element / run, self.rows / 8, self.columns / (4 * run));
        let (row, column) = if self.matrix == Matrix::B {
            (tile / across % down, tile % across)
        } else {
            (tile % down, tile / down % across)
        };
        (8 * row + lane / 4, (4 * column + lane % 4) * run + element % run)
    }

    /// Each element of a lane with its value.
    pub(super) fn elements(
        &self,
        warp: &Warp<'_>,
        lane: usize,
    ) -> impl Iterator<Item = (usize, f64)> {
        let (each, number) = (self.per_register(), self.number);
        let value = move |at: usize| {
            number
                .decode(warp.get(self.slots[at / each], lane) >> ((at % each) as u32 * number.bits))
        };
        (0..self.slots.len() * each).map(move |at| (at, value(at)))
    }

    pub(super) fn set(
        &self,
        warp: &mut Warp<'_>,
        lane: usize,
        mut value: impl FnMut(usize) -> f64,
    ) {
        let (each, number) = (self.per_register(), self.number);
        for (at, slot) in self.slots.iter().enumerate() {
            let bits = (0..each).fold(0, |all, part| {
                all | number.encode(value(at * each + part)) << (part as u32 * number.bits)
            });
            warp.set(*slot, lane, bits);
        }
    }

    pub(super) fn read(&self, warp: &Warp<'_>) -> Table {
        let mut table = Table::new(self.rows, self.columns);
        for lane in 0..32 {
            for (at, value) in self.elements(warp, lane) {
                let place = self.place(lane, at);
                *table.at(place) = value;
                table.undefined[place.0] |=
                    warp.state.registers.undefined(self.slots[at / self.per_register()]) >> lane
                        & 1
                        != 0;
            }
        }
        table
    }

    pub(super) fn write(&self, warp: &mut Warp<'_>, mut table: Table) {
        (0..32).for_each(|lane| self.set(warp, lane, |at| *table.at(self.place(lane, at))));
    }

    /// A sum is undefined where what it started from was, or its row or its column of a factor.
    pub(super) fn inherit(
        &self,
        warp: &mut Warp<'_>,
        start: Option<&Self>,
        factors: Option<[&Table; 2]>,
    ) {
        let factors = factors.filter(|both| both.iter().any(|each| each.undefined.contains(&true)));
        for (at, slot) in self.slots.iter().enumerate().filter(|_| warp.grid.is_checked) {
            let source = start
                .map_or(Slot::ZERO, |start| start.slots[at * start.slots.len() / self.slots.len()]);
            let is_spoilt = |[a, b]: [&Table; 2], lane| {
                let (row, column) = self.place(lane, at * self.per_register());
                a.undefined[row]
                    || b.undefined[column..][..self.per_register()].iter().all(|each| *each)
            };
            let spoilt = factors.map_or(0, |both| {
                (0..32).fold(0, |all, lane| all | u32::from(is_spoilt(both, lane)) << lane)
            });
            let registers = &mut warp.state.registers;
            let origin = if spoilt == 0 { registers.origin(source, warp.pc) } else { warp.pc };
            registers.mark(*slot, u32::MAX, registers.undefined(source) | spoilt, origin);
            registers.taints[slot.index()].is_computed = true;
        }
    }
}

pub(super) fn sizes(shape: Shape) -> [u32; 3] {
    [shape.m(), shape.n(), shape.k()]
}

/// Describes an instruction that needs all 32 lanes.
pub(super) fn whole_warp(
    step: &mut Decoder<'_>,
    run: impl Fn(&mut Warp<'_>) -> Result<(), Fault> + Send + Sync + 'static,
) -> Meaning {
    step.spread = Spread::Own;
    step.together(move |warp| match warp.active {
        u32::MAX => run(warp),
        lanes => Err(Fault::new(
            Code::Divergence,
            warp.first(),
            format!("this needs all 32 lanes of a warp, and only lanes {lanes:#010x} are there"),
        )),
    })
}

/// The same for one that touches memory for each other's lanes, and so orders them.
pub(super) fn collective(
    step: &mut Decoder<'_>,
    run: impl Fn(&mut Warp<'_>) -> Result<(), Fault> + Send + Sync + 'static,
) -> Meaning {
    whole_warp(step, move |warp| {
        warp.order_lanes(u32::MAX);
        run(warp).map(|()| warp.order_lanes(u32::MAX))
    })
}
