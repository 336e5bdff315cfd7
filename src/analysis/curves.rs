//! ROC, precision–recall and reliability, thinned for drawing. The areas come from every row.

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::{
    metrics::{
        ClassId, Convention, Figure, Measurements, Need, Sample,
        calibration::{self, Bin},
        ranking::{self, Areas, Cut, Ladder},
    },
    predictions::{Predictions, Rows},
};

/// A cut is kept once either curve has moved by this share of its axis.
const STEP: f64 = 1.0 / 400.0;
const MACRO_POINTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CurveKind {
    Roc,
    PrecisionRecall,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub positives: f64,
    pub negatives: f64,
    pub areas: Areas,
    /// From the highest threshold down.
    pub cuts: Vec<Cut>,
}

impl Curve {
    #[inline(never)]
    fn of(ladder: &Ladder) -> Self {
        let (positives, negatives) = (ladder.positive_total(), ladder.negative_total());
        let mut cuts: Vec<Cut> = Vec::new();
        let mut all = ladder.cuts().peekable();
        while let Some(cut) = all.next() {
            let has_moved =
                |kept: &Cut| cut.tp - kept.tp >= STEP * positives || cut.fp - kept.fp >= STEP * negatives.max(1.0);
            if cuts.last().is_none_or(has_moved) || all.peek().is_none() {
                cuts.push(cut);
            }
        }
        Self { positives, negatives, areas: ladder.areas(), cuts }
    }

    pub fn area(&self, kind: CurveKind) -> f64 {
        if kind == CurveKind::Roc { self.areas.roc } else { self.areas.average_precision }
    }

    pub fn point(&self, kind: CurveKind, cut: &Cut) -> (f64, f64) {
        let recall = cut.tp / self.positives;
        if kind == CurveKind::Roc { (cut.fp / self.negatives, recall) } else { (recall, cut.tp / (cut.tp + cut.fp)) }
    }

    /// The line through the cuts, whose area is [`Self::area`]; empty where that is undefined.
    pub fn line(&self, kind: CurveKind) -> Vec<(f64, f64)> {
        if self.area(kind).is_nan() {
            return Vec::new();
        }
        let mut line = if kind == CurveKind::Roc { vec![(0.0, 0.0)] } else { Vec::new() };
        let mut recall = 0.0;
        for cut in &self.cuts {
            let point = self.point(kind, cut);
            line.push(if kind == CurveKind::Roc { (cut.fp_above / self.negatives, recall) } else { (recall, point.1) });
            line.push(point);
            recall = cut.tp / self.positives;
        }
        line.extend((kind == CurveKind::Roc).then_some((1.0, 1.0)));
        line
    }
}

/// The mean height of the classes' lines, at even steps along the x axis.
fn macro_line(curves: &[Curve], kind: CurveKind) -> Vec<(f64, f64)> {
    let lines: Vec<_> = curves.iter().map(|curve| curve.line(kind)).filter(|line| !line.is_empty()).collect();
    let height = |line: &Vec<(f64, f64)>, x: f64| {
        let after = line.partition_point(|point| point.0 <= x);
        let (from, to) = (line[after.saturating_sub(1)], line[after.min(line.len() - 1)]);
        if to.0 > from.0 { from.1 + (to.1 - from.1) * (x - from.0) / (to.0 - from.0) } else { from.1 }
    };
    let xs = (0..=MACRO_POINTS).map(|step| step as f64 / MACRO_POINTS as f64).filter(|_| !lines.is_empty());
    let origin = (kind == CurveKind::Roc && !lines.is_empty()).then_some((0.0, 0.0));
    origin
        .into_iter()
        .chain(xs.map(|x| (x, lines.iter().map(|line| height(line, x)).sum::<f64>() / lines.len() as f64)))
        .collect()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    pub classes: Vec<(ClassId, Curve)>,
    pub micro: Option<Curve>,
    /// By [`CurveKind`].
    pub macros: [MacroCurve; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MacroCurve {
    pub area: Option<f64>,
    pub line: Vec<(f64, f64)>,
}

/// A candidate's rows that have scores, taken from the copy if they are scattered.
fn close_sample<'a>(
    predictions: &'a Predictions,
    gathered: &'a mut Option<(usize, Option<Predictions>)>,
    candidate: usize,
    rows: &Rows,
) -> Sample<'a> {
    gathered.take_if(|(last, _)| *last != candidate);
    match gathered.get_or_insert_with(|| (candidate, predictions.gathered(rows))) {
        (_, Some(copy)) => copy.scored(&Rows::of(0..copy.truth.len())),
        (_, None) => predictions.scored(rows),
    }
}

impl Analysis {
    /// Makes these passes over the pooled rows of the candidate that is on show. The ranking ones leave their curves.
    pub fn measure_closely(&mut self, candidate: usize, needs: &[Need]) -> Measurements {
        self.pooled(candidate);
        let (predictions, own, cache) = (&self.predictions, &self.candidates[candidate], &mut self.caches[candidate]);
        let evidence = cache.pooled.as_mut().expect("the rows were just counted");
        for &need in needs.iter().filter(|&&need| need != Need::Trials && predictions.can_give(own, need)) {
            let is_made = match need {
                Need::Ranking => cache.class_curves.is_some(),
                Need::PooledRanking => cache.micro_curve.is_some(),
                _ => evidence.has(need),
            };
            if is_made {
                continue;
            }
            let sample = close_sample(predictions, &mut self.gathered, candidate, &own.rows);
            evidence.measured.scored_rows = sample.total_weight();
            match need {
                Need::Ranking => {
                    let curves = cache.class_curves.insert(ranking::by_class(&sample, Curve::of));
                    evidence.measured.ranking = Some(curves.iter().map(|curve| curve.areas).collect());
                }
                Need::PooledRanking => {
                    evidence.measured.pooled_ranking =
                        Some(cache.micro_curve.insert(Curve::of(&ranking::pooled(&sample))).areas);
                }
                _ => evidence.measure(need, &sample, &predictions.classes),
            }
        }
        evidence.measured.clone()
    }

    /// Empty unless the file has a probability for every class.
    pub fn curves(&mut self, candidate: usize, classes: &[ClassId], convention: Convention) -> Curves {
        self.measure_closely(candidate, &[Need::Ranking, Need::PooledRanking]);
        let scorer = self.pooled_scorer(candidate, [], convention);
        let areas = ["roc_auc_macro", "average_precision_macro"].map(|id| scorer.number(Figure::named(id)));
        let cache = &self.caches[candidate];
        let Some(all) = &cache.class_curves else { return Curves::default() };
        Curves {
            classes: classes.iter().map(|&class| (class, all[usize::from(class)].clone())).collect(),
            micro: cache.micro_curve.clone(),
            macros: [CurveKind::Roc, CurveKind::PrecisionRecall]
                .map(|kind| MacroCurve { area: areas[kind as usize], line: macro_line(all, kind) }),
        }
    }

    /// For one class, or else for each row's predicted class. Empty if the file lacks the probabilities.
    pub fn reliability(&mut self, candidate: usize, class: Option<ClassId>) -> Vec<Bin> {
        let (predictions, own) = (&self.predictions, &self.candidates[candidate]);
        if !predictions.can_give(own, if class.is_some() { Need::Ranking } else { Need::Calibration }) {
            return Vec::new();
        }
        calibration::bins(&close_sample(predictions, &mut self.gathered, candidate, &own.rows), class).into()
    }
}
