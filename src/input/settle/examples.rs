//! Which rows score the same example.

use foldhash::{HashMap, HashMapExt};

use super::Context;
use crate::{
    input::{Role, vocabulary::Meaning},
    metrics::ClassId,
    predictions::NO_CLASS,
    wording::quoted,
};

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
    if sure.is_none() && ids.is_sorted_by(|a, b| a < b) {
        context.has_distinct_ids = is_named;
        return None;
    }
    let largest = ids.iter().copied().max()?;
    let examples: Vec<u32> = if largest < (8 * ids.len() as u64).clamp(1 << 20, u32::MAX.into()) {
        ids.into_iter().map(|id| id as u32).collect()
    } else {
        let mut sorted = ids.clone();
        sorted.sort_unstable();
        sorted.dedup();
        let mut numbers = HashMap::with_capacity(sorted.len());
        numbers.extend(sorted.into_iter().zip(0..));
        ids.iter().map(|id| numbers[id]).collect()
    };

    let mut truth_of = vec![NO_CLASS; examples.iter().max().map_or(0, |&last| last as usize + 1)];
    let mut repeats = false;
    for (row, (&example, &class)) in
        examples.iter().zip(truth).enumerate().filter(|(_, (_, class))| **class != NO_CLASS)
    {
        let known = std::mem::replace(&mut truth_of[example as usize], class);
        repeats |= known != NO_CLASS;
        if known != NO_CLASS && known != class {
            if sure.is_some() {
                let (name, place) = (quoted(&context.sheet.headers[column]), context.places([row].into_iter()));
                context.notice(format!(
                    "{name} is not used as a row id: on {place} one of its values has a second truth."
                ));
            }
            return None;
        }
    }
    context.has_distinct_ids = !repeats && (is_named || sure.is_some());
    (sure.is_some() || repeats).then(|| {
        context.sheet.columns[column].role = Role::RowId;
        examples
    })
}
