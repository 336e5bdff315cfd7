//! The last lesson's curves, from the k-NN sample. It is scored by a worker of its own, so an open file is untouched.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};

use super::State;
use crate::{
    analysis::{Band, Basis, Lens, selection::best},
    input::{Options, Refusal},
    learn::{Stage, Tuning},
    metrics::{Convention, Figure, intervals::Interval},
    ui::{overview::tuning_plot, parts::chart::Chart, welcome::TUNING_SAMPLE},
    worker::{
        page::{self, Session},
        protocol::{Across, Compare},
    },
};

async fn load() -> Result<Tuning, Refusal> {
    let files = [(TUNING_SAMPLE.to_owned(), page::asset(TUNING_SAMPLE).await?)];
    let (session, opened) = Session::open(&files, &Options::default(), |_| ()).await?;
    let (figures, convention, outline) = (Tuning::FIGURES.map(Figure::named), Convention::default(), opened.outline);
    let series = session
        .ask(Lens::default(), Across { figures: figures.into(), convention, basis: Basis::Resampled, with_bands: true })
        .await?;
    let [first, second] = [&series[0], &series[series.len() - 1]].map(|series| best(series, &outline).unwrap_or(0));
    let comparison = session.ask(Lens::default(), Compare { first, second, figure: figures[0], convention }).await?;
    Ok(Tuning { outline, series, comparison })
}

#[component]
pub fn Curves(state: State, stage: &'static Stage, stop: RwSignal<u64>) -> impl IntoView {
    if state.tuning.read_untracked().is_none() {
        spawn_local(async move {
            match load().await {
                Ok(tuning) => state.tuning.set(Some(Arc::new(tuning))),
                Err(refusal) => state.app.refusal.set(Some(refusal)),
            }
            page::prepare().await;
        });
    }
    let is_noise = matches!(stage, Stage::Noise);
    let draw = move |width, theme: &_| {
        let tuning = state.tuning.get()?;
        let mut series = tuning.series[if is_noise { 0 } else { stop.get() as usize }].clone();
        let rival = best(tuning.series.last()?, &tuning.outline).filter(|_| is_noise);
        let mut plot = tuning_plot(&tuning.outline, &tuning.series[0], Convention::default(), rival);
        // The axis holds still while the band grows.
        plot.scale_to = if is_noise { plot.extent(&plot.candidates) } else { Vec::new() };
        for estimate in &mut series.estimates {
            let (mean, summary, (corrected, _)) = (estimate.value?, estimate.summary?, estimate.interval?);
            let (naive, honest) = (1.96 * summary.std_err?, mean - corrected.lower);
            let reach = naive + (honest - naive) * stop.get() as f64 / stage.stops() as f64;
            estimate.interval =
                is_noise.then(|| (Interval { upper: (mean + reach).min(1.0), lower: mean - reach }, Band::Corrected));
        }
        plot.series = vec![(&series, best(&series, &tuning.outline))];
        plot.frame_height = 250.0;
        Some(plot.scene(width, theme))
    };
    let heading = move || match stop.get() {
        stop if !is_noise => format!("{} against k", Figure::named(Tuning::FIGURES[stop as usize]).title()),
        0 => "Accuracy against k, with the naive 95% band".to_owned(),
        stop if stop == stage.stops() => "Accuracy against k, with the corrected 95% band".to_owned(),
        _ => "Accuracy against k".to_owned(),
    };
    view! { <section class="card"><h2>{heading}</h2><Chart title="The k-NN curve" draw /></section> }
}
