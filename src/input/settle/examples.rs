//! Which rows score the same example.

use std::{cell::LazyCell, ops::Range};

use super::Context;
use crate::{
    input::{Role, vocabulary::Meaning},
    metrics::ClassId,
    predictions::NO_CLASS,
    wording::quoted,
};

/// Browsers optimise a function between calls, so one loop over all the rows would run slowly to its end.
#[inline(never)]
fn in_stretches(rows: usize, work: &mut dyn FnMut(Range<usize>)) {
    (0..rows).step_by(4096).for_each(|start| work(start..rows.min(start + 4096)));
}

fn largest(ids: &[u64]) -> u64 {
    let mut largest = 0;
    in_stretches(ids.len(), &mut |rows| largest = ids[rows].iter().copied().fold(largest, u64::max));
    largest
}

fn narrowed(ids: &[u64]) -> Vec<u32> {
    let mut narrowed = Vec::with_capacity(ids.len());
    in_stretches(ids.len(), &mut |rows| narrowed.extend(ids[rows].iter().map(|&id| id as u32)));
    narrowed
}

fn are_ascending(ids: &[u64]) -> bool {
    let mut are_ascending = true;
    in_stretches(ids.len(), &mut |rows| {
        are_ascending = are_ascending && ids[rows.start.saturating_sub(1)..rows.end].is_sorted_by(|a, b| a < b)
    });
    are_ascending
}

/// Each id marks a bit in a sparse table, and only those that share one are compared. If many do, it gives up.
fn are_plainly_distinct(ids: &[u64]) -> bool {
    let bits = (8 * ids.len()).clamp(32, 1 << 29).next_power_of_two();
    let mark_of = |id: u64| {
        let place = (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - bits.ilog2())) as usize;
        (place / 32, 1_u32 << (place % 32))
    };
    let (mut table, mut sharers) = (vec![(0, 0); bits / 32], Vec::new());
    in_stretches(ids.len(), &mut |rows| {
        for (word, bit) in ids[rows].iter().copied().map(mark_of) {
            let (marked, shared) = &mut table[word];
            (*marked, *shared) = (*marked | bit, *shared | *marked & bit);
        }
    });
    let shares = |&id: &u64| table[mark_of(id).0].1 & mark_of(id).1 != 0;
    in_stretches(ids.len(), &mut |rows| sharers.extend(ids[rows].iter().copied().filter(shares)));
    sharers.len() <= ids.len() / 2 && {
        sharers.sort_unstable();
        are_ascending(&sharers)
    }
}

/// Each id's place among the distinct ones, in order of value.
fn ranks(ids: &[u64]) -> Vec<u32> {
    let mut by_id: Vec<(u64, u32)> = ids.iter().copied().zip(0..).collect();
    by_id.sort_unstable_by_key(|&(id, _)| id);
    let (mut ranks, mut rank) = (vec![0; by_id.len()], 0);
    in_stretches(by_id.len(), &mut |places| {
        for place in places {
            rank += u32::from(by_id[place].0 != by_id[place.saturating_sub(1)].0);
            ranks[by_id[place].1 as usize] = rank;
        }
    });
    ranks
}

/// Row ids as small numbers, or `None` if the file has none that tell anything.
///
/// A small integer stays itself and other ids follow in order of value, so that files with the same ids agree.
#[inline(never)]
pub fn number(context: &mut Context, ids: Vec<u64>, truth: &[ClassId]) -> Option<Vec<u32>> {
    let sure = context.sheet.with_role(Role::RowId).next();
    let column = sure.or(context.sheet.with_role(Role::MaybeRowId).next())?;
    context.sheet.columns[column].role = Role::Feature;
    // A running number may count the rows of the file rather than the examples.
    let is_named = Meaning::MaybeRowId.names(&context.sheet.headers[column])
        && !Meaning::RunningNumber.names(&context.sheet.headers[column]);
    let largest = LazyCell::new(|| largest(&ids));
    let are_small = || *largest < (8 * ids.len() as u64).clamp(1 << 20, u32::MAX.into());
    if sure.is_none() && (are_ascending(&ids) || !are_small() && are_plainly_distinct(&ids)) {
        context.has_distinct_ids = is_named;
        return None;
    }
    let (examples, count) =
        if are_small() { (narrowed(&ids), *largest as usize + 1) } else { (ranks(&ids), ids.len()) };

    let (mut truth_of, mut repeats, mut first_clash) = (vec![NO_CLASS; count], false, None);
    in_stretches(examples.len(), &mut |rows| {
        for row in rows.filter(|&row| truth[row] != NO_CLASS) {
            let known = std::mem::replace(&mut truth_of[examples[row] as usize], truth[row]);
            repeats |= known != NO_CLASS;
            if known != NO_CLASS && known != truth[row] {
                first_clash.get_or_insert(row);
            }
        }
    });
    if let Some(row) = first_clash {
        if sure.is_some() {
            let (name, place) = (quoted(&context.sheet.headers[column]), context.places([row].into_iter()));
            context.notice(format!("{name} is not used as a row id: on {place} one of its values has a second truth."));
        }
        return None;
    }
    context.has_distinct_ids = !repeats && (is_named || sure.is_some());
    (sure.is_some() || repeats).then(|| {
        context.sheet.columns[column].role = Role::RowId;
        examples
    })
}
