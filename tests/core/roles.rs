//! Headers that mislead, and the contents that set them right.
//!
//! Each file has 40 rows of two even classes. The first model is wrong in every fifth row and the second in every
//! fourth, and both give the class that they predict a probability of 3/4.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{assert_close, assert_mentions, items, number, refusal, report};

const ROWS: usize = 40;

/// In no pattern, so that no other column looks like a parameter.
fn truth(row: usize) -> usize {
    (0xb2_74c9_5e1a_u64 >> row & 1) as usize
}

fn first(row: usize) -> usize {
    truth(row) ^ usize::from(row.is_multiple_of(5))
}

fn second(row: usize) -> usize {
    truth(row) ^ usize::from(row % 8 < 2)
}

/// Holds 0 and 1 too, and has nothing to do with the classes.
fn feature(row: usize) -> usize {
    row / 10 % 2
}

/// The probability of class 1.
fn score(predicted: usize) -> f64 {
    [0.25, 0.75][predicted]
}

fn file(header: &str, row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}\n", (0..ROWS).map(row).join("\n"))
}

fn log_loss(accuracy: f64) -> f64 {
    -(accuracy * 0.75_f64.ln() + (1.0 - accuracy) * 0.25_f64.ln())
}

/// Checks each candidate's accuracy, and its log loss if it should have one.
#[track_caller]
fn assert_models(file: String, expected: &[(f64, bool)]) -> Value {
    let report = report(file.clone());
    assert_eq!(items(&report["candidates"]).len(), expected.len(), "{}", &file[..60]);
    for (candidate, &(accuracy, has_scores)) in items(&report["candidates"]).iter().zip(expected) {
        assert_close(number(&candidate["pooled"]["accuracy"]), accuracy);
        assert_eq!(candidate["pooled"]["log_loss"].is_number(), has_scores, "{}", &file[..60]);
        if has_scores {
            assert_close(number(&candidate["pooled"]["log_loss"]), log_loss(accuracy));
        }
    }
    report
}

#[test]
fn correct_is_the_true_class_or_a_flag_as_the_rows_show() {
    assert_models(file("sample,prediction,correct", |row| format!("0,{},{}", first(row), truth(row))), &[(0.8, false)]);
    let flag = |row| u8::from(first(row) == truth(row));
    let flagged = |row| format!("{},{},{},{}", feature(row), first(row), flag(row), truth(row));
    assert_models(file("smoker,pred,correct,died", flagged), &[(0.8, false)]);
    let only_flag = file("pred,correct", |row| format!("{},{}", first(row), flag(row)));
    assert_mentions(&refusal(only_flag), &["“correct”", "whether the prediction was right"]);
}

#[test]
fn a_name_does_not_make_a_feature_or_an_id_the_truth() {
    let row = |row| format!("{},{},{}", feature(row), truth(row), first(row));
    assert_mentions(&refusal(file("target,default,pred", row)), &["“target”", "“default”"]);
    let row = |row| format!("INV-{row},{},{}", truth(row), first(row));
    assert_models(file("reference,label,pred", row), &[(0.8, false)]);
}

#[test]
fn the_answers_of_a_language_model_are_found() {
    let row = |row| format!("{},{},{}", ["A", "B"][truth(row)], ["A", "B"][first(row)], first(row) == truth(row));
    for pair in ["expected_output,actual_output", "correct_answer,model_answer", "human_label,llm_label"] {
        assert_models(file(&format!("{pair},correct"), row), &[(0.8, false)]);
    }
    assert_mentions(&refusal(file("expected,actual,correct", row)), &["“expected”", "“actual”"]);
    assert_models(file("label,pred", |row| format!("{},LABEL_{}", truth(row), first(row))), &[(0.8, false)]);
}

#[test]
fn a_parameter_with_a_resampling_word_in_its_name_is_not_pooled() {
    let cases = [
        ("param_bootstrap", ["1", "0"]),
        ("bootstrap", ["True", "False"]),
        ("NumFolds", ["2", "3"]),
        ("rep", ["tfidf", "bert"]),
        ("n", ["1", "3"]),
    ];
    for (name, values) in cases {
        let block = |value: &str, model: fn(usize) -> usize| {
            (0..ROWS)
                .map(|row| format!("{value},{},{},{},{}\n", row / 20, truth(row), model(row), score(model(row))))
                .join("")
        };
        let file = format!("{name},fold,truth,pred,prob\n{}{}", block(values[0], first), block(values[1], second));
        let accuracies =
            items(&report(file)["candidates"]).iter().map(|one| number(&one["pooled"]["accuracy"])).collect_vec();
        assert_eq!(accuracies.into_iter().sorted_by(f64::total_cmp).collect_vec(), [0.75, 0.8], "{name}");
    }
}

#[test]
fn the_iterations_of_mlr3_are_folds() {
    let row = |row| format!("{},{row},{},{}", row / 8 + 1, truth(row), first(row));
    let report = assert_models(file("iteration,row_ids,truth,response", row), &[(0.8, false)]);
    assert_mentions(&report["candidates"][0]["design"].to_string(), &["5", "cross"]);
}

#[test]
fn every_model_side_by_side_is_scored_with_its_own_scores() {
    let row =
        |row| format!("{},{},{},{},{}", truth(row), first(row), score(first(row)), second(row), score(second(row)));
    for models in [
        "y_pred,y_prob,y_pred_svm,y_prob_svm",
        "y_pred,y_prob,y_pred.1,y_prob.1",
        "y_pred_x,y_prob_x,y_pred_y,y_prob_y",
        "small_label,small_confidence,large_label,large_confidence",
    ] {
        assert_models(file(&format!("truth,{models}"), row), &[(0.8, true), (0.75, true)]);
    }
    let row = |row| format!("{},{},{},{}", truth(row), first(row), score(first(row)), second(row));
    assert_models(file("truth,pred,prob,baseline_pred", row), &[(0.8, true), (0.75, false)]);
    let row = |row| format!("{},{},{}", truth(row), score(first(row)), score(second(row)));
    assert_models(file("target,oof_rf,oof_xgb", row), &[(0.8, true), (0.75, true)]);
    assert_mentions(&refusal(file("truth,rf,xgb", row)), &["“rf”", "“xgb”"]);
}

#[test]
fn numbered_scores_that_rise_together_are_models_and_not_classes() {
    let row = |row| format!("{},{},{}", truth(row), score(first(row)), score(second(row)));
    for models in ["prob_model1,prob_model2", "oof_0,oof_1", "prob_seed0,prob_seed1", "m0_prob_1,m1_prob_1"] {
        assert_models(file(&format!("truth,{models}"), row), &[(0.8, true), (0.75, true)]);
    }
    let row =
        |row| format!("{},{},{},{},{}", truth(row), first(row), score(first(row)), second(row), score(second(row)));
    assert_models(file("truth,m0_pred,m0_prob,m1_pred,m1_prob", row), &[(0.8, true), (0.75, true)]);
    assert_models(file("truth,model_0_prob", |row| format!("{},{}", truth(row), score(first(row)))), &[(0.8, true)]);
    // Each class has a sigmoid of its own, so they need not add up to 1.
    let row = |row| format!("{},{},{}", truth(row), 0.9 - score(first(row)), score(first(row)));
    assert_eq!(items(&report(file("truth,prob_0,prob_1", row))["candidates"]).len(), 1);
}

/// A model's headers, its cells for a predicted class, and whether they include scores.
type Form = (String, fn(usize) -> String, bool);

fn forms(model: &str) -> [Form; 8] {
    fn both(predicted: usize) -> [f64; 2] {
        [1.0 - score(predicted), score(predicted)]
    }
    let form = |headers: &str, cells: fn(usize) -> String, has_scores| (headers.replace('*', model), cells, has_scores);
    [
        form("*_pred", |class| class.to_string(), false),
        form("*_prob", |class| score(class).to_string(), true),
        form("*_pred,*_prob", |class| format!("{class},{}", score(class)), true),
        form("*_prob_0,*_prob_1", |class| both(class).iter().join(","), true),
        form("*_pred,*_prob_0,*_prob_1", |class| format!("{class},{}", both(class).iter().format(",")), true),
        form("*_logit_0,*_logit_1", |class| both(class).map(f64::ln).iter().join(","), true),
        form(
            "pred_*,logit_*_0,logit_*_1",
            |class| format!("{class},{}", both(class).map(f64::ln).iter().format(",")),
            true,
        ),
        form("*_logit", |class| (both(class)[1] / both(class)[0]).ln().to_string(), true),
    ]
}

#[test]
fn two_models_in_any_two_forms_each_keep_their_own_figures() {
    for (a, b) in forms("rf").into_iter().cartesian_product(forms("svm")) {
        let row = |row| format!("{},{},{}", truth(row), a.1(first(row)), b.1(second(row)));
        assert_models(file(&format!("truth,{},{}", a.0, b.0), row), &[(0.8, a.2), (0.75, b.2)]);
    }
}

#[test]
fn one_model_in_two_forms_is_one_model() {
    let row = |row| {
        let both = [1.0 - score(first(row)), score(first(row))];
        let [shares, percentages, logits] =
            [both, both.map(|share| 100.0 * share), both.map(f64::ln)].map(|scores| scores.iter().join(","));
        format!("{},{},{shares},{percentages},{logits}", truth(row), first(row))
    };
    assert_models(file("truth,pred,prob_0,prob_1,votes_0,votes_1,logit_0,logit_1", row), &[(0.8, true)]);
}

fn both_scores(predicted: usize) -> String {
    format!("{},{}", 1.0 - score(predicted), score(predicted))
}

#[test]
fn other_shares_beside_a_models_scores_are_no_model() {
    let own = |row| format!("{},{},{}", truth(row), first(row), both_scores(first(row)));
    for name in ["cal_prob_", "decision_", "human_prob_", "soft_", "topic_", "landcover_class", "prob_std_"] {
        let after = file(&format!("truth,pred,prob_0,prob_1,{name}0,{name}1"), |row| {
            format!("{},{}", own(row), both_scores(second(row)))
        });
        assert_models(after, &[(0.8, true)]);
        let before = file(&format!("{name}0,{name}1,truth,pred,prob_0,prob_1"), |row| {
            format!("{},{}", both_scores(second(row)), own(row))
        });
        assert_models(before, &[(0.8, true)]);
    }
    let row = |row| format!("{},{}", own(row), both_scores(second(row)));
    assert_models(file("truth,pred,prob_0,prob_1,svm_prob_0,svm_prob_1", row), &[(0.8, true), (0.75, true)]);
}

#[test]
fn a_word_in_a_models_name_does_not_change_what_its_scores_are() {
    let scores = |row| format!("{},{},{}", truth(row), score(first(row)), score(second(row)));
    for models in [
        "decision_tree_prob,forest_prob",
        "prob_logit,prob_probit",
        "prob_hard,prob_soft",
        "lr_prob,xgb_score",
        "a_prob_true,b_prob_true",
    ] {
        assert_models(file(&format!("truth,{models}"), scores), &[(0.8, true), (0.75, true)]);
    }
    let both = |row| format!("{},{},{}", truth(row), both_scores(first(row)), both_scores(second(row)));
    assert_models(file("truth,hard_prob_0,hard_prob_1,soft_prob_0,soft_prob_1", both), &[(0.8, true), (0.75, true)]);
    let model = |predicted| format!("{predicted},{}", both_scores(predicted));
    let row = |row| format!("{},{},{}", truth(row), model(first(row)), model(second(row)));
    for header in [
        "truth,a_pred,a_prob_0,a_prob_1,soft_pred,soft_prob_0,soft_prob_1",
        "true_topic,pred_topic,topic_prob_0,topic_prob_1,bert_pred_topic,bert_topic_prob_0,bert_topic_prob_1",
    ] {
        assert_models(file(header, row), &[(0.8, true), (0.75, true)]);
    }
}

#[test]
fn an_unnamed_prediction_goes_with_the_score_that_it_was_cut_from() {
    let row = |row| format!("{},{},{},{}", truth(row), score(second(row)), score(first(row)), first(row));
    assert_models(file("y_true,nb_prob,ensemble_prob,y_pred", row), &[(0.75, true), (0.8, true)]);
    assert_models(file("y_true,member_prob,mean_prob,y_pred", row), &[(0.8, true)]);
    let row = |row| format!("{},{},0.75,{}", truth(row), first(row), score(first(row)));
    assert_models(file("y_true,y_pred,confidence,y_prob", row), &[(0.8, true)]);
    let row = |row| format!("0.{},{},{}", 11 + row * 7 % 80, truth(row), score(first(row)));
    assert_models(file("precip_probability,y_true,y_prob", row), &[(0.8, true)]);
}

#[test]
fn the_bounds_of_a_score_are_not_scores() {
    let row = |row| {
        let score = score(first(row));
        format!("{},{score},{},{}", truth(row), score - 0.125, score + 0.125)
    };
    assert_models(file("truth,prob,prob_lower,prob_upper", row), &[(0.8, true)]);
    assert_models(file("truth,prob_mean,prob_lo,prob_hi", row), &[(0.8, true)]);
    // No row is of the class `high`.
    let row = |row| {
        let [truth, predicted] = [truth(row), first(row)].map(|class| ["low", "mid"][class]);
        format!("{truth},{predicted},0.75,{},0.125", ["0.75,0.125", "0.125,0.75"][first(row)])
    };
    let report = report(file("truth,pred,prob,prob_low,prob_mid,prob_high", row));
    assert_eq!(report["classes"], serde_json::json!(["low", "mid", "high"]));
}

#[test]
fn a_prediction_made_with_another_threshold_is_found_by_its_scores() {
    // Every score is below a half, so the likelier class would always be 0.
    let row = |row| format!("{},{},{}", truth(row), first(row), ["0.9,0.1", "0.6,0.4"][first(row)]);
    for name in ["I_target", "EM_CLASSIFICATION"] {
        let report = report(file(&format!("target,{name},P_target0,P_target1"), row));
        assert_close(number(&report["candidates"][0]["pooled"]["accuracy"]), 0.8);
    }
}

#[test]
fn a_model_may_be_empty_in_the_first_rows() {
    let late = |row| if row < 400 { String::new() } else { second(row % ROWS).to_string() };
    let rows =
        (0..400 + ROWS).map(|row| format!("{},{},{}", truth(row % ROWS), first(row % ROWS), late(row))).join("\n");
    assert_models(format!("truth,pred_a,pred_b\n{rows}"), &[(0.8, false), (0.75, false)]);
    assert_models(format!("truth,gpt_pred,override_pred\n{rows}"), &[(0.8, false)]);
}

#[test]
fn a_nested_prediction_does_not_displace_the_answer() {
    let record = |row| {
        let [truth, first, second] = [truth(row), first(row), second(row)].map(|class| ["cat", "dog"][class]);
        format!(r#"{{"gold": "{truth}", "output": "{first}", "cached": {{"prediction": "{second}"}}}}"#)
    };
    let report = report((0..ROWS).map(record).join("\n"));
    assert_close(number(&report["candidates"][0]["pooled"]["accuracy"]), 0.8);
}

#[test]
fn a_pipelines_answers_are_the_prediction_whatever_the_truth_is_written_as() {
    for names in [["LABEL_0", "LABEL_1"], ["NEGATIVE", "POSITIVE"]] {
        let answer = |row| {
            let scored = |class: usize, score| format!(r#"{{"label": "{}", "score": {score}}}"#, names[class]);
            format!("[{}, {}]", scored(1 - first(row), 0.25), scored(first(row), 0.75))
        };
        for [open, close] in [["", ""], ["[", "]"]] {
            let record = |row| format!(r#"{{"label": {}, "output": {open}{}{close}}}"#, truth(row), answer(row));
            assert_models((0..ROWS).map(record).join("\n"), &[(0.8, true)]);
        }
        let printed = |row| format!("{},\"{}\"", truth(row), answer(row).replace('"', "'"));
        assert_models(file("label,prediction", printed), &[(0.8, false)]);
    }
}

#[test]
fn a_second_choice_is_not_a_second_model() {
    let row = |row| format!("{},{},0.7{row},{},0.1{row}", truth(row), first(row), 1 - first(row));
    let report = report(file("truth,pred,confidence,next_pred,next_confidence", row));
    assert_eq!(items(&report["candidates"]).len(), 1);
}

#[test]
fn a_lone_score_is_the_column_that_the_predictions_follow() {
    let rain = |row| [0.2, 0.7][feature(row)];
    let row = |row| format!("{},{},{},{}", rain(row), truth(row), first(row), score(first(row)));
    for name in ["proba", "churn_score", "phat", "raw"] {
        assert_models(file(&format!("rain_probability,truth,pred,{name}"), row), &[(0.8, true)]);
    }
    let row = |row| format!("{},{},{}", rain(row), truth(row), first(row));
    assert_models(file("rain_probability,truth,pred", row), &[(0.8, false)]);

    let row = |row| format!("{},{},[{}]", truth(row), first(row), score(first(row)));
    assert_models(file("truth,pred,probs", row), &[(0.8, true)]);
    let logit = |row| [-1.0, 1.0][first(row)] * 3.0_f64.ln();
    assert_models(file("truth,logit", |row| format!("{},{}", truth(row), logit(row))), &[(0.8, true)]);
    assert_models(
        file("truth,pred,logit", |row| format!("{},{},{}", truth(row), first(row), logit(row))),
        &[(0.8, true)],
    );
    assert_models(file("id,isFraud,pred", |row| format!("{row},{},{}", truth(row), score(first(row)))), &[(0.8, true)]);
}

#[test]
fn one_low_confidence_does_not_turn_a_top_score_into_a_probability() {
    let confidence = |row| if row == 3 { 0.4 } else { [0.8, 0.9][feature(row)] };
    let row = |row| format!("{},{},{}", truth(row), first(row), confidence(row));
    let report = assert_models(file("truth,pred,confidence", row), &[(0.8, false)]);
    assert_mentions(&report["notices"].to_string(), &["predicted class"]);
}

#[test]
fn scores_out_of_sorted_order_go_to_their_own_classes() {
    let reversed = |row| format!("{},{}", score(first(row)), 1.0 - score(first(row)));
    let row = |row| format!("{},{},{}", truth(row), first(row), reversed(row));
    let report = assert_models(file("truth,pred,prob_spam,prob_ham", row), &[(0.8, true)]);
    assert_mentions(&report["notices"].to_string(), &["the predictions show"]);
    let row = |row| format!("{},{},\"[{}]\"", ["a", "b"][truth(row)], ["a", "b"][first(row)], reversed(row));
    assert_models(file("label,predictedLabel,probability", row), &[(0.8, true)]);
    for names in ["prob_positive,prob_negative", "p_yes,p_no"] {
        assert_models(
            file(&format!("truth,{names}"), |row| format!("{},{}", truth(row), reversed(row))),
            &[(0.8, true)],
        );
    }
}

#[test]
fn the_scores_of_the_first_few_guesses_are_ignored() {
    let row = |row| format!("{},{},\"[0.75, 0.25]\"", truth(row), first(row));
    assert_models(file("target,pred,top2_probs", row), &[(0.8, false)]);
}

#[test]
fn the_first_of_several_ranked_guesses_is_the_prediction() {
    let name = |class: usize| ["cat", "dog"][class];
    let row = |row| format!("{},{},0.75,{},0.25", name(truth(row)), name(first(row)), name(1 - first(row)));
    for guesses in ["pred_1,prob_1,pred_2,prob_2", "top1_prediction,top1_score,top2_prediction,top2_score"] {
        let report = assert_models(file(&format!("label,{guesses}"), row), &[(0.8, false)]);
        // Every top score is 0.75, and 0.8 of the rows are right.
        assert_close(number(&report["candidates"][0]["pooled"]["ece"]), 0.05);
    }
    let row = |row| format!("{},{},{}", name(truth(row)), name(first(row)), name(second(row)));
    assert_models(file("label,pred_1,pred_2", row), &[(0.8, false), (0.75, false)]);
}

#[test]
fn the_count_of_a_query_is_never_dropped() {
    let cells = [("a,a", 40), ("a,b", 10), ("b,a", 20), ("b,b", 130)];
    let table = |header: &str, row: fn(usize) -> String| {
        format!("y_true,y_pred,{header}\n{}", cells.map(|(pair, count)| format!("{pair},{}\n", row(count))).concat())
    };
    for name in ["num_rows", "record_count", "n_samples", "f0_", "Anzahl"] {
        assert_models(table(name, |count| count.to_string()), &[(0.85, false)]);
    }
    assert_models(table("total,pct", |count| format!("{count},{}", count / 2)), &[(0.85, false)]);
    assert_models("actual,predicted,total\na,a,90\nb,a,10\n".into(), &[(0.9, false)]);
    assert_mentions(&refusal(table("customers", |count| count.to_string())), &["“customers”", "count"]);
}

#[test]
fn a_prediction_at_a_tuned_threshold_is_kept_whatever_its_name() {
    let row = |row| format!("{},{},{}", truth(row), first(row), [0.1, 0.4][first(row)]);
    for header in
        ["y_true,flagged,probability", "Wahre Klasse,Vorhersage,Wahrscheinlichkeit", "真实标签,预测标签,预测概率"]
    {
        let pooled = &report(file(header, row))["candidates"][0]["pooled"];
        assert_close(number(&pooled["accuracy"]), 0.8);
        assert!(pooled["log_loss"].is_number(), "{header}");
    }
}

#[test]
fn what_was_measured_in_a_fold_is_no_parameter() {
    let block = |name: &str, model: fn(usize) -> usize, seconds: [f64; 2]| {
        let row = |row| format!("{name},{},{},{},{}\n", row / 20, seconds[row / 20], truth(row), model(row));
        (0..ROWS).map(row).join("")
    };
    let blocks = [block("rf", first, [1.5, 1.7]), block("svm", second, [0.2, 0.3])].concat();
    assert_models(format!("model,fold,fit_time,truth,pred\n{blocks}"), &[(0.8, false), (0.75, false)]);
}

#[test]
fn weights_is_a_parameter_only_where_it_tells_candidates_apart() {
    let rows = |name: &'static str, model: fn(usize) -> usize| {
        (0..ROWS).map(move |row| format!("{},{},{},{name}\n", row / 20, truth(row), model(row)))
    };
    let sorted = rows("distance", first).chain(rows("uniform", second)).sorted().join("");
    assert_models(format!("fold,truth,pred,weights\n{sorted}"), &[(0.8, false), (0.75, false)]);

    let row = |row| format!("{},{},{},{}", row / 20, truth(row), first(row), [0.5, 2.0][truth(row)]);
    let report = assert_models(file("fold,truth,pred,weights", row), &[(0.8, false)]);
    assert_mentions(&report["notices"].to_string(), &["“weights”"]);
}

#[test]
fn a_feature_between_0_and_1_is_no_rival_of_a_probability() {
    let row = |row| format!("{},{},{}", [0.31, 0.62][feature(row)], truth(row), score(first(row)));
    assert_models(file("credit_score,y_true,y_prob", row), &[(0.8, true)]);
    let row = |row| format!("{},{},{}", truth(row), score(first(row)), 1.0 - score(first(row)));
    assert_models(file("y_true,prob_churn,prob_no_churn", row), &[(0.8, true)]);
}

#[test]
fn a_dictionary_of_scores_is_matched_by_its_keys() {
    let name = |class: usize| ["cat", "dog"][class];
    let entries = |row| [format!("'dog': {}", score(first(row))), format!("'cat': {}", 1.0 - score(first(row)))];
    let row = |row| format!("{},\"{{{}}}\"", name(truth(row)), entries(row).join(", "));
    assert_models(file("label,probabilities", row), &[(0.8, true)]);
    let row = |row| format!("{},\"{{{}, {}}}\"", name(truth(row)), entries(row)[row % 2], entries(row)[1 - row % 2]);
    assert_mentions(&refusal(file("label,probabilities", row)), &["“probabilities”", "order"]);
}

#[test]
fn small_percentages_and_the_logarithm_of_zero_are_read() {
    // Only class 1 is ever given more than 1%.
    let percent = |row| [0.5, 99.5][first(row) * feature(row)];
    let as_percent = report(file("truth,probability (%)", |row| format!("{},{}", truth(row), percent(row))));
    let as_fraction = report(file("truth,probability", |row| format!("{},{}", truth(row), percent(row) / 100.0)));
    let log_loss_of = |report: &Value| number(&report["candidates"][0]["pooled"]["log_loss"]);
    assert_close(log_loss_of(&as_percent), log_loss_of(&as_fraction));

    let logarithm = |row, class| if class == 2 { f64::NEG_INFINITY } else { score(first(row) ^ class ^ 1).ln() };
    let row = |row| format!("{},{}", truth(row), (0..3).map(|class| logarithm(row, class)).join(","));
    assert_models(file("truth,logprob_0,logprob_1,logprob_2", row), &[(0.8, true)]);
}

#[test]
fn a_baseline_that_comes_first_does_not_hide_the_scores() {
    let baseline = (0..ROWS).map(|row| format!("dummy,{},0,0.5\n", truth(row))).join("");
    let model = (0..ROWS).map(|row| format!("rf,{},{},{}\n", truth(row), first(row), score(first(row)))).join("");
    let report = report(format!("model,y_true,y_pred,y_score\n{baseline}{model}"));
    for (candidate, expected) in items(&report["candidates"]).iter().zip_eq([2.0_f64.ln(), log_loss(0.8)]) {
        assert_close(number(&candidate["pooled"]["log_loss"]), expected);
    }
}

#[test]
fn a_stray_number_among_unnamed_probabilities_is_named() {
    for stray in ["-1e30", "-50", "inf"] {
        let own = |row| if row == 7 { stray.to_owned() } else { (1.0 - score(first(row))).to_string() };
        let row = |row| format!("{},{},{},{}", truth(row), first(row), own(row), score(first(row)));
        assert_mentions(&refusal(file("truth,pred,V1,V2", row)), &["Line 9", "“V1”"]);
    }
}

#[test]
fn a_class_s_scores_that_cannot_be_read_are_refused_with_their_line() {
    let labels = |row| format!("{},{}", truth(row), first(row));
    let both = |row| format!("{},{} ± 0.1,{} ± 0.1", labels(row), 1.0 - score(first(row)), score(first(row)));
    assert_mentions(&refusal(file("truth,pred,prob_0,prob_1", both)), &["Line 2", "“prob_0”", "± 0.1”"]);
    let one = |row| format!("{},<0.001,{}", labels(row), score(first(row)));
    assert_mentions(&refusal(file("truth,pred,logit_0,logit_1", one)), &["Line 2", "“logit_0”", "“<0.001”"]);
}

#[test]
fn text_that_is_named_like_the_scores_is_not_one_of_them() {
    let row = |row| {
        let own = score(first(row));
        format!("{},{},{},{own},0.1-0.3,v2", truth(row), first(row), 1.0 - own)
    };
    let report = assert_models(file("truth,pred,prob_0,prob_1,prob_1_range,prob_source", row), &[(0.8, true)]);
    assert_eq!(items(&report["notices"]).len(), 0);
}

#[test]
fn a_score_column_that_goes_unused_for_its_cells_gets_a_notice() {
    for (header, cell) in [("probs", "0.25|0.75"), ("logits", "[0.1 ... 0.3]"), ("confidence", "4/5")] {
        let row = |row| format!("{},{},{cell}", truth(row), first(row));
        let report = assert_models(file(&format!("truth,pred,{header}"), row), &[(0.8, false)]);
        assert_mentions(&report["notices"].to_string(), &[&format!("“{header}” is not used"), cell]);
    }
    for (header, cell) in [("confidence", "high"), ("problem", "4/5")] {
        let row = |row| format!("{},{},{cell}", truth(row), first(row));
        let report = assert_models(file(&format!("truth,pred,{header}"), row), &[(0.8, false)]);
        assert_eq!(items(&report["notices"]).len(), 0, "{header}");
    }
}

#[test]
fn a_parameter_after_hundreds_of_features_is_not_pooled() {
    let headers = (0..600).map(|pixel| format!("px{pixel},")).join("");
    let rows = |k, model: fn(usize) -> usize| {
        (0..ROWS).map(|row| format!("{}{},{},{k}\n", "0,".repeat(600), truth(row), model(row))).join("")
    };
    let text = format!("{headers}truth,prediction,k\n{}{}", rows(1, first), rows(5, second));
    assert_models(text, &[(0.8, false), (0.75, false)]);
}
