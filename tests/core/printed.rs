//! Tables and matrices as consoles print them. Each holds the same 100 rows: 49 and 1 cats, 3 and 47 dogs.

use classlens::{
    input::Options,
    metrics::{Axis, Convention},
};
use itertools::Itertools;
use serde_json::Value;

use crate::support::{assert_mentions, items, number, outcome, refusal, report};

/// The counts, by truth and then by prediction.
fn counts(report: &Value) -> Vec<f64> {
    let cells = items(&report["candidates"][0]["confusion"]).iter();
    let in_order = cells.sorted_by_key(|cell| (cell["truth"].to_string(), cell["prediction"].to_string()));
    in_order.map(|cell| number(&cell["count"])).collect()
}

const COUNTS: [f64; 4] = [49.0, 1.0, 3.0, 47.0];

const WEKA: &str = "=== Summary ===

Correctly Classified Instances          96               96      %

=== Confusion Matrix ===

  a  b   <-- classified as
 49  1 |  a = house cat
  3 47 |  b = wild dog
";

const CARET: &str = "Confusion Matrix and Statistics

          Reference
Prediction cat dog
       cat  49   3
       dog   1  47

               Accuracy : 0.96
                 95% CI : (0.9007, 0.989)
";

const WRAPPED_BY_R: &str = "          Reference
Prediction cat
       cat  49
       dog   1
          Reference
Prediction dog
       cat   3
       dog  47
";

const R_TABLE: &str = "           actual
predicted   house cat red fox Sum
  house cat        49       3  52
  red fox           1      47  48
  Sum              50      50 100
";

const CROSSTAB: &str = "Predicted  house cat  red fox
Actual
house cat         49        1
red fox            3       47
";

const LABELLED_FRAME: &str = "            pred False  pred True
true False          49          1
true True            3         47
";

const DUCKDB: &str = "┌─────────┬────────────┬───────┐
│  truth  │ prediction │   n   │
│ varchar │  varchar   │ int64 │
├─────────┼────────────┼───────┤
│ cat     │ cat        │    49 │
│ cat     │ red fox    │     1 │
│ red fox │ cat        │     3 │
│ red fox │ red fox    │    47 │
└─────────┴────────────┴───────┘
";

const POLARS: &str = "shape: (4, 3)
┌───────┬────────────┬─────┐
│ truth ┆ prediction ┆ len │
│ ---   ┆ ---        ┆ --- │
│ str   ┆ str        ┆ u32 │
╞═══════╪════════════╪═════╡
│ cat   ┆ cat        ┆ 49  │
│ cat   ┆ dog        ┆ 1   │
│ dog   ┆ cat        ┆ 3   │
│ dog   ┆ dog        ┆ 47  │
└───────┴────────────┴─────┘
";

const TIBBLE: &str = "# A tibble: 4 × 3
  truth estimate     n
  <fct> <fct>    <int>
1 cat   cat         49
2 cat   dog          1
3 dog   cat          3
4 dog   dog         47
";

const DATA_TABLE: &str = "    truth response     N
   <fctr>   <fctr> <int>
1:    cat      cat    49
2:    cat      dog     1
3:    dog      cat     3
4:    dog      dog    47
";

#[test]
fn each_tool_s_print_gives_the_same_counts() {
    let long_data_table = format!("{DATA_TABLE}{}\n", DATA_TABLE.lines().take(2).join("\n"));
    let matrices = [WEKA, CARET, WRAPPED_BY_R, R_TABLE, CROSSTAB, LABELLED_FRAME];
    for print in matrices.into_iter().chain([DUCKDB, POLARS, TIBBLE, DATA_TABLE, &long_data_table]) {
        assert_eq!(counts(&report(print)), COUNTS, "{print}");
        assert_eq!(counts(&report(print.replace('\n', "\r\n"))), COUNTS, "{print}");
    }
}

#[test]
fn a_printed_array_is_a_matrix_that_needs_its_axis() {
    let options = Options { matrix_rows: Some(Axis::Truth), ..Options::default() };
    for print in [
        "[[49  1]\n [ 3 47]]",
        "Confusion matrix:\n[[49.  1.]\n [ 3. 47.]]\n   precision    recall  f1-score   support\n",
        "array([[49,  1],\n       [ 3, 47]], dtype=int64)",
        "tensor([[49,\n          1],\n        [ 3,\n         47]])",
    ] {
        assert_mentions(&refusal(print), &["which axis"]);
        assert_eq!(counts(&outcome(print, &options, Convention::default()).unwrap()), COUNTS, "{print}");
    }
    assert_mentions(&refusal("[[0.98 0.02]\n [0.06 0.94]]"), &["normalising"]);
}

#[test]
fn a_print_that_leaves_rows_out_is_refused() {
    for print in [
        "|label|prediction|\n|  0.0|       0.0|\n|  1.0|       0.0|\n+-----+----------+\nonly showing top 2 rows\n"
            .into(),
        "\ty_true\ty_pred\n0\tcat\tcat\n...\t...\t...\n99\tdog\tcat\n100 rows × 2 columns".into(),
        "   y_true y_pred\n0     cat    cat\n..    ...    ...\n99    dog    cat\n\n[100 rows x 2 columns]\n".into(),
        "[[49  1 ...  0  0]\n ...\n [ 0  0 ...  3 47]]".into(),
        format!("{TIBBLE}# ℹ 5 more rows\n# ℹ Use `print(n = ...)` to see more rows\n"),
        format!("{DATA_TABLE}5:    dog      fox     2\n---\n200:  fox      fox     9\n"),
        POLARS.replace("│ cat   ┆ dog        ┆ 1   │", "│ …     ┆ …          ┆ …   │"),
        DUCKDB.replace("│ cat     │ red fox    │     1 │", "│  ·      │  ·         │     · │"),
    ] {
        assert_mentions(&refusal(print), &["leaves out", "CSV"]);
    }
}

#[test]
fn a_print_of_several_tables_or_of_scores_is_refused() {
    for print in [WEKA, CARET, WRAPPED_BY_R, DUCKDB, TIBBLE, "[[49  1]\n [ 3 47]]\n"] {
        assert_mentions(&refusal(print.repeat(2)), &["several tables"]);
    }
    let scores = "              precision    recall  f1-score   support\n\n         cat       0.94      0.98      0.96        50\n";
    assert_mentions(&refusal(scores), &["finished scores"]);
}

#[test]
fn a_print_in_a_cell_or_a_title_does_not_replace_the_rows() {
    let rows = "cat,cat,49\ncat,dog,1\ndog,cat,3\ndog,dog,47";
    for print in [WEKA, CARET, DUCKDB, "[[9 9]\n [9 9]]\n", "precision recall f1-score support\n"] {
        assert_eq!(counts(&report(format!("truth,prediction,n,note\n{rows},\"\n{print}\"\n"))), COUNTS, "{print}");
    }
    assert_eq!(counts(&report(format!("Matrix\n[[9 9]\n [9 9]]\ntruth,prediction,n\n{rows}\n"))), COUNTS);
}

#[test]
fn printed_rows_of_numbered_classes_are_no_matrix() {
    let print = "  truth estimate\n1     2        3\n2     2        2\n3     3        3\n";
    assert_eq!(counts(&report(print)), [1.0, 1.0, 1.0]);
}
