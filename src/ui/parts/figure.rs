//! One figure, as a button that opens its working.

use leptos::prelude::*;

use crate::{
    analysis::{disagreement, working::value_text},
    metrics::{Figure, Value, intervals::Interval},
    ui::{
        pace,
        results::{Focus, Results},
    },
    wording,
};

pub fn interval_text(interval: Interval) -> String {
    wording::ends(interval.lower, interval.upper, wording::figure).join(" to ")
}

/// The selected candidate's pooled figure, unless `instead` gives the text of another value of it.
#[component]
pub(in crate::ui) fn FigureButton(
    figure: Figure,
    #[prop(optional)] instead: Option<Signal<Option<String>>>,
) -> impl IntoView {
    let results = Results::get();
    Effect::new(move || results.want(figure));
    let focus = Focus { figure, class: None };
    let scored =
        pace::memo(move || results.score(|scorer| (scorer.value(figure), disagreement::exists(scorer, figure))));
    let value = move || scored.get()?.0;
    let text = move || {
        let missing = || if scored.get().is_none() || results.awaits(figure) { "…" } else { "–" }.to_owned();
        instead.and_then(|instead| instead.get()).or(value().map(value_text)).unwrap_or_else(missing)
    };
    let hint = move || match value().and_then(Value::cause) {
        Some(cause) => wording::capitalised(&results.outline(|outline| cause.describe(&outline.classes))),
        None => format!("{}: show the working", figure.title()),
    };
    view! {
        <button
            class="figure"
            class:undefined=move || text() == "undefined"
            title=hint
            aria-expanded=move || (results.focus.get() == Some(focus)).to_string()
            on:click=move |_| results.focus.set(Some(focus))
        >
            {text}
            <Show when=move || scored.get().is_some_and(|(_, is_disputed)| is_disputed)><sup title="Another tool gives another figure">"≠"</sup></Show>
        </button>
    }
}
