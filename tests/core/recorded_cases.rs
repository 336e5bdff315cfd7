//! Every file under `tests/cases` against what scikit-learn, yardstick and caret made of it.

use std::{collections::BTreeMap, fs, path::PathBuf};

use classlens::{input::Options, metrics::Axis};
use serde_json::{Value, json};

use crate::support::{file, is_close, items, number, outcome};

fn cells(confusion: &Value) -> Value {
    items(confusion)
        .iter()
        .map(|cell| (format!("{} as {}", cell["truth"], cell["prediction"]), cell["count"].clone()))
        .collect()
}

/// Adds a line for each place where `actual` does not contain `expected`.
fn compare(expected: &Value, actual: &Value, path: &str, tolerance: f64, faults: &mut Vec<String>) {
    let sorted = |list: &Value| items(list).iter().map(|name| (name.to_string(), ())).collect::<BTreeMap<_, _>>();
    let is_same = match (expected, actual) {
        (Value::Array(_), Value::Array(_)) if path.ends_with(".classes") => sorted(expected) == sorted(actual),
        (Value::Array(wanted), Value::Array(got)) if path.ends_with(".confusion") => {
            compare(&cells(expected), &cells(actual), &format!("{path}.cells"), tolerance, faults);
            wanted.len() == got.len()
        }
        (Value::Array(wanted), Value::Array(got)) if path.ends_with(".candidates") => wanted.iter().all(|wanted_one| {
            let mut figures = wanted_one.as_object().unwrap().clone();
            let identity = json!({"model": figures.remove("model"), "parameters": figures.remove("parameters")});
            let is_it = |candidate: &&Value| {
                let mut faults = Vec::new();
                compare(&identity, candidate, "", tolerance, &mut faults);
                faults.is_empty() || (wanted.len() == 1 && got.len() == 1)
            };
            got.iter()
                .find(is_it)
                .map(|found| compare(&figures.into(), found, &format!("{path}[{identity}]"), tolerance, faults))
                .is_some()
        }),
        (Value::Object(wanted), Value::Object(got)) => {
            for (key, value) in wanted {
                match got.get(key) {
                    Some(found) => compare(value, found, &format!("{path}.{key}"), tolerance, faults),
                    None => faults.push(format!("{path}.{key} is missing")),
                }
            }
            true
        }
        (Value::Number(_), Value::Number(_)) => {
            is_close(number(expected), number(actual), tolerance, if path.contains("p_value") { 1e-300 } else { 1e-12 })
        }
        _ => expected == actual,
    };
    if !is_same {
        faults.push(format!("{path}: expected {:.200}, got {:.200}", expected.to_string(), actual.to_string()));
    }
}

fn faults_of_run(input: &[u8], run: &Value) -> Vec<String> {
    let (mut options, mut convention) = (Options::default(), Default::default());
    for pair in items(run.get("args").unwrap_or(&json!([]))).chunks(2) {
        let value = pair[1].as_str().unwrap().to_owned();
        match pair[0].as_str().unwrap() {
            "--convention" => convention = value.parse().unwrap(),
            "--truth" => options.truth = Some(value),
            "--prediction" => options.predictions.push(value),
            "--model" => options.model = Some(value),
            "--matrix-rows" => {
                options.matrix_rows = Some(if value == "truth" { Axis::Truth } else { Axis::Prediction })
            }
            flag => panic!("unknown flag {flag}"),
        }
    }
    let (tolerance, mut faults) = (run["tolerance"].as_f64().unwrap_or(1e-9), Vec::new());
    match (outcome(input, &options, convention), run["refused"] == true) {
        (Ok(_), true) => faults.push("scored, but should be refused".to_owned()),
        (Err(message), true)
            if items(&run["mentions_any"])
                .iter()
                .any(|word| message.to_lowercase().contains(word.as_str().unwrap())) => {}
        (Err(message), _) => faults.push(format!("refused: {message}")),
        (Ok(report), false) => {
            compare(&run["report"], &report, "", tolerance, &mut faults);
            let candidates = items(&report["candidates"]);
            let absent = run["absent"].as_array().into_iter().flatten().map(|name| name.as_str().unwrap());
            faults.extend(
                absent
                    .filter(|name| candidates.iter().any(|one| one["pooled"].get(name).is_some()))
                    .map(|name| format!("{name} should be absent")),
            );
            if run.get("candidate_count").is_some_and(|count| count != candidates.len()) {
                faults.push(format!("{} candidates", candidates.len()));
            }
        }
    }
    faults
}

fn check_folder(folder: &str) {
    let (mut runs, mut faults) = (0, Vec::new());
    for entry in fs::read_dir(format!("tests/cases/{folder}")).unwrap() {
        let answers = entry.unwrap().path();
        let Some(name) = answers.file_name().unwrap().to_str().unwrap().strip_suffix(".expected.json") else {
            continue;
        };
        let places = [format!("tests/cases/{folder}"), "tests/cases/tuning".to_owned(), "samples".to_owned()];
        let input =
            file(places.map(|place| PathBuf::from(place).join(name)).into_iter().find(|path| path.exists()).unwrap());
        for run in items(&serde_json::from_slice(&file(&answers)).unwrap()) {
            faults.extend(
                faults_of_run(&input, run).into_iter().take(4).map(|fault| format!("{name} {}: {fault}", run["args"])),
            );
            runs += 1;
        }
    }
    assert!(runs > 0 && faults.is_empty(), "{runs} runs:\n{}", faults.join("\n"));
}

macro_rules! folders {
    ($($folder:ident),*) => {
        $(#[test]
        fn $folder() {
            check_folder(stringify!($folder));
        })*
    };
}

folders!(seeds, metrics, generated, tuning, selection, snippets, forms, habits, refusals);
