//! Gives each distinct text a small code.

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::fields::Lines;

const CACHE_BITS: u32 = 10;

/// For each length, the bits of a 16-byte window that belong to a text so long.
static MASKS: [[u64; 2]; 16] = {
    let mut masks = [[0; 2]; 16];
    let mut length = 0;
    while length < 16 {
        let mask = (1_u128 << (8 * length)) - 1;
        masks[length] = [mask as u64, (mask >> 64) as u64];
        length += 1;
    }
    masks
};

/// A text of up to 15 bytes, packed with its length into two words, and its place in the cache.
#[inline(always)]
fn short_key(lines: Lines, start: usize, end: usize) -> Option<([u64; 2], usize)> {
    let length = end - start;
    let (mask, words) = (MASKS.get(length)?, lines.window::<16>(start).as_chunks::<8>().0);
    let key = [u64::from_le_bytes(words[0]) & mask[0], u64::from_le_bytes(words[1]) & mask[1] | (length as u64) << 56];
    let slot = (key[0] ^ key[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS);
    Some((key, slot as usize))
}

pub struct Dictionary {
    values: IndexSet<Vec<u8>, FixedState>,
    /// Short texts seen lately. It spares nearly every hash lookup.
    cache: Box<[([u64; 2], u16); 1 << CACHE_BITS]>,
    capacity: usize,
}

impl Dictionary {
    pub fn new(capacity: usize) -> Self {
        Self { values: IndexSet::default(), cache: Box::new([([u64::MAX; 2], 0); 1 << CACHE_BITS]), capacity }
    }

    /// The code of a short cell that was seen lately.
    #[inline(always)]
    pub fn recent(&self, lines: Lines, start: usize, end: usize) -> Option<u16> {
        let (key, slot) = short_key(lines, start, end)?;
        let (cached, code) = self.cache[slot];
        ((cached[0] ^ key[0]) | (cached[1] ^ key[1]) == 0).then_some(code)
    }

    /// `None` when the dictionary is full.
    #[inline(never)]
    pub fn code(&mut self, text: &[u8]) -> Option<u16> {
        let known = self.values.get_index_of(text);
        let new = || (self.values.len() < self.capacity).then(|| self.values.insert_full(text.to_vec()).0);
        known.or_else(new).map(|code| code as u16)
    }

    /// [`Self::code`] for a cell as it stands in the file. `text` gives what it says, with any escapes undone.
    #[inline(always)]
    pub fn code_of_raw<'a>(
        &mut self,
        lines: Lines<'a>,
        start: usize,
        end: usize,
        text: impl Fn() -> Option<Cow<'a, [u8]>>,
    ) -> Option<u16> {
        if let Some(code) = self.recent(lines, start, end) {
            return Some(code);
        }
        let raw = &lines.bytes[start..end];
        // A doubled quote means one in a quoted cell and two in a bare one, so such cells take the long way.
        if memchr::memchr(b'"', raw).is_some() {
            return self.code(&text()?);
        }
        let code = self.code(raw)?;
        if let Some((key, slot)) = short_key(lines, start, end) {
            self.cache[slot] = (key, code);
        }
        Some(code)
    }

    pub fn into_values(self) -> Vec<Vec<u8>> {
        self.values.into_iter().collect()
    }
}
