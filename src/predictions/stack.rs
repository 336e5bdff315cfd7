//! Several files as one set of predictions, each file a model.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Candidate, Fold, NO_CLASS, Predictions, ScoreKind, Scores, Slice, WeightKind, Weights};
use crate::metrics::{ClassId, Classes, label_order};

impl Predictions {
    /// The classes of all the files.
    pub fn joint_classes(files: &[Self]) -> Vec<String> {
        let mut names: Vec<String> = files.iter().flat_map(|file| file.classes.names()).unique().cloned().collect();
        if files.iter().any(|file| file.classes.count() < names.len()) {
            names.sort_by(|a, b| label_order(a, b));
        }
        names
    }

    /// Puts the files' rows one after another. Row ids and slices are kept only where every file has them.
    pub fn stack(names: &[String], files: Vec<Self>) -> Self {
        let classes: IndexSet<String> = Self::joint_classes(&files).into_iter().collect();
        let kinds = files.iter().filter_map(|file| file.scores.as_ref().map(Scores::kind));
        let kind = kinds.min_by_key(|&kind| kind != ScoreKind::EveryClass);
        let width = if kind == Some(ScoreKind::EveryClass) { classes.len() } else { 1 };
        let weight_kind = files.iter().filter_map(Self::weight_kind).max_by_key(|&kind| kind == WeightKind::Case);
        let mut all = Self {
            predicted: vec![Vec::new(); files.iter().map(|file| file.predicted.len()).max().unwrap_or(1)],
            scores: kind.map(|kind| Scores::new(kind, width)),
            weights: weight_kind.map(|kind| Weights { kind, values: Vec::new() }),
            examples: files
                .iter()
                .map(|file| file.examples.as_deref())
                .collect::<Option<Vec<_>>>()
                .map(|ids| ids.concat()),
            slices: shared_slices(&files),
            ..Self::default()
        };
        let mut resamples = IndexSet::new();
        for (name, file) in names.iter().zip(files) {
            let (first_row, row_count) = (all.truth.len(), file.truth.len());
            let ids: Vec<ClassId> = file
                .classes
                .names()
                .iter()
                .filter_map(|name| classes.get_index_of(name))
                .map(|id| id as ClassId)
                .collect();
            let renumber = |class: &ClassId| ids.get(usize::from(*class)).copied().unwrap_or(NO_CLASS);
            all.truth.extend(file.truth.iter().map(renumber));
            for (index, column) in all.predicted.iter_mut().enumerate() {
                column.extend(file.predicted.get(index).into_iter().flatten().map(renumber));
                column.resize(first_row + row_count, NO_CLASS);
            }
            if let Some(weights) = &mut all.weights {
                weights.values.extend((0..row_count).map(|row| file.weight(row)));
            }
            let keeps_scores = file.scores.as_ref().map(Scores::kind) == kind;
            match (&mut all.scores, file.scores.filter(|_| keeps_scores)) {
                (Some(all), Some(own)) if own.kind() == ScoreKind::EveryClass => all.append(own.moved_to(&ids, width)),
                (Some(all), Some(own)) => all.append(own),
                (Some(all), None) => all.push_block(vec![f64::NAN; row_count * width], true),
                (None, _) => {}
            }
            all.skipped_rows += file.skipped_rows;
            all.reread_rows += file.reread_rows;
            for mut candidate in file.candidates {
                let own_name = candidate.setting.model.take();
                candidate.setting.model = Some(own_name.map_or(name.clone(), |own| format!("{name}: {own}")));
                let folds = candidate.folds.iter().map(|fold| Fold {
                    resample: resamples.insert_full(file.resamples[fold.resample].clone()).0,
                    rows: fold.rows.shifted(first_row),
                });
                let (rows, folds) = (candidate.rows.shifted(first_row), folds.collect());
                all.candidates.push(Candidate {
                    rows,
                    folds,
                    has_scores: candidate.has_scores && keeps_scores,
                    ..candidate
                });
            }
        }
        Self { classes: Classes::new(classes.into_iter().collect()), resamples: resamples.into_iter().collect(), ..all }
    }
}

fn shared_slices(files: &[Predictions]) -> Vec<Slice> {
    let joined = |first: &Slice| {
        let (mut values, mut codes) = (IndexSet::new(), Vec::new());
        for file in files {
            let slice = file.slices.iter().find(|slice| slice.name == first.name)?;
            let ids: Vec<usize> = slice.values.iter().map(|value| values.insert_full(value.clone()).0).collect();
            codes.extend(slice.codes.iter().map(|&code| ids[usize::from(code)] as u16));
        }
        Some(Slice { name: first.name.clone(), values: values.into_iter().collect(), codes })
    };
    files.iter().take(1).flat_map(|file| &file.slices).filter_map(joined).collect()
}
