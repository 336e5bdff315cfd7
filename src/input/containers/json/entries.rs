//! JSON values, left as they were written so that no number is parsed twice.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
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
                let mut entries = Vec::with_capacity(16);
                while let Some((Text(key), value)) = map.next_entry()? {
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }
        deserializer.deserialize_map(EntryVisitor)
    }
}

/// An object's entries, or a list's items under their places.
pub fn entries(value: &RawValue) -> serde_json::Result<Vec<Entry<'_>>> {
    if !is_list(value) {
        return Ok(serde_json::from_str::<Entries>(value.get())?.0);
    }
    Ok(items(value)?.into_iter().enumerate().map(|(place, item)| (place.to_string().into(), item)).collect())
}

pub fn items(list: &RawValue) -> serde_json::Result<Vec<&RawValue>> {
    serde_json::from_str(list.get())
}

pub fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

pub fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// Whether it is a list whose first item starts with this mark.
pub fn is_list_of(mark: char, value: &RawValue) -> bool {
    value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(mark))
}

/// A list's first item, without a look at the rest.
pub fn first_item(list: &RawValue) -> Option<&RawValue> {
    Some(leading(list.get().strip_prefix('[')?)?.0)
}

/// The value at the start of the text, and what follows it.
pub fn leading<'a, T: Deserialize<'a>>(json: &'a str) -> Option<(T, &'a str)> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter();
    Some((values.next()?.ok()?, &json[values.byte_offset()..]))
}

pub fn cell(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => Cow::Borrowed(""),
        // Text that was cut in the middle of an emoji has no meaning in Unicode, so it keeps its escapes.
        text if text.starts_with('"') => {
            serde_json::from_str(text).map_or(text[1..text.len() - 1].into(), |Text(text)| text)
        }
        // A list that was printed over several lines must not shift the numbering of the records.
        text if text.starts_with('[') && text.contains('\n') => Cow::Owned(text.replace(['\n', '\r'], " ")),
        text => Cow::Borrowed(text),
    }
}
