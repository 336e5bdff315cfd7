//! The editable matrix, its sliders, and undo.

use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::{
    analysis::working::Highlight,
    learn::Sandbox,
    metrics::{ClassId, Outcome},
    ui::App,
    wording::{capitalised, count, percent},
};

#[derive(Clone, Copy)]
pub struct Editor {
    pub sandbox: RwSignal<Sandbox>,
    /// The cells of the term that is being pointed at.
    pub pointed: RwSignal<Option<Highlight>>,
    /// The cells that a lesson lights while nothing is.
    pub resting: RwSignal<Option<Highlight>>,
    /// What Reset goes back to.
    start: RwSignal<Sandbox>,
    earlier: RwSignal<Vec<Sandbox>>,
    /// Whether a drag or a run of typing is under way, which is undone as one.
    is_mid_edit: StoredValue<bool>,
}

impl Editor {
    pub fn new(sandbox: Sandbox) -> Self {
        Self {
            start: RwSignal::new(sandbox.clone()),
            sandbox: RwSignal::new(sandbox),
            pointed: RwSignal::new(None),
            resting: RwSignal::new(None),
            earlier: RwSignal::default(),
            is_mid_edit: StoredValue::new(false),
        }
    }

    pub fn load(self, sandbox: Sandbox) {
        self.start.set(sandbox.clone());
        self.sandbox.set(sandbox);
        self.earlier.set(Vec::new());
        self.pointed.set(None);
        self.end_edit();
    }

    /// One part of an edit that [`Self::end_edit`] finishes.
    pub fn edit(self, change: impl FnOnce(&mut Sandbox)) {
        let mut changed = self.sandbox.get_untracked();
        change(&mut changed);
        if changed != *self.sandbox.read_untracked() {
            if !self.is_mid_edit.get_value() {
                self.earlier.update(|earlier| earlier.push(self.sandbox.get_untracked()));
            }
            self.is_mid_edit.set_value(true);
            self.sandbox.set(changed);
        }
    }

    pub fn end_edit(self) {
        self.is_mid_edit.set_value(false);
    }

    fn edit_once(self, change: impl FnOnce(&mut Sandbox)) {
        self.end_edit();
        self.edit(change);
        self.end_edit();
    }

    fn undo(self) {
        self.end_edit();
        self.earlier.try_update(Vec::pop).flatten().into_iter().for_each(|sandbox| self.sandbox.set(sandbox));
    }

    /// Views of a class that has just been removed run once more before they go, so these give them something.
    fn name(self, class: usize) -> String {
        self.sandbox.read().names().get(class).cloned().unwrap_or_default()
    }

    fn cell(self, truth: usize, prediction: usize) -> u64 {
        self.sandbox.read().counts().get(truth).and_then(|row| row.get(prediction)).copied().unwrap_or(0)
    }

    fn size(self, class: usize) -> u64 {
        self.sandbox.read().counts().get(class).map_or(0, |row| row.iter().sum())
    }
}

pub fn swatch(class: usize) -> impl IntoView {
    let theme = App::get().theme;
    view! { <i class="swatch" style:background=move || theme.get().series(class).css()></i> }
}

#[component]
pub fn MatrixEditor(
    editor: Editor,
    /// A lesson's text names its classes, so none may come or go.
    #[prop(optional, into)]
    keeps_classes: Signal<bool>,
) -> impl IntoView {
    let classes = Memo::new(move |_| editor.sandbox.read().names().len());
    // The cell whose text was refused, if it was a count's, and why.
    let problem = RwSignal::new(None::<(Option<(usize, usize)>, String)>);
    Effect::watch(move || editor.start.track(), move |(), _, _| problem.set(None), false);
    let cell = move |truth: usize, prediction: usize| {
        let value = Memo::new(move |_| editor.cell(truth, prediction));
        let lit =
            move || editor.pointed.get().or(editor.resting.get())?.lights(truth as ClassId, prediction as ClassId);
        let on_input = move |event: leptos::ev::Event| {
            let input: HtmlInputElement = event_target(&event);
            let parsed = if input.validity().bad_input() {
                Err("That is not a number.".to_owned())
            } else {
                Sandbox::parse_count(&input.value())
            };
            problem.set(parsed.clone().err().map(|reason| (Some((truth, prediction)), reason)));
            // An emptied cell is about to be typed into. It becomes 0 only if it is left so.
            parsed
                .into_iter()
                .filter(|_| !input.value().is_empty())
                .for_each(|count| editor.edit(|sandbox| sandbox.set(truth, prediction, count)));
        };
        let on_blur = move |event: leptos::ev::FocusEvent| {
            let input: HtmlInputElement = event_target(&event);
            if value.try_get_untracked().is_none() {
                return;
            }
            if input.value().is_empty() && !input.validity().bad_input() {
                editor.edit(|sandbox| sandbox.set(truth, prediction, 0));
            }
            input.set_value(&value.get_untracked().to_string());
            problem.update(|problem| problem.iter_mut().for_each(|(cell, _)| *cell = None));
            editor.end_edit();
        };
        let strength = move || format!("{:.0}%", 55.0 * value.get() as f64 / editor.size(truth).max(1) as f64);
        view! {
            <td class:diagonal=truth == prediction data-lit=move || lit().map(Outcome::symbol) style=("--strength", strength)>
                <input
                    type="number"
                    min="0"
                    max=Sandbox::LARGEST_COUNT
                    aria-label=move || format!("{} predicted as {}", editor.name(truth), editor.name(prediction))
                    aria-invalid=move || problem.read().as_ref().is_some_and(|(cell, _)| *cell == Some((truth, prediction))).to_string()
                    prop:value=move || value.get().to_string()
                    on:input=on_input
                    on:change=move |_| editor.end_edit()
                    on:blur=on_blur
                />
            </td>
        }
    };
    let row = move |truth: usize| {
        let rename = move |event| {
            let input: HtmlInputElement = event_target(&event);
            editor.edit_once(|sandbox| {
                problem.set(
                    sandbox
                        .rename(truth, &input.value())
                        .err()
                        .map(|reason| (None, format!("{}.", capitalised(&reason)))),
                )
            });
            input.set_value(&editor.name(truth));
        };
        view! {
            <tr>
                <th scope="row"><label>{swatch(truth)}<span class="spoken">{format!("Name of class {}", truth + 1)}</span><input type="text" prop:value=move || editor.name(truth) on:change=rename /></label></th>
                {(0..classes.get_untracked()).map(|prediction| cell(truth, prediction)).collect_view()}
            </tr>
        }
    };
    let table = move || {
        view! {
            <table class="sandbox">
                <thead>
                    <tr><td></td><th scope="colgroup" colspan=classes.get()>"Prediction"</th></tr>
                    <tr><th scope="col">"Truth"</th>{(0..classes.get()).map(|class| view! { <th scope="col" title=move || editor.name(class)>{move || editor.name(class)}</th> }).collect_view()}</tr>
                </thead>
                <tbody>{(0..classes.get()).map(row).collect_view()}</tbody>
            </table>
        }
    };
    let button = move |label: &'static str, is_possible: fn(Editor, usize) -> bool, act: fn(Editor)| {
        view! { <button aria-disabled=move || (!is_possible(editor, classes.get())).to_string() on:click=move |_| { problem.set(None); act(editor); }>{label}</button> }
    };
    view! {
        <div class="scroll">{table}</div>
        {move || problem.get().map(|(_, reason)| view! { <p class="problem" role="alert">{reason}</p> })}
        <div class="controls">
            {button("Undo", |editor, _| !editor.earlier.read().is_empty(), Editor::undo)}
            {button("Reset", |editor, _| editor.sandbox.get() != editor.start.get(), |editor| editor.edit_once(|sandbox| *sandbox = editor.start.get_untracked()))}
            <Show when=move || !keeps_classes.get()>
                {button("Add a class", |_, classes| classes < *Sandbox::CLASSES.end(), |editor| editor.edit_once(Sandbox::add_class))}
                {button("Remove last", |_, classes| classes > *Sandbox::CLASSES.start(), |editor| editor.edit_once(Sandbox::remove_last_class))}
            </Show>
        </div>
    }
}

#[component]
pub fn Sliders(editor: Editor) -> impl IntoView {
    let classes = Memo::new(move |_| editor.sandbox.read().names().len());
    // The range is set between drags, or the thumb would run away from the pointer.
    let most = Memo::new(move |last: Option<&u64>| {
        let largest = (0..classes.get()).map(|class| editor.size(class)).max().unwrap_or(0);
        let started =
            (0..editor.start.read().names().len()).map(|class| editor.start.read().size(class)).max().unwrap_or(0);
        last.copied().filter(|_| editor.is_mid_edit.get_value()).unwrap_or((started * 3).max(200)).max(largest)
    });
    let row = move |class: usize| {
        let number = |event| event_target_value(&event).parse::<u64>().unwrap_or(0);
        let recall = move || {
            if editor.size(class) == 0 {
                "–".to_owned()
            } else {
                percent(editor.cell(class, class) as f64 / editor.size(class) as f64)
            }
        };
        view! {
            <span class="slider-name">{swatch(class)}{move || editor.name(class)}</span>
            <input
                type="range"
                min="0"
                aria-label=move || format!("Size of {}", editor.name(class))
                max=move || most.get()
                prop:value=move || { most.track(); editor.size(class).to_string() }
                on:input=move |event| editor.edit(|sandbox| sandbox.resize(class, number(event)))
                on:change=move |_| editor.end_edit()
            />
            <span class="number">{move || count(editor.size(class) as f64)}</span>
            <input
                type="range"
                min="0"
                aria-label=move || format!("Recall of {}", editor.name(class))
                aria-valuetext=recall
                max=move || editor.size(class)
                prop:value=move || editor.cell(class, class).to_string()
                on:input=move |event| editor.edit(|sandbox| sandbox.set_hits(class, number(event)))
                on:change=move |_| editor.end_edit()
            />
            <span class="number">{recall}</span>
        }
    };
    view! {
        <div class="sliders">
            <span></span><span class="note">"Size"</span><span></span><span class="note">"Recall"</span><span></span>
            {move || (0..classes.get()).map(row).collect_view()}
        </div>
    }
}
