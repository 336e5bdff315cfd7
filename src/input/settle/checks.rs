//! Notices about what is probably a mistake in a file that can still be scored.

use super::Context;
use crate::{
    input::{Refusal, Remedy, label},
    metrics::{Confusion, OneVsAll},
    predictions::{Predictions, Rows, Slice},
    wording::{list, percent, quoted},
};

/// So many rows show any of these mistakes as plainly as all of them would.
const ROWS_LOOKED_AT: usize = 100_000;

pub fn run(context: &mut Context, predictions: &Predictions) -> Result<(), Refusal> {
    let names = predictions.classes.names();
    let is_fraction = |name: &&String| label::number(name, b'.').is_some_and(|value| value.fract() != 0.0);
    if names.len() > 100 && names.iter().filter(is_fraction).count() * 2 > names.len() {
        return Err(Refusal::with(
            Remedy::ChooseColumns,
            "The labels are continuous values, so this looks like a regression. Classlens judges classifiers: open a \
             file of classes, or choose other columns.",
        ));
    }
    if predictions.weights.as_ref().is_some_and(|weights| weights.values.iter().all(|&weight| weight == 0.0)) {
        return Err(Refusal::new("Every weight or count is 0, so there are no rows to score."));
    }
    let is_list = |name: &&String| name.starts_with(['[', '{']) && name.ends_with([']', '}']);
    if names.iter().all(|name| is_list(&name)) && names.iter().any(|name| name.contains([',', ' '])) {
        return Err(Refusal::with(
            Remedy::ChooseColumns,
            format!(
                "The labels are lists, such as {}. Classlens judges one class a row, not several (multi-label): save one label in each cell.",
                quoted(&names[0])
            ),
        ));
    }
    let has_training_rows = |slice: &&Slice| {
        slice.values.iter().any(|value| ["train", "training"].contains(&value.to_lowercase().as_str()))
    };
    if let Some(slice) = predictions.slices.iter().find(has_training_rows) {
        context.notice(format!("{} marks some rows as training rows, which flatter a model. They are included: filter by it under Classes.", quoted(&slice.name)));
    }
    let mut findings: Vec<(String, Vec<String>)> = Vec::new();
    let rows_each = (ROWS_LOOKED_AT / predictions.candidates.len()).max(200);
    for candidate in &predictions.candidates {
        let predicted = &predictions.predicted[candidate.column];
        let confusion = predictions.confusion(candidate.column, &spread(&candidate.rows, rows_each));
        let is_identical = || candidate.rows.runs().all(|run| predictions.truth[run.clone()] == predicted[run]);
        let Some(finding) = suspicion(&confusion)
            .or_else(|| (confusion.total() >= 20.0 && is_identical()).then_some(IDENTICAL.to_owned()))
        else {
            continue;
        };
        match findings.iter_mut().find(|(known, _)| known[..12] == finding[..12]) {
            Some((_, settings)) => settings.push(quoted(&candidate.setting.to_string())),
            None => findings.push((finding, vec![quoted(&candidate.setting.to_string())])),
        }
    }
    for (finding, settings) in findings {
        let scope =
            if predictions.candidates.len() > 1 { format!("For {}: ", list(settings, 2)) } else { String::new() };
        context.notice(scope + &finding);
    }
    Ok(())
}

/// About so many of the rows, from all over.
#[inline(never)]
fn spread(rows: &Rows, wanted: usize) -> Rows {
    let step = rows.len().div_ceil(wanted) | 1;
    rows.runs().flat_map(|run| (run.start.next_multiple_of(step)..run.end).step_by(step)).collect()
}

const IDENTICAL: &str = "The prediction equals the truth in every row. Check that it is not a copy of it.";

fn suspicion(confusion: &Confusion) -> Option<String> {
    let (by_class, total) = (confusion.by_class(), confusion.total());
    let share = |part: fn(&OneVsAll) -> f64| by_class.iter().map(part).sum::<f64>() / total;
    let unknown_predictions = share(|counts| if counts.support() == 0.0 { counts.predicted() } else { 0.0 });
    let accuracy = share(|counts| counts.tp);
    let chance = share(|counts| counts.support() * counts.predicted()) / total;
    if unknown_predictions > 0.8 && total > 2.0 {
        Some(
            "The truth and the prediction have hardly a label in common. One may hold names and the other numbers."
                .to_owned(),
        )
    } else if accuracy < chance / 2.0 && (chance - accuracy) * total > 3.0 * (chance * total).sqrt() {
        Some(format!(
            "Accuracy is far below chance: about {} against {}. The labels may be numbered differently in the two columns.",
            percent(accuracy),
            percent(chance)
        ))
    } else {
        None
    }
}
