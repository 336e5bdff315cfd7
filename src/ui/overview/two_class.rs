//! With two classes, one of them is usually the point: its own figures, and the threshold that trades them.

use leptos::prelude::*;

use crate::{
    analysis::{Threshold, working::value_text},
    metrics::{ClassId, Figure},
    predictions::ScoreKind,
    ui::{
        parts::controls::{fixed, select},
        results::{Focus, Results},
    },
};

#[component]
pub fn TwoClass() -> impl IntoView {
    let results = Results::get();
    let threshold = move || results.lens.get().threshold;
    let positive = Memo::new(move |_| {
        let last_sorted = results.outline(|outline| ClassId::from(outline.classes.sorted_ranks()[1] == 1));
        let usual = if results.convention().rules().positive_class_is_first { 0 } else { last_sorted };
        threshold().map(|threshold| threshold.positive).or(results.positive.get()).unwrap_or(usual)
    });
    let choose = move |class: ClassId| {
        results.positive.set(Some(class));
        results.lens.update(|lens| lens.threshold = None);
    };
    let stat = move |figure: Figure| {
        let focus = move || Focus { figure, class: Some(positive.get()) };
        let text = move || results.score(|scorer| focus().value(scorer)).flatten().map_or("…".to_owned(), value_text);
        view! {
            <div class="stat">
                <span>{figure.metric().title}</span>
                <button class="figure" class:undefined=move || text() == "undefined" on:click=move |_| results.focus.set(Some(focus()))>{text}</button>
            </div>
        }
    };
    let figures = ["recall_macro", "precision_macro", "f1_macro", "specificity_macro", "average_precision_macro"]
        .map(Figure::named);
    let probability = move || threshold().map_or(0.5, |threshold| threshold.probability);
    let slide = move |event| {
        let probability = event_target_value(&event).parse().unwrap_or(0.5);
        let positive = positive.get_untracked();
        results.lens.update(|lens| lens.threshold = Some(Threshold { positive, probability }));
    };
    let slider = move || {
        if results.outline(|outline| outline.candidates[results.candidate.get()].scores) != Some(ScoreKind::EveryClass)
        {
            return view! { <span class="note">"With a probability column, you could move the threshold here."</span> }
                .into_any();
        }
        view! {
            <label class="field threshold">
                <span>"Threshold"</span>
                <input type="range" min="0" max="1" step="0.005" prop:value=probability on:input=slide />
                <output>{move || threshold().map_or("the file's".to_owned(), |threshold| format!("{:.3}", threshold.probability))}</output>
            </label>
        }
        .into_any()
    };
    view! {
        <section class="card headline two-class" aria-label="The positive class">
            <div class="controls">{select("Positive class", fixed(0..2, |&class| results.class_name(class)), positive.into(), choose)}{slider}</div>
            <div class="stats">{figures.into_iter().filter(|&figure| results.can_give(figure)).map(stat).collect_view()}</div>
        </section>
    }
}
