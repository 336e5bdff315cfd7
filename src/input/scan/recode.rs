//! Giving a column's values other codes.

use wide::{bytemuck::cast, u8x16};

const TABLES: usize = 4;

/// Replaces each code with the one at its place in `new`.
pub fn recode(codes: &mut [u16], new: &[u16]) {
    // Elsewhere a shuffle is imitated, which is far slower than the plain loop.
    let has_shuffle = cfg!(any(target_feature = "simd128", target_feature = "ssse3", target_feature = "neon"));
    if has_shuffle { recode_by_shuffles(codes, new) } else { recode_singly(codes, new) }
}

#[inline(never)]
fn recode_singly(codes: &mut [u16], new: &[u16]) {
    codes.iter_mut().for_each(|code| *code = new[usize::from(*code)]);
}

#[inline(never)]
pub fn recode_by_shuffles(codes: &mut [u16], new: &[u16]) {
    let is_few = new.len() <= 16 * TABLES && new.iter().all(|&code| code <= u8::MAX.into());
    let (eights, rest) = if is_few { codes.as_chunks_mut::<8>() } else { (Default::default(), codes) };
    recode_singly(rest, new);

    // One instruction looks sixteen bytes up among sixteen, and gives 0 for any that is out of range.
    let table = |first: usize| std::array::from_fn(|place| new.get(first + place).map_or(0, |&code| code as u8));
    let tables: [u8x16; TABLES] = std::array::from_fn(|index| u8x16::from_array(table(16 * index)));
    for eight in eights {
        let (mut places, mut found) = (cast::<_, u8x16>(*eight) | cast::<_, u8x16>([0xff00_u16; 8]), u8x16::ZERO);
        for table in tables {
            found |= table.shuffle_zeroing(places);
            places -= u8x16::splat(16);
        }
        *eight = cast(found);
    }
}
