//! Giving a column's values other codes.

use wide::{bytemuck::cast, i16x8, u8x16};

/// With more codes than this, the plain loop is as quick.
const MOST_SHUFFLED: usize = 128;

/// Replaces each code with the one at its place in `new`.
pub fn recode(codes: &mut [u16], new: &[u16]) {
    // Elsewhere a shuffle is imitated, which is far slower than the plain loop.
    let has_shuffle = cfg!(any(target_feature = "simd128", target_feature = "ssse3", target_feature = "neon"));
    if has_shuffle { recode_by_shuffles(codes, new) } else { recode_singly(codes, new) }
}

#[inline(never)]
fn recode_singly(codes: &mut [u16], new: &[u16]) {
    let replace = |code: &mut u16| *code = new[usize::from(*code)];
    // Eight to a turn take half the time, since a browser adds checks to each turn of a loop.
    let (eights, rest) = codes.as_chunks_mut::<8>();
    eights.iter_mut().for_each(|eight| eight.iter_mut().for_each(replace));
    rest.iter_mut().for_each(replace);
}

#[inline(never)]
pub fn recode_by_shuffles(codes: &mut [u16], new: &[u16]) {
    let is_few = new.len() <= MOST_SHUFFLED && new.iter().all(|&code| code <= u8::MAX.into());
    let (sixteens, rest) = if is_few { codes.as_chunks_mut::<16>() } else { (Default::default(), codes) };
    recode_singly(rest, new);

    // One instruction looks sixteen bytes up among sixteen, and gives 0 for any that is out of range.
    let table = |new: &[u16]| std::array::from_fn(|place| new.get(place).map_or(0, |&code| code as u8));
    let tables: Vec<u8x16> = new.chunks(16).take(MOST_SHUFFLED / 16).map(table).map(u8x16::from_array).collect();
    for sixteen in sixteens {
        let [low, high]: [i16x8; 2] = cast(*sixteen);
        let (mut places, mut found) = (u8x16::narrow_i16x8(low, high), u8x16::ZERO);
        for table in &tables {
            found |= table.shuffle_zeroing(places);
            places -= u8x16::splat(16);
        }
        *sixteen = cast([i16x8::from_u8x16_low(found), i16x8::from_u8x16_high(found)]);
    }
}
