//! Form controls, each with its label.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use web_sys::HtmlSelectElement;

use crate::{
    metrics::{ClassId, Figure},
    ui::{browser, results::Results},
    wording::count,
};

/// With more classes than this, one is found by typing.
const MOST_LISTED: usize = 60;
/// Each option takes the browser 50 µs, so a select with more has only the chosen one until it gets the focus.
const MOST_LAID_OUT: usize = 300;

/// Values with their labels.
pub type Choices<T> = Signal<Vec<(T, String)>>;

pub trait Choice: Clone + PartialEq + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Send + Sync + 'static> Choice for T {}

pub fn fixed<T: Choice>(values: impl IntoIterator<Item = T>, label: impl Fn(&T) -> String) -> Choices<T> {
    Signal::stored(
        values.into_iter().map(|value| (label(&value), value)).map(|(label, value)| (value, label)).collect(),
    )
}

/// The one select that is compiled. The generic ones above it only translate values to places.
fn select_by_place(
    name: String,
    labels: Signal<Vec<String>>,
    chosen: Signal<Option<usize>>,
    choose: Callback<usize>,
) -> AnyView {
    let has_had_focus = RwSignal::new(false);
    let options = move || {
        let (labels, chosen) = (labels.get(), chosen.get());
        let shows_all = labels.len() <= MOST_LAID_OUT || has_had_focus.get();
        let shown = labels.into_iter().enumerate().filter(|&(place, _)| shows_all || chosen == Some(place));
        shown.map(|(place, label)| view! { <option value=label.clone() prop:selected=chosen == Some(place)>{label.clone()}</option> }).collect_view()
    };
    let on_focus = move |_| has_had_focus.maybe_update(|has| !std::mem::replace(has, true));
    let on_change = move |event| choose.run(event_target::<HtmlSelectElement>(&event).selected_index() as usize);
    view! { <select aria-label=name on:focus=on_focus on:change=on_change>{options}</select> }.into_any()
}

fn by_place<T: Choice>(
    choices: Choices<T>,
    value: Signal<T>,
    choose: impl Fn(T) + Send + Sync + 'static,
) -> (Signal<Vec<String>>, Signal<Option<usize>>, Callback<usize>) {
    (
        Signal::derive(move || choices.read().iter().map(|(_, label)| label.clone()).collect()),
        Signal::derive(move || value.with(|value| choices.read().iter().position(|(other, _)| other == value))),
        Callback::new(move |place: usize| {
            choices.get_untracked().into_iter().skip(place).take(1).for_each(|(value, _)| choose(value))
        }),
    )
}

/// A select whose name is spoken but not shown.
pub fn unlabelled<T: Choice>(
    name: String,
    choices: Choices<T>,
    value: Signal<T>,
    choose: impl Fn(T) + Send + Sync + 'static,
) -> AnyView {
    let (labels, chosen, choose) = by_place(choices, value, choose);
    select_by_place(name, labels, chosen, choose)
}

fn labelled(label: String, control: AnyView) -> AnyView {
    view! { <label class="field"><span>{label}</span>{control}</label> }.into_any()
}

pub fn select<T: Choice>(
    label: &str,
    choices: Choices<T>,
    value: Signal<T>,
    choose: impl Fn(T) + Send + Sync + 'static,
) -> AnyView {
    labelled(label.to_owned(), unlabelled(label.to_owned(), choices, value, choose))
}

pub fn select_into<T: Choice>(label: &str, choices: Choices<T>, value: RwSignal<T>) -> AnyView {
    select(label, choices, value.into(), move |chosen| value.set(chosen))
}

fn buttons_by_place(
    name: &'static str,
    labels: Signal<Vec<String>>,
    chosen: Signal<Option<usize>>,
    choose: Callback<usize>,
) -> AnyView {
    let button = move |(place, label): (usize, String)| {
        view! { <button aria-pressed=move || (chosen.get() == Some(place)).to_string() on:click=move |_| choose.run(place)>{label}</button> }
    };
    view! { <div class="segmented" role="group" aria-label=name>{move || labels.get().into_iter().enumerate().map(button).collect_view()}</div> }.into_any()
}

/// A few choices as buttons side by side.
pub fn segmented<T: Choice>(name: &'static str, choices: Choices<T>, value: RwSignal<T>) -> AnyView {
    let (labels, chosen, choose) = by_place(choices, value.into(), move |chosen| value.set(chosen));
    buttons_by_place(name, labels, chosen, choose)
}

pub fn checkbox(label: &'static str, value: RwSignal<bool>) -> AnyView {
    view! { <label class="check"><input type="checkbox" prop:checked=value on:change=move |event| value.set(event_target_checked(&event)) />{label}</label> }.into_any()
}

pub fn search(label: &'static str, query: RwSignal<String>) -> AnyView {
    view! { <input type="search" aria-label=label placeholder=label prop:value=query on:input=move |event| query.set(event_target_value(&event)) /> }.into_any()
}

pub fn copy_button(label: &'static str, text: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    let (shown, text) = (RwSignal::new(label), Callback::new(move |()| text()));
    let copy = move |_| {
        let text = text.run(());
        spawn_local(async move {
            shown.try_set(if browser::copy(&text).await { "Copied" } else { "The browser refused" });
            set_timeout(move || _ = shown.try_set(label), Duration::from_millis(1500));
        });
    };
    view! { <button aria-live="polite" on:click=copy>{shown}</button> }.into_any()
}

/// Chooses a class, or none, which is shown as `none`.
pub(in crate::ui) fn class_picker(
    label: &'static str,
    none: &'static str,
    value: Signal<Option<ClassId>>,
    choose: impl Fn(Option<ClassId>) + Send + Sync + 'static,
) -> AnyView {
    let results = Results::get();
    if results.class_count() <= MOST_LISTED {
        let classes = [None].into_iter().chain(results.outline(|outline| outline.classes.ids()).map(Some));
        return select(
            label,
            fixed(classes, |class| class.map_or(none.to_owned(), |class| results.class_name(class))),
            value,
            choose,
        );
    }
    let matching = move |typed: &str| -> Vec<ClassId> {
        let lower = typed.to_lowercase();
        results.outline(|outline| {
            let classes = &outline.classes;
            let partial = classes.ids().filter(|&class| {
                !typed.is_empty() && classes.name(class) != typed && classes.name(class).to_lowercase().contains(&lower)
            });
            classes.find(typed).into_iter().chain(partial).take(12).collect()
        })
    };
    let (typed, list) = (RwSignal::new(String::new()), format!("classes-{}", label.replace(' ', "-")));
    let input = view! {
        <input
            type="search"
            list=list.clone()
            placeholder=none
            prop:value=move || value.get().map(|class| results.class_name(class)).unwrap_or_default()
            on:input=move |event| typed.set(event_target_value(&event))
            on:change=move |event| choose(matching(event_target_value(&event).trim()).first().copied())
        />
        <datalist id=list>{move || matching(&typed.read()).into_iter().map(|class| view! { <option value=results.class_name(class)></option> }).collect_view()}</datalist>
    };
    labelled(label.to_owned(), input.into_any())
}

/// Adds a figure that the file can give to a list.
pub(in crate::ui) fn figure_adder(name: &'static str, figures: RwSignal<Vec<Figure>>) -> AnyView {
    let results = Results::get();
    let choices = Signal::derive(move || {
        let unused = Figure::all().filter(|figure| results.can_give(*figure) && !figures.read().contains(figure));
        [(None, format!("{name}…"))].into_iter().chain(unused.map(|figure| (Some(figure), figure.title()))).collect()
    });
    let add = move |figure: Option<Figure>| figures.update(|figures| figures.extend(figure));
    view! { <span class="adder">{unlabelled(name.to_owned(), choices, Signal::stored(None), add)}</span> }.into_any()
}

/// Shown only when there is more than one page.
#[component]
pub fn Pager(noun: &'static str, start: RwSignal<usize>, total: Signal<usize>, length: usize) -> impl IntoView {
    let range = move || {
        format!(
            "{} {} to {} of {}",
            crate::wording::capitalised(noun),
            count(start.get() as f64 + 1.0),
            count(total.get().min(start.get() + length) as f64),
            count(total.get() as f64)
        )
    };
    let last = move || total.get().saturating_sub(1) / length * length;
    let step = move |name: &'static str, to: fn(usize, usize, usize) -> usize| {
        let target = move || to(start.get(), length, last());
        view! { <button aria-label=format!("{name} {noun}") aria-disabled=move || (target() == start.get()).to_string() on:click=move |_| start.set(target())>{name}</button> }
    };
    view! {
        <Show when=move || { total.get() > length }>
            <div class="pager">
                {step("First", |_, _, _| 0)}
                {step("Previous", |start, length, _| start.saturating_sub(length))}
                {step("Next", |start, length, last| (start + length).min(last))}
                {step("Last", |_, _, last| last)}
                <span class="note">{range}</span>
            </div>
        </Show>
    }
}
