//! What must hold for every figure in the catalogue, so that a new metric is tested by being listed.

use classlens::{
    input::Options,
    metrics::{Better, Convention, Figure},
};
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Map, Value};

use crate::support::{is_close, number, outcome, seeded};

#[derive(Clone, Debug)]
struct Row {
    truth: usize,
    predicted: usize,
    /// Few distinct values, so that there are many ties.
    votes: Vec<u8>,
    copies: usize,
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    (2..7_usize).prop_flat_map(|classes| {
        let row = (0..classes, 0..classes, prop::collection::vec(0..5_u8, classes), 1..4_usize);
        prop::collection::vec(
            row.prop_map(|(truth, predicted, votes, copies)| Row { truth, predicted, votes, copies }),
            8..40,
        )
    })
}

const NAMES: [&str; 6] = ["ash", "beech", "elm", "fir", "oak", "yew"];

fn probabilities(row: &Row) -> Vec<f64> {
    let total: f64 = row.votes.iter().map(|&votes| f64::from(votes) + 0.5).sum();
    row.votes.iter().map(|&votes| (f64::from(votes) + 0.5) / total).collect()
}

fn pooled(rows: &[Row], names: &[&str], count_column: bool, convention: Convention) -> Map<String, Value> {
    let scores = names[..rows[0].votes.len()].iter().map(|name| format!("prob_{name}")).join(",");
    let mut file = format!("truth,prediction,{scores}{}\n", if count_column { ",n" } else { "" });
    for row in rows {
        let copies = if count_column { format!(",{}", row.copies) } else { String::new() };
        file +=
            &format!("{},{},{}{copies}\n", names[row.truth], names[row.predicted], probabilities(row).iter().join(","));
    }
    outcome(file, &Options::default(), convention).unwrap()["candidates"][0]["pooled"].as_object().unwrap().clone()
}

fn assert_same(a: &Map<String, Value>, b: &Map<String, Value>, except: &[&str]) {
    assert!(a.keys().eq(b.keys()) && a.len() > 50);
    for (name, value) in a.iter().filter(|(name, _)| !except.contains(&name.as_str())) {
        let is_same =
            value.as_f64().zip(b[name].as_f64()).map_or(*value == b[name], |(a, b)| is_close(a, b, 1e-9, 1e-12));
        assert!(is_same, "{name} is {value} and {}", b[name]);
    }
}

fn convention() -> impl Strategy<Value = Convention> {
    prop::sample::select(Convention::ALL.to_vec())
}

/// The share of positive–negative pairs in the right order, counted one by one.
fn plain_auc(positives: &[f64], negatives: &[f64]) -> f64 {
    let credit = |(a, b): (&f64, &f64)| if a == b { 0.5 } else { f64::from(a > b) };
    positives.iter().cartesian_product(negatives).map(credit).sum::<f64>() / (positives.len() * negatives.len()) as f64
}

/// Spread out, tied, next to one another, or far below the rest.
fn score() -> impl Strategy<Value = f64> {
    let tied = (0..=40_u8, prop::sample::select(vec![1.0, 1.0, 0.1, 1e-9, 1e-300]));
    prop_oneof![
        4 => 0.0..1.0,
        2 => tied.prop_map(|(step, scale)| f64::from(step) / 40.0 * scale),
        1 => (0..9_u64, 0..34).prop_map(|(steps, shift)| f64::from_bits(0.3_f64.to_bits() + (steps << shift))),
    ]
}

/// From whether each row is of class a, and its probability of that.
fn two_class_candidate(rows: &[(bool, f64)]) -> Value {
    let line = |&(is_a, score): &(bool, f64)| format!("{},{score:e},{}\n", if is_a { "a" } else { "b" }, 1.0 - score);
    let file = "truth,prob_a,prob_b\n".to_owned() + &rows.iter().map(line).join("");
    outcome(file, &Options::default(), Convention::ScikitLearn).unwrap()["candidates"][0].take()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn row_order_does_not_matter((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())), convention in convention()) {
        assert_same(&pooled(&rows, &NAMES, false, convention), &pooled(&shuffled, &NAMES, false, convention), &[]);
    }

    #[test]
    fn class_names_do_not_matter(rows in rows(), names in Just(NAMES.to_vec()).prop_shuffle(), convention in convention()) {
        let ordered = ["kappa_linear", "kappa_quadratic", "top_2_accuracy", "top_5_accuracy"];
        assert_same(&pooled(&rows, &NAMES, false, convention), &pooled(&rows, &names, false, convention), &ordered);
    }

    #[test]
    fn counts_equal_repeated_rows(rows in rows(), convention in convention()) {
        let repeated = rows.iter().flat_map(|row| vec![row.clone(); row.copies]).collect_vec();
        assert_same(&pooled(&rows, &NAMES, true, convention), &pooled(&repeated, &NAMES, false, convention), &[]);
    }

    #[test]
    fn figures_stay_in_range(rows in rows(), convention in convention()) {
        for (name, value) in pooled(&rows, &NAMES, false, convention).iter().filter(|(_, value)| !value.is_null()) {
            let (lowest, highest) = Figure::find(name).unwrap().metric().range;
            prop_assert!((lowest - 1e-12..=highest + 1e-12).contains(&number(value)), "{name} is {value}");
        }
    }

    #[test]
    fn micro_figures_equal_accuracy(rows in rows(), convention in convention()) {
        let accuracy = rows.iter().filter(|row| row.truth == row.predicted).count() as f64 / rows.len() as f64;
        let figures = pooled(&rows, &NAMES, false, convention);
        prop_assert_eq!(Figure::all().filter(|figure| figure.is_accuracy()).count(), 5);
        for figure in Figure::all().filter(|figure| figure.is_accuracy()) {
            prop_assert!(is_close(number(&figures[&figure.to_string()]), accuracy, 1e-12, 1e-12), "{figure}");
        }
    }

    #[test]
    fn nothing_beats_a_perfect_predictor(rows in rows()) {
        let certain = |row: &Row| (0..row.votes.len()).map(|class| if class == row.truth { 255 } else { 0 }).collect();
        let perfect = rows.iter().map(|row| Row { predicted: row.truth, votes: certain(row), ..row.clone() }).collect_vec();
        // With every class present, both average over the same classes.
        prop_assume!(rows.iter().map(|row| row.truth).unique().count() == rows[0].votes.len());
        let [best, own] = [&perfect, &rows].map(|rows| pooled(rows, &NAMES, false, Convention::ScikitLearn));
        for figure in Figure::all().filter(|figure| best.contains_key(&figure.to_string())) {
            let (best, own) = (&best[&figure.to_string()], &own[&figure.to_string()]);
            match figure.metric().better {
                Better::Higher if figure.metric().id == "detection_rate" => prop_assert!(number(best) >= number(own) - 1e-12),
                Better::Higher => prop_assert!(is_close(number(best), 1.0, 1e-12, 0.0), "{figure} is {best}"),
                Better::Lower => prop_assert!(number(best) < 0.011, "{figure} is {best}"),
                Better::Neither => {}
            }
        }
    }

    #[test]
    fn a_constant_predictor_scores_chance(rows in rows()) {
        let constant = rows.iter().map(|row| Row { predicted: rows[0].truth, votes: rows[0].votes.clone(), ..row.clone() }).collect_vec();
        let present = rows.iter().map(|row| row.truth).unique().count();
        prop_assume!(present > 1);
        let figures = pooled(&constant, &NAMES, false, Convention::ScikitLearn);
        let chance = [("kappa", 0.0), ("kappa_linear", 0.0), ("kappa_quadratic", 0.0), ("mcc", 0.0), ("youden_j_macro", 0.0), ("roc_auc_macro", 0.5), ("roc_auc_hand_till", 0.5), ("balanced_accuracy_ovr_macro", 0.5), ("balanced_accuracy", 1.0 / present as f64)];
        for (name, expected) in chance {
            prop_assert!(is_close(number(&figures[name]), expected, 1e-9, 1e-12), "{name} is {}", figures[name]);
        }
    }

    /// Scores over hundreds of orders of magnitude, with ties and zeros, are what the ladder's buckets must survive.
    #[test]
    fn auc_equals_counting_pairs(rows in prop::collection::vec((any::<bool>(), score()), 30..2500)) {
        let side = |is_a: bool| rows.iter().filter(|row| row.0 == is_a).map(|row| row.1).collect_vec();
        let auc = number(&two_class_candidate(&rows)["per_class"]["a"]["roc_auc"]);
        prop_assert!(is_close(auc, plain_auc(&side(true), &side(false)), 1e-12, 0.0));
    }

    #[test]
    fn log_loss_is_the_mean_of_the_logarithms(scores in prop::collection::vec(score(), 30..2500)) {
        let rows = scores.iter().map(|&score| (true, score)).collect_vec();
        let sum: f64 = scores.iter().map(|score| -score.clamp(f64::EPSILON, 1.0 - f64::EPSILON).ln()).sum();
        let loss = number(&two_class_candidate(&rows)["pooled"]["log_loss"]);
        prop_assert!(is_close(loss, sum / scores.len() as f64, 1e-13, 0.0));
    }
}

/// So many distinct scores are ranked in another way than a few. Class a has the steps from 1 to n, and the other
/// class the even steps up to 2n.
#[test]
fn auc_of_many_distinct_scores() {
    let n = 320_000;
    let score = |step: u32| f64::from(step) / f64::from(1 << 20);
    let rows = (1..=n).flat_map(|step| [(true, score(step)), (false, score(2 * step))]).collect_vec();
    // Step s is above (s - 1) / 2 of the even steps if it is odd, and as many counting half a tie if it is even.
    let expected = f64::from(n - 1) / 4.0 / f64::from(n);
    let candidate = two_class_candidate(&rows);
    for class in ["a", "b"] {
        assert!(is_close(number(&candidate["per_class"][class]["roc_auc"]), expected, 1e-12, 0.0), "{class}");
    }
}

#[test]
fn a_tiny_log_loss_keeps_its_digits() {
    let rows = (1..=1000).map(|step| (true, 1.0 - f64::from(step) * 1.234e-13)).collect_vec();
    let expected = rows.iter().map(|row| -row.1.ln()).sum::<f64>() / 1000.0;
    assert!(is_close(number(&two_class_candidate(&rows)["pooled"]["log_loss"]), expected, 1e-13, 0.0));
}
