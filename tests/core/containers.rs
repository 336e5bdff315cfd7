//! Containers that are read in parts or by column give back exactly what was written.

use std::sync::Arc;

use classlens::input::{Memory, Options, Reading, containers::Container};
use itertools::Itertools;
use parquet::{
    basic::Compression,
    data_type::{ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int64Type},
    file::{
        properties::{WriterProperties, WriterVersion},
        writer::{SerializedFileWriter, SerializedRowGroupWriter},
    },
    schema::parser::parse_message_type,
};
use proptest::prelude::*;

use crate::support::{assert_mentions, read_cut, refusal, report, rows_again, seeded};

const CLASSES: [&str; 3] = ["ash", "elm, \"wych\"", "樫𝔬"];

#[derive(Clone, Debug)]
struct Row {
    truth: &'static str,
    prediction: &'static str,
    /// Eighths, which every type of float holds exactly.
    scores: Option<[f64; 3]>,
    site: i64,
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let class = || prop::sample::select(&CLASSES[..]);
    let scores = (1..4_u8, 1..4_u8).prop_map(|(a, b)| [a, b, 8 - a - b].map(|eighths| f64::from(eighths) / 8.0));
    let row = (class(), class(), prop::option::weighted(0.99, scores), 5..8_i64);
    let first =
        CLASSES.map(|class| Row { truth: class, prediction: class, scores: Some([0.5, 0.375, 0.125]), site: 5 });
    let rest = row.prop_map(|(truth, prediction, scores, site)| Row { truth, prediction, scores, site });
    prop::collection::vec(rest, 30..400).prop_map(move |rest| first.iter().cloned().chain(rest).collect())
}

#[track_caller]
fn assert_holds(reading: &Reading<Memory>, rows: &[Row], first_number: u64) {
    let (predictions, (_, origin)) = (&reading.predictions, &reading.origins[0]);
    assert_eq!((predictions.truth.len(), predictions.classes.names()), (rows.len(), &CLASSES.map(String::from)[..]));
    for (place, row) in rows.iter().enumerate() {
        assert_eq!(predictions.classes.name(predictions.truth[place]), row.truth);
        assert_eq!(predictions.classes.name(predictions.predicted[0][place]), row.prediction);
        assert_eq!(predictions.scores.as_ref().unwrap().row(place), row.scores.as_ref().map(|scores| &scores[..]));
        let sites = &predictions.slices[0];
        assert_eq!(sites.values[usize::from(sites.codes[place])], row.site.to_string());
        assert_eq!(origin.number_of(place), first_number + place as u64);
    }
    let some = (0..rows.len()).filter(|place| place % 23 > 20).collect_vec();
    let shown = rows_again(reading, &some).into_iter().map(|cells| cells[..3].to_vec()).collect_vec();
    let written = some
        .iter()
        .map(|&place| &rows[place])
        .map(|row| [row.truth, row.prediction, &row.site.to_string()].map(String::from));
    assert_eq!(shown, written.collect_vec());
}

fn json_line(row: &Row) -> String {
    let mut record = serde_json::json!({ "truth": row.truth, "prediction": row.prediction, "site": row.site });
    // Leaving keys out gives some parts of the file other headers than the rest.
    for (class, score) in CLASSES.iter().zip(row.scores.into_iter().flatten()) {
        record[format!("prob_{class}")] = score.into();
    }
    format!("{record}\n")
}

fn csv(rows: &[Row]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(
            ["truth", "prediction", "site"]
                .map(String::from)
                .into_iter()
                .chain(CLASSES.map(|class| format!("prob_{class}"))),
        )
        .unwrap();
    for row in rows {
        let scores = [0, 1, 2].map(|class| row.scores.map_or(String::new(), |scores| scores[class].to_string()));
        writer
            .write_record([row.truth.to_owned(), row.prediction.to_owned(), row.site.to_string()].iter().chain(&scores))
            .unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<&mut Vec<u8>>,
    values: impl Iterator<Item = T::T>,
    levels: [Option<&[i16]>; 2],
) {
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<T>().write_batch(&values.collect_vec(), levels[0], levels[1]).unwrap();
    column.close().unwrap();
}

/// The scores are three columns of doubles, or one of lists of floats.
fn parquet(rows: &[Row], are_listed: bool, group_rows: usize, properties: WriterProperties) -> Vec<u8> {
    let scores = if are_listed {
        "optional group probabilities (LIST) { repeated group list { required float element; } }"
    } else {
        "optional double prob_0; optional double prob_1; optional double prob_2;"
    };
    let schema = format!(
        "message rows {{ required binary truth (STRING); required binary prediction (STRING); required int64 site; {scores} }}"
    );
    let mut bytes = Vec::new();
    let mut writer =
        SerializedFileWriter::new(&mut bytes, Arc::new(parse_message_type(&schema).unwrap()), Arc::new(properties))
            .unwrap();
    for rows in rows.chunks(group_rows) {
        let mut group = writer.next_row_group().unwrap();
        write_column::<ByteArrayType>(&mut group, rows.iter().map(|row| ByteArray::from(row.truth)), [None; 2]);
        write_column::<ByteArrayType>(&mut group, rows.iter().map(|row| ByteArray::from(row.prediction)), [None; 2]);
        write_column::<Int64Type>(&mut group, rows.iter().map(|row| row.site), [None; 2]);
        let given = || rows.iter().filter_map(|row| row.scores);
        if are_listed {
            let levels = |row: &Row| if row.scores.is_some() { vec![(2, 0), (2, 1), (2, 1)] } else { vec![(0, 0)] };
            let (definitions, repetitions): (Vec<i16>, Vec<i16>) = rows.iter().flat_map(levels).unzip();
            write_column::<FloatType>(
                &mut group,
                given().flatten().map(|score| score as f32),
                [Some(&definitions), Some(&repetitions)],
            );
        } else {
            let definitions = rows.iter().map(|row| i16::from(row.scores.is_some())).collect_vec();
            (0..3).for_each(|class| {
                write_column::<DoubleType>(&mut group, given().map(|scores| scores[class]), [Some(&definitions), None])
            });
        }
        group.close().unwrap();
    }
    writer.close().unwrap();
    bytes
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn json_lines_are_read_alike_in_any_parts(rows in rows(), piece_bytes in 50..20_000_u64) {
        let bytes: String = rows.iter().map(json_line).collect();
        assert_holds(&read_cut(bytes.as_bytes(), &Options::default(), piece_bytes, 999).unwrap(), &rows, 1);
    }

    #[test]
    fn a_json_list_is_read_alike_in_any_parts(rows in rows(), piece_bytes in 50..20_000_u64, note in prop::sample::select(vec!["", "},{"])) {
        let record = |row| json_line(row).replace('}', &format!(",\"z\":\"{note}\"}}"));
        let bytes = format!("[{}]", rows.iter().map(record).join(", "));
        assert_holds(&read_cut(bytes.as_bytes(), &Options::default(), piece_bytes, 999).unwrap(), &rows, 1);
    }

    #[test]
    fn utf_16_is_read_alike_in_any_parts(rows in rows(), piece_bytes in 50..20_000_u64, is_big_endian: bool) {
        let to_bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        let bytes = format!("\u{feff}{}", csv(&rows)).encode_utf16().flat_map(to_bytes).collect_vec();
        assert_holds(&read_cut(&bytes, &Options::default(), piece_bytes, 999).unwrap(), &rows, 2);
    }

    #[test]
    fn arff_is_read_alike_with_any_quotes_and_spaces(
        rows in rows(),
        quote in prop::sample::select(vec!["", "'", "\""]),
        comma in prop::sample::select(vec![",", ", ", "\t,"]),
    ) {
        let quoted = |text: &str| {
            let quote = if quote.is_empty() && text.contains(' ') { "'" } else { quote };
            format!("{quote}{}{quote}", text.replace('"', "\\\""))
        };
        let headers = ["truth", "prediction", "site"].map(String::from).into_iter().chain(CLASSES.map(|class| format!("prob_{class}")));
        let attributes = headers.map(|header| format!("@ATTRIBUTE {} string\r\n", quoted(&header))).join("");
        let line = |row: &Row| {
            let scores = row.scores.map_or(["?"; 3].map(String::from), |scores| scores.map(|score| score.to_string()));
            [quoted(row.truth), quoted(row.prediction), row.site.to_string()].into_iter().chain(scores).join(comma)
        };
        let bytes = format!("% It's a test\n@relation r\n{attributes}@data\n{}\n%\n", rows.iter().map(line).join("\n"));
        assert_holds(&read_cut(bytes.as_bytes(), &Options::default(), 2000, 999).unwrap(), &rows, 10);
    }

    #[test]
    fn parquet_is_read_alike_in_any_groups_and_pages(
        rows in rows(),
        (are_listed, has_dictionaries, is_new) in any::<(bool, bool, bool)>(),
        (group_rows, page_rows, piece_bytes) in (1..500_usize, 1..100_usize, 1..9000_u64),
        // A writer gives up a dictionary that grows too large, in the middle of a column.
        dictionary_bytes in prop_oneof![1..40_usize, Just(1 << 20)],
    ) {
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_enabled(has_dictionaries)
            .set_dictionary_page_size_limit(dictionary_bytes)
            .set_writer_version(if is_new { WriterVersion::PARQUET_2_0 } else { WriterVersion::PARQUET_1_0 })
            .set_write_batch_size(page_rows)
            .set_data_page_row_count_limit(page_rows);
        let bytes = parquet(&rows, are_listed, group_rows, properties.build());
        assert_holds(&read_cut(&bytes, &Options::default(), piece_bytes, 999).unwrap(), &rows, 1);
    }
}

fn many_rows(count: usize) -> Vec<Row> {
    let row = |place: usize| {
        let first = (place as f64 * 0.618).fract() / 2.0;
        Row {
            truth: CLASSES[place % 3],
            prediction: CLASSES[place % 7 % 3],
            scores: Some([first, 0.5 - first, 0.5]),
            site: 5 + (place * place % 11 % 3) as i64,
        }
    };
    (0..count).map(row).collect()
}

#[test]
fn a_parquet_page_may_be_longer_than_the_first_look() {
    let rows = many_rows(400_000);
    let one_page = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_data_page_size_limit(1 << 30)
        .set_data_page_row_count_limit(1 << 30);
    let bytes = parquet(&rows, false, rows.len(), one_page.build());
    assert_holds(&read_cut(&bytes, &Options::default(), 1 << 20, 999).unwrap(), &rows, 1);
}

#[test]
fn a_bad_number_in_parquet_is_refused_by_its_record_and_column() {
    let mut rows = many_rows(2000);
    rows[1500].scores = Some([0.5, 1.5, 0.0]);
    let message = |are_listed| refusal(parquet(&rows, are_listed, 700, WriterProperties::default()));
    assert_mentions(&message(false), &["Record 1501", "prob_1", "1.5", "not a probability"]);
    assert_mentions(&message(true), &["Record 1501", "probabilities", "1.5"]);
    assert_mentions(&refusal(parquet(&[], false, 1, WriterProperties::default())), &["no rows"]);
}

#[test]
fn a_broken_json_line_is_named_by_its_line_in_the_whole_file() {
    let mut lines = many_rows(300).iter().map(json_line).collect_vec();
    lines[250] = "{\"truth\": oops}\n".to_owned();
    let message = read_cut(lines.concat().as_bytes(), &Options::default(), 2000, 999).map(drop).unwrap_err();
    assert_mentions(&message, &["line 251"]);
}

#[test]
fn a_confusion_matrix_may_come_as_parquet() {
    let schema = parse_message_type(
        "message matrix { required binary truth (STRING); required int64 ash; required int64 elm; }",
    );
    let mut bytes = Vec::new();
    let mut writer = SerializedFileWriter::new(&mut bytes, Arc::new(schema.unwrap()), Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    write_column::<ByteArrayType>(&mut group, ["ash", "elm"].into_iter().map(ByteArray::from), [None; 2]);
    write_column::<Int64Type>(&mut group, [6, 1].into_iter(), [None; 2]);
    write_column::<Int64Type>(&mut group, [3, 10].into_iter(), [None; 2]);
    group.close().unwrap();
    writer.close().unwrap();
    assert_eq!(report(bytes)["candidates"][0]["pooled"]["accuracy"], 16.0 / 20.0);
}

/// JSON values, then some that only look like them.
const VALUES: [&str; 26] = [
    "0.25",
    "0.12345678901234567890",
    "1.5e-7",
    "-0.5",
    "12",
    "null",
    "true",
    r#""ash""#,
    r#""""#,
    r#""a,\"b\"\n""#,
    r#""樫 of more than sixteen bytes""#,
    "[0.5, 0.5]",
    r#"["a"]"#,
    r#"{"x": 1}"#,
    r#"[{"label": "a", "score": 1}]"#,
    "NaN",
    "0.",
    "0.5.5",
    "0.5e",
    "00.5",
    "0.5 1",
    "\"a\tb\"",
    r#""a"b""#,
    r#""a\q""#,
    "nul",
    "",
];
const VALID_VALUES: usize = 16;

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn records_that_repeat_a_layout_are_read_as_the_json_parser_reads_them(
        records in prop::collection::vec(prop::array::uniform2(prop_oneof![30 => 0..VALID_VALUES - 3, 1 => 0..VALUES.len()]), 3..12),
        is_list: bool,
    ) {
        let [alike, each_its_own] = [0, 1].map(|spaces| {
            let record = |(place, &[a, b]): (usize, &[usize; 2])| {
                format!(r#"{{{}"truth": "a", "x": {}, "y":{{"z":{}}}}}"#, " ".repeat(place * spaces), VALUES[a], VALUES[b])
            };
            let mut texts = records.iter().enumerate().map(record);
            let json = if is_list { format!("[{}]\n", texts.join(" ,\n")) } else { texts.join("\r\n") };
            let mut text = Vec::new();
            Container::Json.unpack(std::io::Cursor::new(&json), &mut text).ok().map(|()| String::from_utf8(text).unwrap())
        });
        prop_assert_eq!(alike.is_some(), records.iter().flatten().all(|&value| value < VALID_VALUES));
        prop_assert_eq!(alike, each_its_own);
    }
}
