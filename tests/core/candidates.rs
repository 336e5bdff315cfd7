//! Two things must never happen: pooling different candidates, and a binomial interval on rows scored many times.

use classlens::{
    analysis::{
        Band, Basis, Filter, Lens, Threshold,
        rows::RowQuery,
        selection::{Preference, Simplicity, pick},
    },
    input::{Options, Role, Sheet},
    metrics::{Convention, Figure, Need},
    predictions::{Design, Setting},
};
use itertools::{Itertools, iproduct};

use crate::support::{analysis, assert_close, assert_mentions, file, number, outcome, report};

/// Labels in no pattern that a column could follow by chance.
fn label(row: usize) -> usize {
    (row * row * 7 + row / 3) % 11 % 3
}

fn settings(file: String) -> Vec<String> {
    analysis(file).outline().settings().map(ToString::to_string).collect()
}

fn design(file: String) -> Design {
    let design = analysis(file.clone()).outline().candidates[0].design;
    assert_eq!(report(file)["candidates"][0]["pooled"].get("accuracy_lower").is_some(), design.scores_rows_once());
    design
}

#[test]
fn a_parameter_that_changes_only_deep_in_the_file_is_found() {
    let rows = iproduct!([1, 2], 0..30_000).map(|(wobble, row)| format!("c{},c0,{wobble},s{}\n", label(row), row % 4));
    assert_eq!(
        settings("truth,pred,wobble,plot\n".to_owned() + &rows.collect::<String>()),
        ["wobble = 1", "wobble = 2"]
    );
}

#[test]
fn interleaved_and_incomplete_grids_are_found() {
    let grid = [(1, "x"), (1, "y"), (2, "x")];
    let rows = iproduct!(0..40, grid).map(|(row, (u, v))| format!("c{},c1,{u},{v}\n", label(row)));
    assert_eq!(
        settings("truth,pred,u,v\n".to_owned() + &rows.collect::<String>()),
        ["u = 1, v = x", "u = 1, v = y", "u = 2, v = x"]
    );
}

#[test]
fn a_candidate_that_lacks_a_resample_is_kept_and_flagged() {
    let cells = iproduct!([1, 2], 0..3).filter(|&cell| cell != (2, 1));
    let rows = iproduct!(cells, 0..10).map(|((u, fold), row)| format!("c{},c1,{u},{fold}\n", label(10 * fold + row)));
    let series = analysis("truth,pred,u,fold\n".to_owned() + &rows.collect::<String>()).series(
        Figure::named("accuracy"),
        Convention::Caret,
        Basis::Resampled,
        true,
    );
    assert_eq!([series.flag(0), series.flag(1)], [None, Some("rests on 2 of 3 resamples".to_owned())]);
}

#[test]
fn features_are_not_parameters() {
    let rows = (0..90).map(|row| format!("c{},c1,{},m{},{}\n", label(row), row % 2, row * 7 % 3, row / 30));
    assert_eq!(settings("truth,pred,flag,model,ward\n".to_owned() + &rows.collect::<String>()), ["the model"]);
}

#[test]
fn the_design_is_read_from_ids_names_or_sizes() {
    let file = |header: &str, repeats: usize, cells: fn(usize, usize, usize) -> String| {
        let rows = iproduct!(0..repeats, 0..43)
            .map(|(repeat, row)| format!("c{},c1,{}\n", label(row), cells(repeat, row % 4, row)));
        format!("truth,pred,{header}\n{}", rows.collect::<String>())
    };
    let folds = |repeats| Design::CrossValidation { folds: 4, repeats };
    assert_eq!(design(file("fold", 1, |_, fold, _| format!("{fold}"))), folds(1));
    assert_eq!(design(file("fold,row_id", 2, |repeat, fold, row| format!("{},{row}", 4 * repeat + fold))), folds(2));
    assert_eq!(design(file("fold", 2, |repeat, fold, _| format!("{}", 4 * repeat + fold))), folds(2));
    assert_eq!(design(file("repeat,fold", 3, |repeat, fold, _| format!("{repeat},{fold}"))), folds(3));
    assert_eq!(design(file("Resample", 2, |repeat, fold, _| format!("Fold{fold}.Rep{repeat}"))), folds(2));
    assert_eq!(design(file("Resample", 2, |repeat, _, _| format!("Bootstrap{repeat}"))), Design::Bootstrap);
    let counts = (0..4).map(|fold| {
        format!(
            "{fold},a,a,{}\n{fold},b,b,7\n{}",
            10 + fold,
            if fold % 2 == 0 { format!("{fold},a,b,2\n") } else { String::new() }
        )
    });
    assert_eq!(design("fold,truth,pred,n\n".to_owned() + &counts.collect::<String>()), folds(1));
    assert_eq!(design(file("rowIndex", 2, |_, _, row| format!("{row}"))), Design::Overlapping);
}

#[test]
fn the_band_suits_the_design() {
    let band = |path: &str| {
        let mut analysis = analysis(file(path));
        let basis = analysis.outline().basis();
        analysis.series(Figure::named("accuracy"), Convention::default(), basis, true).estimates.swap_remove(0)
    };
    let repeated = band("samples/iris-knn.csv.gz");
    let ((interval, kind), summary) = (repeated.interval.unwrap(), repeated.summary.unwrap());
    assert_eq!(kind, Band::Corrected);
    // Student's t on 149 degrees of freedom has its 97.5% point at 1.976013.
    assert!(
        ((summary.mean.unwrap() - interval.lower) / (summary.sd.unwrap() * (1.0 / 150.0 + 1.0 / 9.0_f64).sqrt())
            - 1.976013)
            .abs()
            < 1e-6
    );
    assert_eq!(band("tests/cases/tuning/caret-bootstrap.csv").interval.unwrap().1, Band::Spread);
    assert_eq!(band("tests/cases/tuning/sklearn-side-by-side.csv").interval.unwrap().1, Band::Rows);
}

#[test]
fn a_model_with_nothing_to_tune_is_the_simplest() {
    let rows = iproduct!(["knn,3", "knn,9", "lda,"], 0..6).map(|(setting, row)| format!("{setting},c{},c0\n", row % 2));
    let mut analysis = analysis("model,param_k,truth,pred\n".to_owned() + &rows.collect::<String>());
    let (series, outline) =
        (analysis.series(Figure::named("accuracy"), Convention::Yardstick, Basis::Pooled, false), analysis.outline());
    let picks = pick(&series, &outline, &Simplicity::usual(&outline), Convention::Yardstick).unwrap();
    assert_eq!(outline.candidates[picks.tolerance.unwrap()].setting.to_string(), "lda");
}

#[test]
fn a_comparison_says_when_the_filter_has_emptied_a_candidate() {
    let site = |model, row| if model == "a" && row % 2 == 0 { "north" } else { "south" };
    let rows =
        iproduct!(["a", "b"], 0..20).map(|(model, row)| format!("{model},{},c{},c0\n", site(model, row), label(row)));
    let mut analysis = analysis("model,site,truth,pred\n".to_owned() + &rows.collect::<String>());
    let north = analysis.outline().slices[0].1.iter().position(|value| value == "north").unwrap();
    analysis.set_lens(Lens { filter: Some(Filter { slice: 0, value: north as u16 }), threshold: None });
    let comparison = analysis.compare(0, 1, Figure::named("accuracy"), Convention::default());
    assert_mentions(&comparison.method(), &["filter", "no rows"]);
}

#[test]
fn the_users_order_and_directions_decide_what_is_simplest() {
    let rows = iproduct!([1, 2], [1, 2], 0..6)
        .map(|(u, v, row)| format!("{u},{v},c{0},c{1}\n", row % 2, if (u, v) == (1, 1) { 0 } else { row % 2 }));
    let mut analysis = analysis("param_u,param_v,truth,pred\n".to_owned() + &rows.collect::<String>());
    let (series, outline) =
        (analysis.series(Figure::named("accuracy"), Convention::Yardstick, Basis::Pooled, false), analysis.outline());
    let simplest = |order: [(&str, bool); 2]| {
        let simplicity = Simplicity(
            order.map(|(name, larger_is_simpler)| Preference { parameter: name.to_owned(), larger_is_simpler }).into(),
        );
        outline.candidates[pick(&series, &outline, &simplicity, Convention::Yardstick).unwrap().tolerance.unwrap()]
            .setting
            .to_string()
    };
    assert_eq!(simplest([("param_u", false), ("param_v", false)]), "u = 1, v = 2");
    assert_eq!(simplest([("param_v", false), ("param_u", false)]), "u = 2, v = 1");
    assert_eq!(simplest([("param_v", true), ("param_u", true)]), "u = 2, v = 2");
}

const SITES: &str = "truth,pred,prob_b,site\na,a,0.2,x\na,b,0.6,y\nb,a,0.1,y\nb,b,0.9,x\na,b,0.8,x\n";

#[test]
fn a_filter_and_a_threshold_reach_the_figures_and_can_be_taken_off() {
    let mut analysis = analysis(SITES);
    let mut accuracy = |lens| {
        analysis.set_lens(lens);
        analysis.pooled_scorer(0, [], Convention::default()).number(Figure::named("accuracy")).unwrap()
    };
    let (filter, threshold) = (Some(Filter { slice: 0, value: 0 }), Some(Threshold { positive: 1, probability: 0.85 }));
    assert_close(accuracy(Lens { filter, threshold: None }), 2.0 / 3.0);
    assert_close(accuracy(Lens { filter, threshold }), 1.0);
    assert_close(accuracy(Lens { filter: None, threshold }), 0.8);
    assert_close(accuracy(Lens::default()), 0.4);
}

#[test]
fn a_scattered_slice_gives_the_figures_of_a_file_with_only_its_rows() {
    let file = |is_kept: fn(usize) -> bool| {
        let rows = (0..3000).filter(|&row| is_kept(row)).map(|row| {
            let first = (row as f64 * 0.618).fract() / 2.0;
            let scores = if row % 97 == 5 { ",,".to_owned() } else { format!("{first},{},0.5", 0.5 - first) };
            format!("c{},c{},{scores},{},s{}\n", label(row), row % 3, 1 + row % 4, label(row / 2))
        });
        "truth,pred,prob_c0,prob_c1,prob_c2,sample_weight,site\n".to_owned() + &rows.collect::<String>()
    };
    let needs = [Need::LogLoss, Need::Ranking, Need::PooledRanking, Need::Calibration];
    let mut filtered = analysis(file(|_| true));
    filtered.measure_closely(0, &needs);
    filtered.set_lens(Lens { filter: Some(Filter { slice: 0, value: 0 }), threshold: None });
    filtered.measure_closely(0, &needs);
    let alone = report(file(|row| label(row / 2) == 0));
    for id in ["log_loss", "roc_auc_macro", "roc_auc_micro", "average_precision_weighted", "ece"] {
        let value = filtered.pooled_scorer(0, [], Convention::default()).number(Figure::named(id));
        assert_close(value.unwrap(), number(&alone["candidates"][0]["pooled"][id]));
    }
}

#[test]
fn a_declared_parameter_is_found_and_cannot_be_pooled_however_its_prefix_is_written() {
    for header in ["param_C", "params.C", "params_C", "Param C", "paramC"] {
        let rows = iproduct!([1, 2], 0..40).map(|(value, row)| format!("c{},c1,{value}\n", label(row)));
        let file = format!("truth,pred,{header}\n{}", rows.collect::<String>());
        assert_eq!(settings(file.clone()), ["C = 1", "C = 2"]);
        let (headers, roles) = (["truth", "pred", header], [Role::Truth, Role::Prediction, Role::Feature]);
        let sheet = Sheet {
            headers: headers.map(String::from).into(),
            columns: roles.map(Into::into).into(),
            preview: Vec::new(),
        };
        let ignored = outcome(file, &Options { sheets: vec![sheet], ..Options::default() }, Convention::default());
        assert_mentions(&ignored.unwrap_err(), &[header, "pool"]);
    }
    assert_eq!(["paramedic", "PARAMETRIC", "params"].map(Setting::short_name), ["paramedic", "PARAMETRIC", "params"]);
}

#[test]
fn slices_and_listings() {
    let mut analysis = analysis(SITES);
    let slices = analysis.by_slice(0, 0, &[Figure::named("accuracy")], Convention::default());
    assert_eq!(
        slices.iter().map(|row| (row.support, row.estimates[0].value.unwrap())).collect_vec(),
        [(3.0, 2.0 / 3.0), (2.0, 0.0)]
    );
    let everything = RowQuery { candidate: 0, truth: None, prediction: None, only_mistakes: false };
    assert_eq!(analysis.listing(everything), [2, 4, 1, 3, 0]);
    assert_eq!(analysis.listing(RowQuery { truth: Some(0), prediction: Some(1), ..everything }), [4, 1]);
}

#[test]
fn one_repeat_is_found_among_many_ids_of_any_kind() {
    let kinds: [fn(usize) -> String; 3] =
        [|row| row.to_string(), |row| format!("{}000000007", 20_000 - row), |row| format!("images/{row}.png")];
    for id in kinds {
        let examples = |repeated: Option<usize>| {
            let example = |row: usize| if Some(row) == repeated { row - 1 } else { row };
            let rows: String = (0..10_000).map(example).map(|row| format!("{},c{},c0\n", id(row), row % 3)).collect();
            analysis(format!("id,truth,prediction\n{rows}")).predictions().examples.clone()
        };
        assert_eq!(examples(None), None);
        for row in [1, 4_096, 9_999] {
            let examples = examples(Some(row)).unwrap();
            assert_eq!((examples[row], examples.iter().unique().count()), (examples[row - 1], 9_999));
        }
    }
}
