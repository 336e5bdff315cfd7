//! Draws test sets from a known model, to see how often intervals cover its true figures.

use classlens::metrics::{
    Classes, Confusion, Convention, Evidence, Figure, Scorer,
    intervals::{self, Random},
};
use rand::{
    SeedableRng,
    distr::{Distribution, weighted::WeightedIndex},
};

const ROWS_A_CLASS: usize = 50;

/// The model gets every class right equally often. Half of its mistakes go to the next class, and the rest anywhere.
pub fn coverage(class_count: usize, is_balanced: bool, accuracy: f64, trials: usize) -> Vec<(Figure, f64)> {
    let size = |class: usize| if is_balanced { 1.0 } else { 0.1_f64.powf(class as f64 / (class_count - 1) as f64) };
    let chances: Vec<f64> = itertools::iproduct!(0..class_count, 0..class_count)
        .map(|(truth, predicted)| {
            let share_of_mistakes =
                0.5 * f64::from(predicted == (truth + 1) % class_count) + 0.5 / (class_count - 1) as f64;
            size(truth) * if truth == predicted { accuracy } else { (1.0 - accuracy) * share_of_mistakes }
        })
        .collect();
    let classes = Classes::new((0..class_count).map(|class| class.to_string()).collect());
    let population = Evidence::from_counts(Confusion::from_dense(class_count, chances.iter().copied()));
    let figures: Vec<Figure> = Figure::all().filter(|&figure| intervals::applies(figure, &population)).collect();
    let truths: Vec<f64> = figures
        .iter()
        .map(|&figure| Scorer::new(&classes, &population, Convention::default()).number(figure).unwrap())
        .collect();

    let (cells, mut random) = (WeightedIndex::new(&chances).unwrap(), Random::seed_from_u64(1));
    let mut covered = vec![0_u32; figures.len()];
    for _ in 0..trials {
        let mut counts = vec![0.0; chances.len()];
        (0..ROWS_A_CLASS * class_count).for_each(|_| counts[cells.sample(&mut random)] += 1.0);
        let evidence = Evidence::from_counts(Confusion::from_dense(class_count, counts));
        let found = intervals::of_figures(&Scorer::new(&classes, &evidence, Convention::default()), &figures, 1);
        for ((covered, interval), truth) in covered.iter_mut().zip(found).zip(&truths) {
            *covered += u32::from(
                interval.is_some_and(|interval| interval.lower - 1e-9 <= *truth && *truth <= interval.upper + 1e-9),
            );
        }
    }
    figures.into_iter().zip(covered.into_iter().map(|covered| f64::from(covered) / trials as f64)).collect()
}
