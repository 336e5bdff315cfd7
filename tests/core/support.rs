use std::{fs, path::Path};

use classlens::{
    analysis::Analysis,
    input::{self, Memory, Options, Reading},
    metrics::Convention,
};
use futures::executor::block_on;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn file(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

pub fn recorded(name: &str) -> Value {
    serde_json::from_slice(&file(format!("tests/recorded/{name}.json"))).unwrap()
}

pub fn analysis(bytes: impl Into<Vec<u8>>) -> Analysis {
    Analysis::new(input::read(bytes, &Options::default()).unwrap().predictions)
}

/// The reading when the file is cut into pieces and feeds of these sizes, or the refusal's message.
pub fn read_cut(
    bytes: &[u8],
    options: &Options,
    piece_bytes: u64,
    feed_bytes: usize,
) -> Result<Reading<Memory>, String> {
    let files = [(String::new(), Memory::new(bytes).cut_into(piece_bytes, feed_bytes))];
    block_on(input::load(&files, options)).map_err(|refusal| refusal.message)
}

/// The cells of these ascending rows, as the Rows view gets them.
pub fn rows_again(reading: &Reading<Memory>, rows: &[usize]) -> Vec<Vec<String>> {
    let ((source, origin), mut all) = (&reading.origins[0], Vec::new());
    block_on(origin.for_each_row(source, rows, |_, cells| all.push(cells))).unwrap();
    all
}

/// The report, or the refusal's message.
pub fn outcome(bytes: impl Into<Vec<u8>>, options: &Options, convention: Convention) -> Result<Value, String> {
    let reading = input::read(bytes, options).map_err(|refusal| refusal.message)?;
    Ok(Analysis::new(reading.predictions).report(convention, &reading.notices, None))
}

#[track_caller]
pub fn report(bytes: impl Into<Vec<u8>>) -> Value {
    outcome(bytes, &Options::default(), Convention::default()).unwrap()
}

#[track_caller]
pub fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    outcome(bytes, &Options::default(), Convention::default()).map(drop).expect_err("the file should be refused")
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn is_close(a: f64, b: f64, tolerance: f64, floor: f64) -> bool {
    (a - b).abs() <= (tolerance * a.abs().max(b.abs())).max(floor)
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!(is_close(actual, expected, 1e-9, 1e-12), "expected {expected}, got {actual}");
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} should mention {parts:?}");
}

/// The candidate whose setting reads as this.
pub fn candidate_named(analysis: &Analysis, name: &str) -> usize {
    analysis.outline().settings().position(|setting| setting.to_string() == name).unwrap()
}
