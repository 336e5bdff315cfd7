//! One small plot for each metric, against the parameter.

use leptos::prelude::*;

use crate::{
    analysis::{
        Outline, Series,
        selection::{Simplicity, pick},
    },
    charts::{
        Target,
        tuning::{Dimension, TuningPlot},
    },
    metrics::{Convention, Figure},
    ui::{
        ask::Asked,
        parts::{chart::Chart, controls::figure_adder},
        results::Results,
    },
    worker::protocol::Across,
};

/// The plot that needs no choices: the richest parameter along the axis, and the others as lines.
pub fn tuning_plot<'a>(
    outline: &'a Outline,
    series: &'a Series,
    convention: Convention,
    selected: Option<usize>,
) -> TuningPlot<'a> {
    let mut dimensions = Dimension::all(outline).into_iter();
    TuningPlot {
        outline,
        series: vec![(series, pick(series, outline, &Simplicity::usual(outline), convention).map(|picks| picks.best))],
        candidates: (0..outline.candidates.len()).collect(),
        x: dimensions.next().unwrap_or(Dimension::Model),
        lines: dimensions.collect(),
        selected,
        shows_resamples: false,
        frame_height: 150.0,
        scale_to: Vec::new(),
    }
}

impl Results {
    /// For a chart whose points are candidates.
    pub fn choose_candidate(self) -> impl Fn(Target) + Copy {
        move |target| {
            if let Target::Candidate(candidate) = target {
                self.candidate.set(candidate);
            }
        }
    }
}

#[component]
pub fn Tuning(plots: Asked<Across>) -> impl IntoView {
    let results = Results::get();
    let plot = move |figure: Figure| {
        let draw = move |width, theme: &_| {
            let answer = plots.latest()?;
            let series = answer.iter().find(|series| series.figure == figure)?;
            Some(results.outline(|outline| {
                tuning_plot(outline, series, answer.query.convention, Some(results.candidate.get())).scene(width, theme)
            }))
        };
        let remove = move |_| results.plotted.update(|plotted| plotted.retain(|other| *other != figure));
        view! {
            <div class="small-plot">
                <Chart title=figure.title() draw on_choose=results.choose_candidate() />
                <button class="quiet remove" aria-label=format!("Remove the plot of {}", figure.in_sentence()) on:click=remove>"Remove"</button>
            </div>
        }
    };
    let method = move || {
        let answer = plots.latest()?;
        let band = answer
            .iter()
            .flat_map(|series| &series.estimates)
            .find_map(|estimate| estimate.interval)
            .map(|(_, band)| format!(" Bands: {}.", band.describe()));
        let is_flagged =
            answer.iter().any(|series| (0..series.estimates.len()).any(|candidate| series.flag(candidate).is_some()));
        let hollow = if is_flagged { " A hollow point lacks some resamples." } else { "" };
        Some(format!(
            "Points: {}.{}{hollow} Click a point for that candidate's matrix and averages; the ring is on the one shown.",
            answer.query.basis.title(),
            band.unwrap_or_default()
        ))
    };
    let heading = results.outline(|outline| {
        format!("Metrics against {}", Dimension::all(outline).first().map_or("model", Dimension::title))
    });
    view! {
        <section class="card" aria-busy=move || plots.is_pending().to_string()>
            <div class="card-head"><h2>{heading}</h2>{figure_adder("Add a metric", results.plotted)}</div>
            <div class="small-plots"><For each=move || results.plotted.get() key=|figure| *figure children=plot /></div>
            <p class="note">{method}</p>
        </section>
    }
}
