use classlens::{
    analysis::{
        disagreement,
        gap::Gap,
        undefined,
        working::{self, Highlight},
    },
    metrics::{Average, CATALOGUE, Convention, Figure, Formula, Outcome},
    reference::metrics_page,
    wording,
};
use itertools::Itertools;

use crate::support::{analysis, assert_close, assert_mentions, file};

const NEVER_PREDICTED: &str = "truth,pred\nash,ash\nash,ash\nash,elm\nelm,elm\nelm,elm\nelm,ash\npine,ash\npine,elm\n";

#[test]
fn a_narrow_interval_gets_the_decimals_that_tell_its_ends_apart() {
    let ends = |lower, upper| wording::ends(lower, upper, wording::figure);
    assert_eq!(ends(0.8094, 0.8112), ["0.809", "0.811"]);
    assert_eq!(ends(0.809_71, 0.810_32), ["0.8097", "0.8103"]);
    assert_eq!(ends(0.999_981, 1.0), ["0.99998", "1.00000"]);
    assert_eq!(ends(0.5, 0.5 + 1e-15), ["0.500", "0.500"]);
}

#[test]
fn the_reference_page_is_current() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write("docs/metrics.md", metrics_page()).unwrap();
    }
    assert!(
        file("docs/metrics.md") == metrics_page().as_bytes(),
        "run: UPDATE_DOCS=1 cargo test --test core reference"
    );
}

#[test]
fn a_class_that_is_left_out_is_not_said_to_count_as_zero() {
    // Ash and elm are never predicted. Yew has only a column, so scikit-learn does not average over it.
    let mut analysis = analysis("truth,p_ash,p_elm,p_oak,p_yew\nash,0,0,1,0\nelm,0,0,1,0\noak,0,0,1,0\n");
    let scorer = analysis.pooled_scorer(0, [], Convention::ScikitLearn);
    assert_eq!(
        undefined::in_words(&scorer, &[Figure::named("precision_macro")]),
        ["“ash” is never predicted, so its precision is 0/0 and counts as 0. The same goes for 1 other class."]
    );
}

#[test]
fn a_disagreement_is_explained_in_the_datas_terms() {
    let mut analysis = analysis(NEVER_PREDICTED);
    let scorer = analysis.pooled_scorer(0, [], Convention::default());
    let cause = disagreement::cause(&scorer, Figure::named("f1_macro")).unwrap();
    assert_mentions(
        &cause,
        &[
            "“pine” is never predicted",
            "scikit-learn counts it as 0",
            "yardstick leaves it out",
            "caret leaves the whole average undefined",
        ],
    );
    assert_eq!(disagreement::cause(&scorer, Figure::named("accuracy")), None);
}

#[test]
fn every_figure_has_its_working_and_every_disagreement_its_cause() {
    let inputs = std::fs::read_dir("tests/cases/generated")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "csv"));
    let mut disputed = Vec::new();
    for (path, convention) in inputs.cartesian_product(Convention::ALL) {
        let mut analysis = analysis(file(&path));
        let scorer = analysis.pooled_scorer(0, Figure::all().map(Figure::need), convention);
        for figure in Figure::all() {
            assert_eq!(
                working::arithmetic(&scorer, figure).is_some(),
                scorer.number(figure).is_some(),
                "{figure} in {path:?}"
            );
            assert_eq!(
                disagreement::cause(&scorer, figure).is_some(),
                disagreement::exists(&scorer, figure),
                "{figure} in {path:?}"
            );
            disputed.extend(disagreement::exists(&scorer, figure).then_some(figure.metric().id));
            if let Some(gap) = Gap::of(&scorer, figure)
                .filter(|_| figure.average() == Some(Average::Macro) && convention == Convention::ScikitLearn)
            {
                assert_close(gap.parts.iter().map(|part| part.size).sum(), gap.size);
            }
            // The balance's picture: micro is the mean weighted by each class's own denominator.
            if figure.average() == Some(Average::Micro)
                && matches!(figure.metric().formula, Formula::Ratio(_))
                && convention == Convention::ScikitLearn
            {
                assert_close(
                    scorer.class_scores(figure).unwrap().mean.number().unwrap_or(0.0),
                    scorer.number(figure).unwrap(),
                );
            }
        }
    }
    assert!(["f1", "mcc", "brier", "log_loss", "balanced_accuracy", "roc_auc"].iter().all(|id| disputed.contains(id)));
}

#[test]
fn the_working_uses_the_users_counts() {
    let mut analysis = analysis(file("samples/iris-multinom.csv"));
    let scorer = analysis.pooled_scorer(0, [], Convention::default());
    let written = |id| working::arithmetic(&scorer, Figure::named(id)).unwrap();
    assert_eq!(written("recall_macro"), "(0.933 + 0.867 + 1.000) / 3");
    assert_eq!(written("recall_weighted"), "(15 × 0.933 + 15 × 0.867 + 15 × 1.000) / 45");
    assert_eq!(written("f1_micro"), "2 × 42 / (2 × 42 + 3 + 3)");
    assert_eq!(written("kappa"), "(0.9333 − 0.3333) / (1 − 0.3333)");

    let precision = Highlight::of(Figure::named("precision_macro").metric(), Some(1)).unwrap();
    assert_eq!(
        [(1, 1), (0, 1), (1, 0)].map(|(truth, prediction)| precision.lights(truth, prediction)),
        [Some(Outcome::TruePositive), Some(Outcome::FalsePositive), None]
    );
}

#[test]
fn the_gap_names_the_classes_that_cause_it() {
    let mut analysis = analysis("truth,pred,n\nbig,big,72\nbig,mid,8\nmid,mid,12\nmid,big,3\nrare,big,5\n");
    let scorer = analysis.pooled_scorer(0, [], Convention::default());
    // Weighted recall is 0.84 and macro is 1.7 / 3.
    let sentence = Gap::of(&scorer, Figure::named("recall_macro")).unwrap().sentence(&scorer);
    assert_mentions(
        &sentence,
        &["0.273 below weighted", "the small “rare” (0.000; 5% of rows) scores worse", "the large “big”"],
    );
}

#[test]
fn a_metric_is_found_by_any_tools_name_for_it() {
    let found = |query| CATALOGUE.iter().filter(|metric| metric.matches(query)).map(|metric| metric.id).collect_vec();
    assert_eq!(found("f_meas"), ["f1"]);
    assert_eq!(found("Pos_Pred_Value"), ["precision"]);
    assert_eq!(found("Mean_Neg_Pred_Value"), ["npv"]);
    assert_eq!(found("roc_auc_ovo"), ["roc_auc_hand_till"]);
    assert_eq!(found("jaccard_weighted"), ["jaccard"]);
}

#[test]
fn many_small_classes_are_not_called_the_same_size() {
    // 400 classes of 2 or 4 rows. Half of each size are all right and half all wrong, so both averages are 0.5.
    let row = |class: usize| format!("c{class},c{},{}\n", class - class % 2, [2, 4][class / 2 % 2]);
    let mut analysis = analysis(format!("truth,pred,n\n{}", (0..400).map(row).join("")));
    let scorer = analysis.pooled_scorer(0, [], Convention::default());
    let sentence = Gap::of(&scorer, Figure::named("recall_macro")).unwrap().sentence(&scorer);
    assert_mentions(&sentence, &["agree", "large and small classes score about the same"]);
}
