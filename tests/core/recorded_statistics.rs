//! Tests, intervals and curves against SciPy, statsmodels and scikit-learn.

use classlens::{
    analysis::{
        comparison::{Obstacle, Test},
        curves::{Curve, CurveKind},
    },
    metrics::{Classes, Confusion, Convention, Evidence, Figure, Scorer, binomial, calibration::Bin},
};
use serde_json::Value;

use crate::support::{
    analysis, assert_close, assert_mentions, candidate_named, file, is_close, items, number, recorded,
};

#[test]
fn exact_interval_and_p_value_up_to_a_hundred_million_rows() {
    for case in items(&recorded("distributions")["binomial"]) {
        let [hits, n, rate] = ["hits", "n", "rate"].map(|key| number(&case[key]));
        let ours = [
            ("lower", binomial::lower_bound(hits, n)),
            ("upper", binomial::upper_bound(hits, n)),
            ("p_value", binomial::at_least(hits, n, rate)),
        ];
        for (key, value) in ours {
            assert!(is_close(value, number(&case[key]), 1e-8, 1e-300), "{key} is {value} in {case}");
        }
    }
}

#[test]
fn exact_mcnemar_test() {
    for case in items(&recorded("distributions")["mcnemar_exact"]) {
        let p_value = binomial::mcnemar_exact(number(&case["only_first"]), number(&case["only_second"]));
        assert!(is_close(p_value, number(&case["p_value"]), 1e-8, 1e-300), "{p_value} in {case}");
    }
}

#[test]
fn chi_square_and_student_tails() {
    use statrs::distribution::{ContinuousCDF, StudentsT};
    let distributions = recorded("distributions");
    for case in items(&distributions["chi_square"]).iter().filter(|case| case["statistic"] != 0.0) {
        let p_value = statrs::function::gamma::gamma_ur(number(&case["df"]) / 2.0, number(&case["statistic"]) / 2.0);
        assert!(is_close(p_value, number(&case["p_value"]), 1e-8, 1e-300), "{p_value} in {case}");
    }
    for case in items(&distributions["student"]) {
        let student = StudentsT::new(0.0, 1.0, number(&case["df"])).unwrap();
        assert!(is_close(2.0 * student.sf(number(&case["t"]).abs()), number(&case["p_value"]), 1e-8, 1e-300), "{case}");
        assert!(is_close(student.inverse_cdf(0.975), number(&case["critical"]), 1e-5, 0.0), "{case}");
    }
}

#[test]
fn mcnemar_with_two_classes_has_a_continuity_correction() {
    let (classes, evidence) = (
        Classes::new(vec!["a".into(), "b".into()]),
        Evidence::from_counts(Confusion::from_dense(2, [9.0, 7.0, 2.0, 9.0])),
    );
    // (|7 − 2| − 1)² / 9 = (4/3)², and P(|Z| > 4/3) = 0.18242244.
    let p_value = Scorer::new(&classes, &evidence, Convention::Caret).number(Figure::named("mcnemar_p_value")).unwrap();
    assert!(is_close(p_value, 0.18242244, 1e-7, 0.0));
}

#[test]
fn corrected_test_across_folds() {
    let mut analysis = analysis(file("samples/iris-knn.csv.gz"));
    for case in items(&recorded("comparison")["corrected"]) {
        let [first, second] = ["first", "second"].map(|key| candidate_named(&analysis, &format!("k = {}", case[key])));
        let comparison =
            analysis.compare(first, second, Figure::named(case["metric"].as_str().unwrap()), Convention::ScikitLearn);
        let (Test::Corrected { std_err, p_value, .. }, Some(interval)) = (&comparison.test, comparison.interval) else {
            panic!("{comparison:?}")
        };
        let ours = [
            ("difference", comparison.difference.unwrap()),
            ("std_err", *std_err),
            ("p_value", *p_value),
            ("lower", interval.lower),
            ("upper", interval.upper),
        ];
        ours.into_iter().for_each(|(key, value)| assert_close(value, number(&case[key])));
        assert_eq!(comparison.verdict("a", "b").starts_with("Too close to call"), number(&case["p_value"]) >= 0.05);
    }
}

#[test]
fn mcnemar_on_shared_rows() {
    let mut analysis = analysis(file("tests/cases/tuning/sklearn-side-by-side.csv"));
    for case in items(&recorded("comparison")["mcnemar"]) {
        let [first, second] = ["first", "second"].map(|key| candidate_named(&analysis, case[key].as_str().unwrap()));
        let comparison = analysis.compare(first, second, Figure::named("accuracy"), Convention::ScikitLearn);
        let Test::SharedRows { only_first, only_second, p_value, rows } = comparison.test else {
            panic!("{comparison:?}")
        };
        assert_eq!([only_first, only_second], ["only_first", "only_second"].map(|key| number(&case[key])));
        assert_close(p_value, number(&case["p_value"]));
        assert_close(comparison.difference.unwrap(), (only_first - only_second) / rows);
        if !(0.01..0.2).contains(&p_value) {
            assert_eq!(
                comparison.interval.unwrap().contains(0.0),
                p_value > 0.05,
                "the bootstrap should agree in {case}"
            );
        }
    }
}

#[test]
fn designs_with_no_valid_test_get_no_verdict() {
    let accuracy = Figure::named("accuracy");
    let bootstrap = analysis(file("tests/cases/tuning/caret-bootstrap.csv")).compare(0, 5, accuracy, Convention::Caret);
    assert!(
        matches!(bootstrap.test, Test::None(Obstacle::OverlappingResamples(_, 12))) && bootstrap.interval.is_none()
    );

    let other_rows = "param_c,truth,pred\n1,a,a\n1,b,b\n1,a,b\n2,b,b\n2,b,a\n2,a,b\n2,a,a\n";
    let unpaired = analysis(other_rows).compare(0, 1, accuracy, Convention::ScikitLearn);
    assert_eq!(unpaired.test, Test::None(Obstacle::UnpairedRows));
    assert_mentions(&unpaired.verdict("c = 1", "c = 2"), &["No verdict", "0.167"]);
}

#[test]
fn rows_are_paired_by_id_in_any_order() {
    let file = "row_id,model,truth,pred\n1,x,a,a\n2,x,b,b\n3,x,a,b\n3,y,a,a\n2,y,b,a\n1,y,a,b\n";
    let comparison = analysis(file).compare(0, 1, Figure::named("accuracy"), Convention::ScikitLearn);
    assert!(
        matches!(comparison.test, Test::SharedRows { rows: 3.0, only_first: 2.0, only_second: 1.0, .. }),
        "{comparison:?}"
    );
}

/// Every cut that we keep must be one of scikit-learn's points.
fn assert_on_curve(curve: &Curve, kind: CurveKind, recorded: &Value, keys: [&str; 2]) {
    assert!(!curve.cuts.is_empty());
    for cut in &curve.cuts {
        let place = items(&recorded["thresholds"])
            .iter()
            .position(|threshold| is_close(number(threshold), cut.threshold, 1e-12, 0.0))
            .unwrap();
        let (x, y) = curve.point(kind, cut);
        assert_close(x, number(&recorded[keys[0]][place]));
        assert_close(y, number(&recorded[keys[1]][place]));
    }
}

fn assert_same_bins(bins: &[Bin], recorded: &Value) {
    let filled: Vec<&Bin> = bins.iter().filter(|bin| bin.rows > 0.0).collect();
    assert_eq!(filled.len(), items(&recorded["observed"]).len());
    for (place, bin) in filled.iter().enumerate() {
        assert_close(bin.hits / bin.rows, number(&recorded["observed"][place]));
        assert_close(bin.promised / bin.rows, number(&recorded["predicted"][place]));
    }
}

#[test]
fn curves_and_calibration_bins() {
    for (path, expected) in recorded("curves").as_object().unwrap() {
        let mut analysis = analysis(file(path));
        let classes = analysis.outline().classes;
        let curves = analysis.curves(0, &classes.ids().collect::<Vec<_>>(), Convention::default());
        for (class, curve) in curves.classes {
            let expected = &expected["classes"][classes.name(class)];
            assert_on_curve(&curve, CurveKind::Roc, &expected["roc"], ["fpr", "tpr"]);
            assert_on_curve(&curve, CurveKind::PrecisionRecall, &expected["pr"], ["recall", "precision"]);
            assert_same_bins(&analysis.reliability(0, Some(class)), &expected["calibration"]);
            for kind in [CurveKind::Roc, CurveKind::PrecisionRecall] {
                let under_line: f64 = curve
                    .line(kind)
                    .windows(2)
                    .map(|pair| (pair[1].0 - pair[0].0) * (pair[0].1 + pair[1].1) / 2.0)
                    .sum();
                assert_close(under_line, curve.area(kind));
            }
        }
        assert_on_curve(&curves.micro.unwrap(), CurveKind::Roc, &expected["micro"]["roc"], ["fpr", "tpr"]);
        assert_same_bins(&analysis.reliability(0, None), &expected["top_label"]);
    }
}
