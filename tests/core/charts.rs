//! No label may overlap another or leave its chart, whatever the data and the width.

use std::sync::Arc;

use classlens::{
    analysis::{
        arrange::{Arranged, Order},
        selection::best,
    },
    charts::{
        Axis, Mark, Scene, Target, Theme, balance,
        heatmap::{Heatmap, Layout, Window},
        tuning::{Dimension, TuningPlot},
    },
    learn::{LESSONS, Link, Sandbox},
    metrics::{self, Cell, Classes, Confusion, Convention, Figure, Scorer},
};
use itertools::{Itertools, iproduct};

use crate::support::{analysis, assert_mentions, file};

const WIDTHS: [f64; 3] = [300.0, 460.0, 900.0];

#[track_caller]
fn assert_legible(scene: &Scene) {
    for text in scene.texts() {
        let bounds = text.bounds().inset(1.0);
        assert!(
            bounds.left >= 0.0 && bounds.top >= 0.0 && bounds.right() <= scene.width && bounds.bottom() <= scene.height,
            "clipped at {}: {text:?}",
            scene.width
        );
    }
    for (a, b) in scene.texts().collect_vec().into_iter().tuple_combinations() {
        assert!(!a.bounds().inset(0.5).overlaps(&b.bounds()), "overlap at {}: {a:?} and {b:?}", scene.width);
    }
}

fn ring(count: u16, name: fn(u16) -> String) -> (Classes, Confusion) {
    let cells = (0..count).flat_map(|class| {
        [(class, 90_000.0), ((class + count / 2) % count, f64::from(class + 1))].map(|(prediction, count)| Cell {
            truth: class,
            prediction,
            count,
        })
    });
    (
        Classes::new((0..count).map(name).collect()),
        Confusion::from_cells(count.into(), cells.unique_by(|cell| (cell.truth, cell.prediction))),
    )
}

fn heatmap(classes: &Classes, confusion: &Confusion) -> Heatmap {
    Heatmap::new(Arc::new(Arranged::new(classes, confusion, Order::File, None)), metrics::Axis::Truth)
}

#[test]
fn heatmaps_of_any_size() {
    let names: [fn(u16) -> String; 3] = [
        |class| class.to_string(),
        |class| format!("A Very Long Name For Class Number {class}"),
        |class| format!("日本語のクラス{class}"),
    ];
    for (count, name, width) in iproduct!([1, 2, 4, 13, 46, 1000, 25_000], names, WIDTHS) {
        let (classes, confusion) = ring(count, name);
        let whole = heatmap(&classes, &confusion);
        for heatmap in [
            Heatmap {
                window: Window::around((9, 9), 8, count.into()),
                rows: metrics::Axis::Prediction,
                ..whole.clone()
            },
            whole,
        ] {
            let (layout, first) =
                (Layout::new(&heatmap, width), (heatmap.window.first_row, heatmap.window.first_column));
            assert_legible(&heatmap.scene(&layout, &Theme::LIGHT));
            assert_eq!(layout.places_at(layout.cell(first).centre()), Some(first));
        }
    }
}

#[test]
fn all_of_46_classes_are_named_in_a_card_of_the_usual_width() {
    let (classes, confusion) = ring(46, |class| format!("topic {class}"));
    let heatmap = heatmap(&classes, &confusion);
    let scene = heatmap.scene(&Layout::new(&heatmap, 610.0), &Theme::LIGHT);
    assert_legible(&scene);
    assert_eq!(scene.texts().filter(|text| text.text.starts_with("topic")).count(), 2 * 46);
}

#[test]
fn the_largest_error_is_as_strong_as_a_full_diagonal() {
    let (classes, confusion) = ring(4, |class| class.to_string());
    let heatmap = heatmap(&classes, &confusion);
    let layout = Layout::new(&heatmap, 600.0);
    assert!(heatmap.scene(&layout, &Theme::LIGHT).marks.contains(&Mark::Fill(layout.cell((3, 1)), Theme::LIGHT.wrong)));
    assert_mentions(&heatmap.describe((3, 1)), &["Of 90,004 rows that are truly “3”, 4 (<0.1%) are predicted as “1”."]);
}

#[test]
fn confused_classes_sit_together_and_the_rest_can_be_merged() {
    let (classes, confusion) = ring(10, |class| class.to_string());
    let arranged = Arranged::new(&classes, &confusion, Order::Confusion, None);
    assert_eq!(arranged.names[..2].iter().sorted().collect_vec(), ["4", "9"]);
    assert!((0..5).all(|class| arranged.place_of(class).unwrap().abs_diff(arranged.place_of(class + 5).unwrap()) == 1));

    let worst = Arranged::new(&classes, &confusion, Order::File, Some(2));
    assert_eq!(
        (worst.names.join(" "), worst.confusion.get(1, 0), worst.confusion.total()),
        ("4 9 other".to_owned(), 10.0, confusion.total())
    );
}

#[test]
fn tuning_plots_for_every_grid() {
    let paths = ["caret-bootstrap", "sklearn-digits", "sklearn-grid", "sklearn-side-by-side", "tidymodels-tune-grid"]
        .map(|name| format!("tests/cases/tuning/{name}.csv"));
    for path in paths {
        let mut analysis = analysis(file(path));
        let outline = analysis.outline();
        let series = analysis.series(Figure::named("precision_macro"), Convention::Caret, outline.basis(), true);
        for (x, width) in iproduct!(Dimension::all(&outline), WIDTHS) {
            let lines = Dimension::all(&outline).into_iter().filter(|other| *other != x).collect();
            let candidates = (0..outline.candidates.len()).collect();
            let plot = TuningPlot {
                outline: &outline,
                series: vec![(&series, best(&series, &outline))],
                candidates,
                x,
                lines,
                selected: None,
                shows_resamples: true,
                frame_height: 150.0,
                scale_to: Vec::new(),
            };
            let scene = plot.scene(width, &Theme::DARK);
            assert_legible(&scene);
            assert_eq!(
                scene.hotspots.len(),
                series.estimates.iter().filter(|estimate| estimate.value.is_some()).count()
            );
        }
    }
}

#[test]
fn a_crowded_plot_keeps_the_best_and_the_selected_point() {
    // Only the setting 1,500 is right in both rows.
    let rows = |k: usize| format!("{k},a,a\n{k},b,{}\n", if k == 1500 { "b" } else { "a" });
    let mut analysis = analysis(format!("param_k,truth,prediction\n{}", (0..3000).map(rows).join("")));
    let outline = analysis.outline();
    let series = analysis.series(Figure::named("accuracy"), Convention::default(), outline.basis(), false);
    let plot = TuningPlot {
        outline: &outline,
        series: vec![(&series, Some(1500))],
        candidates: (0..3000).collect(),
        x: Dimension::Parameter("param_k".to_owned()),
        lines: Vec::new(),
        selected: Some(2001),
        shows_resamples: false,
        frame_height: 150.0,
        scale_to: Vec::new(),
    };
    let spots = plot.scene(400.0, &Theme::LIGHT).hotspots;
    // One for every 3 px of the frame.
    assert!((90..140).contains(&spots.len()), "{}", spots.len());
    assert!([1500, 2001].iter().all(|&candidate| spots.iter().any(|spot| spot.target == Target::Candidate(candidate))));
}

#[test]
fn the_balance_through_every_lesson() {
    let stages = LESSONS
        .iter()
        .flat_map(|lesson| lesson.steps)
        .flat_map(|step| (0..=step.stage.stops()).filter_map(|stop| step.stage.sandbox_at(stop)));
    let extremes =
        [Sandbox::new(&["a", "b"], &[0; 4]), Sandbox::new(&["a", "b", "c", "d", "e", "f", "g", "h"], &[1; 64])]
            .map(Result::unwrap);
    for (sandbox, figure, width) in iproduct!(stages.chain(extremes), Link::figures().collect_vec(), WIDTHS) {
        let (classes, evidence) = sandbox.scored();
        assert_legible(&balance::scene(
            &Scorer::new(&classes, &evidence, Convention::Caret),
            figure,
            None,
            width,
            &Theme::LIGHT,
        ));
    }
}

#[test]
fn an_axis_is_logarithmic_when_the_values_call_for_it_and_always_has_ticks() {
    let labels = |axis: Axis| axis.ticks(6).into_iter().map(|(_, label)| label).join(" ");
    assert_eq!(labels(Axis::fitting("", [0.0, 0.01, 0.1, 1.0, 10.0])), "0 0.01 0.1 1 10");
    assert_eq!(labels(Axis::fitting("", [1.0, 2.0, 3.0])), "1 2 3");
    assert!(!Axis::fitting("", (1..=100).map(f64::from)).is_log());
    for values in [&[][..], &[f64::NAN, f64::INFINITY], &[0.5, 0.5], &[0.0], &[-1e200, 1e200]] {
        let axis = Axis::linear("", values.iter().copied());
        assert!(!axis.ticks(4).is_empty() && (0.0..=1.0).contains(&axis.share(0.5)), "{values:?}");
    }
}
