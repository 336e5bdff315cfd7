//! Giving the scores to their classes. That also fixes the classes and their order.

use itertools::Itertools;

use super::{Context, labels::Labelled, score_order};
use crate::{
    input::{
        Refusal, Remedy, Role, Sheet,
        label::{self, LabelFinder},
        limits,
        scan::{Scale, Table, recode},
        vocabulary::{Meaning, words},
    },
    metrics::{ClassId, Classes, label_order},
    predictions::{NO_CLASS, Predictions, ScoreKind, Scores},
    wording::{self, counted, list, quoted},
};

pub fn attach(
    context: &mut Context,
    headers: &[String],
    listed: Option<Vec<String>>,
    mut labelled: Labelled,
    table: Table,
) -> Result<Predictions, Refusal> {
    let columns = context.sheet.columns.iter().positions(|column| column.role.is_score()).collect_vec();
    let width = context.plan.score_width;
    let own_headers = listed.unwrap_or_else(|| columns.iter().map(|&column| headers[column].clone()).collect());
    let owners = if width > 1 {
        score_order::owners(context, &own_headers, &columns, &mut labelled, &table.facts.top_columns)?
    } else {
        Vec::new()
    };
    if width == 1 && labelled.names.len() == 1 && context.sheet.columns[columns[0]].role != Role::TopScore {
        labelled.names.extend(other_binary_label(&labelled.names[0]));
    }
    if labelled.names.len() > limits::CLASSES {
        return Err(Refusal::too_many_classes());
    }

    // Probability columns give the order that the model's owner chose. Numbers have their own.
    let names = &labelled.names;
    let sorted = (0..names.len()).sorted_by(|&a, &b| label_order(&names[a], &names[b]));
    let is_numeric = names.iter().all(|name| label::number(name, b'.').is_some());
    let order = owners.iter().copied().filter(|_| !is_numeric).chain(sorted).unique().collect_vec();
    let mut id_of = vec![0; order.len()];
    order.iter().enumerate().for_each(|(id, &name)| id_of[name] = id as ClassId);
    let classes = Classes::new(order.iter().map(|&name| names[name].clone()).collect());
    let lacks_some = |(names, _): &(Vec<u16>, _)| names.contains(&NO_CLASS);
    let takes_top_scores = labelled.columns.len() < 2;
    context.may_lack_labels =
        labelled.columns.iter().any(lacks_some) || takes_top_scores && table.facts.rows_without_scores > 0;
    let mut label_columns = labelled.columns.into_iter().map(|(names, mut codes)| {
        let ids = names.iter().map(|&name| id_of.get(usize::from(name)).copied().unwrap_or(NO_CLASS)).collect_vec();
        recode(&mut codes, &ids);
        codes
    });
    let truth = label_columns.next().unwrap_or_default();
    let mut predictions = Predictions { classes, truth, predicted: label_columns.collect(), ..Predictions::default() };
    if width == 0 {
        return Ok(predictions);
    }

    if context.plan.scale == Scale::Logit {
        context.notice("The scores are read as logits, and turned into probabilities by softmax.".to_owned());
    }
    if table.facts.rows_without_scores > 0 && !predictions.predicted.is_empty() {
        let places = context.places(table.facts.top_columns.iter().positions(|&top| top == NO_CLASS));
        context.notice(format!(
            "A probability is missing in {} ({places}). They count in every figure but those that need probabilities.",
            counted(table.facts.rows_without_scores, "row")
        ));
    }
    if width == 1 {
        attach_lone(context, &headers[columns[0]], columns[0], table.scores, &mut predictions)?;
    } else {
        let owners = owners.iter().map(|&name| id_of[name]).collect_vec();
        attach_all(context, &owners, table, &mut predictions)?;
        for (&column, &class) in columns.iter().zip(&owners).filter(|_| columns.len() > 1) {
            context.sheet.columns[column].class = Some(predictions.classes.name(class).to_owned());
        }
    }
    Ok(predictions)
}

fn other_binary_label(label: &str) -> Option<String> {
    ["0", "1"].into_iter().find(|&other| other != label).filter(|_| matches!(label, "0" | "1")).map(str::to_owned)
}

fn attach_all(
    context: &mut Context,
    owners: &[ClassId],
    table: Table,
    predictions: &mut Predictions,
) -> Result<(), Refusal> {
    let top_class = |&column: &u16| owners.get(usize::from(column)).copied().unwrap_or(NO_CLASS);
    let class_count = predictions.classes.count();
    let mut has_column = vec![false; class_count];
    owners.iter().for_each(|&class| has_column[usize::from(class)] = true);
    let lacking =
        has_column.iter().positions(|has| !has).map(|class| quoted(predictions.classes.name(class as ClassId)));
    let lacking = list(lacking, 3);
    let sums = table.facts.sums;
    if owners.len() < class_count {
        // If the rest add up to 1, the model has given these classes nothing. Otherwise their share is unknown.
        if sums.rows > 0 && (sums.furthest - 1.0).abs() > 0.05 {
            let fact = format!("There is no probability column for {lacking}, and the others do not add up to 1");
            if predictions.predicted.is_empty() {
                return Err(Refusal::with(Remedy::ChooseColumns, format!("{fact}. Add it, or a prediction column.")));
            }
            context.notice(format!("{fact}, so figures that need probabilities are left out."));
            return Ok(());
        }
        if table.rows.saturating_mul(class_count) > limits::PROBABILITIES {
            return Err(Refusal::too_many_probabilities());
        }
        context.notice(format!(
            "There is no probability column for {lacking}. The others add up to 1, so it is taken as 0."
        ));
    }
    if sums.rows > 0 {
        context.notice(format!(
            "The probabilities in {} do not sum to 1 (at worst {}). They are used as they are, not rescaled.",
            counted(sums.rows, "row"),
            wording::compact(sums.furthest)
        ));
    }
    let scores = table.scores.moved_to(owners, class_count);
    match predictions.predicted.first() {
        None => predictions.predicted.push(table.facts.top_columns.iter().map(top_class).collect()),
        Some(predicted) => {
            let differs =
                predicted.iter().zip(&table.facts.top_columns).positions(|(&class, top)| class != top_class(top));
            let is_lower = |&row: &usize| {
                let of = |class: ClassId| scores.row(row)?.get(usize::from(class));
                of(predicted[row]).zip(of(top_class(&table.facts.top_columns[row]))).is_some_and(|(own, top)| own < top)
            };
            let disagreeing = differs.filter(is_lower).collect_vec();
            if !disagreeing.is_empty() {
                let places = context.places(disagreeing.iter().copied());
                context.notice(format!(
                    "In {} the prediction is not the class with the largest probability ({places}). The prediction is used.",
                    counted(disagreeing.len(), "row")
                ));
            }
        }
    }
    predictions.scores = Some(scores);
    Ok(())
}

/// The lowest, highest and mean of a lone score over the rows that have each of two classes.
#[inline(never)]
fn spread_by_class(scores: &Scores, labels: &[ClassId]) -> [Option<(f64, f64, f64)>; 2] {
    let mut spreads = [(1.0_f64, 0.0_f64, 0.0, 0); 2];
    for (row, &label) in scores.rows().zip(labels) {
        if let (Some(&[score]), Some((low, high, sum, count))) = (row, spreads.get_mut(usize::from(label))) {
            // In a browser, `f64::min` is a call.
            (*low, *high) = (if score < *low { score } else { *low }, if score > *high { score } else { *high });
            (*sum, *count) = (*sum + score, *count + 1);
        }
    }
    spreads.map(|(low, high, sum, count)| (count > 0).then(|| (low, high, sum / f64::from(count))))
}

/// The class that a lone column's header names. `top1_prob` is not the probability of class 1.
fn named_class(header: &str, classes: &Classes, sheet: &Sheet) -> Option<ClassId> {
    let class = LabelFinder::new(classes.names().iter().map(String::as_str)).match_headers(&[header])[0].1? as ClassId;
    let says_top =
        |word: &String| ["top", "max"].contains(&word.as_str()) && !words(classes.name(class)).contains(word);
    (!words(header).iter().any(says_top) && !is_numbered_model(header, sheet)).then_some(class)
}

/// Whether the number in a lone column's header is its model's, and so names no class: `model_0_prob`, or `m0_prob`
/// beside `m0_pred` or `m1_prob`.
fn is_numbered_model(header: &str, sheet: &Sheet) -> bool {
    let own = words(header);
    let Ok(number) = own.iter().filter(|word| word.parse::<u32>().is_ok()).exactly_one() else { return false };
    let others = |role| sheet.with_role(role).map(|column| words(&sheet.headers[column]));
    let differs_only_there = |other: Vec<String>| {
        own.len() == other.len() && own.iter().zip(&other).all(|(own, other)| (own == other) != (own == number))
    };
    own.windows(2).any(|pair| Meaning::Model.has(&pair[0]) && pair[1] == *number)
        || others(Role::Prediction).any(|other| other.contains(number))
        || others(Role::OtherModel).any(differs_only_there)
}

/// The class whose probability a lone column is, and why; `None` if it is the top score.
fn lone_owner(
    header: &str,
    sheet: &Sheet,
    scores: &Scores,
    predictions: &Predictions,
) -> Result<Option<(ClassId, &'static str)>, Refusal> {
    let classes = &predictions.classes;
    if let Some(class) = named_class(header, classes, sheet) {
        return Ok(Some((class, "its header says")));
    }
    if let Some(predicted) = predictions.predicted.first() {
        let spreads = spread_by_class(scores, predicted);
        let reason = "the predictions show";
        return Ok(match spreads {
            [Some(first), Some(second)] => {
                let are_apart = first.1 < second.0 || second.1 < first.0;
                // Top scores are high for both classes. So are a class's under a high threshold, but they stay apart.
                let is_class_score = match first.2.min(second.2) >= 0.5 {
                    true => are_apart && predicted.len() >= 20,
                    false => are_apart || (first.2 - second.2).abs() > 0.1,
                };
                is_class_score.then_some((ClassId::from(second.2 > first.2), reason))
            }
            [Some((_, _, mean)), None] => Some((ClassId::from(mean < 0.5), reason)),
            [None, Some((_, _, mean))] => Some((ClassId::from(mean >= 0.5), reason)),
            [None, None] => None,
        });
    }
    let positive = classes.ids().find(|&class| ["1", "true"].contains(&classes.name(class).to_lowercase().as_str()));
    let is_binary =
        classes.names().iter().all(|name| ["0", "1", "-1", "true", "false"].contains(&name.to_lowercase().as_str()));
    if let Some(class) = positive.filter(|_| is_binary) {
        return Ok(Some((class, "is usual")));
    }
    match spread_by_class(scores, &predictions.truth) {
        [Some(first), Some(second)] if (first.2 - second.2).abs() > 0.1 => {
            Ok(Some((ClassId::from(second.2 > first.2), "it is higher in that class's rows")))
        }
        _ => Err(Refusal::with(
            Remedy::ChooseColumns,
            format!(
                "Nothing says whether {} is the probability of {} or of {}. Name its class.",
                quoted(header),
                quoted(classes.name(0)),
                quoted(classes.name(1))
            ),
        )),
    }
}

#[inline(never)]
fn likelier_classes(both: &Scores) -> Vec<ClassId> {
    both.rows().map(|both| both.map_or(NO_CLASS, |both| ClassId::from(both[1] > both[0]))).collect()
}

fn attach_lone(
    context: &mut Context,
    header: &str,
    column: usize,
    scores: Scores,
    predictions: &mut Predictions,
) -> Result<(), Refusal> {
    let (name, classes) = (quoted(&context.sheet.headers[column]), &predictions.classes);
    let chosen = context.sheet.columns[column].clone();
    let is_top_score = chosen.role == Role::TopScore;
    let owner = match &chosen.class {
        _ if is_top_score || classes.count() != 2 => None,
        Some(class) => {
            let known = list(classes.names().iter().map(|name| quoted(name)), 2);
            let unknown = || {
                Refusal::with(
                    Remedy::ChooseColumns,
                    format!("{} is not a class: the classes are {known}.", quoted(class)),
                )
            };
            Some((classes.find(class).ok_or_else(unknown)?, "you chose"))
        }
        None => lone_owner(header, &context.sheet, &scores, predictions)?,
    };
    if let Some((class, reason)) = owner {
        let link = if reason.starts_with("it is") { "since" } else { "as" };
        context.notice(format!(
            "{name} is taken for the probability of {}, {link} {reason}.",
            quoted(classes.name(class))
        ));
        context.sheet.columns[column].class = Some(classes.name(class).to_owned());
        let both = scores.reshaped(ScoreKind::EveryClass, 2, |own, both| {
            (both[usize::from(class)], both[usize::from(1 - class)]) = (own[0], 1.0 - own[0]);
        });
        if predictions.predicted.is_empty() {
            predictions.predicted.push(likelier_classes(&both));
        }
        predictions.scores = Some(both);
        return Ok(());
    }

    let counted_classes = counted(classes.count(), "class");
    if predictions.predicted.is_empty() {
        return Err(Refusal::with(
            Remedy::ChooseColumns,
            format!(
                "There are {counted_classes} but only one score column, {name}, and no prediction. Add a prediction \
                 column, or a probability for every class. A regression's continuous predictions cannot be scored."
            ),
        ));
    }
    if named_class(header, classes, &context.sheet).is_some() && !is_top_score {
        context.notice(format!("{name} is the probability of only one of {counted_classes}, so it is not used."));
        context.sheet.columns[column].role = Role::Feature;
        return Ok(());
    }
    context.notice(format!(
        "{name} is taken for the probability of the predicted class. It gives calibration, but not log loss or AUC."
    ));
    context.sheet.columns[column].role = Role::TopScore;
    predictions.scores = Some(scores.reshaped(ScoreKind::PredictedClassOnly, 1, |own, same| same.copy_from_slice(own)));
    Ok(())
}
