//! Loading a different address for each lane.
//!
//! Gather instructions are slow on many processors. Loading four neighbours for each lane and then
//! transposing is faster everywhere.

use fearless_simd::{f32x4, u64x8};

use super::native::{join, prefetch, quarters, zip_quarters};
use super::prelude::*;
use super::{Bits, Float, Int, LANES};

/// Four numbers that belong to one lane.
pub(crate) type Row = [f32; 4];

/// For each lane, a few consecutive rows of a table.
pub(crate) struct Records<'a, S: Simd> {
    table: &'a [Row],
    rows: usize,
    /// Counted in half rows, since addressing can scale by eight bytes but not by sixteen.
    starts: Bits<S>,
}

impl<'a, S: Simd> Records<'a, S> {
    /// The `rows` rows from each lane's index on. A record that would pass the end is moved back.
    #[inline(always)]
    pub fn new(table: &'a [Row], index: Bits<S>, rows: usize) -> Self {
        let last = table.len().checked_sub(rows).expect("the table has a record").min(u32::MAX as usize / 2);
        Self { table, rows, starts: index.min(last as u32) << 1 }
    }

    /// The columns of one row of each record.
    #[inline(always)]
    pub fn row(&self, row: usize) -> [Float<S>; 4] {
        assert!(row < self.rows);
        let (halves, starts) =
            (self.table.as_ptr().wrapping_add(row).cast::<[f32; 2]>(), in_memory(&self.starts));
        transposed(
            #[inline(always)]
            |lane| {
                // SAFETY: `new` left room for `rows` rows after every start, and `row` is one of them.
                f32x4::load_array_ref(self.starts.simd, unsafe {
                    &*halves.add(starts[lane] as usize).cast::<Row>()
                })
            },
        )
    }
}

/// `table[index]` for each lane. An index outside the table reads the last value.
#[inline(always)]
pub(crate) fn look_up<S: Simd>(table: &[u32], index: Int<S>) -> Bits<S> {
    Entries::new(table, index).load()
}

/// As [`look_up`], in two steps. It is faster where other work comes between them.
pub(crate) struct Entries<'a, S: Simd> {
    table: &'a [u32],
    indices: Bits<S>,
}

impl<'a, S: Simd> Entries<'a, S> {
    #[inline(always)]
    pub fn new(table: &'a [u32], index: Int<S>) -> Self {
        let last = table.len().checked_sub(1).expect("the table has a value");
        Self { table, indices: index.bitcast::<Bits<S>>().min(last as u32) }
    }

    #[inline(always)]
    pub fn load(&self) -> Bits<S> {
        let mut values = [0; LANES];
        for (value, &index) in values.iter_mut().zip(in_memory(&self.indices)) {
            // SAFETY: `new` kept every index within the table.
            *value = unsafe { *self.table.get_unchecked(index as usize) };
        }
        Bits::load_array(self.indices.simd, values)
    }
}

/// Keeps the compiler from picking each lane out of a register, which is slower than loading it.
#[inline(always)]
fn in_memory<S: Simd>(lanes: &Bits<S>) -> &[u32; LANES] {
    std::hint::black_box(&**lanes)
}

/// For each lane, 2x2 values of a picture.
pub(crate) struct Squares<'a, S: Simd> {
    /// The picture from its first row, and from its second.
    rows: [&'a [u32]; 2],
    starts: Bits<S>,
}

impl<'a, S: Simd> Squares<'a, S> {
    /// The squares whose top left is at each lane's index. One that would pass the end is moved back.
    #[inline(always)]
    pub fn new(picture: &'a [u32], stride: usize, index: Bits<S>) -> Self {
        let rows = [picture, &picture[stride..]];
        let last = rows[1].len().checked_sub(2).expect("the picture has a square");
        Self { rows, starts: index.min(last as u32) }
    }

    /// The left and right values of one row of each square.
    #[inline(always)]
    pub fn row(&self, row: usize) -> [Bits<S>; 2] {
        let (first, starts) = (self.rows[row].as_ptr(), in_memory(&self.starts));
        let pair = |lane: usize| {
            // SAFETY: `new` left two values after every start, even in the shorter slice.
            unsafe { first.add(starts[lane] as usize).cast::<u64>().read_unaligned() }
        };
        let simd = self.starts.simd;
        let early: Float<S> = u64x8::load_array(
            simd,
            [pair(0), pair(1), pair(4), pair(5), pair(8), pair(9), pair(12), pair(13)],
        )
        .bitcast();
        let late: Float<S> = u64x8::load_array(
            simd,
            [pair(2), pair(3), pair(6), pair(7), pair(10), pair(11), pair(14), pair(15)],
        )
        .bitcast();
        let (even, odd) = zip_quarters(early, late);
        let (left, right) = zip_quarters(even, odd);
        [left.bitcast(), right.bitcast()]
    }

    /// Starts loading what the block below this one is likely to need.
    #[inline(always)]
    pub fn prefetch_below(&self) {
        let starts = in_memory(&self.starts);
        let ahead = 2 * (starts[12] as isize - starts[0] as isize);
        for (lane, row) in [(0, 0), (3, 1), (5, 0), (6, 1), (9, 0), (10, 1), (12, 0), (15, 1)] {
            prefetch(
                self.starts.simd,
                self.rows[row].as_ptr().wrapping_offset(ahead + starts[lane] as isize),
            );
        }
    }
}

/// Writes each lane's row, `stride` rows apart.
#[inline(always)]
pub(crate) fn store_rows<S: Simd>(columns: [Float<S>; 4], table: &mut [Row], stride: usize) {
    let table = &mut table[..=(LANES - 1) * stride];
    for (first, rows) in transpose_quarters(columns).into_iter().enumerate() {
        for (quarter, row) in quarters(rows).into_iter().enumerate() {
            row.store_array(&mut table[(first + 4 * quarter) * stride]);
        }
    }
}

#[inline(always)]
fn transposed<S: Simd>(row: impl Fn(usize) -> f32x4<S>) -> [Float<S>; 4] {
    transpose_quarters([
        join([row(0), row(4), row(8), row(12)]),
        join([row(1), row(5), row(9), row(13)]),
        join([row(2), row(6), row(10), row(14)]),
        join([row(3), row(7), row(11), row(15)]),
    ])
}

/// Transposes the 4x4 matrix that the vectors hold in each of their quarters.
#[inline(always)]
fn transpose_quarters<S: Simd>([a, b, c, d]: [Float<S>; 4]) -> [Float<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_quarters(a, c), zip_quarters(b, d));
    let ((x, y), (z, w)) = (zip_quarters(ac_low, bd_low), zip_quarters(ac_high, bd_high));
    [x, y, z, w]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::vectorized;

    const INDICES: [u32; LANES] = [3, 0, 9, 9, 1, 7, 2, 8, 4, 6, 5, 0, 1, 10, u32::MAX, 2];

    #[test]
    fn rows_come_back_as_columns_and_stray_indices_stay_inside() {
        let table: Vec<Row> = (0..10).map(|row| [0.0, 0.1, 0.2, 0.3].map(|part| row as f32 + part)).collect();
        let mut stored = [[0.0; 4]; LANES];
        vectorized!(simd => store_rows(Records::new(&table, Bits::load_array(simd, INDICES), 1).row(0), &mut stored, 1));
        assert_eq!(stored, INDICES.map(|index| table[index.min(9) as usize]));
    }

    #[test]
    fn squares_are_in_reading_order() {
        let picture: Vec<u32> = (0..17).collect();
        let got = vectorized!(simd => {
            let squares = Squares::new(&picture, 5, Bits::load_array(simd, INDICES));
            [squares.row(0), squares.row(1)].concat().iter().map(|values| **values).collect::<Vec<_>>()
        });
        assert_eq!(got, [0, 1, 5, 6].map(|offset| INDICES.map(|index| index.min(10) + offset)));
    }
}
