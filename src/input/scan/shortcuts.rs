//! Finds a known text's code in a few vector instructions, which spares nearly every lookup in a hash map.
//!
//! A text's key is as many vectors as the longest text needs. Its hash picks a slot in a sparse table of codes, and the
//! key that is kept for that code confirms it. A text whose slot another has taken has no shortcut.

use std::{iter::zip, ops::Range};

use wide::{
    bytemuck::{cast, cast_ref},
    u8x16, u64x2,
};

/// The bytes that are read from the start of a text. A text with a shortcut is shorter.
pub const WINDOW: usize = 128;
/// The cells whose keys are made before any is looked up. Two short loops overlap better than one long one.
pub const TILE: usize = 128;
pub const UNKNOWN: u16 = u16::MAX;
const SLOTS_A_TEXT: usize = 32;
const FEWEST_SLOTS: usize = 1 << 12;
const MOST_SLOTS: usize = 1 << 18;

/// From `WINDOW - length` on, it marks the bytes of a text so long.
static KEEP: [[u8; WINDOW]; 2] = [[u8::MAX; WINDOW], [0; WINDOW]];
/// For each length, a vector that is full of it.
static MARKS: [[u8; 16]; WINDOW] = {
    let (mut marks, mut length) = ([[0; 16]; WINDOW], 0);
    while length < WINDOW {
        (marks[length], length) = ([length as u8; 16], length + 1);
    }
    marks
};

/// The last byte is past the text, so it tells the length, and no two texts share a key. One that is too long gets a
/// key that tells no length.
#[inline(always)]
fn write_key(bytes: &[u8], text: Range<usize>, key: &mut [u8x16]) {
    let length = text.end.wrapping_sub(text.start);
    if length >= 16 * key.len() {
        return key.fill(u8x16::splat(u8::MAX));
    }
    let (text, keep) = (&bytes[text.start..][..WINDOW], &KEEP.as_flattened()[WINDOW - length..][..WINDOW]);
    for (part, (&text, &keep)) in key.iter_mut().zip(text.as_chunks().0.iter().zip(keep.as_chunks().0)) {
        *part = u8x16::from_array(text) & u8x16::from_array(keep) ^ u8x16::from_array(MARKS[length]);
    }
}

#[inline(always)]
fn slot_of(key: &[u8x16], shift: u32) -> usize {
    let hash = |&[low, high]: &[u64; 2]| (low ^ high.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift;
    let mix = |sum: u64x2, &part: &u8x16| (sum << 7 ^ sum) + cast::<_, u64x2>(part);
    (if let [only] = key { hash(cast_ref(only)) } else { hash(&key.iter().fold(u64x2::ZERO, mix).to_array()) }) as usize
}

pub struct Shortcuts {
    /// Vectors in a key: a power of two.
    width: usize,
    /// By code.
    keys: Vec<u8x16>,
    slots: Vec<u16>,
    /// What is left of a hash after this is its slot.
    shift: u32,
    tile: Vec<u8x16>,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self::with_room(1, FEWEST_SLOTS)
    }
}

impl Shortcuts {
    fn with_room(width: usize, slots: usize) -> Self {
        let (shift, tile) = (u64::BITS - slots.ilog2(), vec![u8x16::ZERO; TILE * width]);
        Self { width, keys: Vec::new(), slots: vec![UNKNOWN; slots], shift, tile }
    }

    /// Gives one of so many texts a shortcut, if it can have one. Making room for it loses the others.
    #[inline(never)]
    pub fn add(&mut self, text: &[u8], code: u16, texts: usize) {
        if text.len() >= WINDOW {
            return;
        }
        let width = self.width.max(text.len() / 16 + 1).next_power_of_two();
        let slots = (texts * SLOTS_A_TEXT).next_power_of_two().clamp(FEWEST_SLOTS, MOST_SLOTS);
        if (width, slots) != (self.width, self.slots.len()) {
            *self = Self::with_room(width, slots);
        }
        self.keys.resize(texts * width, u8x16::ZERO);
        let (mut window, key) = ([0; WINDOW], &mut self.keys[usize::from(code) * width..][..width]);
        window[..text.len()].copy_from_slice(text);
        write_key(&window, 0..text.len(), key);
        let slot = &mut self.slots[slot_of(key, self.shift)];
        *slot = code.min(*slot);
    }

    /// Fills in the codes of up to [`TILE`] cells, or [`UNKNOWN`]. Returns whether all were known.
    #[inline(always)]
    pub fn find(&mut self, bytes: &[u8], cells: impl Iterator<Item = Range<usize>>, codes: &mut [u16]) -> bool {
        match self.width {
            1 => self.write_keys::<1>(bytes, cells).look_up::<1>(codes),
            2 => self.write_keys::<2>(bytes, cells).look_up::<2>(codes),
            4 => self.write_keys::<4>(bytes, cells).look_up::<4>(codes),
            _ => self.write_keys::<8>(bytes, cells).look_up::<8>(codes),
        }
    }

    #[inline(never)]
    fn write_keys<const WIDTH: usize>(&mut self, bytes: &[u8], cells: impl Iterator<Item = Range<usize>>) -> &Self {
        cells.zip(self.tile.as_chunks_mut::<WIDTH>().0).for_each(|(cell, key)| write_key(bytes, cell, key));
        self
    }

    #[inline(never)]
    fn look_up<const WIDTH: usize>(&self, codes: &mut [u16]) -> bool {
        let (keys, slots, shift) = (self.keys.as_chunks::<WIDTH>().0, self.slots.as_slice(), self.shift);
        let mut knows_all = true;
        for (code, key) in codes.iter_mut().zip(self.tile.as_chunks::<WIDTH>().0) {
            *code = slots[slot_of(key, shift)];
            let differences = |known| zip(key, known).fold(u8x16::ZERO, |bits, (&a, &b)| bits | a ^ b);
            if keys.get(usize::from(*code)).is_none_or(|known| differences(known) != u8x16::ZERO) {
                (*code, knows_all) = (UNKNOWN, false);
            }
        }
        knows_all
    }
}
