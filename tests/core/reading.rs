//! Files as people write them: what is made of them, and what they are told.

use std::io::Write;

use classlens::{
    analysis::Analysis,
    input::{Memory, Options, load},
    metrics::Convention,
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{assert_close, assert_mentions, number, outcome, refusal, report};

const PLAIN: &str = "truth,pred,prob_a,prob_b\na,a,0.9,0.1\na,b,0.4,0.6\nb,b,0.25,0.75\nb,b,0,1\n";

fn pooled(report: &Value, name: &str) -> f64 {
    number(&report["candidates"][0]["pooled"][name])
}

fn notices(report: &Value) -> String {
    report["notices"].to_string()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn other_ways_of_writing_a_file_give_the_same_figures() {
    let forms = [
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', "\r\n") + "\0",
        PLAIN.replace('\n', "\n\n,,,\n"),
        PLAIN.replace('\n', ",\n"),
        PLAIN.replace(',', " | "),
        PLAIN.replace(',', " "),
        PLAIN.replace(',', ";").replace('.', ","),
        PLAIN.replace("a,a", " \"a\", \"a\" "),
        PLAIN.replace("b,b,0.25", "truth,pred,prob_a,prob_b\nb,b,0.25"),
        format!("# exported today\nPredictions, final\n\n{}", PLAIN.trim_end()),
        PLAIN.replacen('\n', "\n-,-,(share),-\n", 1),
        PLAIN.replace("a,b,0.4", "a,b.,0.4"),
        format!("sep=,\n{PLAIN}"),
        PLAIN.replace("truth,pred,prob_a,prob_b", "True Label,Predicted Label,P (A),P (B)"),
        PLAIN.replace("truth,pred,prob_a,prob_b", "species,prediction(species),confidence(a),confidence(b)"),
        "truth,pred,b_pct,a_pct\na,a,10,90\na,b,60,40\nb,b,75,25\nb,b,100,0\n".to_owned(),
        "truth,pred,prob_a\na,a,0.9\na,b,0.4\nb,b,0.25\nb,b,0\n".to_owned(),
        "truth,pred,score\na,a,0.9\na,b,0.4\nb,b,0.25\nb,b,0\n".to_owned(),
        "a,a,0.9,0.1\na,b,0.4,0.6\nb,b,0.25,0.75\nb,b,0,1\n".to_owned(),
        r#"{"truth": ["a", "a", "b", "b"], "probs": [[0.9, 0.1], [0.4, 0.6], [0.25, 0.75], [0, 1]]}"#.to_owned(),
        "@RELATION r\n% note\n@attribute truth {a,b}\n@attribute 'confidence.a' real\n@attribute 'confidence.b' real\n@data\n'a',0.9,0.1\n\"a\",0.4,0.6\nb,0.25,0.75\nb,0,1\n".to_owned(),
    ];
    for form in forms {
        let report = outcome(form.clone(), &Options::default(), Convention::default())
            .unwrap_or_else(|message| panic!("{form}\n{message}"));
        assert_eq!((&report["rows"], pooled(&report, "accuracy")), (&json!(4), 0.75), "{form}");
        let log_loss =
            report["candidates"][0]["pooled"]["log_loss"].as_f64().unwrap_or_else(|| panic!("no log loss in {form}"));
        assert_close(log_loss, -(0.9_f64 * 0.4 * 0.75).ln() / 4.0);
    }
}

#[test]
fn rows_that_start_like_ruled_or_empty_lines_are_told_from_them() {
    let rows = "-1.5,a,a\n---,---,---\n,b,a\n,,\n#note\n-,b,b\n-2,a,a\n";
    let report = report("offset,truth,prediction\n".to_owned() + &rows.repeat(500));
    assert_eq!((number(&report["rows"]), pooled(&report, "accuracy")), (2000.0, 0.75));
}

#[test]
fn a_bad_cell_is_named_by_line_and_column_with_a_remedy() {
    let cases = [
        (PLAIN.replace("0.25", "high"), ["Line 4", "“prob_a”", "“high” is not a number"]),
        (PLAIN.replace("0.75", "1.75"), ["Line 4", "“prob_b”", "from 0 to 1"]),
        (PLAIN.replace("a,b,0.4,0.6", "\na,b,0.4"), ["Line 4", "“prob_b”", "Complete the row"]),
        (PLAIN.replace("a,b,0.4", "a,b,c,0.4").replace("c,0.4,0.6", "0.4,0.6,7"), ["Line 3", "5 cells", "quotes"]),
        (PLAIN.replace("b,b,0,", "b,\"b,0,"), ["Line 5", "“pred”", "never closed"]),
        ("truth,pred,sample_weight\na,a,1\nb,a,-2\n".to_owned(), ["Line 3", "“sample_weight”", "0 or more"]),
        ("truth,pred,case_weight\na,a,1\nb,a,x\n".to_owned(), ["Line 3", "“case_weight”", "not a weight"]),
        ("truth,pred,n\na,a,1\nb,a,2.5\n".to_owned(), ["Line 3", "“n”", "whole number"]),
        (
            "{\"truth\":\"a\",\"probs\":[0.5,0.5]}\n{\"truth\":\"b\",\"probs\":[1]}".to_owned(),
            ["Record 2", "“probs”", "1 number"],
        ),
    ];
    for (file, parts) in cases {
        assert_mentions(&refusal(file), &parts);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let long_cell = format!("{PLAIN}{}a,\"{}\",0.5,0.5\n", "a,a,1,0\n".repeat(20), "x".repeat(1_000_001));
    assert_mentions(&refusal(long_cell), &["Line 26", "1 MB"]);
    let classes = "truth,pred\n".to_owned() + &(0..25_001).map(|class| format!("c{class},c0\n")).join("");
    assert_mentions(&refusal(classes), &["25,000 classes"]);
    assert_mentions(&refusal(gzip(&vec![b'\n'; 101_000_000])), &["100,000,000 rows"]);
    assert_mentions(&refusal("params,mean_test_score,rank_test_score\n{},0.9,1\n{},0.8,2\n"), &["finished scores"]);
}

#[test]
fn labels_are_merged_or_dropped_with_a_notice_and_can_be_flipped() {
    let typed = "truth,pred\ncat,Cat\n1,1.0\nNA,cat\ncat ,cat\n";
    let usual = report(typed);
    assert_eq!(
        (&usual["classes"], &usual["skipped_rows"], pooled(&usual, "accuracy")),
        (&json!(["1", "cat"]), &json!(1), 1.0)
    );
    assert_mentions(&notices(&usual), &["letter case", "missing label", "line 4"]);

    let options = Options { merge_case: Some(false), na_is_class: Some(true), ..Options::default() };
    let flipped = outcome(typed, &options, Convention::default()).unwrap();
    assert_eq!((&flipped["classes"], pooled(&flipped, "accuracy")), (&json!(["1", "Cat", "NA", "cat"]), 0.5));
}

#[test]
fn labels_that_only_look_alike_are_one_class() {
    let report = report("```\ntruth,pred\nHe\u{302}tre,Hêtre\nd’Alep pin,d'Alep\u{a0}pin\0\nl’orme,l’orme\n```\n");
    assert_eq!((&report["classes"], pooled(&report, "accuracy")), (&json!(["Hêtre", "d'Alep pin", "l’orme"]), 1.0));
}

#[test]
fn a_missing_probability_costs_only_the_metrics_that_need_it() {
    let report = report(PLAIN.replace("0.4,0.6", ",NA"));
    assert_eq!((&report["rows"], pooled(&report, "accuracy")), (&json!(4), 0.75));
    assert_close(pooled(&report, "log_loss"), -(0.9_f64 * 0.75).ln() / 3.0);
    assert_mentions(&notices(&report), &["probability is missing", "line 3"]);
}

#[test]
fn a_top_score_is_never_taken_for_class_one() {
    let report = report("y_true,y_pred,score\n0,0,0.9\n1,0,0.6\n1,1,0.7\n1,1,0.8\n");
    assert!(report["candidates"][0]["pooled"].get("log_loss").is_none());
    assert_close(pooled(&report, "ece"), (0.1 + 0.6 + 0.3 + 0.2) / 4.0);
}

#[test]
fn a_lone_probability_belongs_to_the_class_that_its_header_names_however_bad_the_model() {
    assert_eq!(pooled(&report("truth,prob_stop\nstop,0.1\ngo,0.8\nstop,0.3\ngo,0.4\n"), "accuracy"), 0.25);
}

#[test]
fn likely_mistakes_get_a_notice() {
    let many = |rows: &str| format!("truth,pred\n{}", rows.repeat(20));
    assert_mentions(&notices(&report(many("cat,0\ndog,1\n"))), &["hardly a label in common"]);
    assert_mentions(&notices(&report(many("a,a\nb,b\n"))), &["equals the truth"]);
    assert_mentions(&notices(&report(many("a,b\nb,c\nc,a\n"))), &["far below chance"]);
    assert_mentions(
        &notices(&report(PLAIN.replace("a,b,0.4,0.6", "a,a,0.4,0.7"))),
        &["do not sum to 1", "largest probability (line 3)"],
    );
    assert_eq!(report(PLAIN)["notices"], json!([]));
}

#[test]
fn a_bare_weight_is_offered_and_not_assumed() {
    let report = report("truth,pred,weight\na,a,70\nb,a,30\n");
    assert_eq!(pooled(&report, "accuracy"), 0.5);
    assert_mentions(&notices(&report), &["“weight” may be a feature"]);
}

#[test]
fn case_weights_give_no_interval_that_treats_them_as_counts() {
    let report = report("truth,pred,sample_weight\na,a,70\nb,a,30\n");
    assert_eq!(pooled(&report, "accuracy"), 0.7);
    assert!(report["candidates"][0]["pooled"].get("accuracy_lower").is_none());
}

#[test]
fn a_matrix_is_oriented_by_its_words_or_else_asked_about() {
    let recall_of_a = |file: &str| number(&report(file)["candidates"][0]["per_class"]["a"]["recall"]);
    assert_eq!(recall_of_a("actual,a,b\na,8,2\nb,0,5\n"), 0.8);
    assert_eq!(recall_of_a("predicted,a,b,Total\na,8,2,10\nb,0,5,5\nTotal,8,7,15\n"), 1.0);
    assert_eq!(recall_of_a(",pred_a,pred_b\na,8,2\nb,0,5\n"), 0.8);
    assert_mentions(&refusal("8,2,1\n0,5,3\n1,1,9\n"), &["which axis is the truth"]);
    assert_mentions(&refusal("actual,a,b\na,0.8,0.2\nb,0.1,0.9\n"), &["not shares"]);
}

#[test]
fn two_unnamed_label_columns_are_asked_about() {
    assert_mentions(&refusal("left,right\na,a\nb,a\nb,b\n"), &["“left”", "“right”", "which is the truth"]);
}

#[test]
fn files_dropped_together_are_each_a_model() {
    let files =
        [("svm.csv", PLAIN.as_bytes().to_vec()), ("tree.tsv.gz", gzip(b"y_true\ty_pred\na\tc\na\ta\nb\ta\nb\tb\n"))];
    let files = files.map(|(name, bytes)| (name.to_owned(), Memory::new(bytes)));
    let reading = futures::executor::block_on(load(&files, &Options::default())).unwrap();
    let report = Analysis::new(reading.predictions).report(Convention::default(), &[], None);
    let summary = |candidate: &Value| json!([candidate["model"], candidate["pooled"]["accuracy"]]);
    assert_eq!(
        json!([summary(&report["candidates"][0]), summary(&report["candidates"][1])]),
        json!([["svm", 0.75], ["tree", 0.5]])
    );
    assert_close(pooled(&report, "log_loss"), -(0.9_f64 * 0.4 * 0.75).ln() / 4.0);
    assert!(report["candidates"][1]["pooled"].get("log_loss").is_none());
}

#[test]
fn ignoring_a_parameter_cannot_pool_its_candidates() {
    use classlens::input::{Role, Sheet};
    let ignoring_first = |csv: &str| {
        let headers = csv.lines().next().unwrap().split(',').map(String::from).collect();
        let columns = [Role::Feature, Role::Truth, Role::Prediction].map(Into::into).into();
        let options = Options { sheets: vec![Sheet { headers, columns, preview: Vec::new() }], ..Options::default() };
        outcome(csv, &options, Convention::ScikitLearn)
    };
    let grid = "param_C,truth,pred\n1,a,a\n1,b,a\n1,b,b\n2,a,b\n2,b,b\n2,b,b\n";
    assert_mentions(&ignoring_first(grid).unwrap_err(), &["param_C", "pool"]);
    assert_close(pooled(&ignoring_first(&grid.replace("param_C", "site")).unwrap(), "accuracy"), 4.0 / 6.0);
}
