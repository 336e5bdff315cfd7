//! Finds where scores fall among some sorted ones, the rungs, mostly without comparing them.
//!
//! Slot 2i is the gap below rung i, and slot 2i + 1 is the rung itself. The range of scores is cut into many more
//! notches than there are rungs, so most scores fall in a notch with no rung, which tells their slot.

use wide::{
    bytemuck::{cast_mut, cast_ref},
    i32x4, u16x8,
};

use super::{ClassId, Span};

/// Scores are never negative, so their bits sort as they do.
pub type Key = u64;

/// The rows that are placed together. Each step is taken for all of them before the next, with no branch to guess, so
/// that the processor can wait for many cache misses at once.
pub const TILE_ROWS: usize = 1024;
const ROWS_A_MASK: usize = u64::BITS as usize;
/// The rungs that are compared with a score at once. Few buckets hold more.
pub const SENTINELS: usize = 4;
const NOTCHES_A_BUCKET: usize = u32::BITS as usize;

/// The upper half of a key, which is all that decides its notch.
fn coarse(key: Key) -> i32 {
    (key >> 32) as i32
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    /// The first rung that is not below it.
    first_rung: u32,
    /// A bit for each notch that holds a rung, and for all above one that holds several. So a score in any other
    /// notch is above as many of the bucket's rungs as there are bits below its own.
    taken: u32,
}

pub struct Rungs {
    /// Ascending, and followed by sentinels above every score.
    keys: Vec<Key>,
    /// The last two are above every rung.
    buckets: Vec<Bucket>,
    /// A coarse key's distance above the base, shifted, is its notch.
    base: i32,
    shift: u32,
}

impl Rungs {
    /// From distinct keys, ascending.
    #[inline(never)]
    pub fn new(mut keys: Vec<Key>) -> Self {
        // A score of 0, or a few of 1e-300, would stretch the notches out of use. Only such are left below the base.
        let halved =
            |rung: usize, times: i32| keys.get(rung).or(keys.last()).map_or(0, |&key| coarse(key) - (times << 20));
        let floor = halved(1, 6).max(halved(1 + keys.len() / 512, 48));
        let base = keys.first().map_or(0, |&lowest| coarse(lowest).max(floor));
        let range = keys.last().map_or(0, |&top| coarse(top) - base) as usize;
        let shift = (range / NOTCHES_A_BUCKET / (keys.len() + 1)).checked_ilog2().map_or(0, |log| log + 1);
        let mut buckets = vec![Bucket::default(); (range >> shift) / NOTCHES_A_BUCKET + 3];
        for &key in &keys {
            let notch = ((coarse(key) - base).max(0) >> shift) as usize;
            let (taken, bit) = (&mut buckets[notch / NOTCHES_A_BUCKET].taken, 1_u32 << (notch % NOTCHES_A_BUCKET));
            *taken |= bit | (*taken & bit).wrapping_neg();
            buckets[notch / NOTCHES_A_BUCKET + 1].first_rung += 1;
        }
        let mut below = 0;
        for bucket in &mut buckets {
            below += bucket.first_rung;
            bucket.first_rung = below;
        }
        keys.extend([Key::MAX; SENTINELS]);
        Self { keys, buckets, base, shift }
    }

    /// The one after the last rung's is above every score.
    pub fn key(&self, rung: usize) -> Key {
        self.keys[rung]
    }

    /// Places a tile's rows that are not of this class, by their scores for it.
    ///
    /// With many classes nearly all are far below the lowest rung. If `only_counts_far_below`, those are left out of
    /// the placing, and their number is returned.
    pub fn place(&self, tile: &Span, class: usize, only_counts_far_below: bool, placing: &mut Placing) -> u32 {
        placing.take_column(tile, class);
        let least = if only_counts_far_below { coarse(self.keys[0]) } else { 0 };
        let far_below = self.find_notches(tile.truth, class as ClassId, least, placing);
        let unsure = self.look_up(tile.truth.len(), placing);
        self.search(tile, class, unsure, placing);
        far_below
    }

    /// Turns the coarse keys into notches, and marks the rows to place. Returns how many others are below `least`.
    #[inline(never)]
    fn find_notches(&self, truth: &[ClassId], class: ClassId, least: i32, placing: &mut Placing) -> u32 {
        let last = (self.buckets.len() - 2) * NOTCHES_A_BUCKET;
        let ([least, base, last], mut far_below) = ([least, self.base, last as i32].map(i32x4::splat), 0);
        let notches = placing.notches.as_chunks_mut::<{ ROWS_A_MASK / 4 }>().0;
        for ((truth, notches), wanted) in truth.chunks(ROWS_A_MASK).zip(notches).zip(&mut placing.wanted) {
            let mut below = 0;
            for four in notches.iter_mut().rev() {
                below = below << 4 | u64::from(four.simd_lt(least).to_bitmask());
                *four = ((*four - base).max(i32x4::ZERO) >> self.shift).min(last);
            }
            let others = others_than(class, truth);
            far_below += (others & below).count_ones();
            *wanted = others & !below;
        }
        far_below
    }

    /// Gives each marked row the slot that its notch tells, and returns how many are in a notch that is taken.
    #[inline(never)]
    fn look_up(&self, rows: usize, placing: &mut Placing) -> usize {
        let (buckets, notches) = (self.buckets.as_slice(), cast_ref::<_, [u32; TILE_ROWS]>(&placing.notches));
        let (mut placed, mut unsure) = (0, 0);
        for (first_row, &(mut wanted)) in (0..rows).step_by(ROWS_A_MASK).zip(&placing.wanted) {
            while wanted != 0 {
                let row = (first_row + wanted.trailing_zeros() as usize) % TILE_ROWS;
                let Bucket { first_rung, taken } = buckets[notches[row] as usize / NOTCHES_A_BUCKET];
                let up_to_own = taken.wrapping_shl(!notches[row]);
                placing.slots[placed % TILE_ROWS] = (row as u32, 2 * (first_rung + up_to_own.count_ones()));
                placing.unsure[unsure % TILE_ROWS] = placed as u32;
                (placed, unsure, wanted) = (placed + 1, unsure + (up_to_own >> 31) as usize, wanted & (wanted - 1));
            }
        }
        placing.placed = placed;
        unsure
    }

    #[inline(never)]
    fn search(&self, tile: &Span, class: usize, unsure: usize, placing: &mut Placing) {
        let (keys, buckets, width) = (self.keys.as_slice(), self.buckets.as_slice(), tile.width());
        let notches = cast_ref::<_, [u32; TILE_ROWS]>(&placing.notches);
        for &place in &placing.unsure[..unsure] {
            let (row, slot) = &mut placing.slots[place as usize % TILE_ROWS];
            let key = tile.scores[*row as usize * width + class].to_bits();
            let bucket = notches[*row as usize % TILE_ROWS] as usize / NOTCHES_A_BUCKET;
            let mut rung = buckets[bucket].first_rung as usize;
            let next: &[Key; SENTINELS] = keys[rung..rung + SENTINELS].try_into().expect("it is that long");
            let passed: usize = next.iter().map(|&other| usize::from(other < key)).sum();
            rung += passed;
            if passed == SENTINELS {
                rung += keys[rung..buckets[bucket + 1].first_rung as usize].partition_point(|&other| other < key);
            }
            *slot = (2 * rung + usize::from(keys[rung] == key)) as u32;
        }
    }
}

/// A bit for each of these rows that is not of this class.
#[inline(always)]
fn others_than(class: ClassId, truth: &[ClassId]) -> u64 {
    let (eights, rest) = truth.as_chunks::<8>();
    let own = rest.iter().rev().fold(0, |bits, &truth| bits << 1 | u64::from(truth == class));
    let are_own = |&eight| u64::from(u16x8::from_array(eight).simd_eq(u16x8::splat(class)).to_bitmask());
    !eights.iter().rev().fold(own, |bits, eight| bits << 8 | are_own(eight)) & u64::MAX >> (ROWS_A_MASK - truth.len())
}

/// The room in which one column of a tile is placed.
pub struct Placing {
    notches: [i32x4; TILE_ROWS / 4],
    wanted: [u64; TILE_ROWS / ROWS_A_MASK],
    slots: [(u32, u32); TILE_ROWS],
    placed: usize,
    /// Places in `slots`.
    unsure: [u32; TILE_ROWS],
}

impl Placing {
    pub const EMPTY: Self = Self {
        notches: [i32x4::ZERO; TILE_ROWS / 4],
        wanted: [0; TILE_ROWS / ROWS_A_MASK],
        slots: [(0, 0); TILE_ROWS],
        placed: 0,
        unsure: [0; TILE_ROWS],
    };

    #[inline(never)]
    fn take_column(&mut self, tile: &Span, class: usize) {
        let cells = cast_mut::<_, [i32; TILE_ROWS]>(&mut self.notches);
        for (cell, row) in cells.iter_mut().zip(tile.scores.chunks_exact(tile.width())) {
            *cell = coarse(row[class].to_bits());
        }
    }

    /// Each row that was placed, with its slot.
    pub fn slots(&self) -> impl Iterator<Item = (usize, usize)> {
        self.slots[..self.placed].iter().map(|&(row, slot)| (row as usize, slot as usize))
    }
}
