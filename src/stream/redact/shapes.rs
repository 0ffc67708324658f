//! The table of secrets that their shape gives away. Each row's examples are its test.

use super::cursor::Cursor;
use super::{Found, headers, logins, named, names, private_key, tokens, urls};
use crate::text::sieve::{Sieve, key_of};
use std::ops::Range;
use std::sync::LazyLock;

pub struct Shape {
    /// What is looked for, in any case. A secret starts there or later.
    cues: &'static [&'static str],
    /// Adds the secrets at one cue, which it is given as the table spells it. Its result only lets it use `?`.
    pub find: fn(Cursor, &'static str, &mut Found) -> Option<()>,
    /// Whether a secret goes on over several lines, as against being one word.
    has_lines: bool,
    /// Each secret here is between `«` and `»`. In its place, `…` stands for 36 letters and digits.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is the row's test"))]
    examples: &'static [&'static str],
    /// These must stay as they are.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is the row's test"))]
    others: &'static [&'static str],
}

impl Shape {
    /// Adds the rest of a secret that had been followed up to `cursor`.
    pub fn follow(&self, cursor: Cursor, found: &mut Found) {
        // It overlaps the part before it, so that they count as one.
        let start = cursor.at - 1;
        if self.has_lines {
            found.read_to = private_key::lines(start, cursor, true, found).0;
        } else {
            found.read_to = cursor.at + cursor.word(b"").len();
            found.secrets.push(start..found.read_to);
        }
    }
}

/// Each cue that starts in a `part` of `text`, in order, with its spelling in the table and its shape.
pub fn cues_in(text: &[u8], part: Range<usize>) -> impl Iterator<Item = (Cursor<'_>, &'static str, &'static Shape)> {
    static CUES: LazyLock<Sieve<(&str, usize)>> = LazyLock::new(|| {
        let mut entries = Vec::new();
        for (cue, row) in
            SHAPES.iter().enumerate().flat_map(|(row, shape)| shape.cues.iter().map(move |&cue| (cue, row)))
        {
            // A key has four bytes, so a shorter cue has one for each byte that can follow. No letter follows a word.
            let is_word = cue.bytes().all(|byte| byte.is_ascii_lowercase());
            let fourths =
                (0..=if cue.len() < 4 { u8::MAX } else { 0 }).filter(|byte| !(is_word && byte.is_ascii_alphabetic()));
            entries.extend(fourths.map(|fourth| (key_of(&[cue.as_bytes(), &[fourth]].concat()), (cue, row))));
        }
        Sieve::new(entries, u32::from_le_bytes([b'a' - b'A'; 4]))
    });
    let hits = CUES.hits(&text[part.start..text.len().min(part.end + 3)]);
    hits.filter_map(move |(offset, (cue, row))| {
        let at = part.start + offset;
        let is_there = at < part.end && text[at..].get(..cue.len())?.eq_ignore_ascii_case(cue.as_bytes());
        is_there.then_some((Cursor { text, at }, cue, &SHAPES[row]))
    })
}

/// Base64 of a secret. It has no cue, so `encoded.rs` finds it.
pub static ENCODED: Shape = Shape { cues: &[], find: |_, _, _| None, has_lines: false, examples: &[], others: &[] };

#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    Shape {
        cues: names::WORDS, find: named::named_value, has_lines: false,
        examples: &[
            // The environment, flags and queries
            "DEPLOY_TOKEN=«a&b;c» make", "export DB_PASSWORD_PROD='«two words»'", "PGPASSWORD=«ab\"…»", "STRIPE_KEY=«…»", "FORGE_PAT=«…»",
            "--api-key=«abcd»", "deploy --token «…» --fast", "login --password «swordfish» --user bot", r#"["--token","«…»"]"#, "ENV API_KEY «…»",
            "/login?password=«open»&next=1", "/blob?sv=1&sig=«…%3D»&sp=r", "//registry/:_authToken=«…»", "${DB_PASSWORD:-«hunter2»}",
            // Files of settings
            "  password: «swordfish»", "  - POSTGRES_PASSWORD: «p@ss(w0rd» # old", "db.password=«myplainwords»", "password = «swordfish»", "aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»", "secret_key = \"«two words»\"",
            "- name: DB_PASSWORD\n  value: «swordfish»", "api_key: >-\n  «…»", "<password>«swordfish»</password>", r#"<add key="ApiKey" value="«…»"/>"#, "machine shop login bot password «…»",
            "     7\tpassword = «swordfish»", "app.ini:7:password = «swordfish»", "web-1  | password: «swordfish»", "java -Dapi.key=«…» -jar shop.jar", "token <- \"«…»\"",
            // JSON, and inside it
            r#"{"apiKey":"«…»","password":"«a\"b c»"}"#, r#"{"body":"{\"secret\": \"«a\\\"b c»\"}"}"#, r#"["TOKEN\u003d«…»"]"#, "{&quot;token&quot;:&quot;«…»&quot;}",
            r#"["TOKEN='«abcd»","it's"]"#, "['PASSWORD=«it's-me»']", r#"["SECRET=«…»","PASSWD=\"«a b c»\"\n"]"#, r#"{"name":"X-Api-Key","value":"«…»"}"#,
            // What programs print
            "Server=db;Password=«Correct&Horse,1»;Encrypt=true", "host=db password=«swordfish» port=5", "{User:bot Password:«swordfish»}", "User(name=bot, password=«hunter2»)",
            r#"Login { token: Some("«…»") }"#, "[password] => «hunter2»", r#"{:api_key=>"«abc123»"}"#, "API key: «…»", "**Token:** «…»", "| token | «…» |", "api_key: «Qx7!mZ#r2^LkW9»", "invalid token «…»",
            // Literals in code
            r#"const TOKEN: &str = "«…»";"#, "const secret =\n  '«…»';", r#"env["API_KEY"] = "«…»""#, r#"connect(password="«swordfish»")"#,
            // A name in one field, and its value in another
            r#"{"db_password":{"sensitive":true,"type":"string","value":"«Summer2031»"}}"#, "variable \"api_key\" {\n  description = \"Its key (see above)\"\n  default = \"«…»\"\n}", "db_password:\n  type: string\n  value: «hunter22»",
            r#"{"Name":"/shop/db_password","Type":"SecureString","Value":"«…»"}"#, r#"{"ParameterKey":"DbPassword","ParameterValue":"«hunter2»"}"#, "Name  : API_TOKEN\nValue : «…»", "<name>db.password</name>\n<value>«hunter2»</value>", r#""{\"key\":\"API_TOKEN\",\"value\":\"«…»\"}""#,
            // Changes
            r#"  ~ password = "«hunter2»" -> "«hunter3»""#, r#"  ~ token = null -> "«…»""#, r#"password: "" => "«swordfish»""#, "API_KEY: «…» → «…»", "-password: «hunter2»\n+password: «hunter3»", "password: [-«hunter2»-]{+«hunter3»+}",
            // Only a blank or a comma
            "machine shop login bot password «swordfish»", "machine shop\n  password «Summer2031!»", "ALTER ROLE bot WITH PASSWORD '«swordfish»';", "SET x = PASSWORD('«hunter22»');", "define( 'DB_PASSWORD', '«swordfish»' );",
            r#"setProperty("db.password", "«hunter22»")"#, "ENV DB_PASSWORD «swordfish»", "requirepass «hunter22»", "username admin password «Summer2031!» level 7", r#"<entry key="db.password">«hunter22»</entry>"#, "DB_PASSWORD,«Summer2031!»", "DB_PASSWORD\t«Summer2031!»",
            // Short names, schemes and colours
            "psk=\"«two words»\"", "PresharedKey = «…=»", r#"FLY_API_TOKEN="FlyV1 «…,…»""#, r"\u001b[1mDB_PASSWORD\u001b[0m=«swordfish»\n", r#"\u001b[34;1m\"token\"\u001b[0m\u001b[1m: \u001b[32m\"«…»\"\u001b[0m"#, "\x1B[36mpassword=\x1B[0m«hunter2»\x1B[0m",
            // Headers
            "> Authorization: Bearer «a.b-c7»", r#"{"authorization":"Basic «YTpi»"}"#, "Proxy-Authorization: «…»", "Authorization: Sigil «…»", "map[Authorization:[Bearer «…»]]", "(b'x-api-key', b'«…»')",
            r#"-H 'Authorization: Digest «user="a", response="b"»' x"#, "Cookie: lang=en; a=«…»; b=«…»", "Set-Cookie: sid=«…»; Path=/; Expires=Wed, 21 Oct",
        ],
        others: &[
            // Code
            "const token = lexer.next();", "login(password=password, token=self.token)", r#"API_KEY=os.getenv("API_KEY")"#, "const PASSWORD=process.env.DB_PASS;", "token = base64Token",
            "token=>token.kind", "token==other", "let token=state?.token", "var TOKEN=e,n=t.a1||t.b2", "    password = candidate", "{\n  password: candidate\n}", "  password: SecretStr", "  password: string",
            r#"type = isShown ? "password" : "plain";"#, r#"log("password: " + password + "!")"#, "u='?token='+a1b2c3+'&x'", r#"{ token: "keyword.operator.x86" }"#, r#"const API_KEY = "x-api-key";"#, r#"["TOKEN=","other"]"#,
            r#"password = getpass("Again: ")"#, "authorization: string;", "Authorization: `Bearer ${token}`", r#""Authorization": "Bearer " + token"#, "  Token = 16777216,", "#define CKA_TOKEN 0x00000001UL", "PrivateKey: rsa2048PrivateKey,", "t===\"a\"?token=rawText:u", r#"{"password":"contrase\u00F1a nueva"}"#,
            // Placeholders and prose
            "TOKEN=$CI_TOKEN", "SECRET=[secure]", "token: ${{ secrets.DEPLOY_TOKEN }}", "API_KEY=your-key-here", "Authorization: Bearer YOUR_TOKEN", "Authorization: failed for user 7",
            r#"{"password":"Enter your password"}"#, r#"{"password":"Passwort"}"#, "invalid token: expected a name", "  --token TOKEN   the token to use", "use --password instead of it", "--- PASS: TestSha1a2b3c4d",
            "the password has 12 characters", "- name: DB_PASSWORD\n  valueFrom: {key: db}\n- name: PORT\n  value: 5432abc", r#"[{"name":"token"},{"value":"…"}]"#, "password: {\n  default: \"Passwort\"\n}", "id,password,address1", r#"write("native_password", "latin1")"#, "class Login:\n    password: Hashable", "password = x => candidate", "def sign(token: Any) -> SigV4Auth:",
            // Settings about a secret, and other keys
            "MAX_TOKENS=4096", "TOKEN_EXPIRY=3600000", "TOKEN_FILE=/run/token", "USE_TOKEN=false", "BY_PASS_RATE=0.95", "SECRET_SCANNING=enabled", "CREDENTIALS=/etc/shop/key.json", "PWD=/home/bot",
            "PublicKeyToken=b77a5c56", "nextPageToken: …", "CACHE_KEY=…", "key: …", "secret_id = …", r#""auth-token": "^5.0.2""#,
        ],
    },
    Shape {
        cues: &["pw=", "pw:", "pw ", "pw\"", "pw'", "pw\\"], find: |cue, _, found| named::named_value(cue, "pw", found), has_lines: false,
        examples: &["DB_PW=«swordfish»", "rootpw «hunter22»", r#"{"pw":"«…»"}"#],
        others: &["pw = getpwnam(name)", "pw: width", "ipw=…"],
    },
    Shape {
        cues: &["identified "], find: logins::in_sql, has_lines: false,
        examples: &["CREATE USER bot IDENTIFIED BY '«swordfish»';", "alter user bot identified with sha256_password by '«a b c»'", "CREATE USER bot IDENTIFIED BY «Summer2031»;"],
        others: &["it is identified by 'name' alone", "IDENTIFIED BY '${PASSWORD}'", "identified by sha256sum"],
    },
    Shape {
        cues: &["set password for "], find: logins::for_sql_user, has_lines: false,
        examples: &["SET PASSWORD FOR 'bot'@'%' = '«swordfish»';"],
        others: &["set password for the user 'bot'", "SET PASSWORD FOR bot = '${PASSWORD}'"],
    },
    Shape {
        cues: &["/key/", "/apikey/"], find: urls::after_key, has_lines: false,
        examples: &["https://hub.example/trigger/deploy/with/key/«…»", "https://api.example/apikey/«…»/orders"],
        others: &["https://keys.example/key/0123456789ABCDEF0123456789ABCDEF", "cache/key/…"],
    },
    Shape {
        cues: &["hook"], find: urls::of_webhook, has_lines: false,
        examples: &["https://hooks.chat.example/«services/T01/B02/…».", "POST /api/webhooks/«1234567890123456789/…-…»?wait=1", r#""WEBHOOK_URL": "https:\/\/chat.example\/«in\/…»""#],
        others: &["https://git.example/a/webhooks/commit/…", "dist/hooks/….js", "/react-hook-form/…"],
    },
    Shape {
        cues: &[":AA", "%3AAA"], find: urls::of_bot, has_lines: false,
        examples: &["/bot7012345678:«AAZq7xZq7xZq7xZq7xZq7xZq7xZq7xZq7xa»/getUpdates"],
        others: &["00:11:22:AA:BB:CC", "12345678:AA…"],
    },
    Shape {
        cues: &["bearer "], find: headers::after_scheme, has_lines: false,
        examples: &["sent Bearer «…»,"],
        others: &["the bearer of bad news"],
    },
    Shape {
        cues: &["://", r":\/", r":\\/", "%3A%2F"], find: logins::in_url, has_lines: false,
        examples: &[
            "postgres://app:«p/a@ss1»@db:5432/app", "'redis://:«…»@cache'", "https://«…»@git.example", "https://«…»:x-oauth-basic@git.example", r"postgres:\/\/app:«abc»@db",
            "postgres://app:«12345#…»@db", "smtp://bot@shop.example:«swordfish»@mail", "?to=https%3A%2F%2Fapp%3A«swordfish»%40db",
        ],
        others: &[
            "http://localhost:4873/@shop/kiln", "http://localhost:80/u?to=a@b.example", "ssh://git@host:22/a", "https://app:${PASSWORD}@db", "https://a.example, b:c@d",
            "docker://nginx:1.25@sha256:abcd", "mysql://user:password@host",
        ],
    },
    Shape {
        cues: &[" -u", "-user"], find: logins::after_user_flag, has_lines: false,
        examples: &["curl -u bot:«hunter2» shop.example", "curl --proxy-user 'bot:«…»'"],
        others: &["docker run -u 1000:1000 --user www-data:www-data -p 8080:80"],
    },
    Shape {
        cues: &[" -p"], find: logins::after_password_flag, has_lines: false,
        examples: &["mysql -p«…» shop", "mysqldump -ubot -p«summer2031» shop"],
        others: &["git log -p 3f9a1b2c4d5e", "mkdir -p /tmp/…", "docker run -u bot -p8080:80", "find . -user bot -print0"],
    },
    Shape {
        cues: &[private_key::BEGIN], find: private_key::block, has_lines: true,
        examples: &[
            "«-----BEGIN RSA PRIVATE KEY-----\nweb | …\nweb | Ab==\nweb | -----END RSA PRIVATE KEY-----»\ndone", r"«-----BEGIN PRIVATE KEY-----\n…\/…\n-----END PRIVATE KEY-----»\n",
            "«-----BEGIN OPENSSH PRIVATE KEY-----\n…\nAb==»\nkilled\n", "«-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n…\n-----END RSA PRIVATE KEY-----»",
            "[\"-----BEGIN PRIVATE KEY-----\",\n \"«…»\",\n \"«Ab==»\",\n \"-----END PRIVATE KEY-----\"]", r#"["-----BEGIN PRIVATE KEY-----","«…»","«Ab==»","-----END PRIVATE KEY-----"]"#,
        ],
        others: &[
            "-----BEGIN CERTIFICATE-----\n…\n-----END CERTIFICATE-----", r#"pem.between("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----")"#,
            "no -----BEGIN PRIVATE KEY-----\n  at load (/home/runner/work/shop/shop/src/auth/keys.js:3:1)", "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        ],
    },
    Shape {
        cues: tokens::PREFIXES, find: tokens::prefixed, has_lines: false,
        examples: &["«ghp_…».json", r"\n«npm_…»", "\x1B[1m«sk_live_…»", "key «sk-ant-api03-…_a-b».", "«xoxb-12-34-…»", "«ghs_15368_eyJ….eyJ….…»", "«glpat-….01.1a2b3c4d5»",
            "«whsec_+…/ab+…=» sent", "«sntrys_eyJ…==_…/a»", r"«whsec_…\/…%2B…»", "/«sk-…»/models"],
        others: &["npm_package_devDependencies_typescript_eslint", "ghp_xxxxxxxxxxxxxxxxxxxxxxxx", "hf_hub_download", "graphp_…", "task-…", "sk-learn-compatible-estimator-checks", "aiza…", "sk-ssh-ed25519-cert-v01@openssh.com"],
    },
    Shape {
        cues: &["AKIA", "ASIA"], find: tokens::access_key, has_lines: false,
        examples: &["id «AKIA0123456789ABCDEF»,"],
        others: &["ASIA_PACIFIC_REGION_NAMES", "asia0123456789abcdef"],
    },
    Shape {
        cues: &["eyJ"], find: tokens::web_token, has_lines: false,
        examples: &["jwt «eyJ….eyJ….a-_…» sent", "kiln_7_«eyJ….eyJ….…».", "«eyJ…..….….…»"],
        others: &["base64,eyJ…"],
    },
];

#[cfg(test)]
mod tests {
    use super::super::tests::redacted;
    use super::SHAPES;
    use base64::prelude::{BASE64_STANDARD, Engine};

    #[test]
    fn base64_goes_if_what_it_encodes_has_a_secret() {
        let url = BASE64_STANDARD.encode("postgres://app:swordfish@db/shop");
        let twice = BASE64_STANDARD.encode(&url);
        let file = BASE64_STANDARD.encode(format!("{}password: hunter2\n", "glaze: amber\n".repeat(20)));
        let in_lines = Vec::from_iter(file.as_bytes().chunks(76).map(String::from_utf8_lossy)).join("\n  ");
        for block in [url, twice, in_lines] {
            assert_eq!(redacted(&format!("a: {block}\nb: c\\n{block}"), &[]), "a: [redacted]\nb: c\\n[redacted]");
        }
        let harmless = BASE64_STANDARD.encode("postgres://db.example/shop");
        assert_eq!(redacted(&harmless, &[]), harmless);
    }

    #[test]
    fn each_example_loses_its_secrets_alone_and_each_other_text_stays() {
        let mut wrong = Vec::new();
        for shape in SHAPES {
            assert!(!shape.examples.is_empty() && !shape.others.is_empty(), "{:?} has no test", shape.cues);
            for example in shape.examples.iter().chain(shape.others).map(|text| text.replace('…', &"Zq7x".repeat(9)))
            {
                let parts = example.split(['«', '»']).zip([false, true].into_iter().cycle());
                let expected =
                    String::from_iter(parts.map(|(part, is_secret)| if is_secret { "[redacted]" } else { part }));
                let text = example.replace(['«', '»'], "");
                let forms: [fn(&str) -> String; 3] =
                    [str::to_string, |text| format!("{text}\n"), |text| format!("{text}\n").replace('\n', "\r\n")];
                let results = forms.map(|form| (redacted(&form(&text), &[]), form(&expected)));
                wrong.extend(results.into_iter().find(|(result, expected)| result != expected));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
