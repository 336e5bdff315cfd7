//! The few figures that come first, each with its uncertainty.

use leptos::prelude::*;

use crate::{
    analysis::Basis,
    document::winners_sentence,
    metrics::{Figure, Scorer},
    predictions::WeightKind,
    ui::{
        ask::Asked,
        parts::figure::{FigureButton, interval_text},
        results::Results,
    },
    wording::{self, quoted},
    worker::protocol::{Across, Estimates},
};

fn against_baseline(scorer: &Scorer) -> Option<String> {
    let number = |id| scorer.number(Figure::named(id));
    let largest = quoted(scorer.classes.name(scorer.evidence.confusion.largest_class()));
    let (accuracy, baseline) = (number("accuracy")?, number("no_information_rate")?);
    let verdict = match number("accuracy_p_value") {
        _ if accuracy <= baseline => ", so the model is no better than that".to_owned(),
        Some(p_value) if p_value < 0.001 => ", and the model clearly beats that (p < 0.001)".to_owned(),
        Some(p_value) if p_value < 0.05 => format!(", and the model beats that (p = {})", wording::figure(p_value)),
        Some(p_value) => format!(", and the model's lead over that could be luck (p = {})", wording::figure(p_value)),
        None => String::new(),
    };
    Some(format!("Always answering {largest} would give an accuracy of {}{verdict}.", wording::figure(baseline)))
}

#[component]
pub fn Headline(plots: Asked<Across>) -> impl IntoView {
    let results = Results::get();
    let figures: Vec<Figure> = ["accuracy", "f1_macro", "kappa", "log_loss", "roc_auc_macro"]
        .map(Figure::named)
        .into_iter()
        .filter(|&figure| results.can_give(figure))
        .collect();
    let basis = move || {
        if results.design().scores_rows_once() {
            Basis::Pooled
        } else {
            results.outline(crate::analysis::Outline::basis)
        }
    };
    let asked = figures.clone();
    let estimates = results.ask(move || {
        let is_due = results.is_settled.get() || basis() == Basis::Resampled;
        is_due.then(|| Estimates {
            candidate: results.candidate.get(),
            figures: asked.clone(),
            convention: results.convention(),
            basis: basis(),
        })
    });
    let stat = move |(index, figure): (usize, Figure)| {
        let estimate = move || estimates.current().map(|estimates| estimates[index].clone());
        let mean = Signal::derive(move || {
            (basis() == Basis::Resampled).then(|| {
                estimates.latest().map_or("…".to_owned(), |estimates| {
                    estimates[index].value.map_or("undefined".to_owned(), wording::figure)
                })
            })
        });
        view! {
            <div class="stat">
                <span>{figure.title()}</span>
                <FigureButton figure instead=mean />
                <small>{move || estimate()?.interval.map(|(interval, _)| interval_text(interval))}</small>
            </div>
        }
    };
    let method = move || {
        let band = estimates
            .latest()
            .and_then(|estimates| estimates.iter().find_map(|estimate| estimate.interval))
            .map(|(_, band)| band.describe());
        match (basis(), band) {
            (Basis::Resampled, band) => format!(
                "Means of the resamples, since rows were scored more than once. Ranges: {}.",
                band.unwrap_or("none")
            ),
            (_, Some(band)) => format!("Ranges: {band}."),
            _ if results.outline(|outline| outline.weights == Some(WeightKind::Case)) => {
                "Case weights are not counts of rows, so there are no intervals.".to_owned()
            }
            _ => String::new(),
        }
    };
    let winners = move || {
        let sentence = results
            .outline(|outline| Some(winners_sentence(outline, &plots.latest()?)))
            .filter(|sentence| !sentence.is_empty())?;
        Some(view! { <p class="finding">{sentence}" "<a href="#compare">"Is the difference real?"</a></p> })
    };
    view! {
        <section class="card headline" aria-label="Main figures">
            <div class="stats">{figures.into_iter().enumerate().map(stat).collect_view()}</div>
            {winners}
            <p>{move || results.score(against_baseline).flatten()}" "<span class="note">{method}</span></p>
        </section>
    }
}
