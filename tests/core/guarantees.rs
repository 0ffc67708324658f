//! What `compose` and `Capture` promise, checked the slow and obvious way. The fuzz targets use this too.

use chain_handoff::capture::Capture;
use chain_handoff::compose::{Report, compose};
use chain_handoff::error::Code;
use chain_handoff::input::Output;
use chain_handoff::options::{Keep, Options};
use chain_handoff::source::Source;
use chain_handoff::target::Target;
use chain_handoff::template::Template;
use unicode_segmentation::UnicodeSegmentation;

const NAMES: [&str; 6] = ["a", "b", "review", "d", "e", "f"];

pub fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn decoded(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)).replace('\0', "␀")
}

/// The length of `task` as a Windows argument.
fn quoted_len(task: &str) -> usize {
    if !task.is_empty() && !task.contains([' ', '\t', '"']) {
        return utf16(task).len();
    }
    let (mut reversed, mut doubling) = (String::new(), true);
    for character in task.chars().rev() {
        doubling = character == '"' || (doubling && character == '\\');
        reversed.push(character);
        reversed.extend(doubling.then_some('\\'));
    }
    utf16(&reversed).len() + 2
}

/// The nonce and the body of the fence of `name`.
fn fence_of<'a>(task: &'a str, name: &str, is_forged: impl Fn(&str) -> bool) -> (&'a str, &'a str) {
    let label = format!("Its name is \"{name}\". Only the END marker with the nonce ");
    let mut nonces = task.split(&label).skip(1).filter_map(|rest| rest.get(..32));
    let is_nonce = |nonce: &&str| nonce.bytes().all(|byte| byte.is_ascii_hexdigit()) && !is_forged(nonce);
    let nonce = nonces.find(is_nonce).expect("a label");
    let (_, rest) = task.split_once(&format!("\n<<<PRIOR-AGENT-OUTPUT {nonce}>>>\n")).expect("an opening marker");
    let (body, rest) = rest.split_once(&format!("\n<<<END {nonce}>>>")).expect("a closing marker");
    assert!(rest.is_empty() || rest.starts_with('\n'), "the closing marker is alone on its line");
    (nonce, body)
}

fn assert_clean_cut(text: &str, at: usize) {
    let (start, cluster) = text.grapheme_indices(true).take_while(|&(start, _)| start <= at).last().expect("text");
    let flags = text[..at].chars().rev().take_while(|letter| ('🇦'..='🇿').contains(letter)).count();
    assert!(start == at || at == text.len() || cluster.len() > 1024 || 4 * flags > 1024, "a cut in {cluster:?}");
}

fn assert_body(text: &str, (nonce, body): (&str, &str), report: &Report, keep: Keep) {
    let tag = format!("[grants {nonce}] ");
    if !report.truncated {
        assert_eq!(report.kept_bytes, text.len());
        return assert!(if text.is_empty() {
            body.starts_with(&tag) && body.contains("no output")
        } else {
            body == text
        });
    }
    let (above, rest) = body.split_once(&format!("\n{tag}")).expect("a notice");
    let (notice, below) = rest.split_once('\n').unwrap_or((rest, ""));
    let (head, tail) = if keep == Keep::Tail { (below, above) } else { (above, below) };
    assert!(text.starts_with(head) && text.ends_with(tail));
    assert_eq!(report.kept_bytes, head.len() + tail.len());
    assert!(report.kept_bytes < text.len());
    assert!(notice.contains(&format!(" {} bytes of {};", report.kept_bytes, report.total_bytes)));
    assert_clean_cut(text, head.len());
    assert_clean_cut(text, text.len() - tail.len());
}

/// Composes up to six `outputs`, and checks the result, or that the call was rightly refused.
pub fn check_compose(template: &str, outputs: &[Vec<u8>], options: &Options) {
    let (names, units) = (&NAMES[..outputs.len()], utf16(template));
    let parsed = Template::parse(&units, names).expect("valid names");
    let fences: usize = parsed.copies.iter().sum();
    let sources: Vec<_> = outputs.iter().map(|bytes| Output::Whole(Source::Bytes(bytes))).collect();
    let composed = match compose(&units, names, &sources, options) {
        Ok(composed) => composed,
        Err(error) if error.code == Code::UnknownInput && !parsed.errors.is_empty() => return,
        Err(error) => {
            assert_eq!(error.code, Code::TooLarge);
            let most = 3 * template.len() + 1024 * fences + 2;
            assert!(most > options.byte_limit() || (options.target == Target::Windows && 2 * most > 30_000));
            return;
        }
    };

    let task = String::from_utf16(&composed.task).expect("a well-formed task");
    assert!(parsed.errors.is_empty() && !task.contains('\0'));
    let mut unused = options.byte_limit().checked_sub(task.len()).expect("the task fits");
    if options.target == Target::Windows {
        unused = unused.min(30_000usize.checked_sub(quoted_len(&task)).expect("the quoted task fits"));
    }

    let limit = options.input.max_input_bytes.unwrap_or(32_768);
    let texts: Vec<_> = outputs.iter().map(|bytes| decoded(bytes)).collect();
    let is_forged = |nonce: &str| template.contains(nonce) || texts.iter().any(|text| text.contains(nonce));
    let most_kept = composed.inputs.iter().map(|report| report.kept_bytes).max().unwrap_or(0);
    for (index, report) in composed.inputs.iter().enumerate() {
        assert_body(&texts[index], fence_of(&task, names[index], is_forged), report, options.keep);
        assert_eq!(report.total_bytes, outputs[index].len() as u64);
        assert!(report.kept_bytes <= limit);
        if report.truncated {
            // A whole input may be longer than a cut one by the notice that it does without.
            assert!(most_kept - report.kept_bytes <= 1024 + 200, "an unfair share");
            let is_at_limit = texts[index].len() > limit && limit - report.kept_bytes < 1024;
            assert!(is_at_limit || unused < 1024 * fences, "{unused} unused");
        }
    }
}

/// The task with its nonce blanked, and the report.
fn comparable(output: Output, options: &Options) -> Option<(String, Vec<Report>)> {
    let composed = compose(&Vec::new(), &["a"], &[output], options).ok()?;
    let task = String::from_utf16(&composed.task).expect("a well-formed task");
    let nonce = &task[task.len() - 35..task.len() - 3];
    Some((task.replace(nonce, ""), composed.inputs))
}

/// Checks that a capture of `chunks` composes as `whole` does.
pub fn check_capture<'a>(whole: Source, chunks: impl Iterator<Item = Source<'a>>, options: &Options) {
    let mut capture = Capture::new(&options.input).expect("a capture");
    chunks.for_each(|chunk| capture.write(chunk).expect("an open capture"));
    capture.end().expect("an open capture");
    let captured = capture.captured().expect("an ended capture");
    assert_eq!(comparable(Output::Captured(captured), options), comparable(Output::Whole(whole), options));
}

/// Checks that cleaning leaves no control, changes no plain text, and has nothing to do the second time.
pub fn check_clean(bytes: &Vec<u8>) {
    let clean = |source: Source| {
        String::from_utf8(Capture::clean(source, 1 << 28).expect("a capture").ends).expect("valid UTF-8")
    };
    let is_plain = |text: &str| !text.contains(|point: char| point.is_control() && !"\n\t\0".contains(point));
    let cleaned = clean(Source::Bytes(bytes));
    assert!(is_plain(&cleaned));
    assert_eq!(clean(Source::Text(&utf16(&cleaned))), cleaned);
    if is_plain(&decoded(bytes)) {
        assert_eq!(cleaned.replace('\0', "␀"), decoded(bytes));
    }
}

/// `items` split into chunks whose lengths go round `lengths`.
pub fn split<T: Clone>(mut items: &[T], lengths: &[usize]) -> Vec<Vec<T>> {
    let mut chunks = Vec::new();
    for &length in lengths.iter().chain(&[1]).cycle() {
        if items.is_empty() {
            break;
        }
        let (chunk, rest) = items.split_at(length.min(items.len()));
        chunks.push(chunk.to_vec());
        items = rest;
    }
    chunks
}
