//! The Compare view: which model or setting should I take, and is the difference real?

mod head_to_head;
mod leaderboard;
mod plots;
mod winners;

use leptos::prelude::*;

use super::{
    parts::controls::{fixed, select, select_into},
    results::Results,
};
use crate::{
    analysis::{Basis, Outline},
    metrics::{Average, Better, Figure},
    wording::capitalised,
};

/// What the view's parts share.
#[derive(Clone, Copy)]
struct Judging {
    figure: Memo<Figure>,
    /// Whether the plot shows all three averages.
    overlays: Memo<bool>,
    basis: RwSignal<Basis>,
}

#[component]
pub fn Compare() -> impl IntoView {
    let results = Results::get();
    if results.candidate_count() < 2 {
        let text = "This file has one model. To compare several, add a “model” column or a parameter such as “param_C”, put \
                    their predictions side by side, or drop one file for each model together.";
        return view! { <section class="card"><h2>"Nothing to compare"</h2><p class="empty">{text}</p></section> }
            .into_any();
    }
    let (metric, average) = (RwSignal::new(Figure::named("accuracy")), RwSignal::new(Some(Average::Macro)));
    let judging = Judging {
        figure: Memo::new(move |_| metric.get().with(average.get().unwrap_or(Average::Macro))),
        overlays: Memo::new(move |_| metric.get().average().is_some() && average.get().is_none()),
        basis: RwSignal::new(results.outline(Outline::basis)),
    };
    let usable = Figure::one_per_metric().filter(|&figure| results.can_give(figure));
    let metrics = fixed(
        itertools::Itertools::sorted_by_key(usable, |figure| {
            (figure.metric().better == Better::Neither, !figure.metric().is_common)
        }),
        |figure| figure.metric().title.to_owned(),
    );
    let averages = fixed(Average::ALL.map(Some).into_iter().chain([None]), |average| {
        average.map_or("All three", Average::title).to_owned()
    });
    let bases = fixed([Basis::Resampled, Basis::Pooled], |basis| capitalised(basis.title()));
    view! {
        <div class="controls judging">
            {select_into("Metric", metrics, metric)}
            {move || metric.get().average().map(|_| select("Average", averages, average.into(), move |chosen| average.set(chosen)))}
            {results.outline(|outline| outline.resamples > 0).then(|| select_into("Figures", bases, judging.basis))}
        </div>
        <plots::Plots judging />
        <head_to_head::HeadToHead judging />
        <winners::Winners judging />
        <leaderboard::Leaderboard judging />
    }
    .into_any()
}
