//! A row id as a number: its own if it is one, and otherwise a hash of its text.

use std::{hash::BuildHasher, ops::Range};

use foldhash::fast::FixedState;

/// Set in a hash, to keep the two kinds apart.
const HASHED: u64 = 1 << 63;
const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);

#[inline(never)]
pub fn of(text: &[u8]) -> u64 {
    let text = text.trim_ascii();
    if (1..=18).contains(&text.len()) && text.iter().all(u8::is_ascii_digit) {
        text.iter().fold(0, |id, digit| id * 10 + u64::from(digit - b'0'))
    } else {
        FixedState::default().hash_one(text) | HASHED
    }
}

pub fn is_of_text(id: u64) -> bool {
    id & HASHED != 0
}

/// [`of`] a text that is followed by padding, which lets up to eight digits be read at once.
#[inline(always)]
pub fn at(padded: &[u8], text: Range<usize>) -> u64 {
    let short = || {
        let word = u64::from_le_bytes(*padded[text.start..].first_chunk().filter(|_| (1..=8).contains(&text.len()))?);
        let digits = (word ^ ZEROS) << (64 - 8 * text.len());
        // Adding 118 carries any byte above 9 into its top bit.
        let are_digits = (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 == 0;
        let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        are_digits.then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
    };
    short().unwrap_or_else(|| of(&padded[text]))
}
