//! Working out how a candidate was resampled: from row ids where there are any, and otherwise from the resamples'
//! names and sizes.

use itertools::Itertools;

use super::{Context, TextColumn};
use crate::{
    input::vocabulary::{Meaning, words},
    predictions::{Design, Fold, Predictions, Rows, WeightKind},
};

/// Hardly anyone uses more folds than this, so more unnamed resamples are probably repeats.
const MOST_PLAIN_FOLDS: usize = 10;

pub struct Finder<'a> {
    predictions: &'a Predictions,
    /// For each resample, the repeat that its name or a repeat column gives.
    repeats: Vec<Option<String>>,
    is_named_bootstrap: bool,
    /// How often each example has been scored; all zero between candidates. Empty if none occurs twice.
    times_scored: Vec<u32>,
    /// What the owner should know about the guess.
    pub notice: Option<String>,
}

impl<'a> Finder<'a> {
    /// `resamples` are the rows of each, and `columns` tell them apart.
    pub fn new(context: &Context, predictions: &'a Predictions, columns: &[&TextColumn], resamples: &[Rows]) -> Self {
        let says = |column: &TextColumn, test: &dyn Fn(&String) -> bool| {
            [context.header(column), &column.values[0]].iter().any(|text| words(text).iter().any(test))
        };
        let names_repeats = |column: &&TextColumn| {
            !says(column, &|word| word == "fold")
                && says(column, &|word| Meaning::Repeat.has(word) || Meaning::MaybeRepeat.has(word))
        };
        // caret names the resamples of both the bootstrap and random splits `Resample01`.
        let is_bootstrap = |column: &&TextColumn| {
            says(column, &|word| word.starts_with("boot")) || column.values[0].starts_with("Resample")
        };
        let repeat_column = columns.iter().copied().find(names_repeats);
        let repeat_of = |(name, rows): (&String, &Rows)| match repeat_column {
            Some(column) => Some(column.at(rows.first()).to_owned()),
            None => {
                let is_repeat = |word: &String| Meaning::Repeat.has(word.trim_start_matches(char::is_numeric));
                words(name).into_iter().skip_while(|word| !is_repeat(word)).nth(1)
            }
        };
        let examples = predictions.examples.iter().filter(|_| !context.has_distinct_ids).flatten().max();
        Self {
            predictions,
            repeats: predictions.resamples.iter().zip(resamples).map(repeat_of).collect(),
            is_named_bootstrap: columns.iter().any(is_bootstrap),
            times_scored: vec![0; examples.map_or(0, |&last| last as usize + 1)],
            notice: None,
        }
    }

    pub fn of(&mut self, rows: &Rows, folds: &[Fold]) -> Design {
        let named = self.by_names(folds);
        let Some(examples) = &self.predictions.examples else {
            return named.unwrap_or_else(|| self.by_sizes(folds));
        };
        let (fewest, most) = self.fewest_and_most_times(examples, rows).unwrap_or((1, 1));
        let repeats = most as usize;
        match named {
            // Ids that never repeat under a name that says they must are only a running number.
            Some(design) if !design.scores_rows_once() && design != Design::Overlapping => design,
            _ if repeats == 1 && folds.is_empty() => Design::TestSet,
            _ if repeats == 1 => Design::CrossValidation { folds: folds.len(), repeats },
            _ if folds.is_empty() => {
                self.notice = Some(
                    "Some row ids occur more than once, so no interval treats the rows as independent. If a column \
                     tells models, settings or resamples apart, give it that role."
                        .to_owned(),
                );
                Design::Overlapping
            }
            _ if fewest == most && folds.len() > repeats && folds.len().is_multiple_of(repeats) => {
                Design::CrossValidation { folds: folds.len() / repeats, repeats }
            }
            _ if fewest == most || named.is_some_and(Design::scores_rows_once) => Design::Overlapping,
            _ => Design::Bootstrap,
        }
    }

    fn fewest_and_most_times(&mut self, examples: &[u32], rows: &Rows) -> Option<(u32, u32)> {
        let times = Some(&mut self.times_scored).filter(|times| !times.is_empty())?;
        rows.iter().for_each(|row| times[examples[row] as usize] += 1);
        let counts = rows.iter().map(|row| std::mem::take(&mut times[examples[row] as usize]));
        counts.filter(|&count| count > 0).minmax().into_option()
    }

    fn by_names(&self, folds: &[Fold]) -> Option<Design> {
        if folds.is_empty() {
            return Some(Design::TestSet);
        }
        if self.is_named_bootstrap {
            return Some(Design::Bootstrap);
        }
        let repeat_of = |fold: &Fold| self.repeats[fold.resample].as_deref();
        let Some(repeats) = folds.iter().map(repeat_of).collect::<Option<Vec<_>>>() else {
            let is_named_fold = self.predictions.resamples[folds[0].resample].starts_with("Fold");
            return is_named_fold.then_some(Design::CrossValidation { folds: folds.len(), repeats: 1 });
        };
        let sizes = repeats.into_iter().counts();
        Some(match sizes.values().copied().max() {
            Some(folds) if folds > 1 => Design::CrossValidation { folds, repeats: sizes.len() },
            _ => Design::Overlapping,
        })
    }

    /// Each repeat of a cross-validation covers every row, so its folds add up to the same class totals.
    fn by_sizes(&mut self, folds: &[Fold]) -> Design {
        let is_counts = self.predictions.weight_kind() == Some(WeightKind::Count);
        let examples = |row: usize| if is_counts { self.predictions.weight(row) } else { 1.0 };
        let totals = |folds: &[Fold]| {
            let mut totals = vec![0.0; self.predictions.classes.count()];
            folds
                .iter()
                .flat_map(|fold| fold.rows.iter())
                .for_each(|row| totals[usize::from(self.predictions.truth[row])] += examples(row));
            totals
        };
        let repeats_every =
            |length: usize| folds.len().is_multiple_of(length) && folds.chunks(length).map(totals).all_equal();
        let period = (1..=folds.len() / 2).take(50).find(|&length| repeats_every(length));
        match period {
            Some(length) if length > 1 => Design::CrossValidation { folds: length, repeats: folds.len() / length },
            _ if folds.len() <= MOST_PLAIN_FOLDS => Design::CrossValidation { folds: folds.len(), repeats: 1 },
            _ => {
                self.notice = Some(format!(
                    "With {} resamples and no row id, rows may have been scored more than once, so the uncertainty \
                     shown is the spread of the resamples. A “row_id” column would settle it.",
                    folds.len()
                ));
                Design::Overlapping
            }
        }
    }
}
