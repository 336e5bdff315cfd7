//! Every figure as one JSON document. `docs/report.md` describes it.

use serde_json::{Map, Value as Json, json};

use super::{
    Analysis, Basis, Summary,
    selection::{Simplicity, pick},
};
use crate::{
    input::Notice,
    metrics::{Convention, Figure, Outcome, Scorer},
    predictions::{ParameterValue, Setting},
};

const FORMAT: u32 = 1;

/// Whole numbers are written without a decimal point.
fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < 9e15 { json!(value as i64) } else { json!(value) }
}

fn identity(setting: &Setting) -> Map<String, Json> {
    let parameters = setting.parameters.iter().map(|(name, value)| match value {
        ParameterValue::Number(value) => (name.clone(), number(*value)),
        ParameterValue::Text(text) => (name.clone(), json!(text)),
    });
    Map::from_iter([("model".to_owned(), json!(setting.model)), ("parameters".to_owned(), parameters.collect())])
}

fn per_class(scorer: &Scorer) -> Json {
    let confusion = &scorer.evidence.confusion;
    let averaged = Figure::one_per_metric().filter(|figure| figure.average().is_some());
    let columns: Vec<_> =
        averaged.filter_map(|figure| Some((figure.metric().id, scorer.class_scores(figure)?.values))).collect();
    let classes = scorer.classes.ids().map(|class| {
        let counts = confusion.class(class);
        let sizes = [
            ("support".to_owned(), number(counts.support())),
            ("prevalence".to_owned(), json!(counts.support() / confusion.total())),
        ];
        let outcomes = Outcome::ALL.map(|outcome| (outcome.symbol().to_lowercase(), number(counts.get(outcome))));
        let values = columns.iter().map(|(id, values)| ((*id).to_owned(), json!(values[usize::from(class)].number())));
        (scorer.classes.name(class), sizes.into_iter().chain(outcomes).chain(values).collect::<Json>())
    });
    classes.collect()
}

impl Analysis {
    fn candidate_report(&mut self, candidate: usize, convention: Convention) -> Json {
        let mut report = identity(&self.candidates[candidate].setting);
        report.insert("design".to_owned(), json!(self.candidates[candidate].design.describe()));
        let scorer = self.pooled_scorer(candidate, Figure::all().map(Figure::need), convention);
        let cells = scorer.evidence.confusion.cells().iter().map(|cell| {
            json!({"truth": scorer.classes.name(cell.truth), "prediction": scorer.classes.name(cell.prediction), "count": number(cell.count)})
        });
        let pooled =
            Figure::all().filter_map(|figure| Some((figure.to_string(), json!(scorer.value(figure)?.number()))));
        report.insert("confusion".to_owned(), cells.collect());
        report.insert("per_class".to_owned(), per_class(&scorer));
        report.insert("pooled".to_owned(), pooled.collect());
        if !self.candidates[candidate].folds.is_empty() {
            let resampled = Figure::all().filter_map(|figure| {
                let values = self.fold_values(candidate, figure, convention)?;
                Some((figure.to_string(), json!(Summary::of(values.into_iter().flatten()))))
            });
            report.insert("resampled".to_owned(), resampled.collect());
        }
        Json::Object(report)
    }

    fn selection_report(&mut self, convention: Convention, simplicity: Option<&Simplicity>) -> Json {
        let outline = self.outline();
        let simplicity = simplicity.cloned().unwrap_or_else(|| Simplicity::usual(&outline));
        let named = |candidate: Option<usize>| {
            json!(candidate.map(|candidate| identity(&outline.candidates[candidate].setting)))
        };
        let picks = Figure::all().filter_map(|figure| {
            let picks =
                pick(&self.series(figure, convention, outline.basis(), false), &outline, &simplicity, convention)?;
            let mut rules = Map::from_iter([("best".to_owned(), named(Some(picks.best)))]);
            if !simplicity.0.is_empty() {
                rules.extend(
                    (outline.basis() == Basis::Resampled).then(|| ("one_std_err".to_owned(), named(picks.one_std_err))),
                );
                rules.insert("tolerance".to_owned(), named(picks.tolerance));
            }
            Some((figure.to_string(), Json::Object(rules)))
        });
        picks.collect()
    }

    /// Without a `simplicity`, each parameter is simpler in its usual direction.
    pub fn report(&mut self, convention: Convention, notices: &[Notice], simplicity: Option<&Simplicity>) -> Json {
        let predictions = &self.predictions;
        let mut report = json!({
            "format": FORMAT,
            "convention": convention,
            "rows": predictions.scored_rows(),
            "skipped_rows": predictions.skipped_rows,
            "classes": predictions.classes.names(),
            "notices": notices.iter().map(|notice| &notice.text).collect::<Vec<_>>(),
        });
        if let Some(threshold) = self.lens.threshold {
            report["threshold"] =
                json!({"class": predictions.classes.name(threshold.positive), "probability": threshold.probability});
        }
        if let Some(filter) = self.lens.filter {
            let slice = &predictions.slices[filter.slice];
            let mut is_scored = vec![false; predictions.truth.len()];
            self.candidates.iter().flat_map(|candidate| candidate.rows.iter()).for_each(|row| is_scored[row] = true);
            report["rows"] = json!(is_scored.into_iter().filter(|&is_scored| is_scored).count());
            report["filter"] = json!({"column": slice.name, "value": slice.values[usize::from(filter.value)]});
        }
        report["candidates"] =
            (0..self.candidates.len()).map(|candidate| self.candidate_report(candidate, convention)).collect();
        if self.candidates.len() > 1 {
            report["selection"] = self.selection_report(convention, simplicity);
        }
        report
    }
}
