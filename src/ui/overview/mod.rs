//! The Overview: how good is it?

mod averaging;
mod headline;
mod matrix;
mod tuning;
mod two_class;

use leptos::prelude::*;
pub use matrix::MatrixView;
pub use tuning::tuning_plot;

use super::{
    app::Provenance,
    browser::{self, Moment},
    results::Results,
};
use crate::{analysis::Outline, metrics::Figure, worker::protocol::Across};

/// Whether laying the page out and drawing the matrix would be too long for one task: it has many classes, or the
/// worker is taking the processor for many probabilities.
fn is_slow_to_draw(outline: &Outline) -> bool {
    let (classes, has_scores) = (outline.classes.count(), outline.can_give(Figure::named("log_loss")));
    classes > 100 || has_scores && outline.rows.saturating_mul(classes) > 1_000_000
}

#[component]
pub fn Overview(on_painted: Callback<Moment>) -> impl IntoView {
    let results = Results::get();
    let has_candidates = results.candidate_count() > 1;
    let plots = results.ask(move || {
        let basis = results.outline(Outline::basis);
        has_candidates.then(|| Across {
            figures: results.plotted.get(),
            convention: results.convention(),
            basis,
            with_bands: true,
        })
    });
    let shows_matrix = RwSignal::new(!results.outline(is_slow_to_draw));
    if !shows_matrix.get_untracked() {
        browser::after_paint(move || _ = shows_matrix.try_set(true));
    }
    if !results.has_shown_overview.get_untracked() {
        once_painted(
            move || shows_matrix.get() && results.counted.latest().is_some(),
            on_painted,
            Moment::FirstResults,
        );
        let is_complete = move || shows_matrix.get() && results.first_passes.latest().is_some() && !plots.is_pending();
        once_painted(is_complete, on_painted, Moment::OverviewComplete);
    }
    // In an experiment, the curves are what the student has come to watch.
    let plots_first = results.provenance == Provenance::Experiment;
    let tuning = move |is_here: bool| (has_candidates && is_here).then(|| view! { <tuning::Tuning plots /> });
    view! {
        {tuning(plots_first)}
        {(results.class_count() == 2).then(|| view! { <two_class::TwoClass /> })}
        <headline::Headline plots />
        <div class="pair">
            <matrix::Matrix is_due=shows_matrix.read_only() />
            <averaging::Averaging />
        </div>
        {tuning(!plots_first)}
    }
}

/// Reports the moment when what `is_ready` waits for has been painted.
fn once_painted(is_ready: impl Fn() -> bool + 'static, on_painted: Callback<Moment>, moment: Moment) {
    Effect::new(move |is_done: Option<bool>| {
        if is_done == Some(true) {
            return true;
        }
        is_ready().then(|| browser::after_paint(move || _ = on_painted.try_run(moment))).is_some()
    });
}
