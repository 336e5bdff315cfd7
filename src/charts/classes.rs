//! The Classes view's charts, and the Experiment view's scatter plot.

use itertools::Itertools;

use super::{Axis, Colour, Plot, Scene, Target, Theme, scene::fitted};
use crate::{
    analysis::curves::{CurveKind, Curves, MacroCurve},
    experiment::Dataset,
    metrics::{
        Average, Classes, Figure, Scorer,
        calibration::{BINS, Bin},
    },
    wording::{self, count, figure, percent, quoted},
};

/// The most pixels that a class name takes in a label or a legend.
const NAME_WIDTH: f64 = 120.0;

const MOST_DOTS: usize = 3000;

fn frame_height(width: f64) -> f64 {
    (width * 0.72).clamp(180.0, 320.0)
}

/// Recall against class size, which shows whether the small classes are the weak ones.
pub fn long_tail(scorer: &Scorer, width: f64, theme: &Theme) -> Scene {
    let confusion = &scorer.evidence.confusion;
    let present =
        scorer.classes.ids().map(|class| (class, confusion.class(class))).filter(|(_, counts)| counts.support() > 0.0);
    let points = present
        .map(|(class, counts)| (class, (counts.support(), counts.tp / counts.support())))
        .sorted_by(|a, b| a.1.1.total_cmp(&b.1.1))
        .collect_vec();
    let averages = [Average::Macro, Average::Weighted]
        .into_iter()
        .filter_map(|average| Some((average, scorer.number(Figure::named("recall_macro").with(average))?)))
        .collect_vec();
    let legend = averages
        .iter()
        .map(|&(average, value)| (format!("{} {}", average.title(), figure(value)), theme.average(average)))
        .collect_vec();
    let x = Axis::fitting("Class size", points.iter().map(|(_, (size, _))| *size));
    let mut plot = Plot::new(width, frame_height(width), x, Axis::unit("Recall"), &legend, theme);
    for (average, value) in averages {
        plot.line([(f64::NEG_INFINITY, value), (f64::INFINITY, value)], 1.5, theme.average(average));
    }
    let is_crowded = points.len() > 40;
    for &(class, point) in points.iter().step_by(points.len().div_ceil(MOST_DOTS).max(1)) {
        let colour = if scorer.classes.count() <= 8 {
            theme.series(class.into())
        } else {
            theme.right.faded(if is_crowded { 0.4 } else { 0.8 })
        };
        plot.dot(point, if is_crowded { 3.0 } else { 5.0 }, colour);
        let text = format!(
            "{} has {}, and {} are found.",
            quoted(scorer.classes.name(class)),
            wording::weighed(point.0, "row"),
            percent(point.1)
        );
        plot.hotspot(point, Target::Class(class), text);
    }
    for &(class, point) in points.iter().take(if is_crowded { 3 } else { 8 }) {
        plot.label(point, &fitted(scorer.classes.name(class), 12.0, NAME_WIDTH), theme.ink);
    }
    plot.scene
}

/// Each chosen class's curve, with the macro and micro averages.
pub fn curve_plot(kind: CurveKind, classes: &Classes, curves: &Curves, width: f64, theme: &Theme) -> Scene {
    let MacroCurve { area: macro_area, line: macro_line } = &curves.macros[kind as usize];
    let named = |name: &str, area: f64| {
        format!(
            "{} {}",
            wording::isolated(fitted(name, 12.0, NAME_WIDTH)),
            if area.is_nan() { "undefined".to_owned() } else { figure(area) }
        )
    };
    let of_classes = curves.classes.iter().enumerate().map(|(place, (class, curve))| {
        let colour = theme.series(if classes.count() <= 8 { usize::from(*class) } else { place });
        (classes.name(*class), curve, colour, 1.5)
    });
    let lines = of_classes
        .chain(curves.micro.as_ref().map(|curve| ("Micro", curve, theme.average(Average::Micro), 2.75)))
        .collect_vec();
    let mut legend: Vec<(String, Colour)> =
        lines.iter().map(|(name, curve, colour, _)| (named(name, curve.area(kind)), *colour)).collect();
    legend
        .insert(curves.classes.len(), (named("Macro", macro_area.unwrap_or(f64::NAN)), theme.average(Average::Macro)));
    let (x, y) = if kind == CurveKind::Roc { ("False positive rate", "Recall") } else { ("Recall", "Precision") };
    let mut plot = Plot::new(width, frame_height(width), Axis::unit(x), Axis::unit(y), &legend, theme);
    if kind == CurveKind::Roc {
        plot.line([(0.0, 0.0), (1.0, 1.0)], 1.0, theme.muted.faded(0.5));
    }
    plot.line(macro_line.iter().copied(), 2.75, theme.average(Average::Macro));
    for (name, curve, colour, thickness) in lines.into_iter().filter(|(_, curve, ..)| !curve.area(kind).is_nan()) {
        plot.line(curve.line(kind), thickness, colour);
        let (name, positives) = (quoted(name), count(curve.positives));
        for cut in &curve.cuts {
            let text = format!(
                "{name} from a probability of {}: {} of {positives} found, with {}.",
                figure(cut.threshold),
                count(cut.tp),
                wording::weighed(cut.fp, "false positive")
            );
            plot.hotspot(curve.point(kind, cut), Target::Nothing, text);
        }
    }
    plot.scene
}

/// How often a stated probability comes true, over a histogram of how often it is stated.
pub fn reliability(bins: &[Bin], width: f64, theme: &Theme) -> Scene {
    let bar_colour = theme.muted.towards(theme.surface, 0.72);
    let legend = [("Share that came true".to_owned(), theme.right), ("Share of rows".to_owned(), bar_colour)];
    let mut plot =
        Plot::new(width, frame_height(width), Axis::unit("Stated probability"), Axis::unit("Share"), &legend, theme);
    let total: f64 = bins.iter().map(|bin| bin.rows).sum();
    let filled = bins.iter().zip(0..).filter(|(bin, _)| bin.rows > 0.0);
    let edge = |index: u32| f64::from(index) / BINS as f64;
    for (bin, index) in filled.clone() {
        plot.bar((edge(index), 0.0), (edge(index + 1), bin.rows / total), bar_colour);
    }
    plot.line([(0.0, 0.0), (1.0, 1.0)], 1.0, theme.muted.faded(0.5));
    let point = |bin: &Bin| (bin.promised / bin.rows, bin.hits / bin.rows);
    plot.line(filled.clone().map(|(bin, _)| point(bin)), 1.75, theme.right);
    for (bin, _) in filled {
        let (stated, seen) = point(bin);
        plot.dot((stated, seen), 3.5, theme.right);
        let text = format!(
            "{} said {} on average, and {} came true.",
            wording::weighed(bin.rows, "row"),
            percent(stated),
            percent(seen)
        );
        plot.hotspot((stated, seen), Target::Nothing, text);
    }
    plot.scene
}

/// The last two features, which for iris are the petals.
pub fn scatter(dataset: &Dataset, width: f64, theme: &Theme) -> Scene {
    let x = dataset.feature_names.len() - 2;
    let axis = |feature: usize| {
        Axis::linear(&dataset.feature_names[feature], dataset.features.iter().map(|point| point[feature]))
    };
    let sizes = dataset.class_sizes();
    let legend = dataset
        .classes
        .iter()
        .enumerate()
        .map(|(class, name)| (format!("{name} ({})", sizes[class]), theme.series(class)))
        .collect_vec();
    let mut plot = Plot::new(width, frame_height(width).min(170.0), axis(x), axis(x + 1), &legend, theme);
    for (point, &class) in dataset.features.iter().zip(&dataset.labels) {
        plot.dot(
            (point[x], point[x + 1]),
            if dataset.labels.len() > 500 { 2.0 } else { 3.25 },
            theme.series(class).faded(0.7),
        );
    }
    for (class, name) in dataset.classes.iter().enumerate().filter(|(class, _)| sizes[*class] > 0) {
        let mean = |feature: usize| {
            dataset.rows_of(class).iter().map(|&row| dataset.features[row][feature]).sum::<f64>() / sizes[class] as f64
        };
        let (across, up) = (mean(x), mean(x + 1));
        let text = format!(
            "{} has {}, centred on ({across:.2}, {up:.2}).",
            quoted(name),
            wording::counted(sizes[class], "row")
        );
        plot.hotspot((across, up), Target::Nothing, text);
    }
    plot.scene
}
