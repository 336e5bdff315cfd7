//! Gives each distinct text a small code.

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use wide::{bytemuck::cast, u8x16};

use super::fields::Lines;

const CACHE_BITS: u32 = 10;

/// For each length, the bytes of a 16-byte window that belong to a text so long, and that length as a last byte.
static MASKS: [[[u8; 16]; 2]; 16] = {
    let mut masks = [[[0; 16]; 2]; 16];
    let mut length = 0;
    while length < 16 {
        masks[length] = [((1_u128 << (8 * length)) - 1).to_le_bytes(), ((length as u128) << 120).to_le_bytes()];
        length += 1;
    }
    masks
};

/// A text of up to 15 bytes, packed with its length, and its place in the cache.
#[inline(always)]
fn short_key(lines: Lines, start: usize, end: usize) -> Option<(u8x16, usize)> {
    let [mask, length] = MASKS.get(end.wrapping_sub(start))?.map(u8x16::from_array);
    let key = u8x16::from_array(*lines.window(start)) & mask | length;
    let [low, high]: [u64; 2] = cast(key);
    let slot = (low ^ high.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS);
    Some((key, slot as usize))
}

/// Short texts seen lately. It spares nearly every hash lookup.
struct Cache {
    keys: [u8x16; 1 << CACHE_BITS],
    codes: [u16; 1 << CACHE_BITS],
}

pub struct Dictionary {
    values: IndexSet<Vec<u8>, FixedState>,
    cache: Box<Cache>,
    capacity: usize,
}

impl Dictionary {
    pub fn new(capacity: usize) -> Self {
        let cache = Cache { keys: [u8x16::splat(u8::MAX); 1 << CACHE_BITS], codes: [0; 1 << CACHE_BITS] };
        Self { values: IndexSet::default(), cache: Box::new(cache), capacity }
    }

    /// The code of a short cell that was seen lately.
    #[inline(always)]
    pub fn recent(&self, lines: Lines, start: usize, end: usize) -> Option<u16> {
        let (key, slot) = short_key(lines, start, end)?;
        (self.cache.keys[slot] == key).then_some(self.cache.codes[slot])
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
            (self.cache.keys[slot], self.cache.codes[slot]) = (key, code);
        }
        Some(code)
    }

    pub fn into_values(self) -> Vec<Vec<u8>> {
        self.values.into_iter().collect()
    }
}
