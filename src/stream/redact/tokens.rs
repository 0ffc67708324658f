//! Tokens that say what they are: those with a vendor's prefix, and JSON Web Tokens.

use super::Found;
use super::cursor::{Cursor, is_in_token};
use super::look::{is_placeholder, is_random};
use crate::text::runs::run;

/// Case matters in these.
#[rustfmt::skip]
pub const PREFIXES: &[&str] = &[
    // GitHub, GitLab, Atlassian, and services that build and deploy
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
    "glpat-", "gloas-", "gldt-", "glrt-", "glrtr-", "glcbt-", "glptt-", "glft-", "glimt-", "glagent-", "glwt-",
    "glsoat-", "glffct-", "ATATT", "ATCTT", "CCIPAT_", "bkua_", "pul-", "nfp_", "vcp_", "vck_", "HRKU-",
    "fm1a_", "fm1r_", "fm2_", "fo1_",
    // Registries
    "npm_", "pypi-", "rubygems_", "dckr_pat_", "dckr_oat_",
    // Clouds and stores of secrets
    "AIza", "ya29.", "GOCSPX-", "ABSK", "bedrock-api-key-", "dop_v1_", "doo_v1_", "dor_v1_", "cfut_", "cfat_", "dapi",
    "sbp_", "sb_secret_", "hvs.", "hvb.", "hvr.", "dp.pt.", "dp.st.", "tskey-", "AGE-SECRET-KEY-",
    // Models
    "sk-", "hf_", "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "lsv2_",
    // Payments and shops
    "sk_live_", "sk_test_", "sk_org_", "rk_live_", "rk_test_", "whsec_", "sq0atp-", "sq0csp-", "shpat_", "shpca_",
    "shppa_", "shpss_",
    // Messages, monitoring and planning
    "xoxb-", "xoxp-", "xoxa-", "xoxc-", "xoxr-", "xoxs-", "xoxe-", "xoxe.", "xapp-", "xwfp-", "SG.", "glsa_", "glc_",
    "sntrys_", "sntryu_", "lin_api_", "ntn_", "figd_", "PMAK-",
];

/// The least that follows the prefix of a token.
const MIN_BODY_BYTES: usize = 20;

fn starts_here(cue: Cursor, prefix: &str) -> bool {
    cue.rest().starts_with(prefix.as_bytes()) && cue.starts_word()
}

/// The size of the token that starts `text`.
fn token_len(text: &[u8]) -> usize {
    let mut len = run(text, is_in_token);
    while let Some(more) = part_after_dot(&text[len..]).or_else(|| part_after_sign(&text[len..])) {
        len += more;
    }
    len + run(&text[len..], |byte| byte == b'=').min(2)
}

/// The size of a dot and a further part of a token. A dot before a word ends the token.
fn part_after_dot(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b".")?;
    let part = &rest[..run(rest, is_in_token)];
    (!part.iter().all(u8::is_ascii_lowercase)).then_some(1 + part.len())
}

/// The size of the signs of base64 that start `text`, and of the part of a token after them. They may be escaped for
/// JSON or a URL. A slash before a last plain word starts a path.
fn part_after_sign(text: &[u8]) -> Option<usize> {
    let mut cursor = Cursor { text, at: 0 };
    while cursor.take_sign(b'+') || cursor.take_sign(b'/') {}
    // Base64 may be followed by more, as in `eyJ9==_Zq7x`.
    let padding = run(text, |byte| byte == b'=');
    let signs = if padding <= 2 && text.get(padding) == Some(&b'_') { padding } else { cursor.at };
    let (part, after) = text[signs..].split_at(run(&text[signs..], is_in_token));
    let is_word = part.len() > 2 && part.iter().all(u8::is_ascii_lowercase);
    let goes_on = after.starts_with(b"+") || after.starts_with(b"=") || after.starts_with(b"/");
    let is_path = text.starts_with(b"/") && is_word && !goes_on;
    (signs > 0 && !is_path).then_some(signs + part.len())
}

/// A vendor's prefix, and then what is no name made of words.
pub fn prefixed(cue: Cursor, prefix: &'static str, found: &mut Found) -> Option<()> {
    let body = starts_here(cue, prefix).then(|| cue.after(prefix.len()))?;
    let sample = &body.rest()[..token_len(body.sampled().rest())];
    let is_generated = |part: &[u8]| part.len() >= 10 && is_random(part) && !is_placeholder(part);
    // The name of an algorithm has digits too, but only in short parts and among small letters.
    let is_name =
        !sample.iter().any(u8::is_ascii_uppercase) && sample.split(|&byte| byte == b'-').all(|part| part.len() < 8);
    let is_secret = sample.len() >= MIN_BODY_BYTES
        && !is_name
        && !is_placeholder(sample)
        && (is_random(sample) || sample.split(|byte| !byte.is_ascii_alphanumeric()).any(is_generated));
    found.add(cue, is_secret.then(|| &cue.rest()[..prefix.len() + token_len(body.rest())])?)
}

/// The ID of an access key of AWS, which has a fixed length.
pub fn access_key(cue: Cursor, prefix: &'static str, found: &mut Found) -> Option<()> {
    let key = { cue }.take_while(|byte| byte.is_ascii_alphanumeric());
    let is_secret = starts_here(cue, prefix) && key.len() == 20 && !key.iter().any(u8::is_ascii_lowercase);
    found.add(cue, is_secret.then_some(key)?)
}

/// Three or more parts with dots between them, of which the first is JSON in base64.
pub fn web_token(cue: Cursor, prefix: &'static str, found: &mut Found) -> Option<()> {
    let text = starts_here(cue, prefix).then(|| cue.rest())?;
    // Stopping where another could start keeps the time linear.
    let ends_header =
        |at: &usize| !is_in_token(text[*at]) || matches!(text[*at..], [b'-' | b'_', b'e', b'y', b'J', ..]);
    let header = (0..text.len()).find(ends_header).filter(|&len| len >= 10 && text[len] == b'.')?;
    let (mut len, mut parts) = (header, 1);
    while parts < 5 && matches!(text[len..], [b'.', next, ..] if is_in_token(next) || next == b'.') {
        len += 1 + run(&text[len + 1..], is_in_token);
        while let Some(more) = part_after_sign(&text[len..]) {
            len += more;
        }
        parts += 1;
    }
    let is_secret = text[header..].starts_with(b".eyJ") || (parts >= 3 && len - header >= MIN_BODY_BYTES);
    found.add(cue, is_secret.then_some(&text[..len])?)
}
