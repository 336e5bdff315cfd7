//! Six rows, saved in the many shapes that scripts and spreadsheets give them.
//!
//! Four are right. The predicted class has a probability of 3/4, and the others 1/8.

use classlens::analysis::Analysis;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::support::{
    analysis, assert_close, assert_mentions, file, items, number, outcome, read_cut, refusal, report, rows_again,
};

const CLASSES: [&str; 3] = ["ash", "elm", "Scots pine"];
const TRUTH: [&str; 6] = ["ash", "ash", "elm", "elm", "Scots pine", "Scots pine"];
const PREDICTED: [&str; 6] = ["ash", "elm", "elm", "elm", "Scots pine", "ash"];

fn scores(top: &str) -> [f64; 3] {
    CLASSES.map(|class| if class == top { 0.75 } else { 0.125 })
}

fn records(predicted: [&str; 6]) -> Vec<Value> {
    TRUTH.iter().zip(predicted).map(|(truth, predicted)| json!({"truth": truth, "prediction": predicted})).collect()
}

/// JSON Lines, from each row's truth, and its classes and their scores from the largest down.
fn ranked_lines(record: impl Fn(&str, Vec<(&str, f64)>) -> Value) -> String {
    let ranked = |top| CLASSES.into_iter().zip(scores(top)).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
    TRUTH.iter().zip(PREDICTED).map(|(truth, top)| record(truth, ranked(top))).join("\n")
}

/// A record as a Hugging Face pipeline gives it.
fn pipeline(truth: &str, ranked: Vec<(&str, f64)>) -> Value {
    let output = ranked.iter().map(|(label, score)| json!({"label": label, "score": score})).collect_vec();
    json!({"label": truth, "output": output})
}

fn table(name: &str) -> Vec<u8> {
    file(format!("tests/cases/tables/{name}"))
}

#[track_caller]
fn assert_six_rows(candidate: &Value, has_scores: bool) {
    assert_eq!(items(&candidate["confusion"]).iter().map(|cell| number(&cell["count"])).sum::<f64>(), 6.0);
    assert_close(number(&candidate["pooled"]["accuracy"]), 4.0 / 6.0);
    if has_scores {
        assert_close(number(&candidate["pooled"]["log_loss"]), -(4.0 * 0.75_f64.ln() + 2.0 * 0.125_f64.ln()) / 6.0);
    }
}

#[track_caller]
fn assert_one_model(bytes: impl Into<Vec<u8>>, has_scores: bool) {
    let report = report(bytes);
    assert_eq!((items(&report["candidates"]).len(), items(&report["classes"]).len()), (1, 3));
    assert_six_rows(&report["candidates"][0], has_scores);
}

/// The second model is always right.
#[track_caller]
fn assert_two_models(bytes: impl Into<Vec<u8>>, names: [&str; 2], has_scores: bool) {
    let bytes = bytes.into();
    assert_eq!(analysis(bytes.clone()).outline().settings().map(ToString::to_string).collect_vec(), names);
    let candidates = &report(bytes)["candidates"];
    assert_six_rows(&candidates[0], has_scores);
    assert_eq!(candidates[1]["pooled"]["accuracy"], 1.0);
    if has_scores {
        assert_close(number(&candidates[1]["pooled"]["log_loss"]), -0.75_f64.ln());
    }
}

#[test]
fn json_with_one_table() {
    let all = records(PREDICTED);
    let by_name: Map<_, _> = all.iter().zip(0..).map(|(record, row)| (format!("{row}.png"), record.clone())).collect();
    for document in [
        json!(by_name),
        json!([all[..4], all[4..]]),
        json!({"history": [{"epoch": 1}], "results": all, "log": [{"step": 1}]}),
        json!({"n": 6, "results": {"test": all}}),
        json!({"fold1": all[..3], "fold2": all[3..]}),
        json!({"accuracy": 0.67, "model": "rf", "y_true": TRUTH, "y_pred": PREDICTED, "matrix": [[1], [2], [1]]}),
        json!({"labels": TRUTH, "preds": PREDICTED}),
        json!({"labels": CLASSES, "y_true": TRUTH, "y_pred": PREDICTED}),
    ] {
        assert_one_model(document.to_string(), false);
    }
    let batches = [0..4, 4..6].map(|rows| json!({"y_true": TRUTH[rows.clone()], "y_pred": PREDICTED[rows]}));
    assert_one_model(batches.iter().join("\n"), false);
    let rows = TRUTH.iter().zip(PREDICTED).map(|row| json!(row));
    assert_one_model(format!("[\"truth\", \"prediction\"]\n{}", rows.format("\n")), false);
    assert_one_model(all.iter().map(|record| format!("\u{feff}{record}\n")).join(""), false);
}

#[test]
fn json_tables_under_keys_are_neither_lost_nor_pooled() {
    let columns = |predicted| json!({"y_true": TRUTH, "y_pred": predicted});
    let named = |name, predicted| json!({"model": name, "accuracy": 0.5, "y_true": TRUTH, "y_pred": predicted});
    for (document, names) in [
        (json!({"rf": records(PREDICTED), "copy": records(TRUTH)}), ["key = rf", "key = copy"]),
        (json!({"all": records(PREDICTED), "some": records(TRUTH)[..1]}), ["key = all", "key = some"]),
        (json!({"rf": columns(PREDICTED), "copy": columns(TRUTH)}), ["key = rf", "key = copy"]),
        (json!([named("rf", PREDICTED), named("copy", TRUTH)]), ["rf", "copy"]),
        (json!({"y_true": TRUTH, "pred": {"rf": PREDICTED, "copy": TRUTH}}), ["pred.rf", "pred.copy"]),
    ] {
        assert_two_models(document.to_string(), names, false);
    }
}

#[test]
fn json_batches_are_read_alike_in_parts() {
    let line = json!({"y_true": TRUTH, "y_pred": PREDICTED}).to_string() + "\n";
    let reading = read_cut(line.repeat(50).as_bytes(), &Default::default(), 500, 99).unwrap();
    assert_eq!((reading.predictions.truth.len(), reading.predictions.classes.count()), (300, 3));
}

#[test]
fn json_columns_are_matched_by_their_index() {
    let keyed = |labels: [&str; 6], rows: [usize; 6]| -> Map<_, _> {
        rows.into_iter().map(|row| ((50 - row).to_string(), json!(labels[row]))).collect()
    };
    let truth = keyed(TRUTH, [0, 1, 2, 3, 4, 5]);
    assert_one_model(json!({"truth": truth, "prediction": keyed(PREDICTED, [4, 2, 5, 0, 3, 1])}).to_string(), false);
    // A series that was split off a larger one, beside an array.
    assert_one_model(json!({"truth": truth, "prediction": PREDICTED}).to_string(), false);
}

#[test]
fn json_may_be_in_a_legacy_encoding() {
    let names = ["Bäume für Österreich", "größere Äste"];
    let json = json!({"truth": names, "prediction": names}).to_string();
    assert_eq!(report(encoding_rs::WINDOWS_1252.encode(&json).0)["classes"], json!(names));
}

#[test]
fn ranked_scores_keep_their_classes_in_any_parts() {
    let lines = (ranked_lines(pipeline) + "\n").repeat(20);
    for piece_bytes in [100, 700, 5000] {
        let predictions = read_cut(lines.as_bytes(), &Default::default(), piece_bytes, 99).unwrap().predictions;
        let report = Analysis::new(predictions).report(Default::default(), &[], None);
        let log_loss = number(&report["candidates"][0]["pooled"]["log_loss"]);
        assert_close(log_loss, -(4.0 * 0.75_f64.ln() + 2.0 * 0.125_f64.ln()) / 6.0);
    }
}

#[test]
fn json_lists_that_are_not_rows_are_refused() {
    assert_mentions(
        &refusal(json!({"y_true": TRUTH, "y_pred": PREDICTED[..5]}).to_string()),
        &["6 values", "5 values"],
    );
    let multi_label = json!({"y_true": ["ash", "elm"], "y_pred": ["ash", "yew"]}).to_string() + "\n";
    assert_mentions(&refusal(multi_label.repeat(9)), &["multi-label"]);
}

#[test]
fn pythons_bare_words_are_read_and_text_is_left_alone() {
    let lines = r#"{"truth": "a: NaN", "prediction": "a: NaN", "loss": NaN, "text": "cut \ud83d"}
{"truth": "\" Infinity", "prediction": "a: NaN", "loss": -Infinity, "text": "\\", "z": [Infinity,NaN]}"#;
    assert_eq!(report(lines)["classes"], json!(["\" Infinity", "a: NaN"]));
}

#[test]
fn scores_follow_the_classes_that_are_named_beside_them() {
    let zero_shot = |truth: &str, ranked: Vec<(&str, f64)>| {
        let (labels, scores): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
        json!({"truth": truth, "labels": labels, "scores": scores})
    };
    assert_one_model(ranked_lines(pipeline), true);
    assert_one_model(ranked_lines(zero_shot), true);
    for lines in [ranked_lines(pipeline), ranked_lines(zero_shot)] {
        let records: Vec<Map<_, _>> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let cells = |key: &String| records.iter().map(|record| record[key].clone()).collect_vec();
        let by_index = |key| Value::Object((0..).map(|row: u8| row.to_string()).zip(cells(key)).collect());
        let columns = |column: &dyn Fn(_) -> Value| {
            Value::Object(records[0].keys().map(|key| (key.clone(), column(key))).collect())
        };
        assert_one_model(columns(&|key| cells(key).into()).to_string(), true);
        assert_one_model(columns(&by_index).to_string(), true);
    }
    let top_two = report(ranked_lines(|truth, ranked| pipeline(truth, ranked[..2].to_vec())));
    assert_six_rows(&top_two["candidates"][0], false);
    assert!(!top_two["notices"].to_string().contains("logits"));
    assert_one_model(ranked_lines(|truth, ranked| pipeline(truth, ranked[..1].to_vec())), false);
    assert_one_model(json!({"classes": CLASSES, "y_true": TRUTH, "y_proba": PREDICTED.map(scores)}).to_string(), true);
    let rows = TRUTH.iter().zip(PREDICTED).map(|(truth, top)| format!("{truth}\t{CLASSES:?}\t{:?}\n", scores(top)));
    assert_one_model(format!("truth\tclasses\tprobs\n{}", rows.format("")), true);
    let rows = TRUTH
        .iter()
        .zip(PREDICTED)
        .map(|(truth, top)| format!("{truth}\t[ 'ash', 'elm', 'Scots pine' ]\t{:?}\n", scores(top)));
    assert_one_model(format!("truth\tclasses\tprobs\n{}", rows.format("")), true);
    assert_one_model(table("map.parquet"), true);
    assert_mentions(&refusal(table("ranked-map.parquet")), &["“probs.key”", "changes from row to row"]);
}

#[test]
fn tables_as_pandas_saves_them() {
    assert_one_model(table("half.parquet"), true);
    assert_one_model(table("crosstab.parquet"), false);
    assert_one_model(table("merged-counts.xlsx"), false);
    for name in ["concat.parquet", "concat.xlsx"] {
        assert_two_models(table(name), ["column 1 = rf", "column 1 = copy"], false);
    }
    assert_mentions(&refusal(table("brotli.parquet")), &["Brotli", "snappy"]);
}

#[test]
fn parquet_categories_may_be_missing_or_unused() {
    assert_one_model(table("categories.parquet"), false);
    let predictions = read_cut(&table("categories.parquet"), &Default::default(), 1, 99).unwrap().predictions;
    let names = |column: &[u16]| [0, 1, 2, 6, 7, 8].map(|row| predictions.classes.name(column[row]));
    assert_eq!([names(&predictions.truth), names(&predictions.predicted[0])], [TRUTH, PREDICTED]);
    assert_eq!(predictions.skipped_rows, 3);
}

#[test]
fn a_gap_in_one_model_leaves_the_one_beside_it_whole() {
    let logits = |top: &str| scores(top).map(f64::ln).iter().join(",");
    let rows = TRUTH
        .iter()
        .zip(PREDICTED)
        .map(|(truth, top)| format!("{truth},{top},{},{truth},{}\n", logits(top), logits(truth)));
    let headers = ["rf", "knn"]
        .map(|model| format!("{model}_pred,{}", CLASSES.map(|class| format!("{model}_logit_{class}")).join(",")));
    let text = format!("truth,{}\n{}elm,elm,0,0,0,elm,,,\n", headers.join(","), rows.format(""));
    for piece_bytes in [50, 300, 9999] {
        let reading = read_cut(text.as_bytes(), &Default::default(), piece_bytes, 99).unwrap();
        let report = Analysis::new(reading.predictions).report(Default::default(), &[], None);
        let log_loss = |model: usize| number(&report["candidates"][model]["pooled"]["log_loss"]);
        assert_close(log_loss(0), -(4.0 * 0.75_f64.ln() + 2.0 * 0.125_f64.ln() - 3.0_f64.ln()) / 7.0);
        assert_close(log_loss(1), -0.75_f64.ln());
    }
}

#[test]
fn models_side_by_side_need_no_prediction_columns() {
    let with = |header: String, cells: fn(&str) -> String| {
        let rows = TRUTH.iter().zip(PREDICTED).map(|(truth, top)| format!("{truth};{};{}\n", cells(top), cells(truth)));
        format!("actual;{header}\n{}", rows.format(""))
    };
    let headers = |header: fn(&str, &str) -> String| {
        ["rf", "kNN"].iter().cartesian_product(CLASSES).map(|(model, class)| header(model, class)).join(";")
    };
    let spread = |top: &str| scores(top).iter().join(";");
    assert_two_models(with(headers(|model, class| format!("{model} ({class})")), spread), ["rf", "kNN"], true);
    assert_two_models(with(headers(|model, class| format!("p_{class}_{model}")), spread), ["p rf", "p kNN"], true);
    // Lists go by the sorted classes, where capitals come first.
    let listed = |top: &str| format!("{:?}", [2, 0, 1].map(|class| scores(top)[class]));
    assert_two_models(with("rf_probs;kNN_probs".to_owned(), listed), ["rf_probs", "kNN_probs"], true);
    assert_one_model(
        with(headers(|model, class| format!("{}_prob_{class}", model.replace("kNN", "true"))), spread),
        true,
    );
}

#[test]
fn version_1_10_is_not_version_1_1() {
    let rows =
        |model, predicted| TRUTH.iter().zip(predicted).map(|(truth, top)| format!("{model},{truth},{top}\n")).join("");
    assert_two_models(
        format!("model,truth,pred\n{}{}", rows("1.1", PREDICTED), rows("1.10", TRUTH)),
        ["1.1", "1.10"],
        false,
    );
    let sections = report("truth,pred\n".to_owned() + &"1.1,1.10\n1.10,1.1\n1.2,1.2\n1.1,1.1\n".repeat(5));
    assert_eq!((items(&sections["classes"]).len(), &sections["candidates"][0]["pooled"]["accuracy"]), (3, &json!(0.5)));
}

#[test]
fn a_matrix_in_a_frame_takes_its_axes_from_the_titles() {
    for text in [
        ",,Predicted,,\n,,ash,elm,fir\nActual,ash,1,1,0\n,elm,0,2,0\n,fir,1,0,1\n",
        "Results\t\t\t\n\tTrue class\t\t\n\tash\telm\tfir\nash\t1\t0\t1\nelm\t1\t2\t0\nfir\t0\t0\t1\n",
        "prediction  ash  elm  fir\ntruth\nash           1    1    0\nelm           0    2    0\nfir           1    0    1\n",
        "| truth \\ pred | ash | elm | fir |\n|---|--:|--:|--:|\n| **ash** | 1 | 1 | 0 |\n| **elm** | 0 | 2 | 0 |\n| **fir** | 1 | 0 | 1 |\n",
    ] {
        assert_one_model(text, false);
        let cell = json!({"truth": "fir", "prediction": "ash", "count": 1});
        assert!(items(&report(text)["candidates"][0]["confusion"]).contains(&cell), "{text}");
    }
    let pivot = "Count of id,Column Labels,,\nRow Labels,a,b,Grand Total\na,3,1,4\nb,,2,2\nGrand Total,3,3,6\n";
    assert_mentions(&refusal(pivot), &["which axis"]);
}

#[test]
fn text_as_numpy_and_weka_print_it() {
    assert_one_model("# y_true y_pred\n0 0\n0 1\n1 1\n1 1\n2 2\n2 0\n", false);
    let weka = "=== Predictions on test data ===

    inst#     actual  predicted error prediction
        1      1:ash      1:ash       0.75
        2      1:ash      2:elm   +   0.75
        3      2:elm      2:elm       0.75
        4      2:elm      2:elm       0.75
        5      3:fir      3:fir       0.75
        6      3:fir      1:ash   +   0.75
";
    assert_one_model(weka, false);
    let arff = "@relation r\r@attribute truth string\r@attribute prediction string\r@data\ra\ta\ra b\rb,b % sure\rb, 'b'%\rc,c\rc,a";
    assert_one_model("% A comment.\n".repeat(4000) + arff, false);
}

#[test]
fn a_class_may_be_named_anywhere_in_a_probability_header() {
    let styles = [
        "prob_#",
        "#_prob",
        "#_score",
        "# probability",
        "P(#)",
        "score[#]",
        "#.pred",
        "p_#_hat",
        "# (confidence)",
        "#",
    ];
    let class_sets = [CLASSES, ["0", "1", "2"], ["+", "-", "0"], ["😀", "😡", "so-so"], ["true", "false", "max"]];
    for (style, names, has_prediction, has_top) in
        itertools::iproduct!(styles, class_sets, [true, false], [true, false])
    {
        let name = |class: &str| names[CLASSES.iter().position(|other| *other == class).unwrap()];
        let line = |cells: [String; 6]| {
            let kept = [true, has_prediction, true, true, true, has_top && style != "#"];
            cells.iter().zip(kept).filter(|(_, is_kept)| *is_kept).map(|(cell, _)| cell).join(",") + "\n"
        };
        let [a, b, c, top] = [names[2], names[0], names[1], "top"].map(|name| style.replace('#', name));
        let rows = TRUTH.iter().zip(PREDICTED).map(|(truth, top)| {
            let [a, b, c] = scores(top).map(|score| score.to_string());
            line([name(truth).into(), name(top).into(), c, a, b, "0.75".into()])
        });
        let text = line(["gold".into(), "prediction".into(), a, b, c, top]) + &rows.collect::<String>();
        let read = outcome(text.clone(), &Default::default(), Default::default());
        assert!(read.is_ok_and(|report| report["candidates"][0]["pooled"]["log_loss"].is_number()), "{text}");
        assert_one_model(text, true);
    }
}

#[test]
fn typed_cells_are_shown_as_they_were_and_line_breaks_move_no_row() {
    let read = |bytes: &[u8]| read_cut(bytes, &Default::default(), 99, 99).unwrap();
    let shared = ["2024-03-01", "2024-03-01 12:30:00", "08:05:00", "two\nlines"];
    let (workbook, parquet) = (read(&table("typed.xlsx")), read(&table("typed.parquet")));
    assert_eq!(rows_again(&workbook, &[5])[0][2..], shared);
    assert_eq!(rows_again(&parquet, &[5])[0][2..9], [&shared[..], &["-0.04", "9223372036854775813", "0.1"]].concat());
    assert_eq!(parquet.predictions.weight(0), f64::from(0.1_f32));

    let lines = TRUTH.iter().map(|truth| json!({"truth": truth, "pred": truth, "a\nnote": "two\nlines"})).join("\n");
    let numbers = [workbook, parquet, read(lines.as_bytes())].map(|reading| reading.origins[0].1.number_of(5));
    assert_eq!(numbers, [7, 6, 6]);
}
