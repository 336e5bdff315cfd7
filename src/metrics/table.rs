//! Formulas over the whole confusion matrix.

use itertools::Itertools;
use statrs::function::gamma::gamma_ur;

use super::{Cause, ClassId, Figure, OneVsAll, Scorer, Value, binomial};

pub fn accuracy(scorer: &Scorer) -> Option<Value> {
    let confusion = &scorer.evidence.confusion;
    Some(Value::Known(confusion.correct() / confusion.total()))
}

pub fn no_information_rate(scorer: &Scorer) -> Option<Value> {
    let confusion = &scorer.evidence.confusion;
    Some(Value::Known(confusion.class(confusion.largest_class()).support() / confusion.total()))
}

pub fn accuracy_lower(scorer: &Scorer) -> Option<Value> {
    let confusion = &scorer.evidence.confusion;
    Some(Value::Known(binomial::lower_bound(confusion.correct(), confusion.total())))
}

pub fn accuracy_upper(scorer: &Scorer) -> Option<Value> {
    let confusion = &scorer.evidence.confusion;
    Some(Value::Known(binomial::upper_bound(confusion.correct(), confusion.total())))
}

pub fn accuracy_p_value(scorer: &Scorer) -> Option<Value> {
    let (confusion, rate) = (&scorer.evidence.confusion, no_information_rate(scorer)?.number()?);
    Some(Value::Known(binomial::at_least(confusion.correct(), confusion.total(), rate)))
}

/// Bowker's statistic and its degrees of freedom. For two classes it is McNemar's, with a continuity correction.
fn asymmetry(scorer: &Scorer) -> Result<(f64, f64), Cause> {
    let confusion = &scorer.evidence.confusion;
    let correction = if scorer.classes.count() == 2 { 1.0 } else { 0.0 };
    let (mut statistic, mut pairs) = (0.0, 0.0);
    for (a, b) in scorer.classes.ids().tuple_combinations() {
        let (one_way, other_way) = (confusion.get(a, b), confusion.get(b, a));
        if one_way + other_way == 0.0 {
            return Err(Cause::PairNeverConfused(a, b));
        }
        statistic += ((one_way - other_way).abs() - correction).max(0.0).powi(2) / (one_way + other_way);
        pairs += 1.0;
    }
    if pairs == 0.0 { Err(Cause::OneClassOnly) } else { Ok((statistic, pairs)) }
}

pub fn mcnemar_p_value(scorer: &Scorer) -> Option<Value> {
    Some(match asymmetry(scorer) {
        Err(cause) => Value::Undefined(cause),
        Ok((0.0, _)) => Value::Known(1.0),
        Ok((statistic, pairs)) => Value::Known(gamma_ur(pairs / 2.0, statistic / 2.0)),
    })
}

/// The sum over classes of the product of two shares of the rows.
fn overlap(scorer: &Scorer, a: fn(&OneVsAll) -> f64, b: fn(&OneVsAll) -> f64) -> f64 {
    let confusion = &scorer.evidence.confusion;
    confusion.by_class().iter().map(|counts| a(counts) * b(counts)).sum::<f64>() / confusion.total().powi(2)
}

/// The accuracy of guessing with the model's own frequencies.
fn chance_agreement(scorer: &Scorer) -> f64 {
    overlap(scorer, OneVsAll::support, OneVsAll::predicted)
}

/// The class that fills a whole column of the file, if one does.
fn constant(scorer: &Scorer, side: fn(&OneVsAll) -> f64) -> Option<ClassId> {
    scorer.classes.ids().filter(|&class| side(&scorer.evidence.confusion.class(class)) > 0.0).exactly_one().ok()
}

pub fn kappa(scorer: &Scorer) -> Option<Value> {
    let chance = chance_agreement(scorer);
    Some(Value::or_undefined((accuracy(scorer)?.number()? - chance) / (1.0 - chance), Cause::OneClassOnly))
}

pub fn mcc(scorer: &Scorer) -> Option<Value> {
    let cause = (constant(scorer, OneVsAll::support).map(Cause::AllRowsTrue))
        .or(constant(scorer, OneVsAll::predicted).map(Cause::AlwaysPredicted));
    let spread = |side| 1.0 - overlap(scorer, side, side);
    let scale = (spread(OneVsAll::support) * spread(OneVsAll::predicted)).sqrt();
    Some(match cause {
        Some(cause) if scorer.rules().zero_over_zero_is_zero => Value::Filled(0.0, cause),
        Some(cause) => Value::Undefined(cause),
        None => Value::or_undefined((accuracy(scorer)?.number()? - chance_agreement(scorer)) / scale, Cause::NoRows),
    })
}

/// Where each class sits on the ordinal scale of a weighted kappa.
fn positions(scorer: &Scorer) -> Vec<f64> {
    if let Some(integers) = scorer.classes.integers() {
        return integers.to_vec();
    }
    if !scorer.rules().sorts_classes {
        return scorer.classes.ids().map(f64::from).collect();
    }
    let mut positions = vec![0.0; scorer.classes.count()];
    let used = scorer.evidence.confusion.by_class().iter().positions(OneVsAll::is_used);
    for (position, class) in used.sorted_by_key(|&class| scorer.classes.sorted_ranks()[class]).enumerate() {
        positions[class] = position as f64;
    }
    positions
}

/// The mean gap between truth and prediction, to the power 1 or 2: as seen, and by chance.
fn mean_gaps(scorer: &Scorer, power: i32) -> (f64, f64) {
    let (confusion, positions) = (&scorer.evidence.confusion, positions(scorer));
    let gap = |a: ClassId, b: ClassId| (positions[usize::from(a)] - positions[usize::from(b)]).abs();
    let observed: f64 =
        confusion.cells().iter().map(|cell| cell.count * gap(cell.truth, cell.prediction).powi(power)).sum();

    // The cost of every pairing of a truth with a prediction, in one sweep along the scale rather than K² steps.
    // For each side: the rows passed so far, their summed distance from here, and their summed squared distance.
    let mut passed = [[0.0; 3]; 2];
    let (mut expected, mut previous) = (0.0, None);
    for class in
        scorer.classes.ids().sorted_by(|&a, &b| positions[usize::from(a)].total_cmp(&positions[usize::from(b)]))
    {
        let step = previous.replace(class).map_or(0.0, |previous| gap(class, previous));
        for [rows, distance, squared] in &mut passed {
            *squared += step * (2.0 * *distance + step * *rows);
            *distance += step * *rows;
        }
        let counts = confusion.class(class);
        expected += counts.predicted() * passed[0][power as usize] + counts.support() * passed[1][power as usize];
        passed[0][0] += counts.support();
        passed[1][0] += counts.predicted();
    }
    (observed / confusion.total(), expected / confusion.total().powi(2))
}

pub fn weighted_kappa(scorer: &Scorer, power: i32) -> Option<Value> {
    let (observed, expected) = mean_gaps(scorer, power);
    Some(Value::or_undefined(1.0 - observed / expected, Cause::OneClassOnly))
}

pub fn brier_scale(scorer: &Scorer) -> f64 {
    if scorer.classes.count() == 2 { 0.5 } else { scorer.rules().brier_scale }
}

pub fn balanced_accuracy(scorer: &Scorer) -> Option<Value> {
    if !scorer.rules().balanced_accuracy_is_mean_recall {
        return scorer.value(Figure::named("balanced_accuracy_ovr_macro"));
    }
    let present = scorer.evidence.confusion.by_class().iter().filter(|counts| counts.support() > 0.0);
    let recalls = present.clone().map(|counts| counts.tp / counts.support());
    Some(Value::Known(recalls.sum::<f64>() / present.count() as f64))
}

pub fn f1_of_macro_averages(scorer: &Scorer) -> Option<Value> {
    let precision = scorer.value(Figure::named("precision_macro"))?;
    let recall = scorer.value(Figure::named("recall_macro"))?;
    Some(precision.combine(recall, |p, r| if p + r == 0.0 { 0.0 } else { 2.0 * p * r / (p + r) }))
}

/// The value of a name in braces in a formula's text.
pub fn quantity(scorer: &Scorer, name: &str) -> Option<f64> {
    let (confusion, scored_rows) = (&scorer.evidence.confusion, scorer.evidence.measured.scored_rows);
    let figure = |id: &str| scorer.number(Figure::named(id));
    let present = confusion.by_class().iter().filter(|counts| counts.support() > 0.0).count() as f64;
    Some(match name {
        "rows" => confusion.total(),
        "scored rows" => scored_rows,
        "correct" => confusion.correct(),
        "wrong" => confusion.total() - confusion.correct(),
        "rows of the largest class" => confusion.class(confusion.largest_class()).support(),
        "accuracy" => figure("accuracy")?,
        "no-information rate" => figure("no_information_rate")?,
        "chance" => chance_agreement(scorer),
        "Σ true share²" => overlap(scorer, OneVsAll::support, OneVsAll::support),
        "Σ predicted share²" => overlap(scorer, OneVsAll::predicted, OneVsAll::predicted),
        "Σ (Cij − Cji)² / (Cij + Cji)" => asymmetry(scorer).ok()?.0,
        "pairs" => asymmetry(scorer).ok()?.1,
        "mean gap" => mean_gaps(scorer, 1).0,
        "mean gap by chance" => mean_gaps(scorer, 1).1,
        "mean gap²" => mean_gaps(scorer, 2).0,
        "mean gap² by chance" => mean_gaps(scorer, 2).1,
        "classes" => present,
        "Σ class scores" => figure("balanced_accuracy")? * present,
        "macro precision" => figure("precision_macro")?,
        "macro recall" => figure("recall_macro")?,
        "scale" => brier_scale(scorer),
        "Σ (p − truth)²" => scorer.evidence.measured.squared_error? * scored_rows,
        "Σ −ln p(true class)" => figure("log_loss")? * scored_rows,
        "ordered pairs" => present * (present - 1.0),
        "Σ AUC of one class against one other" => figure("roc_auc_hand_till")? * present * (present - 1.0),
        "rows with the truth in the top 2" => figure("top_2_accuracy")? * scored_rows,
        "rows with the truth in the top 5" => figure("top_5_accuracy")? * scored_rows,
        "Σ over 15 bins of abs(hits − summed confidence)" => figure("ece")? * scored_rows,
        _ => return None,
    })
}
