//! Users' text stays text.

use std::sync::Arc;

use classlens::{
    analysis::arrange::{Arranged, Order},
    charts::{
        Theme,
        heatmap::{Heatmap, Layout},
    },
    document::Document,
    export::Table,
    metrics::{Axis, Convention},
};

use crate::support::{analysis, assert_mentions};

fn table() -> Table {
    let rows = ["=1+1", "<b>", "a|b", "50%_x", "-3"].map(|name| vec![name.into(), (-0.25).into()]);
    Table::new(["@class", "score"], rows)
}

#[test]
fn csv_runs_no_formula_and_keeps_numbers() {
    assert_eq!(
        String::from_utf8(table().csv()).unwrap(),
        "\u{feff}'@class,score\n'=1+1,-0.25\n<b>,-0.25\na|b,-0.25\n50%_x,-0.25\n-3,-0.25\n"
    );
}

#[test]
fn markdown_and_latex_are_escaped() {
    assert_mentions(&table().markdown(), &["| --- | ---: |", "| \\<b\\> |", "| a\\|b |", "| 50%\\_x |"]);
    assert_mentions(
        &table().latex(),
        &["{tabular}{lr}", "\\textless{}b\\textgreater{} & $-$0.250 \\\\", "a\\textbar{}b", "50\\%\\_x"],
    );
}

#[test]
fn the_html_report_and_its_pictures_hold_no_markup_of_the_users() {
    let mut analysis = analysis("truth,pred\n<script>,a&b\na&b,a&b\n");
    let scorer = analysis.pooled_scorer(0, [], Convention::default());
    let heatmap = Heatmap::new(
        Arc::new(Arranged::new(scorer.classes, &scorer.evidence.confusion, Order::File, None)),
        Axis::Truth,
    );
    let document = Document {
        title: "<script>.csv",
        facts: vec![("Filter".to_owned(), "<script>".to_owned())],
        notices: vec!["<script>".to_owned()],
        scorer,
        heatmap: heatmap.scene(&Layout::new(&heatmap, 600.0), &Theme::LIGHT),
        winners: String::new(),
        plots: Vec::new(),
    };
    let html = document.html().unwrap();
    assert!(!html.contains("<script") && !html.contains("a&b"));
    assert_mentions(&html, &["<td>&lt;script&gt;</td>", "\n&lt;script&gt;\n</text>", "<svg width=\"600\""]);
}
