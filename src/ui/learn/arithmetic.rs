//! The three averages worked out step by step. Pointing at a term lights its cells.

use leptos::prelude::*;

use super::{State, sandbox::swatch};
use crate::{
    analysis::{
        gap::Gap,
        working::{self, Highlight, value_text},
    },
    metrics::{Average, ClassId, Outcome, Scorer, Value},
    wording::{self, count, percent},
};

fn term(state: State, highlight: Option<Highlight>, text: String) -> AnyView {
    let pointed = state.editor.pointed;
    let (light, dim) = (move || pointed.set(highlight), move || pointed.set(None));
    view! { <button class="term" on:pointerenter=move |_| light() on:focus=move |_| light() on:click=move |_| light() on:pointerleave=move |_| dim() on:blur=move |_| dim()>{text}</button> }.into_any()
}

fn remark(value: Value, scorer: &Scorer) -> Option<impl IntoView + use<>> {
    let because = value.cause()?.describe(scorer.classes);
    Some(
        view! { <small>{if value.number().is_some() { format!("0/0, as {because}. {} counts it as 0.", scorer.convention) } else { format!("Because {because}.") }}</small> },
    )
}

fn steps(state: State, scorer: &Scorer) -> AnyView {
    let figure = state.figure.get();
    let (metric, confusion) = (figure.metric(), &scorer.evidence.confusion);
    let scores = Average::ALL.map(|average| scorer.class_scores(figure.with(average)));
    let name = |class: ClassId| view! { {swatch(class.into())}{scorer.classes.name(class).to_owned()} };
    let two_by_two = |class: ClassId| {
        let outcomes = [Outcome::TruePositive, Outcome::FalseNegative, Outcome::FalsePositive, Outcome::TrueNegative];
        let cells = outcomes.map(|outcome| {
            term(
                state,
                Some(Highlight::outcome(Some(class), outcome)),
                format!("{} {}", outcome.symbol(), count(confusion.class(class).get(outcome))),
            )
        });
        view! { <div><span>{name(class)}</span><div class="two-by-two">{cells}</div></div> }
    };
    let score = |class: ClassId| {
        let value = scores[0].as_ref()?.values[usize::from(class)];
        let sum = format!("{} = {}", working::with_counts(metric, &confusion.class(class))?, value_text(value));
        Some(
            view! { <dt>{name(class)}</dt><dd>{term(state, Highlight::of(metric, Some(class)), sum)}{remark(value, &scorer.for_figure(figure))}</dd> },
        )
    };
    let weights = |class: ClassId| {
        let weight = |average: Average| {
            let text = scores[average as usize]
                .as_ref()
                .filter(|scores| scores.mean.number().is_some())
                .map_or("–".to_owned(), |scores| percent(scores.weights[usize::from(class)]));
            let cells = match average {
                Average::Macro => None,
                Average::Weighted => Some(Highlight { class: Some(class), outcomes: [true, false, true, false] }),
                Average::Micro => Highlight::of(metric, Some(class)),
            };
            view! { <td class="number">{term(state, cells, text)}</td> }
        };
        view! { <tr><th scope="row">{name(class)}</th>{Average::ALL.map(weight)}</tr> }
    };
    let sum = |average: Average| {
        let figure = figure.with(average);
        let value = scorer.value(figure)?;
        let text =
            working::arithmetic(scorer, figure).map_or(String::new(), |sum| format!("{sum} = ")) + &value_text(value);
        Some(
            view! { <dt class=average.id()>{average.title()}</dt><dd>{term(state, Highlight::of(metric, None), text)}{remark(value, scorer)}</dd> },
        )
    };
    view! {
        <h3>"1. Each class against the rest"</h3>
        <div class="two-by-twos">{scorer.classes.ids().map(two_by_two).collect_view()}</div>
        <h3>{format!("2. {} = {}", metric.title, metric.formula_text())}</h3>
        <dl class="sums">{scorer.classes.ids().map(score).collect_view()}</dl>
        <h3>"3. Each class's weight"</h3>
        <table>
            <thead><tr><th scope="col"><span class="spoken">"Class"</span></th>{Average::ALL.map(|average| view! { <th scope="col" class=format!("number {}", average.id())>{average.title()}</th> })}</tr></thead>
            <tbody>{scorer.classes.ids().map(weights).collect_view()}</tbody>
        </table>
        <h3>"4. The three averages"</h3>
        <dl class="sums">{Average::ALL.map(sum)}</dl>
    }
    .into_any()
}

#[component]
pub fn Arithmetic(state: State) -> impl IntoView {
    view! {
        <section class="card arithmetic">
            <div class="card-head"><h2>"The arithmetic"</h2><span class="note">"Point at a term to light its cells"</span></div>
            {move || state.score(|scorer| steps(state, scorer))}
        </section>
    }
}

#[component]
pub fn GapByClass(state: State) -> impl IntoView {
    move || {
        state.score(|scorer| {
            let gap = Gap::of(scorer, state.figure.get())?;
            let reach = gap.parts.iter().map(|part| part.size.abs()).fold(0.1, f64::max);
            let theme = state.app.theme.get();
            let parts = gap.parts.iter().map(|part| {
                let length = 50.0 * part.size.abs() / reach;
                let left = if part.size < 0.0 { 50.0 - length } else { 50.0 };
                view! {
                    <span>{scorer.classes.name(part.class).to_owned()}</span>
                    <span class="diverging"><i style:left=format!("{left}%") style:width=format!("{length}%") style:background=theme.series(part.class.into()).css()></i></span>
                    <span class="number">{wording::signed(part.size)}</span>
                }
            });
            Some(view! {
                <h3>{format!("Weighted − macro = {}, split by class", wording::signed(gap.size))}</h3>
                <div class="gap">{parts.collect_view()}</div>
                <p>{gap.sentence(scorer)}</p>
            })
        })
    }
}
