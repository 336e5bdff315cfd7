//! Finds a known text's code in a few vector instructions, which spares nearly every lookup in a hash map.
//!
//! A text's key is as many vectors as the longest text needs. Its hash picks a slot in a sparse table of codes, and the
//! key that is kept for that code confirms it. A text whose slot another has taken has no shortcut.

use std::{iter::zip, ops::Range};

use wide::{bytemuck::cast, u8x16, u64x2};

/// The bytes that are read from the start of a text. A text with a shortcut is shorter.
pub const WINDOW: usize = 128;
const EMPTY: u16 = u16::MAX;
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

/// For a text at the start of the window. The last byte is past the text, so it tells the length, and no two texts share
/// a key.
#[inline(always)]
fn write_key(window: &[u8; WINDOW], length: usize, key: &mut [u8x16]) {
    let keep = &KEEP.as_flattened()[WINDOW - length..][..WINDOW];
    for (part, (&text, &keep)) in key.iter_mut().zip(window.as_chunks().0.iter().zip(keep.as_chunks().0)) {
        *part = u8x16::from_array(text) & u8x16::from_array(keep);
    }
    key[key.len() - 1] ^= u8x16::from_array(MARKS[length]);
}

#[inline(always)]
fn slot_of(key: &[u8x16], slots: usize) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |sum: u64x2, &part: &u8x16| (sum << 7 ^ sum) + cast::<_, u64x2>(part);
    let [low, high] = key.iter().fold(u64x2::ZERO, mix).to_array();
    let hash = (low ^ high.wrapping_mul(ODD)).wrapping_mul(ODD);
    // Only a product's top bits depend on every byte.
    (hash >> (u64::BITS - slots.ilog2())) as usize
}

#[derive(Clone)]
pub struct Shortcuts {
    /// Vectors in a key: a power of two.
    width: usize,
    /// By code.
    keys: Vec<u8x16>,
    /// As many as a power of two.
    slots: Vec<u16>,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self::with_room(1, FEWEST_SLOTS)
    }
}

impl Shortcuts {
    /// With so many slots that hardly any of a few hundred texts share one. That is too much memory for every column.
    pub fn roomy() -> Self {
        Self::with_room(1, MOST_SLOTS)
    }

    fn with_room(width: usize, slots: usize) -> Self {
        Self { width, keys: Vec::new(), slots: vec![EMPTY; slots] }
    }

    /// Gives one of so many texts a shortcut, if it can have one. Making room for it loses the others.
    #[inline(never)]
    pub fn add(&mut self, text: &[u8], code: u16, texts: usize) {
        if text.len() >= WINDOW {
            return;
        }
        let width = self.width.max(text.len() / 16 + 1).next_power_of_two();
        let slots = (texts * SLOTS_A_TEXT).next_power_of_two().clamp(self.slots.len(), MOST_SLOTS);
        if (width, slots) != (self.width, self.slots.len()) {
            *self = Self::with_room(width, slots);
        }
        self.keys.resize(texts * width, u8x16::ZERO);
        let (mut window, key) = ([0; WINDOW], &mut self.keys[usize::from(code) * width..][..width]);
        window[..text.len()].copy_from_slice(text);
        write_key(&window, text.len(), key);
        let slot = &mut self.slots[slot_of(key, slots)];
        *slot = code.min(*slot);
    }

    /// Fills in the codes of cells up to the first that has no shortcut, and returns how many that makes.
    #[inline(always)]
    pub fn find(&self, padded: &[u8], cells: impl Iterator<Item = Range<usize>>, codes: &mut [u16]) -> usize {
        match self.width {
            1 => self.look_up::<1>(padded, cells, codes),
            2 => self.look_up::<2>(padded, cells, codes),
            4 => self.look_up::<4>(padded, cells, codes),
            _ => self.look_up::<8>(padded, cells, codes),
        }
    }

    #[inline(never)]
    fn look_up<const WIDTH: usize>(
        &self,
        padded: &[u8],
        cells: impl Iterator<Item = Range<usize>>,
        codes: &mut [u16],
    ) -> usize {
        let (keys, slots) = (self.keys.as_chunks::<WIDTH>().0, self.slots.as_slice());
        // Knowing these spares checks for each cell.
        assert!(padded.len() >= WINDOW && !slots.is_empty());
        let code_of = |cell: Range<usize>| {
            let (length, mut key) = (cell.end.wrapping_sub(cell.start), [u8x16::ZERO; WIDTH]);
            if length >= 16 * WIDTH || cell.start > padded.len() - WINDOW {
                return None;
            }
            write_key(padded[cell.start..].first_chunk()?, length, &mut key);
            let code = slots[slot_of(&key, slots.len())];
            let same = zip(key, keys.get(usize::from(code))?).fold(u8x16::MAX, |same, (a, &b)| same & a.simd_eq(b));
            (same.to_bitmask() == 0xffff).then_some(code)
        };
        for (place, (code, cell)) in zip(&mut *codes, cells).enumerate() {
            let Some(found) = code_of(cell) else { return place };
            *code = found;
        }
        codes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the 45 pairs at each of 31 places, chance alone would seldom have more than one share a slot.
    #[test]
    fn names_that_differ_in_one_digit_get_slots_of_their_own() {
        let lost_at = |place: usize| {
            let mut shortcuts = Shortcuts::default();
            for digit in 0..10 {
                let mut name = vec![b'x'; place + 1];
                name[place] = b'0' + digit;
                shortcuts.add(&name, digit.into(), 10);
            }
            10 - shortcuts.slots.iter().filter(|&&code| code != EMPTY).count()
        };
        let lost: Vec<usize> = (0..31).map(lost_at).collect();
        assert!(lost.iter().sum::<usize>() <= 3, "{lost:?}");
    }
}
