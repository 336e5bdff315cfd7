//! JSON values, left as they were written so that no number is parsed twice.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor},
};
use serde_json::value::RawValue;

pub type Entry<'a> = (Cow<'a, str>, &'a RawValue);

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's entries, in order.
#[derive(Default)]
pub struct Entries<'a>(pub Vec<Entry<'a>>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntryVisitor;
        impl<'de> Visitor<'de> for EntryVisitor {
            type Value = Entries<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a record such as {\"truth\": \"a\", \"prediction\": \"b\"}")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut entries = Vec::new();
                while let Some((Text(key), value)) = map.next_entry()? {
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }
        deserializer.deserialize_map(EntryVisitor)
    }
}

/// The record at the start of the text, and what follows it. A list's items go under `headers`, or else their places.
pub fn leading_record<'a>(json: &'a str, headers: &[Cow<'a, str>]) -> serde_json::Result<(Vec<Entry<'a>>, &'a str)> {
    if !is_list(json) {
        return leading(json).map(|(Entries(record), rest)| (record, rest));
    }
    let (items, rest) = leading::<Vec<&RawValue>>(json)?;
    let places = (headers.len()..).map(|place| place.to_string().into());
    Ok((items.into_iter().zip(headers.iter().cloned().chain(places)).map(|(item, key)| (key, item)).collect(), rest))
}

pub fn entries(value: &RawValue) -> serde_json::Result<Vec<Entry<'_>>> {
    Ok(leading_record(value.get(), &[])?.0)
}

pub fn items(list: &RawValue) -> serde_json::Result<Vec<&RawValue>> {
    serde_json::from_str(list.get())
}

pub fn is_list(json: &str) -> bool {
    json.starts_with('[')
}

pub fn is_object(json: &str) -> bool {
    json.starts_with('{')
}

/// Whether it is a list whose first item starts with this mark.
pub fn is_list_of(mark: char, json: &str) -> bool {
    json.strip_prefix('[').is_some_and(|rest| after_spaces(rest).starts_with(mark))
}

/// Whether it is a list of objects, or a list of such lists.
pub fn holds_objects(json: &str) -> bool {
    is_list_of('{', json) || json.strip_prefix('[').is_some_and(|rest| is_list_of('{', after_spaces(rest)))
}

pub fn after_spaces(json: &str) -> &str {
    json.trim_start_matches([' ', '\t', '\n', '\r'])
}

/// A list's first item, without a look at the rest.
pub fn first_item(list: &RawValue) -> Option<&RawValue> {
    Some(leading(list.get().strip_prefix('[')?).ok()?.0)
}

/// The value at the start of the text, and what follows it.
pub fn leading<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<(T, &'a str)> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter();
    let value = values.next().unwrap_or_else(|| Err(Error::custom("it ends too soon")))?;
    Ok((value, &json[values.byte_offset()..]))
}

/// The text of a cell that holds this value.
pub fn cell(value: &str) -> Cow<'_, str> {
    match value {
        "null" => Cow::Borrowed(""),
        // Text that was cut in the middle of an emoji has no meaning in Unicode, so it keeps its escapes.
        text if text.starts_with('"') => {
            serde_json::from_str(text).map_or(text[1..text.len() - 1].into(), |Text(text)| text)
        }
        // A value that was printed over several lines must not shift the numbering of the records.
        text if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some() => {
            text.lines().flat_map(|line| line.split('\r')).map(str::trim_ascii).collect()
        }
        text => Cow::Borrowed(text),
    }
}
