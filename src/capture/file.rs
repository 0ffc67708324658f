//! Makes the finished text of a whole output again, for its file or for the numbers of its lines.

use crate::error::Result;
use crate::options::Settings;
use crate::stream::{Findings, Next, Pipeline};
use crate::text::Content;
use crate::text::content::{Encoder, Sink};
use crate::text::decode::Decoder;

/// Passes to `sink` what the file of a whole output holds: its bytes, or with `redact` its finished text, as a capture's
/// file would. Returns what the stages found, if they ran.
pub fn write_file(content: Content, settings: &Settings, sink: Sink) -> Result<Option<Findings>> {
    if settings.redact.is_some() {
        return run_stages(content, settings, &mut |passage| sink(passage.text.as_bytes())).map(Some);
    }
    let mut encoder = Encoder::default();
    encoder.write(content, sink)?;
    encoder.finish(sink)?;
    Ok(None)
}

/// Passes all of `content` through the stages of `settings`, and on to `finished`.
pub fn run_stages(content: Content, settings: &Settings, finished: Next) -> Result<Findings> {
    let mut encoder = Encoder::default();
    let mut decoder = Decoder::default();
    let mut pipeline = Pipeline::new(settings.stages(settings.redactor()));
    let is_bytes = matches!(content, Content::Bytes(_));
    let decoded = &mut |bytes: &[u8]| pipeline.write(bytes, finished);
    let encoded =
        &mut |bytes: &[u8]| if is_bytes { decoder.write(bytes, decoded) } else { decoder.write_text(bytes, decoded) };
    encoder.write(content, encoded)?;
    encoder.finish(encoded)?;
    decoder.flush(decoded)?;
    pipeline.finish(finished)?;
    Ok(pipeline.findings(is_bytes))
}
