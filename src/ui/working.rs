//! The panel in which any figure opens: its arithmetic, its uncertainty, and what each tool makes of it.

use std::sync::Arc;

use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;

use super::{
    app::View,
    parts::{
        controls::copy_button,
        figure::interval_text,
        heatmap::{HeatmapChart, Viewport},
    },
    results::{Focus, Results},
};
use crate::{
    analysis::{
        Basis,
        arrange::{Arranged, Order},
        disagreement,
        working::{self, Highlight, value_text},
    },
    charts::heatmap::Heatmap,
    metrics::{Convention, Scorer, Value},
    wording::{self, quoted},
    worker::protocol::Estimates,
};

const MOST_CLASSES_DRAWN: usize = 12;
const MOST_CLASSES_WORKED: usize = 8;

impl Focus {
    pub fn value(self, scorer: &Scorer) -> Option<Value> {
        self.class.map_or_else(
            || scorer.value(self.figure),
            |class| Some(scorer.class_scores(self.figure)?.values[usize::from(class)]),
        )
    }

    pub fn highlight(self) -> Option<Highlight> {
        Highlight::of(self.figure.metric(), self.class)
    }
}

#[component]
pub fn Working() -> impl IntoView {
    let results = Results::get();
    let opener = StoredValue::new_local(None::<web_sys::HtmlElement>);
    let close = move || {
        results.focus.set(None);
        opener.with_value(|opener| _ = opener.as_ref().map(web_sys::HtmlElement::focus));
    };
    let listener = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && results.focus.get_untracked().is_some() {
            close();
        }
    });
    on_cleanup(move || {
        listener.remove();
        results.focus.try_set(None);
    });
    move || {
        let focus = results.focus.get()?;
        opener.set_value(document().active_element().and_then(|element| element.dyn_into().ok()));
        let panel = NodeRef::<html::Aside>::new();
        Effect::new(move || {
            results.want(focus.figure);
            panel.get().map(|panel| panel.focus());
        });
        let title = focus.class.map_or(focus.figure.title(), |class| {
            format!("{} of {}", focus.figure.metric().title, quoted(&results.class_name(class)))
        });
        Some(view! {
            <aside class="working" tabindex="-1" node_ref=panel aria-label="The working">
                <div class="card-head"><h2>{title}</h2><button on:click=move |_| close()>"Close"</button></div>
                <p>{focus.figure.metric().meaning}" "{focus.figure.average().filter(|_| focus.class.is_none()).map(working::meaning)}</p>
                {move || results.score_when_free(|scorer| arithmetic(scorer, focus, results.awaits(focus.figure)))}
                {focus.class.is_none().then(|| view! { <Uncertainty focus /> })}
                <LitCells focus />
                {move || results.score_when_free(|scorer| tools(scorer, focus))}
            </aside>
        })
    }
}

fn arithmetic(scorer: &Scorer, focus: Focus, is_coming: bool) -> AnyView {
    let metric = focus.figure.metric();
    let Some(value) = focus.value(scorer) else {
        let absent = "These rows cannot give it: an interval or test needs rows that were each scored once, with no case weights.";
        return view! { <p class="note">{if is_coming { "Computing…" } else { absent }}</p> }.into_any();
    };
    let step = match focus.class {
        Some(class) => working::with_counts(metric, &scorer.evidence.confusion.class(class)),
        None => working::arithmetic(scorer, focus.figure),
    };
    let cause = value.cause().map(|cause| match value {
        Value::Filled(..) => {
            format!("This is 0/0, because {}. scikit-learn counts that as 0.", cause.describe(scorer.classes))
        }
        _ => format!("It is undefined because {}.", cause.describe(scorer.classes)),
    });
    let is_average = focus.class.is_none() && metric.is_per_class();
    let values = is_average.then(|| scorer.class_scores(focus.figure)).flatten().into_iter().flat_map(|all| all.values);
    let classes = scorer.classes.ids().zip(values).take(MOST_CLASSES_WORKED).map(|(class, value)| {
        let counts =
            working::with_counts(metric, &scorer.evidence.confusion.class(class)).map(|counts| format!("{counts} = "));
        view! { <dt>{scorer.classes.name(class).to_owned()}</dt><dd>{counts}{value_text(value)}</dd> }
    });
    view! {
        <dl class="sums">
            <dt>{if is_average { "Each class" } else { "Formula" }}</dt><dd>{metric.formula_text()}</dd>
            {classes.collect_view()}
            <dt class="total">{focus.figure.average().filter(|_| is_average).map_or("Here", |average| average.title())}</dt>
            <dd class="total">{step.map(|step| format!("{step} = "))}<b>{value_text(value)}</b></dd>
        </dl>
        {cause.map(|cause| view! { <p>{cause}</p> })}
        {(is_average && focus.figure.is_accuracy()).then(|| view! { <p>"It equals accuracy on any data: both come to the correct rows over all rows."</p> })}
    }
    .into_any()
}

#[component]
fn Uncertainty(focus: Focus) -> impl IntoView {
    let results = Results::get();
    let ask = move |basis: Basis| {
        results.ask(move || {
            let applies = basis == Basis::Pooled || results.outline(|outline| outline.resamples > 0);
            applies.then(|| Estimates {
                candidate: results.candidate.get(),
                figures: vec![focus.figure],
                convention: results.convention(),
                basis,
            })
        })
    };
    let (resampled, pooled) = (ask(Basis::Resampled), ask(Basis::Pooled));
    let from_rows = move || {
        let (interval, band) = pooled.current()?[0].interval?;
        Some(view! { <p>{format!("{}: {}.", band.describe(), interval_text(interval))}</p> })
    };
    let from_resamples = move || {
        let estimate = resampled.current()?[0].clone();
        let summary = estimate.summary?;
        let Some(mean) = summary.mean else {
            return Some(view! { <p>{"It is undefined in every resample.".to_owned()}</p> });
        };
        let spread = summary.sd.zip(summary.std_err).map(|(sd, std_err)| {
            format!(", sd {}, standard error {}", wording::figure(sd), wording::decimals(std_err, 4))
        });
        let interval = estimate.interval.map(|(interval, band)| {
            format!(" {}: {}.", wording::capitalised(band.describe()), interval_text(interval))
        });
        let text = format!(
            "Within each of {}: mean {}{}.{}",
            wording::counted(summary.n, "resample"),
            wording::figure(mean),
            spread.unwrap_or_default(),
            interval.unwrap_or_default()
        );
        Some(view! { <p>{text}</p> })
    };
    view! { {from_rows}{from_resamples} }
}

/// The Overview's own heatmap lights up too, but other views, and narrow screens, do not have it in sight.
#[component]
fn LitCells(focus: Focus) -> impl IntoView {
    let results = Results::get();
    let highlight = focus.highlight().filter(|_| results.class_count() <= MOST_CLASSES_DRAWN)?;
    let heatmap = Memo::new(move |_| {
        let matrix =
            results.score(|scorer| Arranged::new(scorer.classes, &scorer.evidence.confusion, Order::File, None))?;
        Some(Heatmap {
            highlight: Some(highlight),
            ..Heatmap::new(Arc::new(matrix), results.convention().rules().matrix_rows)
        })
    });
    Some(view! {
        <div class:when-narrow=move || results.app.view.get() == View::Overview>
            <HeatmapChart title="Cells that the figure uses" heatmap viewport=Viewport::default() />
        </div>
    })
}

fn tools(scorer: &Scorer, focus: Focus) -> impl IntoView + use<> {
    let figure = focus.figure;
    let line = |tool: Convention| {
        let value = focus.value(&Scorer { convention: tool, ..*scorer }).map(value_text);
        let code = match figure.code(tool) {
            Some(code) => {
                let code = if focus.class.is_some() { figure.class_code(tool).unwrap_or(code) } else { code };
                view! { <code>{code.clone()}</code>{copy_button("Copy", move || code.clone())} }.into_any()
            }
            None => {
                view! { <span class="note">"It has no such figure, so Classlens follows scikit-learn's rules."</span> }
                    .into_any()
            }
        };
        view! { <li class:chosen=tool == scorer.convention><span>{tool.to_string()}</span><b>{value}</b><div>{code}</div></li> }
    };
    let cause = disagreement::cause(scorer, figure).filter(|_| focus.class.is_none());
    view! {
        <h3>{if cause.is_some() { "The tools disagree" } else { "In each tool" }}</h3>
        {cause.map(|cause| view! { <p>{cause}</p> })}
        <ul class="tools">{Convention::ALL.map(line)}</ul>
    }
}
