//! The table of secrets that their shape gives away. Each row's examples are its test.

use super::rules::{self, Finder, Run};

pub struct Shape {
    /// What is looked for, in any case. The secret starts there or later.
    pub cues: &'static [&'static str],
    pub find: Finder,
    /// How far a secret runs on, if it is too long to be found at once.
    pub goes_on: Run,
    /// Each secret here is between `«` and `»`. In its place, `…` stands for 36 letters and digits.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is the row's test"))]
    pub examples: &'static [&'static str],
    /// These must stay as they are.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is the row's test"))]
    pub others: &'static [&'static str],
}

#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    Shape {
        cues: &["://"],
        find: rules::url_password, goes_on: Run::Word,
        examples: &["postgres://app:«p/a@ss1»@db:5432/app", "'redis://:«…»@cache'"],
        others: &["http://localhost:4873/@shop/kiln", "ssh://git@host:22/a", "https://app:${PASSWORD}@db", "https://a.example, b:c@d"],
    },
    Shape {
        cues: &["authorization"],
        find: rules::authorization, goes_on: Run::Word,
        examples: &["> Authorization: Bearer «a.b-c»", r#"{"authorization":"Basic «YTpi»"}"#, "Proxy-Authorization: «…»", r#"-H 'Authorization: Digest «user="a", response="b"»' x"#],
        others: &["authorization: string;", "Authorization: `Bearer ${token}`", r#""Authorization": "Bearer " + token"#, "Authorization: failed for user 7"],
    },
    Shape {
        cues: &["-----begin "],
        find: rules::private_key, goes_on: Run::Key,
        examples: &["«-----BEGIN RSA PRIVATE KEY-----\nweb | …\nweb | Ab==\nweb | -----END RSA PRIVATE KEY-----»\ndone", r"«-----BEGIN PRIVATE KEY-----\n…\n-----END PRIVATE KEY-----»\n", "«-----BEGIN OPENSSH PRIVATE KEY-----\n…\nAb==»\nkilled\n"],
        others: &["-----BEGIN CERTIFICATE-----\n…\n-----END CERTIFICATE-----", r#"pem.between("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----")"#],
    },
    Shape {
        cues: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_", "sk_live_", "sk_test_", "rk_live_", "whsec_"],
        find: rules::plain_token, goes_on: Run::Token,
        examples: &["https://«ghp_…»@example.com", r"\n«npm_…»", "\x1B[1m«sk_live_…»"],
        others: &["npm_package_devDependencies_typescript_eslint", "ghp_xxx", "hf_hub_download", "graphp_…"],
    },
    Shape {
        cues: &["github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "xapp-", "pypi-", "sk-", "AIza"],
        find: rules::dashed_token, goes_on: Run::Token,
        examples: &["key «sk-ant-api03-…_a-b».", "«xoxb-12-34-…»", "«AIza…»"],
        others: &["task-…", "sk-learn-compatible-estimator-checks", "pypi-publish-action-release", "aiza…"],
    },
    Shape {
        cues: &["AKIA", "ASIA"],
        find: rules::access_key, goes_on: Run::Token,
        examples: &["id «AKIA0123456789ABCDEF»,"],
        others: &["ASIA_PACIFIC_REGION_NAMES", "asia0123456789abcdef"],
    },
    Shape {
        cues: &["eyJ"],
        find: rules::web_token, goes_on: Run::Word,
        examples: &["jwt «eyJ….eyJ….a-_…» sent"],
        others: &["base64,eyJ…"],
    },
    Shape {
        cues: &["token", "secret", "password", "passwd", "passphrase", "_pass", "_pwd", "credentials", "apikey", "api_key", "api-key", "access_key", "private_key", "secret_key", "signing_key", "encryption_key", "master_key", "_auth"],
        find: rules::named_value, goes_on: Run::Word,
        examples: &["DEPLOY_TOKEN=«a&b;c» make", "export DB_PASSWORD_PROD='«two words»'", "--api-key=«abcd»", r#"["TOKEN='«abcd»","it's"]"#, "['PASSWORD=«it's-me»']", "/login?password=«open»&next=1", r#"["SECRET=«…»","PASSWD=\"«a b c»\"\n"]"#, "//registry/:_authToken=«…»"],
        others: &["MAX_TOKENS=4096", "const token = lexer.next();", "login(password=password, token=self.token)", "TOKEN_FILE=/run/token", "TOKEN=$CI_TOKEN", "SECRET=[secure]", "USE_TOKEN=false", "token=>token.kind", "token==other", r#"["TOKEN=","other"]"#, "BY_PASS_RATE=0.95", "PublicKeyToken=b77a5c56", "let token=state?.token"],
    },
];

#[cfg(test)]
mod tests {
    use super::super::tests::redacted;
    use super::SHAPES;

    #[test]
    fn each_example_loses_its_secrets_alone_and_each_other_text_stays() {
        let filled = |text: &str| text.replace('…', &"Zq7x".repeat(9));
        for shape in SHAPES {
            assert!(!shape.examples.is_empty() && !shape.others.is_empty(), "{:?} has no test", shape.cues);
            for example in shape.examples.iter().chain(shape.others).map(|example| filled(example)) {
                let parts = example.split(['«', '»']).zip([false, true].into_iter().cycle());
                let expected =
                    String::from_iter(parts.map(|(part, is_secret)| if is_secret { "[redacted]" } else { part }));
                for line_end in ["", "\n", "\r\n"] {
                    assert_eq!(
                        redacted(&(example.replace(['«', '»'], "") + line_end), &[]),
                        expected.clone() + line_end
                    );
                }
            }
        }
    }
}
