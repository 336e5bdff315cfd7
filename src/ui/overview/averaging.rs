//! Macro, weighted and micro side by side, and why they differ.

use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    analysis::{gap::Gap, undefined, working::value_text},
    document::{averaging_table, whole_table},
    export::Entry,
    metrics::{Average, Better, Figure, Formula, Need, Outcome, Scorer},
    ui::{
        parts::{controls::search, export::Export, figure::FigureButton},
        results::{Focus, Results},
    },
    wording::{self, count, percent},
};

const MOST_CLASSES_LISTED: usize = 12;
const MOST_DOTS: usize = 40;

#[component]
pub fn Averaging() -> impl IntoView {
    let results = Results::get();
    let (shows_all, query, expanded) =
        (RwSignal::new(false), RwSignal::new(String::new()), RwSignal::new(Some(Figure::named("recall_macro"))));
    let listed = Memo::new(move |_| {
        let query = query.read();
        let is_listed = |figure: &Figure| {
            if query.trim().is_empty() {
                shows_all.get() || (figure.metric().is_common && figure.average().is_some())
            } else {
                figure.metric().matches(&query)
            }
        };
        Figure::one_per_metric().filter(is_listed).collect_vec()
    });
    let of_kind = move |is_averaged: bool| {
        listed
            .get()
            .into_iter()
            .filter(|&figure| figure.average().is_some() == is_averaged && results.can_give(figure))
            .collect_vec()
    };
    let lacking = move || {
        let lacking = listed
            .get()
            .into_iter()
            .filter(|&figure| !results.can_give(figure) && !matches!(figure.need(), Need::Trials | Need::TopK))
            .collect_vec();
        let names = wording::list(lacking.iter().map(|figure| figure.metric_in_sentence()), 3);
        (!lacking.is_empty())
            .then(|| view! { <p class="note">"A probability column for each class would add "{names}"."</p> })
    };
    let gap = move || {
        let figure = expanded.get().unwrap_or(Figure::named("recall_macro"));
        results
            .score_when_free(|scorer| {
                Some(
                    Gap::of(scorer, figure)
                        .or_else(|| Gap::of(scorer, Figure::named("recall_macro")))?
                        .sentence(scorer),
                )
            })
            .flatten()
    };
    let table = Callback::new(move |()| {
        let table = results.score(|scorer| {
            let mut table = averaging_table(scorer, listed.get().into_iter());
            table.rows.extend(
                whole_table(scorer, listed.get().into_iter())
                    .rows
                    .into_iter()
                    .map(|row| row.into_iter().chain([Entry::from(""), Entry::from("")]).collect()),
            );
            table
        });
        table.unwrap_or_default()
    });
    let whole_row =
        move |figure: Figure| view! { <div><dt>{figure.title()}</dt><dd><FigureButton figure /></dd></div> };
    view! {
        <section class="card averaging">
            <div class="card-head">
                <h2>"Averaging"</h2>
                <div class="controls">
                    {search("Find a metric", query)}
                    <button aria-pressed=move || shows_all.get().to_string() on:click=move |_| shows_all.update(|shows_all| *shows_all = !*shows_all)>"All metrics"</button>
                </div>
            </div>
            <Show when=move || !of_kind(true).is_empty()>
                <table>
                    <thead><tr>
                        <th scope="col">"Metric"</th>
                        {Average::ALL.map(|average| view! { <th scope="col" class=format!("number {}", average.id()) title=crate::analysis::working::meaning(average)>{average.title()}</th> })}
                        <th scope="col" class="spread">"Spread by class"</th>
                    </tr></thead>
                    <For each=move || of_kind(true) key=|figure| *figure children=move |figure| view! { <MetricRows figure expanded /> } />
                </table>
            </Show>
            <dl class="whole"><For each=move || of_kind(false) key=|figure| *figure children=whole_row /></dl>
            <Show when=move || listed.read().is_empty()><p class="empty">"No metric has that name."</p></Show>
            <p class="finding">{gap}</p>
            {move || results.score_when_free(|scorer| undefined::in_words(scorer, &of_kind(true))).into_iter().flatten().map(|text| view! { <p>{text}</p> }).collect_view()}
            <p class="note">"Micro precision, micro recall, micro F1 and weighted recall always equal accuracy: each mistake is one class's false positive and another's false negative."</p>
            {lacking}
            <div class="table-foot">
                <p class="note">
                    {results.outline(|outline| outline.resamples > 0).then_some("All resamples pooled. ")}
                    "Click any figure for its working. ≠ marks one that another tool computes differently here."
                </p>
                <Export title="Averages" table=Some(table) />
            </div>
        </section>
    }
}

#[component]
fn MetricRows(figure: Figure, expanded: RwSignal<Option<Figure>>) -> impl IntoView {
    let results = Results::get();
    let is_open = Memo::new(move |_| expanded.get() == Some(figure));
    let spread = move || {
        results.score_when_free(|scorer| {
            let values = scorer.class_scores(figure)?.values;
            let defined = values.iter().enumerate().filter_map(|(class, value)| Some((class, value.number()?))).sorted_by(|a, b| a.1.total_cmp(&b.1)).collect_vec();
            let (low, high) = (defined.first()?.1.min(0.0), defined.last()?.1.max(1.0));
            let left = move |value: f64| format!("{:.1}%", (value - low) / (high - low) * 100.0);
            let theme = results.app.theme.get();
            let dots = defined.iter().step_by(defined.len().div_ceil(MOST_DOTS)).map(|&(class, value)| {
                let hue = (values.len() <= 8).then(|| theme.series(class).css());
                view! { <i style:left=left(value) style=("--hue", hue) title=format!("{}: {}", scorer.classes.names()[class], wording::figure(value))></i> }
            });
            let ticks = [Average::Macro, Average::Weighted].map(|average| scorer.number(figure.with(average)).map(|value| view! { <b class=average.id() style:left=left(value)></b> }));
            Some(view! { <div class="strip" aria-hidden="true">{ticks}{dots.collect_view()}</div> })
        })
    };
    view! {
        <tbody>
            <tr>
                <th scope="row">
                    <button class="disclose" aria-expanded=move || is_open.get().to_string() on:click=move |_| expanded.set((!is_open.get()).then_some(figure))>{figure.metric().title}</button>
                </th>
                {Average::ALL.map(|average| view! { <td class="number"><FigureButton figure=figure.with(average) /></td> })}
                <td class="spread">{spread}</td>
            </tr>
            <Show when=move || is_open.get()>
                <tr><td colspan="5" class="by-class">{move || results.score_when_free(|scorer| by_class(results, scorer, figure))}</td></tr>
            </Show>
        </tbody>
    }
}

fn by_class(results: Results, scorer: &Scorer, figure: Figure) -> Option<impl IntoView + use<>> {
    let (values, confusion) = (scorer.class_scores(figure)?.values, &scorer.evidence.confusion);
    let has_counts = !matches!(figure.metric().formula, Formula::Scored { .. });
    let mut classes = scorer.classes.ids().collect_vec();
    let is_cut = classes.len() > MOST_CLASSES_LISTED;
    if is_cut {
        let sign = if figure.metric().better == Better::Lower { -1.0 } else { 1.0 };
        classes = confusion.weakest(MOST_CLASSES_LISTED, |class| Some(sign * values[usize::from(class)].number()?));
    }
    let row = |class| {
        let (counts, value) = (confusion.class(class), values[usize::from(class)]);
        view! {
            <tr>
                <th scope="row" title=scorer.classes.name(class).to_owned()>{scorer.classes.name(class).to_owned()}</th>
                <td class="number">{count(counts.support())}</td>
                <td class="number">{percent(counts.support() / confusion.total().max(f64::MIN_POSITIVE))}</td>
                {has_counts.then(|| Outcome::ALL.map(|outcome| view! { <td class="number">{count(counts.get(outcome))}</td> }))}
                <td class="number">
                    <button class="figure" title=value.cause().map(|cause| cause.describe(scorer.classes)) on:click=move |_| results.focus.set(Some(Focus { figure, class: Some(class) }))>{value_text(value)}</button>
                </td>
            </tr>
        }
    };
    let headers = ["Rows", "Weight"]
        .into_iter()
        .chain(Outcome::ALL.map(Outcome::symbol).into_iter().filter(|_| has_counts))
        .chain(["Value"]);
    Some(view! {
        <div class="scroll">
            <table>
                <thead><tr><th scope="col">"Class"</th>{headers.map(|header| view! { <th scope="col" class="number">{header}</th> }).collect_view()}</tr></thead>
                <tbody>{classes.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        {is_cut.then(|| view! { <p class="note">"These are the weakest. "<a href="#classes">"See them all"</a></p> })}
    })
}
