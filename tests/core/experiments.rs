use classlens::{
    experiment::{Data, Experiment, Model, Resampling, Split, knn::Neighbours, multinomial::Fit},
    predictions::Design,
};
use itertools::Itertools;

use crate::support::{analysis, assert_mentions, file, items, number, recorded};

#[test]
fn knn_on_carets_folds_gives_carets_probabilities() {
    let bytes = file("samples/iris-knn.csv.gz");
    let rows = csv::Reader::from_reader(flate2::read::GzDecoder::new(&bytes[..])).into_records().map(Result::unwrap);
    let iris = Data::Iris.make(0).unwrap();
    let (neighbours, mut compared) = (Neighbours::new(&iris), 0);
    for (name, rows) in rows.into_group_map_by(|row| row[8].to_owned()) {
        let index = |row: &csv::StringRecord| row[6].parse::<usize>().unwrap() - 1;
        let split = Split::holding_out(name, rows.iter().map(index).unique().collect(), 150);
        let ours = neighbours.predict(&split, 1..=30);
        for row in &rows {
            let (k, place) = (row[7].parse::<usize>().unwrap(), split.test.binary_search(&index(row)).unwrap());
            assert!(
                (0..3).all(
                    |class| (ours[k - 1][3 * place + class] - row[3 + class].parse::<f64>().unwrap()).abs() < 1e-12
                ),
                "{row:?}"
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 67_500);
}

#[test]
fn regression_matches_nnet() {
    let (iris, rows) = (Data::Iris.make(0).unwrap(), (0..150).collect_vec());
    for case in items(&recorded("multinom")) {
        let fit = Fit::new(&iris, &rows, number(&case["decay"]));
        let theirs = items(&case["probabilities"]).iter().flat_map(items).map(number);
        let furthest = fit
            .predict(&iris, &rows)
            .into_iter()
            .zip_eq(theirs)
            .map(|(ours, theirs)| (ours - theirs).abs())
            .fold(0.0, f64::max);
        assert!(fit.has_converged && furthest < 1e-4, "decay {}: {furthest}", case["decay"]);
    }
}

#[test]
fn an_unpenalised_fit_on_separable_classes_stops_and_says_so() {
    let outcome = Experiment::multinomial_preset().run(|_| ()).unwrap();
    assert_mentions(&outcome.notices[0], &["1 of 1 fit did not converge"]);
    let mut analysis = analysis(outcome.csv);
    let confusion = &analysis.pooled(0).confusion;
    assert_eq!(confusion.by_class().iter().map(|counts| counts.support()).collect_vec(), [15.0; 3]);
    assert!(confusion.correct() >= 40.0);

    let overlapping = Data::Clouds { classes: 3, rows: 300, imbalance: 2.0, overlap: 0.6 };
    assert!(
        Experiment { data: overlapping, ..Experiment::multinomial_preset() }.run(|_| ()).unwrap().notices.is_empty()
    );
}

#[test]
fn no_test_row_reaches_training() {
    let kinds = [
        Resampling::Split { training_percent: 70 },
        Resampling::CrossValidation { folds: 7, repeats: 3 },
        Resampling::Bootstrap { samples: 9 },
    ];
    for resampling in kinds {
        let (dataset, splits) =
            Experiment { resampling, thinning: (2, 30), ..Experiment::knn_preset() }.prepare().unwrap();
        assert_eq!(dataset.class_sizes(), [50, 50, 15]);
        for split in &splits {
            assert!(!split.test.is_empty() && split.test.iter().all(|row| !split.training.contains(row)));
            assert_eq!(split.test.iter().chain(&split.training).unique().count(), 115);

            // Changing the test rows' labels must change no prediction.
            let mut spoiled = dataset.clone();
            split.test.iter().for_each(|&row| spoiled.labels[row] = (spoiled.labels[row] + 1) % 3);
            assert_eq!(
                Neighbours::new(&dataset).predict(split, 1..=5),
                Neighbours::new(&spoiled).predict(split, 1..=5)
            );
            let [own, other] =
                [&dataset, &spoiled].map(|data| Fit::new(data, &split.training, 1.0).predict(data, &split.test));
            assert_eq!(own, other);
        }
    }
}

#[test]
fn cross_validation_is_stratified_seeded_and_read_back_as_such() {
    let (dataset, splits) = Experiment::knn_preset().prepare().unwrap();
    assert!(
        splits.iter().all(|split| split.test.iter().counts_by(|&row| dataset.labels[row]).into_values().eq([5; 3]))
    );
    assert!(splits.chunks(10).all(|repeat| repeat.iter().flat_map(|split| &split.test).unique().count() == 150));

    let run = |seed| Experiment { seed, ..Experiment::knn_preset() }.run(|_| ()).unwrap().csv;
    assert!(run(1) == run(1) && run(1) != run(2));
    let outline = analysis(run(1)).outline();
    assert_eq!(
        (outline.rows, outline.candidates.len(), outline.candidates[0].design),
        (67_500, 30, Design::CrossValidation { folds: 10, repeats: 15 })
    );
}

#[test]
fn an_impossible_job_is_refused_before_it_runs() {
    let problem = |experiment: Experiment| experiment.prepare().map(drop).unwrap_err();
    let preset = Experiment::knn_preset;
    assert_mentions(
        &problem(Experiment { thinning: (1, 10), ..preset() }),
        &["“versicolor” has only 5 rows", "fewer folds"],
    );
    assert_mentions(
        &problem(Experiment { model: Model::NearestNeighbours { smallest_k: 1, largest_k: 136 }, ..preset() }),
        &["136", "135 rows"],
    );
    assert_mentions(
        &problem(Experiment { resampling: Resampling::CrossValidation { folds: 10, repeats: 101 }, ..preset() }),
        &["1,000 resamples"],
    );
    let large = Data::Clouds { classes: 3, rows: 3000, imbalance: 1.0, overlap: 0.5 };
    let model = Model::NearestNeighbours { smallest_k: 1, largest_k: 100 };
    assert_mentions(&problem(Experiment { data: large, model, ..preset() }), &["4,500,000 predictions", "2,000,000"]);
}

#[test]
fn decays_may_be_typed_with_either_decimal_mark() {
    for typed in ["0, 0.1, 10", "0,0.1,10", " 0 1e-1 10, ", "0; 0,1; 10", "0;0,1;10", "0, 0,1, 10", "0 0,1 10"] {
        assert_eq!(Model::with_decays(typed), Model::Multinomial { decays: vec![0.0, 0.1, 10.0] }, "{typed}");
    }
    assert_eq!(Model::with_decays("0,1,10"), Model::Multinomial { decays: vec![0.0, 1.0, 10.0] });
}
