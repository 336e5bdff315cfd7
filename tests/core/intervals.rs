use classlens::{
    analysis::Basis,
    metrics::{Convention, Figure, OneVsAll, intervals},
};

use crate::{
    simulation::coverage,
    support::{analysis, file, is_close},
};

#[test]
fn intervals_cover_the_truth_even_for_a_nearly_perfect_model() {
    for is_balanced in [true, false] {
        for (figure, covered) in coverage(3, is_balanced, 0.99, 200) {
            assert!(covered >= 0.9, "{figure} is covered {covered} of the time");
        }
    }
}

#[test]
fn counts_give_the_intervals_that_repeated_rows_give() {
    let figures: Vec<Figure> = Figure::all().collect();
    let [counted, repeated] = ["truth,pred,n\na,a,3\nb,a,1\nb,b,2\n", "truth,pred\nb,b\na,a\nb,a\na,a\nb,b\na,a\n"]
        .map(|file| analysis(file).estimates(0, &figures, Convention::default(), Basis::Pooled, 1));
    assert_eq!(counted, repeated);
    assert!(counted.iter().filter(|estimate| estimate.interval.is_some()).count() > 30);
}

#[test]
fn with_many_rows_an_interval_has_the_width_that_theory_gives() {
    let mut analysis = analysis("truth,pred,n\na,a,90000\na,b,10000\nb,a,20000\nb,b,80000\n");
    let (interval, _) =
        analysis.estimates(0, &[Figure::named("recall_macro")], Convention::default(), Basis::Pooled, 1)[0]
            .interval
            .unwrap();
    let std_err = (0.9 * 0.1 / 1e5 + 0.8 * 0.2 / 1e5_f64).sqrt() / 2.0;
    assert!(is_close(interval.upper - interval.lower, 2.0 * 1.96 * std_err, 0.15, 0.0), "{interval:?}");
}

#[test]
fn a_classs_recall_has_the_exact_interval() {
    let mut analysis = analysis(file("samples/iris-multinom.csv"));
    let found =
        intervals::of_classes(&analysis.pooled_scorer(0, [], Convention::default()), &[Figure::named("recall_macro")]);
    // With 15 of 15 right, the lower bound p solves p^15 = 0.025.
    let virginica = found[0][2].unwrap();
    assert!(is_close(virginica.lower, 0.025_f64.powf(1.0 / 15.0), 1e-9, 0.0) && virginica.upper == 1.0);
}

#[test]
fn a_classs_auc_has_the_interval_of_its_batches() {
    // Five batches of one row from each class. Only the last ranks its pair wrongly, so the AUCs are 1, 1, 1, 1 and 0.
    let pairs = [(0.1, 0.6), (0.2, 0.65), (0.3, 0.7), (0.4, 0.8), (0.9, 0.5)];
    let rows = pairs.map(|(a, b)| format!("a,{},{a}\nb,{},{b}\n", 1.0 - a, 1.0 - b)).concat();
    let mut analysis = analysis(format!("truth,prob_a,prob_b\n{rows}"));
    let found = analysis.class_intervals(0, &[Figure::named("roc_auc_macro")], Convention::default());
    // 20 of the 25 pairs are in order, the standard error is 0.2, and t on 4 degrees of freedom is 2.776445.
    for interval in [found[0][0].unwrap(), found[0][1].unwrap()] {
        assert!(is_close(interval.lower, 0.8 - 2.776_445 * 0.2, 1e-5, 0.0) && interval.upper == 1.0, "{interval:?}");
    }
}

#[test]
fn a_thin_class_gets_a_warning() {
    let caution = |tp, fn_| intervals::caution(&OneVsAll { tp, fp: 0.0, fn_, tn: 100.0 });
    assert_eq!(
        [caution(4.0, 4.0), caution(2.0, 40.0), caution(40.0, 1.0), caution(40.0, 9.0)],
        [Some("too few rows"), Some("too few hits"), Some("too few errors"), None]
    );
}
