//! ROC, precision–recall and reliability.

use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    analysis::curves::CurveKind,
    charts::classes::{curve_plot, reliability},
    metrics::{ClassId, calibration},
    predictions::ScoreKind,
    ui::{
        parts::{chart::Chart, controls::class_picker},
        results::Results,
    },
    wording,
    worker::protocol::{Reliability, Trace},
};

const MOST_CURVES: usize = 8;

#[component]
pub fn Curves() -> impl IntoView {
    let results = Results::get();
    let scores = Memo::new(move |_| results.outline(|outline| outline.candidates[results.candidate.get()].scores));
    let lacking = |title: &'static str, text: &'static str| {
        view! { <section class="card"><h2>{title}</h2><p class="empty">{text}</p></section> }.into_any()
    };
    move || {
        let curves = match scores.get() {
            Some(ScoreKind::EveryClass) => view! { <Ranking /> }.into_any(),
            _ => lacking(
                "ROC and precision–recall",
                "These need a probability column for each class, such as prob_cat and prob_dog.",
            ),
        };
        let calibration = match scores.get() {
            Some(kind) => view! { <Calibration kind /> }.into_any(),
            None => lacking(
                "Calibration",
                "This needs probabilities, or one column with the predicted class's, such as confidence.",
            ),
        };
        view! { <div class="curves" class:full=scores.get() == Some(ScoreKind::EveryClass)>{curves}{calibration}</div> }
    }
}

#[component]
fn Ranking() -> impl IntoView {
    let results = Results::get();
    // Until the user chooses: every class if they are few, and otherwise the selected one and the weakest.
    let picked = RwSignal::new(None::<Vec<ClassId>>);
    let classes = Memo::new(move |_| {
        picked.get().or_else(|| {
            let counted = results.counted.latest()?;
            let all = results.outline(|outline| outline.classes.ids());
            let recall = |class| {
                let counts = counted.confusion.class(class);
                (counts.support() > 0.0).then(|| counts.tp / counts.support())
            };
            let weakest = counted.confusion.weakest(3, recall);
            Some(if results.class_count() <= 6 {
                all.collect()
            } else {
                results.selection.get().truth.into_iter().chain(weakest).unique().collect()
            })
        })
    });
    let curves = results.ask(move || {
        Some(Trace { candidate: results.candidate.get(), classes: classes.get()?, convention: results.convention() })
    });
    let chart = move |kind: CurveKind, title: &'static str| {
        let draw = move |width, theme: &_| {
            let curves = curves.latest()?;
            Some(results.outline(|outline| curve_plot(kind, &outline.classes, &curves, width, theme)))
        };
        view! { <div><h3>{title}</h3><Chart title draw /></div> }
    };
    let change = move |change: &dyn Fn(&mut Vec<ClassId>)| {
        let mut list = classes.get_untracked().unwrap_or_default();
        change(&mut list);
        picked.set(Some(list.into_iter().unique().tail(MOST_CURVES).collect()));
    };
    let chip = move |class: ClassId| {
        let name = results.class_name(class);
        view! { <button class="chip" aria-label=format!("Remove {name}") on:click=move |_| change(&|list| list.retain(|other| *other != class))>{wording::shortened(&name, 24)}" ×"</button> }
    };
    view! {
        <section class="card" aria-busy=move || curves.is_pending().to_string()>
            <div class="card-head">
                <h2>"Curves"</h2>
                <div class="controls">
                    {move || classes.get().into_iter().flatten().map(chip).collect_view()}
                    {class_picker("Add", "a class", Signal::derive(move || classes.get().and(None)), move |class| change(&|list| list.extend(class)))}
                </div>
            </div>
            <div class="halves">
                {chart(CurveKind::Roc, "ROC, with its area")}
                {chart(CurveKind::PrecisionRecall, "Precision–recall, with average precision")}
            </div>
        </section>
    }
}

#[component]
fn Calibration(kind: ScoreKind) -> impl IntoView {
    let results = Results::get();
    let class = RwSignal::new(None);
    let bins = results.ask(move || Some(Reliability { candidate: results.candidate.get(), class: class.get() }));
    let finding = move || {
        let bins = bins.latest()?;
        let error = Some(calibration::error(&bins)).filter(|error| error.is_finite())?;
        let excess =
            bins.iter().map(|bin| bin.promised - bin.hits).sum::<f64>() / bins.iter().map(|bin| bin.rows).sum::<f64>();
        let lean = match excess {
            0.01.. => format!(" Stated probabilities run {} too high on average.", wording::figure(excess)),
            ..-0.01 => format!(" Stated probabilities run {} too low on average.", wording::figure(-excess)),
            _ => String::new(),
        };
        Some(format!("The calibration error (ECE) is {}.{lean}", wording::figure(error)))
    };
    view! {
        <section class="card" aria-busy=move || bins.is_pending().to_string()>
            <div class="card-head">
                <h2>"Calibration"</h2>
                {(kind == ScoreKind::EveryClass).then(|| class_picker("Of", "the predicted class", class.into(), move |chosen| class.set(chosen)))}
            </div>
            <p>{finding}</p>
            <Chart title="Reliability diagram" draw=move |width, theme| Some(reliability(&bins.latest()?, width, theme)) />
        </section>
    }
}
