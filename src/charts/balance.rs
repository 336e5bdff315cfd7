//! The three averages as three balances. The classes sit at the same scores on each, and only their weights differ.

use itertools::Itertools;

use super::{
    Axis, Hotspot, Mark, Rect, Scene, Target, Text, Theme,
    scene::{fitted, text_width},
};
use crate::{
    metrics::{Average, ClassId, Figure, Formula, Scorer},
    wording::{self, percent, quoted},
};

/// What a class's weight is under an average of this metric.
pub fn weighing(figure: Figure, average: Average) -> String {
    match (average, &figure.metric().formula) {
        (Average::Macro, _) => "equal weights".to_owned(),
        (Average::Weighted, _) => "weight = class size".to_owned(),
        (Average::Micro, Formula::Ratio(ratio)) => {
            let terms = ratio.denominator.write(|outcome| outcome.symbol().to_owned());
            let meaning = [([1, 0, 1, 0], ", class size"), ([1, 1, 0, 0], ", times predicted")]
                .into_iter()
                .find(|(terms, _)| *terms == ratio.denominator.0);
            format!("weight = {}{}", terms.trim_matches(['(', ')']), meaning.map_or("", |(_, words)| words))
        }
        (Average::Micro, _) => String::new(),
    }
}

pub fn scene(scorer: &Scorer, figure: Figure, lit: Option<ClassId>, width: f64, theme: &Theme) -> Scene {
    let size = if width > 480.0 { 15.0 } else { 12.0 };
    let (largest_radius, row_height) = (size * 1.75, size * 6.2);
    let mut scene = Scene::new(width, 0.0, theme);
    let scores = Average::ALL.map(|average| scorer.class_scores(figure.with(average)));
    let defined = scores.iter().flatten().flat_map(|scores| &scores.values).filter_map(|value| value.number());
    // The beam covers as little as shows every class, but in coarse steps, so that it holds still while they move.
    let lowest = defined.fold(1.0, f64::min);
    let start = [0.8, 0.5].into_iter().find(|&start| lowest >= start).unwrap_or(0.0);
    let beam = Rect::new(largest_radius + 2.0, 0.0, width - 2.0 * largest_radius - 4.0, 0.0);
    let place = |score: f64| beam.left + (score - start) / (1.0 - start) * beam.width;

    let classes = scorer.classes.ids().zip(scores[0].iter().flat_map(|scores| &scores.values));
    let classes = classes
        .filter_map(|(class, value)| Some((class, value.number()?)))
        .sorted_by(|a, b| a.1.total_cmp(&b.1))
        .collect_vec();
    let mut top: f64 = 0.0;
    let mut guides = Vec::new();
    for &(class, score) in &classes {
        let name = format!("{} {}", fitted(scorer.classes.name(class), size, 7.0 * size), wording::figure(score));
        let at =
            |line: u8| Text::new(&name, (place(score), (f64::from(line) + 0.5) * size * 1.3), theme.ink).sized(size);
        scene.text_where_free((0..8).map(at));
        let bottom = scene.texts().last().map_or(0.0, |text| text.bounds().bottom());
        guides.push((class, score, bottom));
        top = top.max(bottom);
    }
    top = top.max(size * 2.6) + 4.0;
    let axis_level = top + 3.0 * row_height;
    let guides = guides.into_iter().map(|(class, score, from)| {
        Mark::Fill(
            Rect::new(place(score) - 0.5, from + 2.0, 1.0, axis_level - from - 2.0),
            theme.series(class.into()).faded(0.35),
        )
    });
    scene.marks.splice(0..0, guides.collect_vec());

    for (average, scores) in Average::ALL.into_iter().zip(&scores) {
        let Some(scores) = scores else { continue };
        let (row_top, colour) = (top + f64::from(average as u8) * row_height, theme.average(average));
        let level = row_top + row_height - size * 1.7;
        scene.fill(Rect::new(beam.left, level, beam.width, 3.0), colour);
        let heaviest_first = classes
            .iter()
            .map(|&(class, score)| (class, score, scores.weights[usize::from(class)]))
            .filter(|&(.., weight)| weight > 0.0)
            .sorted_by(|a, b| b.2.total_cmp(&a.2))
            .collect_vec();
        let mut shares = Vec::new();
        for (index, &(class, score, weight)) in heaviest_first.iter().enumerate() {
            // Classes with one score nest, so that each still shows an area that is its weight.
            let nested = heaviest_first[index..].iter().filter(|other| (place(other.1) - place(score)).abs() < 1.0);
            let radius = (largest_radius * nested.map(|other| other.2).sum::<f64>().sqrt()).max(2.5);
            let (centre, fill) = ((place(score), level - radius), theme.series(class.into()));
            scene.marks.push(Mark::Dot(centre, radius + 1.0, theme.surface));
            scene.marks.push(Mark::Dot(
                centre,
                radius,
                fill.faded(if lit.is_none_or(|lit| lit == class) { 1.0 } else { 0.35 }),
            ));
            let share = Text::new(format!("{:.0}%", weight * 100.0), centre, fill.contrasting()).sized(size * 0.75);
            // A weight that is drawn later covers any label under it.
            let disc = Rect::new(centre.0 - radius, centre.1 - radius, 2.0 * radius, 2.0 * radius);
            shares.retain(|earlier: &Text| !earlier.bounds().overlaps(&disc));
            shares.extend((share.bounds().width < 2.0 * radius).then_some(share));
            let text = format!(
                "{} scores {} and carries {} of the {} average.",
                quoted(scorer.classes.name(class)),
                wording::figure(score),
                percent(weight),
                average.id()
            );
            scene.hotspots.push(Hotspot { at: centre, target: Target::Class(class), text });
        }
        shares.into_iter().for_each(|share| scene.text_where_free([share]));
        let value = scorer.number(figure.with(average));
        let name = format!("{} {}", average.title(), value.map_or("is undefined".to_owned(), wording::figure));
        let at = value.map_or(beam.left, place);
        if value.is_some() {
            scene.marks.push(Mark::Area(
                vec![
                    (at, level + 2.0),
                    (at - size * 0.65, level + size * 1.25),
                    (at + size * 0.65, level + size * 1.25),
                ],
                colour,
            ));
        }
        // The name and the rule go under the beam, on whichever side of the pivot has more room.
        let goes_left = at > width / 2.0;
        let (edge, room) = if goes_left { (at - size, at - size) } else { (at + size, width - at - size) };
        let name_width = text_width(&name, size) * 1.05 + size * 0.6;
        let rule = weighing(figure, average);
        let rule = [&rule, rule.split(',').next().unwrap_or("")]
            .into_iter()
            .find(|rule| text_width(rule, size * 0.87) <= room - name_width);
        let beside = |text: &str, offset: f64, colour| {
            let text =
                Text::new(text, (if goes_left { edge - offset } else { edge + offset }, level + size * 1.0), colour);
            if goes_left { text.ending() } else { text.starting() }
        };
        scene.text(beside(&name, 0.0, colour).sized(size).bold());
        scene.marks.extend(rule.map(|rule| Mark::Text(beside(rule, name_width, theme.muted).sized(size * 0.87))));
    }

    scene.fill(Rect::new(beam.left, axis_level + 4.0, beam.width, 1.0), theme.muted.faded(0.5));
    for (score, label) in Axis::linear("", [start, 1.0]).ticks(if start == 0.0 { 6 } else { 7 }) {
        scene.fill(Rect::new(place(score) - 0.5, axis_level + 4.0, 1.0, 4.0), theme.muted.faded(0.5));
        scene.text(Text::new(label, (place(score), axis_level + 10.0 + size / 2.0), theme.muted).sized(size * 0.87));
    }
    let title = format!("Each class's {}", figure.metric_in_sentence());
    scene.text(Text::new(title, (width / 2.0, axis_level + 14.0 + size * 1.6), theme.ink).sized(size * 0.87));
    scene.height = axis_level + 16.0 + size * 2.2;
    scene
}
