//! Which classes' values are undefined, or stand in for 0/0, and what becomes of them in an average.

use itertools::Itertools;

use crate::{
    metrics::{Cause, Figure, Scorer, Value},
    wording,
};

/// A sentence for each of the first few causes.
pub fn in_words(scorer: &Scorer, figures: &[Figure]) -> Vec<String> {
    let causes = figures.iter().filter_map(|&figure| {
        let scores = scorer.class_scores(figure)?;
        let mut lacking = scores.values.iter().filter_map(|&value| Some((value, value.cause()?)));
        let (value, cause) = lacking.next()?;
        let fate = match (value.number(), scores.mean.number()) {
            (Some(_), _) => "is 0/0 and counts as 0",
            (None, Some(_)) => "is undefined and is left out",
            (None, None) => "is undefined, and so is the macro average",
        };
        let is_alike = |(other, _): &(Value, Cause)| other.number().is_some() == value.number().is_some();
        Some(((cause, fate, lacking.filter(is_alike).count()), figure))
    });
    let causes = causes.collect_vec();
    let sentence = |key @ (cause, fate, others): (Cause, &str, usize)| {
        let metrics =
            causes.iter().filter(|(other, _)| *other == key).map(|(_, figure)| figure.metric_in_sentence()).join(" / ");
        let others = if others > 0 {
            format!(" The same goes for {}.", wording::counted(others, "other class"))
        } else {
            String::new()
        };
        format!("{}, so its {metrics} {fate}.{others}", wording::capitalised(&cause.describe(scorer.classes)))
    };
    causes.iter().map(|(key, _)| sentence(*key)).unique().take(3).collect()
}
