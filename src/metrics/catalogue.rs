//! Every metric, declared once. Tables, plots, the report, the reference page and the tests all iterate over this.

use super::{
    Better::{Higher, Lower, Neither},
    Cause, Convention, Formula, Metric, Need, Ratio, Scorer, ToolName, Value, table,
};

const fn sklearn(name: &'static str, code: &'static str) -> ToolName {
    ToolName { tool: Convention::ScikitLearn, name, code }
}

const fn yardstick(name: &'static str, code: &'static str) -> ToolName {
    ToolName { tool: Convention::Yardstick, name, code }
}

const fn caret(name: &'static str, code: &'static str) -> ToolName {
    ToolName { tool: Convention::Caret, name, code }
}

/// A tool's name for a metric, with the call that the tool makes for every metric of that shape.
macro_rules! call {
    (sklearn $name:literal) => {
        sklearn($name, concat!($name, "(y_true, y_pred)"))
    };
    (sklearn averaged $name:literal) => {
        sklearn($name, concat!($name, "(y_true, y_pred, average=\"AVERAGE\")"))
    };
    (yardstick $name:literal) => {
        yardstick($name, concat!($name, "_vec(truth, estimate)"))
    };
    (yardstick averaged $name:literal) => {
        yardstick($name, concat!($name, "_vec(truth, estimate, estimator = \"AVERAGE\")"))
    };
    (yardstick ranked $name:literal) => {
        yardstick($name, concat!($name, "_vec(truth, probs, estimator = \"AVERAGE\")"))
    };
    (caret $name:literal) => {
        caret($name, concat!("confusionMatrix(pred, obs)$overall[\"", $name, "\"]"))
    };
    (caret averaged $name:literal) => {
        caret($name, concat!("mean(confusionMatrix(pred, obs)$byClass[, \"", $name, "\"])"))
    };
}

const fn whole(text: &'static str, need: Need, value: fn(&Scorer) -> Option<Value>) -> Formula {
    Formula::Whole { text, need, value }
}

fn mean_of_rows(mean: f64) -> Option<Value> {
    Some(Value::or_undefined(mean, Cause::NoRows))
}

fn top(scorer: &Scorer, index: usize) -> Option<Value> {
    mean_of_rows(scorer.evidence.measured.top_2_and_5?[index])
}

/// What an entry has unless it says otherwise.
const USUAL: Metric = Metric {
    id: "",
    title: "",
    meaning: "",
    formula: Formula::Ratio(Ratio::RECALL),
    better: Higher,
    range: (0.0, 1.0),
    fewest_classes: 1,
    is_common: false,
    is_named_after_someone: false,
    tools: &[],
    other_names: &[],
};

const EVERY_ROW: [u8; 4] = [1, 1, 1, 1];

pub static CATALOGUE: &[Metric] = &[
    Metric {
        id: "recall",
        title: "Recall",
        meaning: "Of the rows that truly are a class, the share that the model found. Also called sensitivity.",
        formula: Formula::Ratio(Ratio::RECALL),
        is_common: true,
        tools: &[
            call!(sklearn averaged "recall_score"),
            call!(yardstick averaged "sens"),
            call!(caret averaged "Sensitivity"),
        ],
        other_names: &["true positive rate", "TPR", "hit rate"],
        ..USUAL
    },
    Metric {
        id: "precision",
        title: "Precision",
        meaning: "Of the rows predicted as a class, the share that truly are.",
        formula: Formula::Ratio(Ratio::new([1, 0, 0, 0], [1, 1, 0, 0], Cause::NeverPredicted)),
        is_common: true,
        tools: &[
            call!(sklearn averaged "precision_score"),
            call!(yardstick averaged "precision"),
            call!(caret averaged "Precision"),
        ],
        other_names: &["positive predictive value", "ppv", "Pos_Pred_Value"],
        ..USUAL
    },
    Metric {
        id: "f1",
        title: "F1",
        meaning: "The harmonic mean of a class's precision and recall: high only when both are.",
        formula: Formula::Ratio(Ratio::new([2, 0, 0, 0], [2, 1, 1, 0], Cause::Unused)),
        is_common: true,
        tools: &[call!(sklearn averaged "f1_score"), call!(yardstick averaged "f_meas"), call!(caret averaged "F1")],
        other_names: &["F-measure", "F-score", "Dice"],
        ..USUAL
    },
    Metric {
        id: "specificity",
        title: "Specificity",
        meaning: "Of the rows that are not a class, the share that the model kept out of it.",
        formula: Formula::Ratio(Ratio::SPECIFICITY),
        is_common: true,
        tools: &[call!(yardstick averaged "spec"), call!(caret averaged "Specificity")],
        other_names: &["true negative rate", "TNR"],
        ..USUAL
    },
    Metric {
        id: "npv",
        title: "NPV",
        meaning: "Of the rows not predicted as a class, the share that truly are not.",
        formula: Formula::Ratio(Ratio::new([0, 0, 0, 1], [0, 0, 1, 1], Cause::AlwaysPredicted)),
        tools: &[call!(yardstick averaged "npv"), call!(caret averaged "Neg Pred Value")],
        other_names: &["negative predictive value"],
        ..USUAL
    },
    Metric {
        id: "jaccard",
        title: "Jaccard",
        meaning: "The overlap between the rows that are a class and the rows predicted as it.",
        formula: Formula::Ratio(Ratio::new([1, 0, 0, 0], [1, 1, 1, 0], Cause::Unused)),
        tools: &[call!(sklearn averaged "jaccard_score")],
        other_names: &["intersection over union", "IoU"],
        is_named_after_someone: true,
        ..USUAL
    },
    Metric {
        id: "youden_j",
        title: "Youden's J",
        meaning: "How far a class's sensitivity and specificity together beat guessing, which scores 0.",
        formula: Formula::Rates { offset: -1.0, divisor: 1.0, text: "sensitivity + specificity − 1" },
        tools: &[call!(yardstick averaged "j_index")],
        other_names: &["informedness"],
        range: (-1.0, 1.0),
        is_named_after_someone: true,
        ..USUAL
    },
    Metric {
        id: "balanced_accuracy_ovr",
        title: "One-vs-all balanced accuracy",
        meaning: "The mean of a class's sensitivity and specificity. Guessing scores 0.5.",
        formula: Formula::Rates { offset: 0.0, divisor: 2.0, text: "(sensitivity + specificity) / 2" },
        tools: &[call!(yardstick averaged "bal_accuracy"), call!(caret averaged "Balanced Accuracy")],
        ..USUAL
    },
    Metric {
        id: "detection_rate",
        title: "Detection rate",
        meaning: "The share of all rows that are a class and were found. Its macro average is accuracy / classes.",
        formula: Formula::Ratio(Ratio::new([1, 0, 0, 0], EVERY_ROW, |_| Cause::NoRows)),
        tools: &[call!(caret averaged "Detection Rate")],
        ..USUAL
    },
    Metric {
        id: "detection_prevalence",
        title: "Detection prevalence",
        meaning: "The share of all rows predicted as a class. Its macro average is 1 / classes.",
        formula: Formula::Ratio(Ratio::new([1, 1, 0, 0], EVERY_ROW, |_| Cause::NoRows)),
        better: Neither,
        tools: &[call!(yardstick averaged "detection_prevalence"), call!(caret averaged "Detection Prevalence")],
        ..USUAL
    },
    Metric {
        id: "roc_auc",
        title: "ROC AUC",
        meaning: "The chance that a row of a class gets a higher probability for it than a row of another does.",
        formula: Formula::Scored {
            text: "(pairs in the right order + ½ tied pairs) / (positives × negatives)",
            need: Need::Ranking,
            class: |measured, class| Some(measured.ranking.as_ref()?[class].roc),
            micro: Some((Need::PooledRanking, |measured| Some(measured.pooled_ranking?.roc))),
        },
        is_common: true,
        tools: &[
            sklearn("roc_auc_score", "roc_auc_score(y_true, y_prob, multi_class=\"ovr\", average=\"AVERAGE\")"),
            call!(yardstick ranked "roc_auc"),
            caret("AUC", "multiClassSummary(data, lev = levels(data$obs))[\"AUC\"]"),
        ],
        other_names: &["roc_auc_ovr", "roc_aunu", "roc_aunp", "AUROC"],
        ..USUAL
    },
    Metric {
        id: "average_precision",
        title: "Average precision",
        meaning: "The mean precision at the thresholds where each true row of a class is found.",
        formula: Formula::Scored {
            text: "Σ rise in recall × precision",
            need: Need::Ranking,
            class: |measured, class| Some(measured.ranking.as_ref()?[class].average_precision),
            micro: Some((Need::PooledRanking, |measured| Some(measured.pooled_ranking?.average_precision))),
        },
        tools: &[
            sklearn("average_precision_score", "average_precision_score(y_true, y_prob, average=\"AVERAGE\")"),
            call!(yardstick ranked "average_precision"),
        ],
        other_names: &["mAP"],
        ..USUAL
    },
    Metric {
        id: "pr_auc",
        title: "PR AUC",
        meaning: "The area under a class's precision–recall curve, by trapezoids from recall 0 and precision 1.",
        formula: Formula::Scored {
            text: "Σ rise in recall × (precision before + precision after) / 2",
            need: Need::Ranking,
            class: |measured, class| Some(measured.ranking.as_ref()?[class].pr_trapezoids),
            micro: Some((Need::PooledRanking, |measured| Some(measured.pooled_ranking?.pr_trapezoids))),
        },
        tools: &[call!(yardstick ranked "pr_auc")],
        other_names: &["AUPRC"],
        ..USUAL
    },
    Metric {
        id: "log_loss_ovr",
        title: "One-vs-all log loss",
        meaning: "A class's two-class log loss against the rest, with probabilities clipped at 0.000001.",
        formula: Formula::Scored {
            text: "mean of −ln p for the class's rows and −ln(1 − p) for the others",
            need: Need::OneVsAllLoss,
            class: |measured, class| Some(measured.one_vs_all_loss.as_ref()?[class]),
            micro: None,
        },
        better: Lower,
        tools: &[caret(
            "Metrics::logLoss",
            "mean(sapply(levels(obs), \\(k) Metrics::logLoss(obs == k, pmin(pmax(probs[, k], 1e-6), 1 - 1e-6))))",
        )],
        other_names: &["binary cross-entropy"],
        range: (0.0, f64::INFINITY),
        ..USUAL
    },
    Metric {
        id: "accuracy",
        title: "Accuracy",
        meaning: "The share of rows predicted correctly.",
        formula: whole("{correct} / {rows}", Need::Labels, table::accuracy),
        is_common: true,
        tools: &[call!(sklearn "accuracy_score"), call!(yardstick "accuracy"), call!(caret "Accuracy")],
        ..USUAL
    },
    Metric {
        id: "accuracy_lower",
        title: "Accuracy, lower bound",
        meaning: "The lower end of the exact (Clopper–Pearson) 95% interval for accuracy.",
        formula: whole("2.5% point of Beta({correct}, {wrong} + 1)", Need::Trials, table::accuracy_lower),
        better: Neither,
        tools: &[call!(caret "AccuracyLower")],
        other_names: &["confidence interval"],
        ..USUAL
    },
    Metric {
        id: "accuracy_upper",
        title: "Accuracy, upper bound",
        meaning: "The upper end of the exact (Clopper–Pearson) 95% interval for accuracy.",
        formula: whole("97.5% point of Beta({correct} + 1, {wrong})", Need::Trials, table::accuracy_upper),
        better: Neither,
        tools: &[call!(caret "AccuracyUpper")],
        other_names: &["confidence interval"],
        ..USUAL
    },
    Metric {
        id: "no_information_rate",
        title: "No-information rate",
        meaning: "The accuracy of always answering the largest class.",
        formula: whole("{rows of the largest class} / {rows}", Need::Labels, table::no_information_rate),
        better: Neither,
        tools: &[call!(caret "AccuracyNull")],
        other_names: &["NIR", "baseline"],
        ..USUAL
    },
    Metric {
        id: "accuracy_p_value",
        title: "Accuracy p-value",
        meaning: "The chance of this many correct rows or more from a model no better than the no-information rate.",
        formula: whole("P(Binomial({rows}, {no-information rate}) ≥ {correct})", Need::Trials, table::accuracy_p_value),
        better: Neither,
        tools: &[call!(caret "AccuracyPValue")],
        ..USUAL
    },
    Metric {
        id: "mcnemar_p_value",
        title: "McNemar p-value",
        meaning: "Small when mistakes between two classes run more one way than the other.",
        formula: whole(
            "P(χ² on {pairs} degrees of freedom ≥ {Σ (Cij − Cji)² / (Cij + Cji)})",
            Need::Trials,
            table::mcnemar_p_value,
        ),
        better: Neither,
        tools: &[call!(caret "McnemarPValue")],
        other_names: &["Bowker", "symmetry"],
        is_named_after_someone: true,
        ..USUAL
    },
    Metric {
        id: "kappa",
        title: "Kappa",
        meaning: "How much of the way from chance agreement to perfect agreement the model gets.",
        formula: whole("({accuracy} − {chance}) / (1 − {chance})", Need::Labels, table::kappa),
        is_common: true,
        tools: &[call!(sklearn "cohen_kappa_score"), call!(yardstick "kap"), call!(caret "Kappa")],
        range: (-1.0, 1.0),
        ..USUAL
    },
    Metric {
        id: "kappa_linear",
        title: "Linear kappa",
        meaning: "Kappa for ordered classes, where a mistake costs the gap between the two classes.",
        formula: whole("1 − {mean gap} / {mean gap by chance}", Need::Labels, |scorer| {
            table::weighted_kappa(scorer, 1)
        }),
        tools: &[
            sklearn("cohen_kappa_score", "cohen_kappa_score(y_true, y_pred, weights=\"linear\")"),
            yardstick("kap", "kap_vec(truth, estimate, weighting = \"linear\")"),
        ],
        other_names: &["weighted kappa"],
        range: (-1.0, 1.0),
        ..USUAL
    },
    Metric {
        id: "kappa_quadratic",
        title: "Quadratic kappa",
        meaning: "Kappa for ordered classes, where a mistake costs the squared gap between the two classes.",
        formula: whole("1 − {mean gap²} / {mean gap² by chance}", Need::Labels, |scorer| {
            table::weighted_kappa(scorer, 2)
        }),
        tools: &[
            sklearn("cohen_kappa_score", "cohen_kappa_score(y_true, y_pred, weights=\"quadratic\")"),
            yardstick("kap", "kap_vec(truth, estimate, weighting = \"quadratic\")"),
        ],
        other_names: &["weighted kappa", "QWK"],
        range: (-1.0, 1.0),
        ..USUAL
    },
    Metric {
        id: "mcc",
        title: "MCC",
        meaning: "The correlation between the truth and the prediction. Guessing scores 0.",
        formula: whole(
            "({accuracy} − {chance}) / √((1 − {Σ true share²}) × (1 − {Σ predicted share²}))",
            Need::Labels,
            table::mcc,
        ),
        is_common: true,
        tools: &[call!(sklearn "matthews_corrcoef"), call!(yardstick "mcc")],
        other_names: &["Matthews correlation coefficient"],
        range: (-1.0, 1.0),
        ..USUAL
    },
    Metric {
        id: "balanced_accuracy",
        title: "Balanced accuracy",
        meaning: "The mean over classes of recall in scikit-learn, but of (sensitivity + specificity) / 2 in R.",
        formula: whole("{Σ class scores} / {classes}", Need::Labels, table::balanced_accuracy),
        is_common: true,
        tools: &[
            call!(sklearn "balanced_accuracy_score"),
            yardstick("bal_accuracy", "bal_accuracy_vec(truth, estimate, estimator = \"macro\")"),
            call!(caret averaged "Balanced Accuracy"),
        ],
        ..USUAL
    },
    Metric {
        id: "f1_of_macro_averages",
        title: "F1 of macro averages",
        meaning: "The other formula that gets called macro F1. None of the three tools uses it.",
        formula: whole(
            "2 × {macro precision} × {macro recall} / ({macro precision} + {macro recall})",
            Need::Labels,
            table::f1_of_macro_averages,
        ),
        ..USUAL
    },
    Metric {
        id: "log_loss",
        title: "Log loss",
        meaning: "How surprised the model is by the truth. One confident mistake costs a lot.",
        formula: whole("{Σ −ln p(true class)} / {scored rows}", Need::LogLoss, |scorer| {
            mean_of_rows(scorer.evidence.measured.log_loss?[scorer.convention as usize])
        }),
        better: Lower,
        is_common: true,
        tools: &[
            sklearn("log_loss", "log_loss(y_true, y_prob)"),
            yardstick("mn_log_loss", "mn_log_loss_vec(truth, probs)"),
            caret("logLoss", "mnLogLoss(data, lev = levels(data$obs))"),
        ],
        other_names: &["neg_log_loss", "cross-entropy"],
        range: (0.0, f64::INFINITY),
        ..USUAL
    },
    Metric {
        id: "brier",
        title: "Brier score",
        meaning: "The squared distance between the probabilities and the truth. The scale is ½ in yardstick and for two classes, and otherwise 1.",
        formula: whole("{scale} × {Σ (p − truth)²} / {scored rows}", Need::Brier, |scorer| {
            mean_of_rows(scorer.evidence.measured.squared_error? * table::brier_scale(scorer))
        }),
        better: Lower,
        tools: &[
            sklearn("brier_score_loss", "brier_score_loss(y_true, y_prob)"),
            yardstick("brier_class", "brier_class_vec(truth, probs)"),
        ],
        other_names: &["neg_brier_score"],
        range: (0.0, 2.0),
        is_named_after_someone: true,
        ..USUAL
    },
    Metric {
        id: "roc_auc_hand_till",
        title: "ROC AUC (Hand–Till)",
        meaning: "The mean AUC over pairs of classes, which class sizes do not move. It is yardstick's default.",
        formula: whole("{Σ AUC of one class against one other} / {ordered pairs}", Need::PairwiseRanking, |scorer| {
            Some(Value::or_undefined(scorer.evidence.measured.pairwise_auc?, Cause::OneClassOnly))
        }),
        tools: &[
            sklearn("roc_auc_ovo", "roc_auc_score(y_true, y_prob, multi_class=\"ovo\")"),
            yardstick("roc_auc", "roc_auc_vec(truth, probs, estimator = \"hand_till\")"),
        ],
        other_names: &["one-vs-one"],
        ..USUAL
    },
    Metric {
        id: "top_2_accuracy",
        title: "Top-2 accuracy",
        meaning: "The share of rows whose true class is one of the two most probable.",
        formula: whole("{rows with the truth in the top 2} / {scored rows}", Need::TopK, |scorer| top(scorer, 0)),
        tools: &[sklearn("top_k_accuracy_score", "top_k_accuracy_score(y_true, y_prob, k=2)")],
        fewest_classes: 3,
        ..USUAL
    },
    Metric {
        id: "top_5_accuracy",
        title: "Top-5 accuracy",
        meaning: "The share of rows whose true class is one of the five most probable.",
        formula: whole("{rows with the truth in the top 5} / {scored rows}", Need::TopK, |scorer| top(scorer, 1)),
        tools: &[sklearn("top_k_accuracy_score", "top_k_accuracy_score(y_true, y_prob, k=5)")],
        fewest_classes: 6,
        ..USUAL
    },
    Metric {
        id: "ece",
        title: "Calibration error",
        meaning: "How far the confidence in the predicted class is from how often it is right.",
        formula: whole(
            "{Σ over 15 bins of abs(hits − summed confidence)} / {scored rows}",
            Need::Calibration,
            |scorer| mean_of_rows(scorer.evidence.measured.calibration_error?),
        ),
        better: Lower,
        other_names: &["ECE", "expected calibration error"],
        ..USUAL
    },
];
