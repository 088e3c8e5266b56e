//! Records that are written sixteen at a time, and read back in any order.
//!
//! A page holds 64 records. With AVX-512, one float of all 64 fits in four registers, and two
//! permutations pick any sixteen. Elsewhere each record's floats lie together, to be loaded and transposed.

use bytemuck::{cast_slice, cast_slice_mut};

use super::gather::{Records, store_rows};
use super::native::{Picker, picks_from_registers};
use super::prelude::*;
use super::{Bits, Float, LANES, Stored, first_lane};
use crate::pages::Pages;

/// How many records a page holds.
pub(crate) const PAGE: usize = 64;

/// A row of four floats, each as its value in one record and how much more it is in two others.
type Differences = [[Stored<f32>; 3]; 4];

#[derive(Default)]
pub(crate) struct Table {
    floats: Pages<f32>,
    /// A record is so many rows of four floats.
    rows: usize,
}

impl Table {
    /// Makes room for records of so many floats. What the table held is lost.
    pub fn reshape(&mut self, pages: usize, floats: usize) {
        self.rows = floats.div_ceil(4);
        if self.floats.len() < pages * PAGE * 4 * self.rows {
            self.floats = Pages::new(pages * PAGE * 4 * self.rows);
        }
    }

    /// Writes one row of the sixteen records from `first`, which is a multiple of sixteen.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, row: usize, columns: [Float<S>; 4]) {
        if picks_from_registers(columns[0].simd) {
            let start = self.reader().column_start(first / PAGE, 4 * row) + first % PAGE;
            let floats = &mut self.floats[start..][..3 * PAGE + LANES];
            for (index, column) in columns.into_iter().enumerate() {
                column.store_slice(&mut floats[index * PAGE..][..LANES]);
            }
        } else {
            store_rows(columns, &mut cast_slice_mut(&mut self.floats)[first * self.rows + row..], self.rows);
        }
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        Reader { floats: &self.floats, rows: self.rows }
    }
}

/// A table's memory, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    floats: &'a [f32],
    rows: usize,
}

impl Reader<'_> {
    /// One float of one record.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, record: usize, float: usize) -> f32 {
        let apart = self.column_start(record / PAGE, float) + record % PAGE;
        self.floats[if picks_from_registers(simd) { apart } else { record * 4 * self.rows + float }]
    }

    /// The first row of a record of the first page, for each lane.
    #[inline(always)]
    pub fn first_rows<S: Simd>(&self, records: Bits<S>) -> [Float<S>; 4] {
        let Some(picker) = Picker::new(records) else {
            return Records::new(cast_slice(self.floats), records * self.rows as u32, 1).row(0);
        };
        let columns = &self.floats.as_chunks().0[..4];
        [
            picker.pick(&columns[0]),
            picker.pick(&columns[1]),
            picker.pick(&columns[2]),
            picker.pick(&columns[3]),
        ]
    }

    /// Fills `count` floats of `rows`, or a few more, each with its value in each lane's first record, and how much more it is in the
    /// other two. A lane's three records lie in one page, and `page` is the first lane's.
    #[inline(always)]
    pub fn differences<S: Simd>(
        &self,
        [a, b, c]: [Bits<S>; 3],
        page: u32,
        rows: &mut [Differences],
        count: usize,
    ) {
        let simd = a.simd;
        let (Some(first), Some(second), Some(third)) = (Picker::new(a), Picker::new(b), Picker::new(c))
        else {
            return self.transposed_differences([a, b, c], &mut rows[..count.div_ceil(4)]);
        };
        let (floats, columns) = (&mut rows.as_flattened_mut()[..count], self.floats.as_chunks::<PAGE>().0);
        let (pages, columns) =
            (a >> PAGE.ilog2(), |page: u32| &columns[page as usize * 4 * self.rows..][..count]);

        // Most groups lie in one page, so all lanes take the first one's values before any are put right.
        for (float, column) in floats.iter_mut().zip(columns(page)) {
            let [a, b, c] = [first.pick(column), second.pick(column), third.pick(column)];
            float[0].store(a);
            float[1].store(b - a);
            float[2].store(c - a);
        }
        let mut pending = pages.simd_ne(page);
        while let Some(leader) = first_lane(pending) {
            let lanes = pages.simd_eq(pages[leader]);
            for (float, column) in floats.iter_mut().zip(columns(pages[leader])) {
                let [a, b, c] = [first.pick(column), second.pick(column), third.pick(column)];
                for (stored, value) in float.iter_mut().zip([a, b - a, c - a]) {
                    stored.store(lanes.select(value, stored.load(simd)));
                }
            }
            pending &= !lanes;
        }
    }

    /// The same, where all lanes have the same records.
    #[inline(always)]
    pub fn alike_differences<S: Simd>(&self, simd: S, records: [u32; 3], floats: &mut [[Stored<f32>; 3]]) {
        let [a, b, c] = records.map(|record| record as usize);
        if picks_from_registers(simd) {
            for (float, column) in
                floats.iter_mut().zip(self.floats[self.column_start(a / PAGE, 0)..].as_chunks::<PAGE>().0)
            {
                splat_differences(simd, float, [column[a % PAGE], column[b % PAGE], column[c % PAGE]]);
            }
        } else {
            let [a, b, c] = [a, b, c].map(|record| &self.floats[record * 4 * self.rows..][..floats.len()]);
            for (index, float) in floats.iter_mut().enumerate() {
                splat_differences(simd, float, [a[index], b[index], c[index]]);
            }
        }
    }

    #[inline(always)]
    fn transposed_differences<S: Simd>(&self, [a, b, c]: [Bits<S>; 3], floats: &mut [Differences]) {
        let (table, stride, rows) = (cast_slice(self.floats), self.rows as u32, floats.len());
        let records = [
            Records::new(table, a * stride, rows),
            Records::new(table, b * stride, rows),
            Records::new(table, c * stride, rows),
        ];
        for (row, floats) in floats.iter_mut().enumerate() {
            // Iterating over arrays of vectors by value can copy them through memory.
            for (float, value) in floats.iter_mut().zip(&records[0].row(row)) {
                float[0].store(*value);
            }
            for corner in 1..3 {
                for (float, value) in floats.iter_mut().zip(&records[corner].row(row)) {
                    float[corner].store(*value - float[0].load(a.simd));
                }
            }
        }
    }

    #[inline(always)]
    fn column_start(&self, page: usize, float: usize) -> usize {
        (page * 4 * self.rows + float) * PAGE
    }
}

#[inline(always)]
fn splat_differences<S: Simd>(simd: S, [first, second, third]: &mut [Stored<f32>; 3], [a, b, c]: [f32; 3]) {
    first.store(Float::splat(simd, a));
    second.store(Float::splat(simd, b) - a);
    third.store(Float::splat(simd, c) - a);
}
