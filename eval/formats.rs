//! Recordings of every format, and what each is taken for.

use crate::corpus::Result;
use crate::{options_for, own_set};
use chain_handoff::{Content, Output, cut};
use std::fs;

pub struct Recording {
    pub name: String,
    pub format: String,
    pub bytes: Vec<u8>,
}

/// The files in `eval/formats`, each in the folder of its format, and the logs of the corpus.
pub fn load() -> Result<Vec<Recording>> {
    let mut folders = fs::read_dir(own_set("formats"))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.push(own_set("corpus"));
    let mut recordings = Vec::new();
    for folder in folders {
        let format = folder.file_name().unwrap_or_default().to_string_lossy().replace("corpus", "log");
        for file in fs::read_dir(&folder)? {
            let (path, format) = (file?.path(), format.clone());
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            recordings.extend((name != "labels.json").then_some(Recording { name, format, bytes: fs::read(path)? }));
        }
    }
    recordings.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(recordings)
}

/// The name of the format that `keep: "auto"` reports.
pub fn taken_for(bytes: &Vec<u8>) -> &'static str {
    let composed = cut(Output::Whole(Content::Bytes(bytes)), options_for(512), None).expect("sound options");
    composed.inputs[0].format.expect("it has to be cut").name()
}
