//! The fast paths against plain references: the csv crate and the standard library's number parser.

use classlens::{
    analysis::Analysis,
    input::{
        self, Column, Options, Role,
        scan::{id, probability},
    },
    metrics::Convention,
    predictions::Design,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::support::{assert_mentions, file, read_cut, rows_again, seeded};

fn usual(text: &str) -> Option<f64> {
    let surrounded = format!("{0}{text}{0}", "7".repeat(40));
    probability::Parser::new(b'.').usual(surrounded.as_bytes(), 40..40 + text.len())
}

/// What the fast path makes of these logits, which it rounds in pairs. It gives NaN for one that it declines.
fn logits(texts: &[String]) -> Vec<f64> {
    let parser = probability::Parser::new(b'.').for_logits();
    let digits = |text: &String| {
        let surrounded = format!("{0}{text}{0}", "7".repeat(40));
        parser.signed_digits(surrounded.as_bytes(), 40..40 + text.len()).unwrap_or(probability::Digits::DECLINED)
    };
    let mut values = vec![0.0; texts.len()];
    let has_read_all = parser.round_all(&texts.iter().map(digits).collect_vec(), &mut values);
    assert_eq!(has_read_all, !values.iter().any(|value| value.is_nan()), "{texts:?}");
    values
}

/// Notes that look like the ends of rows, and labels that straddle the 16 bytes of the fast path.
fn table() -> impl Strategy<Value = Vec<(String, String, f64, String)>> {
    let label = || {
        prop::sample::select(vec![
            "a",
            "日本語",
            "with \"quotes\"",
            "with, comma",
            "fifteen bytes..",
            "sixteen bytes...",
            "sixteen bytes..!",
            "Hêtre",
        ])
        .prop_map(str::to_owned)
    };
    let note = prop::collection::vec(
        prop::sample::select(vec!["\n", "\r\n", "\r", "\"", ",", "é", "a,a,0.5,", "x", " "]),
        0..6,
    )
    .prop_map(|parts| parts.concat());
    prop::collection::vec((label(), label(), 0.0..1.0_f64, note), 1..60)
}

proptest! {
    #![proptest_config(seeded(200_000))]

    #[test]
    fn the_usual_number_is_correctly_rounded(text in "[0019]?(\\.0{0,9}[0-9]{0,24})?([eE]-[0-9]{1,3})?") {
        prop_assert!(usual(&text).is_none_or(|value| text.parse() == Ok(value)), "{text}");
    }

    #[test]
    fn the_usual_logit_is_correctly_rounded(texts in prop::collection::vec("-{0,2}[0-9]{0,2}(\\.[0-9]{0,24})?(e-[0-9]{1,2})?", 1..4)) {
        for (text, value) in texts.iter().zip(logits(&texts)) {
            prop_assert!(value.is_nan() || text.parse() == Ok(value), "{text}");
        }
    }

    #[test]
    fn a_number_up_to_1000_is_correctly_rounded(text in "-{0,2}[0-9]{0,4}(\\.[0-9]{0,30})?[.e %]?", places in 0..3_usize, mark in "[.,]") {
        let surrounded = format!("{0}{text}{0}", "7.".repeat(20)).replace('.', &mark);
        let value = probability::Parser::new(mark.as_bytes()[0]).up_to_1000(surrounded.as_bytes(), 40..40 + text.len(), places);
        prop_assert!(value.is_none_or(|value| format!("{text}e-{places}").parse() == Ok(value)), "{text}");
    }

    #[test]
    fn a_row_id_is_the_same_by_the_short_way(text in "[0-9]{0,10}|[0-9/: aé]{1,9}", after in "[0-9,]{8}") {
        let id = id::at(format!("1{text}{after}").as_bytes(), 1..1 + text.len());
        prop_assert_eq!(id, text.trim().parse().unwrap_or_else(|_| id::of(text.as_bytes())));
    }

    #[test]
    fn nothing_else_passes_for_a_number(text in "[0-9]\\.[0-9]{0,18}[-0-9eE:/. ]{1,5}") {
        prop_assert!(usual(&text).is_none_or(|value| text.parse() == Ok(value)), "{text}");
    }

    /// These are the hardest to round: the first digits of the point halfway between two doubles, and just over.
    #[test]
    fn numbers_near_a_tie_are_correctly_rounded(value in 0.1..0.9_f64, exponent in 0..100, places in 15..27_u32, over in 0..2_u128) {
        let value: f64 = format!("{value}e-{exponent}").parse().unwrap();
        let [below, above] = [value, value.next_up()].map(|value| format!("{value:.34e}").replace('.', ""));
        let [below, above] = [&below, &above].map(|text| text.split_once('e').unwrap());
        let halfway = u128::midpoint(below.0.parse().unwrap(), above.0.parse().unwrap());
        let digits = (halfway / 10_u128.pow(34 - places) + over).to_string();
        let text = format!("{}.{}e{}", &digits[..1], &digits[1..], below.1);
        prop_assert!(usual(&text).is_none_or(|value| text.parse() == Ok(value)), "{text}");
        let negated = logits(&[format!("-{text}")])[0];
        prop_assert!(negated.is_nan() || text.parse() == Ok(-negated), "-{text}");
    }
}

#[test]
fn nearly_every_printed_probability_takes_the_fast_path() {
    let values = (1..100_000).map(|step| (f64::from(step) * 0.618_033_988_7).fract() / 10_f64.powi(step % 40));
    let printed = values.map(|value| (value, if value < 1e-5 { format!("{value:e}") } else { value.to_string() }));
    let missed = printed.filter(|(value, text)| usual(text) != Some(*value)).collect_vec();
    assert!(missed.len() < 10 && missed.iter().all(|(_, text)| usual(text).is_none()), "{missed:?}");
}

#[test]
fn logits_with_one_whole_digit_take_the_fast_path() {
    let texts = ["-9.999", "7.25", "-0.0031", "-3", "1.5e-05"].map(str::to_owned);
    assert_eq!(logits(&texts), [-9.999, 7.25, -0.0031, -3.0, 1.5e-5]);
}

#[test]
fn percentages_and_large_logits_take_a_fast_path() {
    let read = |(text, places): (&str, usize)| {
        probability::Parser::new(b'.').up_to_1000(format!("{text:7<40}").as_bytes(), 0..text.len(), places)
    };
    let cells = [("12.34", 2), ("100", 2), ("7", 2), ("-23.456789012345678", 0), ("999.25", 0), ("42", 0)];
    assert_eq!(cells.map(read), [0.1234, 1.0, 0.07, -23.456_789_012_345_677, 999.25, 42.0].map(Some));
}

#[test]
fn negatives_are_read_as_accounts_write_them() {
    let read = |text| input::scan::number::any(text, b'.');
    let texts = ["(1.25)", "0.5-", "(1)", "3-", "(1.2e-05)", "1.2E-05-", "(1,234.5)", "(50%)"];
    assert_eq!(texts.map(read), [-1.25, -0.5, -1.0, -3.0, -1.2e-5, -1.2e-5, -1234.5, -0.5].map(Some));
    assert_eq!(
        ["(-1.5)", "-1.5-", "(1.5-)", "1.5--", "(0.5,)", "(0.1, 0.9)", "(3,14)", "(.)", "()", "-"].map(read),
        [None; 10]
    );
}

#[test]
fn a_number_above_1_is_left_to_the_plain_parser() {
    assert_eq!(["1.0000000000000002", "2", "9.5"].map(usual), [None; 3]);
}

#[test]
fn the_usual_shapes_do_take_the_fast_path() {
    for text in [
        "0",
        "1",
        "0.0",
        "1.0",
        "0.5",
        "0.123",
        "0.07786694049352115",
        "0.0008479146972169227",
        "1.9912250057210786e-5",
        "3.4e-08",
        "1e-05",
        "6.0221407612345678E-23",
    ] {
        assert_eq!(usual(text), text.parse().ok(), "{text}");
    }
}

#[test]
fn numbers_next_to_a_power_of_two_are_exact() {
    for value in (1..12).flat_map(|power| {
        (-3..=3).map(move |steps| f64::from_bits(0.5_f64.powi(power).to_bits().wrapping_add_signed(steps)))
    }) {
        for text in (15..=19).map(|places| format!("{value:.places$}")) {
            assert!(usual(&text).is_none_or(|fast| fast == text.parse::<f64>().unwrap()), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_cuts_give_what_the_csv_crate_reads(rows in table(), endings in prop::collection::vec(prop::sample::select(vec!["\n", "\r\n", "\r", "\r\r\n", "\n\n", "\r\n\r\n", "\n\r\r\n\n"]), 1..3), always_quote: bool, piece_bytes in prop_oneof![1..300_u64, 300..5000_u64], feed_bytes in prop_oneof![1..64_usize, 64..3000_usize]) {
        let style = if always_quote { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let (mut text, mut lines) = ("truth,prediction,confidence,note\n".to_owned(), Vec::new());
        for ((truth, predicted, score, note), ending) in rows.iter().zip(endings.iter().cycle()) {
            let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).quote_style(style).from_writer(Vec::new());
            writer.write_record([truth, predicted, &score.to_string(), note]).unwrap();
            lines.push(1 + text.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64);
            text = text + String::from_utf8(writer.into_inner().unwrap()).unwrap().strip_suffix("\r\n").unwrap() + ending;
        }
        let bytes = text.into_bytes();

        let columns = [Role::Truth, Role::Prediction, Role::TopScore, Role::Feature].map(Column::from).into();
        let headers = ["truth", "prediction", "confidence", "note"].map(String::from).into();
        let options = Options { sheets: vec![input::Sheet { headers, columns, preview: Vec::new() }], ..Options::default() };
        let reading = read_cut(&bytes, &options, piece_bytes, feed_bytes).unwrap();
        let (predictions, (_, origin)) = (&reading.predictions, &reading.origins[0]);
        let records = csv::Reader::from_reader(&bytes[..]).into_records().map(Result::unwrap).collect_vec();
        prop_assert_eq!(predictions.truth.len(), records.len());
        for (row, record) in records.iter().enumerate() {
            prop_assert_eq!(predictions.classes.name(predictions.truth[row]), &record[0]);
            prop_assert_eq!(predictions.classes.name(predictions.predicted[0][row]), &record[1]);
            prop_assert_eq!(predictions.scores.as_ref().unwrap().row(row).unwrap(), [record[2].parse::<f64>().unwrap()]);
            prop_assert_eq!(origin.number_of(row), lines[row]);
            prop_assert_eq!(&rows_again(&reading, &[row])[0], &record.iter().map(str::trim).collect_vec());
        }
    }

    /// With no scores to read, lines that have come before are looked up whole.
    #[test]
    fn repeated_lines_give_what_the_csv_crate_reads(
        pool in table(),
        picks in prop::collection::vec((any::<prop::sample::Index>(), 0..200_u32), 1..600),
        has_breaks in prop::bool::weighted(0.3),
        crlf: bool,
        piece_bytes in prop_oneof![200..5000_u64, Just(1 << 20)],
        feed_bytes in 1..5000_usize,
    ) {
        let ending = if crlf { "\r\n" } else { "\n" };
        let cell = |text: &str| if text.contains(['"', ',', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() };
        let (mut clean, mut lines) = (format!("truth,prediction,note{ending}"), Vec::new());
        let mut text = clean.clone();
        for (pick, oddity) in picks {
            if let Some(filler) = ["", ",,", "# a comment", "truth,prediction,note"].get(oddity as usize).filter(|_| has_breaks && !lines.is_empty()) {
                text += &format!("{filler}{ending}");
            }
            let (truth, predicted, _, note) = pick.get(&pool);
            let note = if has_breaks { note.clone() } else { note.replace(['\r', '\n'], "-") };
            let row = format!("{},{},{}{ending}", cell(truth), cell(predicted), cell(&note));
            lines.push(1 + text.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64);
            (clean, text) = (clean + &row, text + &row);
        }

        let columns = [Role::Truth, Role::Prediction, Role::Feature].map(Column::from).into();
        let headers = ["truth", "prediction", "note"].map(String::from).into();
        let options = Options { sheets: vec![input::Sheet { headers, columns, preview: Vec::new() }], ..Options::default() };
        let reading = read_cut(text.as_bytes(), &options, piece_bytes, feed_bytes).unwrap();
        let (predictions, (_, origin)) = (&reading.predictions, &reading.origins[0]);
        let records = csv::Reader::from_reader(clean.as_bytes()).into_records().map(Result::unwrap).collect_vec();
        for (column, classes) in [&predictions.truth, &predictions.predicted[0]].into_iter().enumerate() {
            let names = classes.iter().map(|&class| predictions.classes.name(class));
            prop_assert_eq!(names.collect_vec(), records.iter().map(|record| &record[column]).collect_vec());
        }
        for slice in &predictions.slices {
            let notes = slice.codes.iter().map(|&code| slice.values[usize::from(code)].as_str());
            prop_assert_eq!(notes.collect_vec(), records.iter().map(|record| record[2].trim()).collect_vec());
        }
        prop_assert_eq!((0..records.len()).map(|row| origin.number_of(row)).collect_vec(), lines);
    }

    #[test]
    fn lists_and_weights_give_what_the_standard_library_reads(
        rows in prop::collection::vec((0.0..1.0_f64, 0..30, "[01]|0\\.[0-9]{1,18}|[1-9][0-9]{0,3}(\\.[0-9]{1,2})?| 2 |1e-3"), 2..80),
        separator in prop::sample::select(vec![", ", ",", " ", "  ", ";", "\n "]),
        (start, end) in prop::sample::select(vec![("[", "]"), ("[", " ]"), ("[", ",]"), ("(", ")"), ("tensor([", "])")]),
    ) {
        let items = |&(first, exponent, _): &(f64, i32, _)| {
            let small = (1.0 - first) / 2.0 / 10_f64.powi(exponent);
            [first.to_string(), format!("{small:e}"), format!("{:.7}", 1.0 - first - small)]
        };
        let line = |(place, row): (usize, &(f64, i32, String))| format!("{},\"{start}{}{end}\",{}\n", place % 3, items(row).join(separator), row.2);
        let text = "truth,probabilities,sample_weight\n2,\"[0, 0, 1]\",1\n".to_owned() + &rows.iter().enumerate().map(line).join("");
        let predictions = read_cut(text.as_bytes(), &Options::default(), 1 << 20, 1 << 20).unwrap().predictions;
        for (place, row) in (1..).zip(&rows) {
            prop_assert_eq!(predictions.scores.as_ref().unwrap().row(place).unwrap(), items(row).map(|item| item.parse::<f64>().unwrap()));
            prop_assert_eq!(predictions.weight(place), row.2.trim().parse::<f64>().unwrap());
        }
    }

    #[test]
    fn a_mangled_file_is_scored_or_refused_the_same_however_it_is_cut(
        name in prop::sample::select(vec!["trees.csv", "trees-windows-1252.csv", "trees-numpy-cell.csv", "trees-crosstab.csv", "trees-counts.csv", "weka-iris.csv", "trees.jsonl", "trees.csv.gz", "trees-utf16.txt", "trees.xlsx", "trees-polars.parquet", "trees-pandas.parquet"]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, prop::sample::select(b"\"\n\r,;0e-%[ \x00\xff".to_vec())), 1..6),
        piece_bytes in 200..3000_u64,
    ) {
        let mut bytes = file(format!("tests/cases/forms/{name}"));
        for (place, removed, inserted) in edits {
            let place = place.index(bytes.len());
            bytes.splice(place..bytes.len().min(place + removed), [inserted]);
        }
        let report = |piece_bytes| read_cut(&bytes, &Options::default(), piece_bytes, 97).map(|reading| {
            let report = Analysis::new(reading.predictions).report(Convention::Yardstick, &reading.notices, None);
            (report["notices"].clone(), report["candidates"][0]["confusion"].clone())
        });
        prop_assert_eq!(report(piece_bytes), report(1 << 30));
    }

    #[test]
    fn a_truncated_table_is_refused(name in prop::sample::select(vec!["trees.xlsx", "trees-polars.parquet", "trees-pandas.parquet", "trees.csv.gz"]), kept in 0.01..0.99_f64) {
        let bytes = file(format!("tests/cases/forms/{name}"));
        let message = read_cut(&bytes[..(bytes.len() as f64 * kept) as usize], &Options::default(), 1 << 20, 1 << 20).map(drop).unwrap_err();
        prop_assert!(message.contains("cannot be read"), "{message}");
    }
}

#[test]
fn scores_are_the_same_with_spaces_and_percent_signs() {
    let read = |cell: fn(u32) -> String| {
        let rows = (0..=1000).map(|step| format!("c{},{},{}\n", step % 2, cell(step), cell(1000 - step))).join("");
        let reading = input::read(format!("truth,prob_c0,prob_c1\n{rows}"), &Options::default()).unwrap();
        reading.predictions.scores.unwrap().rows().map(|row| row.unwrap()[0]).collect_vec()
    };
    let expected = (0..=1000).map(|step| f64::from(step) / 1000.0).collect_vec();
    assert_eq!(read(|step| format!("  {}", f64::from(step) / 1000.0)), expected);
    assert_eq!(read(|step| format!("{}%", f64::from(step) / 10.0)), expected);
    assert_eq!(read(|step| format!("\" {} %\"", f64::from(step) / 10.0)), expected);
}

#[test]
fn a_row_id_with_a_quote_is_the_same_wherever_the_file_is_cut() {
    let rows = (0..40).chain([7]).map(|id| format!("\"{id}\"\" tyre\",c{},c{}", id % 3, id % 2)).join("\n");
    for (piece_bytes, end) in (20..60).chain([1 << 20]).cartesian_product(["", "\n"]) {
        let text = format!("row_id,truth,prediction\n{rows}{end}");
        let reading = read_cut(text.as_bytes(), &Options::default(), piece_bytes, 1 << 20).unwrap();
        assert_eq!(reading.predictions.candidates[0].design, Design::Overlapping, "{piece_bytes} {end:?}");
    }
}

#[test]
fn too_many_probabilities_are_refused_before_any_is_read() {
    let header = (0..1000).map(|class| format!(",prob_{class}")).join("");
    let row = |first| format!("0,{first}{}\n", ",0".repeat(999));
    let mut text = format!("truth{header}\n{}{}", row(1).repeat(1000), row(7));
    let message = |text: String| input::read(text, &Options::default()).map(drop).unwrap_err().message;
    assert_mentions(&message(text.clone()), &["Line 1002", "not a probability"]);
    text.extend(std::iter::repeat_n(row(1).as_str(), 249_000));
    assert_mentions(&message(text), &["more than 250,000,000 probabilities"]);
}

#[test]
fn rows_are_kept_when_lines_stop_repeating() {
    // The notes pass the most that a spare column keeps, and then the most lines that are remembered.
    let row = |row: usize| format!("c{},c{},n{}\n", row % 3, row % 5, row.saturating_sub(3_000) / 2);
    let text = "truth,prediction,note\n".to_owned() + &(0..15_000).map(row).join("");
    let predictions = read_cut(text.as_bytes(), &Options::default(), 1 << 20, 5_000).unwrap().predictions;
    assert_eq!(predictions.truth, (0..15_000).map(|row| row % 3).collect_vec());
    assert_eq!(predictions.predicted[0], (0..15_000).map(|row| row % 5).collect_vec());
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn recoding_is_looking_each_code_up(new in prop::collection::vec(prop_oneof![200 => 0..256_u16, 1 => any::<u16>()], 1..150), places in prop::collection::vec(any::<u16>(), 0..70)) {
        let mut codes = places.iter().map(|place| place % new.len() as u16).collect_vec();
        let expected = codes.iter().map(|&code| new[usize::from(code)]).collect_vec();
        input::scan::recode_by_shuffles(&mut codes, &new);
        prop_assert_eq!(codes, expected);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Labels of every length up to and past the longest with a shortcut, and so many that some share a slot.
    #[test]
    fn labels_that_differ_in_one_byte_or_in_length_stay_apart(
        shapes in (1..150_usize).prop_flat_map(|longest| prop::collection::vec((1..=longest, 0..=longest, b'a'..b'h'), 2..400)),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 3000),
        quote in prop::sample::select(vec!["", "\""]),
    ) {
        let label = |&(length, place, letter): &(usize, usize, u8)| (0..length).map(|at| if at == place { letter.into() } else { 'x' }).collect();
        let labels: Vec<String> = picks.iter().map(|pick| label(pick.get(&shapes))).collect();
        let rows = labels.iter().map(|label| format!("{quote}{label}{quote},{label}\n")).join("");
        let predictions = read_cut(format!("truth,prediction\n{rows}").as_bytes(), &Options::default(), 100_000, 20_000).unwrap().predictions;
        for column in [&predictions.truth, &predictions.predicted[0]] {
            prop_assert_eq!(column.iter().map(|&class| predictions.classes.name(class)).collect_vec(), labels.iter().collect_vec());
        }
    }
}
