//! One opened file: the selection that all views share, and the selected candidate's evidence.

use std::{collections::BTreeSet, rc::Rc, sync::Arc};

use leptos::prelude::*;

use super::{
    app::{App, Loaded, Provenance, View},
    ask::Asked,
    overview::MatrixView,
    pace,
};
use crate::{
    analysis::{Lens, Outline, selection::Simplicity},
    metrics::{ClassId, Convention, Evidence, Figure, Need, Scorer},
    predictions::Design,
    worker::{
        page::Session,
        protocol::{Count, FIRST_PASSES, Measure, Opened, Query},
    },
};

/// A figure whose working is open, or one class's part in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    pub figure: Figure,
    pub class: Option<ClassId>,
}

/// A cell, or with one side open a whole row or column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub truth: Option<ClassId>,
    pub prediction: Option<ClassId>,
}

#[derive(Clone, Copy)]
pub struct Results {
    pub app: App,
    pub session: StoredValue<Rc<Session>, LocalStorage>,
    opened: StoredValue<Arc<Opened>>,
    pub name: StoredValue<String>,
    pub provenance: Provenance,
    pub candidate: RwSignal<usize>,
    pub lens: RwSignal<Lens>,
    pub selection: RwSignal<Selection>,
    pub focus: RwSignal<Option<Focus>>,
    /// Of two classes, the one that the user has called positive.
    pub positive: RwSignal<Option<ClassId>>,
    pub simplicity: RwSignal<Simplicity>,
    pub matrix_view: MatrixView,
    /// The figures that the Overview plots against the parameters.
    pub plotted: RwSignal<Vec<Figure>>,
    pub has_shown_overview: RwSignal<bool>,
    /// Whether work that the Overview does not need may start.
    pub is_settled: Signal<bool>,
    pub counted: Asked<Count>,
    pub first_passes: Asked<Measure>,
    wanted_passes: RwSignal<BTreeSet<Need>>,
    evidence: Memo<Option<Arc<Evidence>>>,
}

impl Results {
    pub fn provide(Loaded { job, session, opened }: Loaded) -> Self {
        let app = App::get();
        let (session, lens, candidate) =
            (StoredValue::new_local(session), RwSignal::<Lens>::default(), RwSignal::new(opened.best));
        let (has_shown_overview, wanted_passes) = (RwSignal::new(false), RwSignal::new(BTreeSet::new()));
        let counted =
            Asked::new(session, lens, Some(opened.counted.clone()), move || Some(Count { candidate: candidate.get() }));
        let first_passes = Asked::new(session, lens, opened.first_passes.clone(), move || {
            Some(Measure { candidate: candidate.get(), needs: FIRST_PASSES.into() })
        });
        let is_settled = Signal::derive(move || {
            has_shown_overview.get() || !matches!(app.view.get(), View::Overview | View::Experiment)
        });
        let later_passes = Asked::new(session, lens, None, move || {
            let is_due = first_passes.current().is_some() && is_settled.get();
            is_due.then(|| Measure { candidate: candidate.get(), needs: wanted_passes.get().into_iter().collect() })
        });
        let evidence = Memo::new(move |_| {
            let counted = counted.latest()?;
            let mut measured = [later_passes.latest(), first_passes.latest()].into_iter().flatten();
            let measured = measured.find(|measured| {
                measured.query.candidate == counted.query.candidate && measured.lens.filter == counted.lens.filter
            });
            Some(Arc::new(Evidence {
                measured: measured.map(|measured| (**measured).clone()).unwrap_or_default(),
                ..(**counted).clone()
            }))
        });
        let both_losses =
            matches!(job.provenance, Provenance::TuningSample | Provenance::Experiment).then_some("log_loss_ovr_macro");
        let plotted =
            ["accuracy", "f1_macro", "roc_auc_macro", "log_loss"].into_iter().chain(both_losses).map(Figure::named);
        let results = Self {
            app,
            session,
            name: StoredValue::new(job.name()),
            provenance: job.provenance,
            candidate,
            lens,
            selection: RwSignal::default(),
            focus: RwSignal::new(None),
            positive: RwSignal::new(None),
            simplicity: RwSignal::new(Simplicity::usual(&opened.outline)),
            matrix_view: MatrixView::default(),
            plotted: RwSignal::new(plotted.filter(|&figure| opened.outline.can_give(figure)).collect()),
            opened: StoredValue::new(opened),
            has_shown_overview,
            is_settled,
            counted,
            first_passes,
            wanted_passes,
            evidence,
        };
        provide_context(results);
        results
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn ask<Q: Query>(self, query: impl Fn() -> Option<Q> + Send + Sync + 'static) -> Asked<Q> {
        Asked::new(self.session, self.lens, None, query)
    }

    pub fn opened(self) -> Arc<Opened> {
        self.opened.get_value()
    }

    pub fn outline<T>(self, read: impl FnOnce(&Outline) -> T) -> T {
        read(&self.opened().outline)
    }

    pub fn convention(self) -> Convention {
        self.app.convention.get()
    }

    pub fn class_count(self) -> usize {
        self.outline(|outline| outline.classes.count())
    }

    pub fn class_name(self, class: ClassId) -> String {
        self.outline(|outline| outline.classes.name(class).to_owned())
    }

    pub fn candidate_count(self) -> usize {
        self.outline(|outline| outline.candidates.len())
    }

    pub fn candidate_name(self, candidate: usize) -> String {
        self.outline(|outline| outline.candidates[candidate].setting.to_string())
    }

    pub fn design(self) -> Design {
        self.outline(|outline| outline.candidates[self.candidate.get()].design)
    }

    pub fn can_give(self, figure: Figure) -> bool {
        self.outline(|outline| outline.can_give(figure))
    }

    /// Asks for the pass that a figure needs, for this candidate and whichever is selected later.
    pub fn want(self, figure: Figure) {
        self.wanted_passes.maybe_update(|wanted| wanted.insert(figure.need()));
    }

    /// Whether the selected candidate's figure is still being computed.
    pub fn awaits(self, figure: Figure) -> bool {
        let scores = self.outline(|outline| outline.candidates[self.candidate.get()].scores);
        let has_it = self.evidence.read().as_ref().map(|evidence| evidence.has(figure.need()));
        has_it.is_none_or(|has_it| {
            !has_it && figure.need() != Need::Trials && crate::predictions::ScoreKind::gives(scores, figure.need())
        })
    }

    /// The selected candidate's pooled rows under the chosen convention; `None` until they are counted.
    pub fn score<T>(self, read: impl FnOnce(&Scorer) -> T) -> Option<T> {
        let evidence = self.evidence.get()?;
        Some(self.outline(|outline| read(&Scorer::new(&outline.classes, &evidence, self.convention()))))
    }

    /// The same for a view, which stays empty until the task has time for it.
    pub fn score_when_free<T>(self, read: impl FnOnce(&Scorer) -> T) -> Option<T> {
        pace::when_free(|| self.score(read))?
    }

    pub fn show_rows(self, selection: Selection) {
        self.selection.set(selection);
        self.app.show(View::Rows);
    }
}
