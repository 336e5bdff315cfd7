//! Taking off a file's containers, and finding the table inside.

use super::{
    Notice, Numbering, Refusal, Source,
    containers::{Container, in_parts},
    footer,
    head::Head,
    limits, printed,
    scan::Format,
};
use crate::wording;

const FIRST_LOOK_BYTES: u64 = 32 * 1024;
const LONGEST_LOOK_BYTES: u64 = 2 * limits::ROW_BYTES as u64;
const MOST_LAYERS: usize = 4;

/// A file that is ready to scan.
pub struct Unpacked<S> {
    pub source: S,
    pub format: Format,
    pub numbering: Numbering,
    pub head: Head,
    /// Where the table ends, which is before any footer.
    pub end: u64,
    pub notices: Vec<Notice>,
}

impl<S: Source> Unpacked<S> {
    /// The whole table as delimited text.
    pub async fn all_text(&self) -> Result<Vec<u8>, Refusal> {
        match &self.format {
            Format::Delimited => self.source.read(0..self.end).await,
            #[cfg(feature = "tables")]
            Format::Parquet(parquet) => {
                let mut writer = super::containers::csv_writer(Vec::new());
                parquet.for_each_row(&self.source, None, |_, cells| _ = writer.write_record(cells)).await?;
                Ok(writer.into_inner().unwrap_or_default())
            }
        }
    }
}

/// Takes off containers until delimited text or Parquet is left, and finds the table in it.
pub async fn unpack<S: Source>(source: &S) -> Result<Unpacked<S>, Refusal> {
    let (mut source, mut numbering) = (source.clone(), Numbering::Lines);
    let (mut look, mut layers, mut may_be_print) = (FIRST_LOOK_BYTES, 0, true);
    let (bytes, tail, mut head) = loop {
        let size = source.size();
        let (bytes, tail) = futures::try_join!(
            source.read(0..look.min(size)),
            source.read(size.saturating_sub(footer::TAIL_BYTES)..size)
        )?;
        // What a table's reader writes is text, whatever its first cell looks like.
        let container = if numbering == Numbering::Lines { Container::sniff(&bytes)? } else { None };
        if may_be_print && numbering == Numbering::Lines && matches!(container, None | Some(Container::Json)) {
            may_be_print = false;
            printed::check_complete(&tail)?;
            if let Some(text) = (size <= look).then(|| printed::plain_text(&bytes)).flatten() {
                source = source.with_bytes(text?);
                continue;
            }
        }
        let container = match container {
            Some(container) => container,
            None => match Head::parse(&bytes, look >= size, look >= size.min(LONGEST_LOOK_BYTES))? {
                Some(head) if head.is_aligned && numbering == Numbering::Lines && layers < MOST_LAYERS => {
                    Container::Aligned
                }
                Some(head) => break (bytes, tail, head),
                None => {
                    look *= 8;
                    continue;
                }
            },
        };
        if layers == MOST_LAYERS {
            return Err(Refusal::new("The file is compressed many times over. Unpack it first."));
        }
        #[cfg(feature = "tables")]
        if container == Container::Parquet {
            let (parquet, head) = super::containers::Parquet::open(&source).await?;
            let (end, format) = (parquet.end(), Format::Parquet(parquet));
            return Ok(Unpacked { source, format, numbering: container.numbering(), head, end, notices: Vec::new() });
        }
        source = match in_parts(&source, container, &bytes).await {
            Some(contents) => contents,
            None => source.unpack(container, std::slice::from_ref(&source)).await?.remove(0),
        };
        (numbering, layers) = (container.numbering(), layers + 1);
    };

    let (footer_bytes, footer) = footer::find(&tail, &head);
    let end = source.size() - footer_bytes as u64;
    if end < bytes.len() as u64 {
        head = Head::parse(&bytes[..end as usize], true, true)?.unwrap_or(head);
    }
    if numbering != Numbering::Lines {
        head.first_row.line -= head.heading_breaks;
    }
    let title = (head.title_rows > 0).then(|| {
        format!("Left out: {} of titles or units above the rows.", wording::counted(head.title_rows, numbering.noun()))
    });
    let footer = (!footer.is_empty()).then(|| {
        format!(
            "Left out: {} under the table.",
            wording::list(footer.iter().rev().map(|line| wording::quoted(line)), 3)
        )
    });
    Ok(Unpacked {
        source,
        format: Format::Delimited,
        numbering,
        head,
        end,
        notices: title.into_iter().chain(footer).map(Notice::from).collect(),
    })
}
