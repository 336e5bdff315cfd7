use classlens::{
    analysis::{Basis, selection::best},
    learn::{Facts, LESSONS, Link, Place, Sandbox, Stage, Tuning},
    metrics::{Classes, Confusion, Convention, Figure},
};
use itertools::Itertools;

use crate::support::{analysis, assert_mentions, file};

fn tuning() -> Tuning {
    let mut analysis = analysis(file("samples/iris-knn.csv.gz"));
    let series = Tuning::FIGURES
        .map(|id| analysis.series(Figure::named(id), Convention::default(), Basis::Resampled, true))
        .to_vec();
    let outline = analysis.outline();
    let [first, second] = [0, 3].map(|index| best(&series[index], &outline).unwrap());
    Tuning { comparison: analysis.compare(first, second, series[0].figure, Convention::default()), outline, series }
}

#[test]
fn every_lessons_claims_hold_and_its_numbers_come_from_the_core() {
    let tuning = tuning();
    assert_eq!(LESSONS.len(), 8);
    for step in LESSONS.iter().flat_map(|lesson| lesson.steps) {
        let facts = Facts::of(step, Some(&tuning));
        assert!(!step.claims.is_empty() && step.right_choice < step.choices.len());
        for claim in step.claims {
            let (left, relation, right) = claim.split(' ').collect_tuple().unwrap();
            let [left, right] = [left, right].map(|side| side.parse().ok().or_else(|| facts.number(side)).expect(side));
            let holds = if relation == "<" {
                left < right - 1e-9
            } else {
                (left - right).abs() < 1e-9 || (left.is_nan() && right.is_nan())
            };
            assert!(holds, "{claim}: {left} and {right}");
        }
        for text in [step.question, step.why].iter().chain(step.choices) {
            assert!(facts.fill(text).is_some(), "{text}");
            assert!(
                !text
                    .chars()
                    .tuple_windows()
                    .any(|(a, b, c)| a.is_ascii_digit() && (b == '%' || b == '.' && c.is_ascii_digit())),
                "a figure is written into {text}"
            );
        }
        assert!(step.watch.iter().all(|(_, name)| facts.text(&format!("a:{name}")).is_some()));
        if let Stage::Matrix { stops, .. } = step.stage {
            assert!((0..=stops).map(|stop| step.stage.sandbox_at(stop).unwrap().counts().to_vec()).all_unique());
        }
    }
}

#[test]
fn a_link_of_version_1_opens_whole() {
    let link = Link::from_query(
        "v=1&metric=f1&lesson=rare-class&step=2&class=caf%C3%A9+%26+co&class=%3Cb%3E&counts=5-1_0-12&total=18",
    )
    .unwrap();
    assert_eq!(
        (link.sandbox.names(), link.sandbox.counts()),
        (&["café & co".to_owned(), "<b>".to_owned()][..], &[vec![5, 1], vec![0, 12]][..])
    );
    assert_eq!((link.figure, link.place), (Figure::named("f1_macro"), Place::Lesson { lesson: 2, step: 1 }));
    assert_eq!(Link::from_query(&link.to_query()), Ok(link));
}

#[test]
fn a_link_cut_short_anywhere_is_known_to_be_damaged() {
    let query = Link::default().to_query();
    assert!((0..query.len()).all(|length| Link::from_query(&query[..length]).is_err()));
    assert_mentions(&Link::from_query(&query.replace("v=1", "v=2")).unwrap_err(), &["later version"]);
}

#[test]
fn sliders_keep_what_they_promise() {
    let mut sandbox = Sandbox::new(&["a", "b", "c"], &[60, 30, 10, 0, 5, 0, 0, 0, 0]).unwrap();
    sandbox.resize(0, 1);
    sandbox.resize(0, 200);
    assert_eq!(sandbox.counts()[0], [120, 60, 20]);
    sandbox.set_hits(0, 200);
    sandbox.resize(0, 100);
    assert_eq!(sandbox.counts()[0], [100, 0, 0]);
    sandbox.set_hits(0, 20);
    assert_eq!(sandbox.counts()[0], [20, 60, 20]);
    sandbox.set_hits(1, 1);
    sandbox.resize(2, 7);
    assert_eq!(sandbox.counts()[1..], [[2, 1, 2], [0, 0, 7]]);
}

#[test]
fn a_bad_count_is_refused() {
    for (text, reason) in [("-1", "negative"), ("2.5", "whole"), ("1e12", "at most"), ("lots", "not a number")] {
        assert_mentions(&Sandbox::parse_count(text).unwrap_err(), &[reason]);
    }
    assert_eq!(Sandbox::parse_count("1,200"), Ok(1200));
}

#[test]
fn a_large_matrix_brings_its_largest_classes() {
    let classes = Classes::new((0..10).map(|class| format!("c{class}")).collect());
    let confusion = Confusion::from_dense(10, (0..100).map(|cell| f64::from(cell / 10)));
    let sandbox = Sandbox::from_matrix(&classes, &confusion).unwrap();
    assert_eq!((sandbox.names().first().unwrap().as_str(), sandbox.counts()[7].as_slice()), ("c2", &[9; 8][..]));
}
