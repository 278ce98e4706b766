//! Reads one HTTP request of bounded size, and refuses all that a web page could have sent.

use std::io::{BufRead, Read};

use crate::files::Size;
use crate::package::LARGEST_MESSAGE;

const LARGEST_HEAD: u64 = 16 * 1024;
const MOST_HEADERS: usize = 64;

const LOOPBACK_NAMES: [&str; 2] = ["localhost", "127.0.0.1"];
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

#[derive(Debug, PartialEq)]
pub(super) struct Refusal {
    /// The code and its phrase.
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl ToString) -> Self {
        Self {
            status,
            reason: reason.to_string(),
        }
    }

    pub fn malformed(reason: impl ToString) -> Self {
        Self::new("400 Bad Request", reason)
    }
}

/// `None` where the connection ends or falls silent before a request, as a browser's spare one does.
pub(super) fn read_body(from: &mut impl BufRead) -> Result<Option<Vec<u8>>, Refusal> {
    let (mut head, mut limited) = (Vec::new(), from.take(LARGEST_HEAD));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        match limited.read_until(b'\n', &mut head) {
            Ok(1..) => {}
            _ if head.is_empty() => return Ok(None),
            _ => return Err(Refusal::malformed("its head is unfinished or too long")),
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(Refusal::malformed)?;
    let length = admit(&request)?;
    let mut body = Vec::new();
    match from.take(length).read_to_end(&mut body) {
        Ok(read) if read as u64 == length => Ok(Some(body)),
        _ => Err(Refusal::malformed("its body is unfinished")),
    }
}

/// Returns the length of the body.
///
/// A page cannot post JSON to another origin without asking first, and that question is refused. It
/// could pass for this origin under a name of its own that resolves to loopback, which `Host` shows.
fn admit(request: &httparse::Request<'_, '_>) -> Result<u64, Refusal> {
    let values = |name: &'static str| {
        let named = (request.headers.iter()).filter(move |it| it.name.eq_ignore_ascii_case(name));
        named.map(|it| String::from_utf8_lossy(it.value).to_ascii_lowercase())
    };
    // The text up to `end`, of a header that is there once.
    let start_of = |name: &'static str, end: char| match &Vec::from_iter(values(name))[..] {
        [value] => value
            .split(end)
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned(),
        _ => String::new(),
    };
    let forbidden = |reason: &str| Err(Refusal::new("403 Forbidden", reason));
    if values("origin").count() > 0 && !EXTENSION_SCHEMES.contains(&&*start_of("origin", ':')) {
        return forbidden("it comes from a web page");
    }
    if !LOOPBACK_NAMES.contains(&&*start_of("host", ':')) {
        return forbidden("it is not addressed to localhost");
    }
    if (request.method, request.path) != (Some("POST"), Some("/")) {
        return Err(Refusal::new("405 Method Not Allowed", "it is no POST to /"));
    }
    if start_of("content-type", ';') != "application/json" {
        let reason = "its Content-Type is not application/json";
        return Err(Refusal::new("415 Unsupported Media Type", reason));
    }
    match start_of("content-length", ',').parse() {
        Ok(length @ ..=LARGEST_MESSAGE) => Ok(length),
        Ok(_) => {
            let reason = format!("it is larger than the limit of {}", Size(LARGEST_MESSAGE));
            Err(Refusal::new("413 Content Too Large", reason))
        }
        Err(_) => Err(Refusal::new("411 Length Required", "it has no length")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const GOOD: &str = "POST / HTTP/1.1\r\nHost: localhost:10043\r\nOrigin: moz-extension://a\r\n\
                        Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";

    fn status(request: &str) -> &'static str {
        read_body(&mut request.as_bytes()).map_or_else(|refusal| &refusal.status[..3], |_| "200")
    }

    #[test]
    fn only_what_an_extension_or_a_program_sends_is_read() {
        assert_eq!(read_body(&mut GOOD.as_bytes()), Ok(Some(b"{}".to_vec())));
        for (from, to, expected) in [
            ("Origin: moz-extension://a\r\n", "", "200"),
            ("application/json", "Application/JSON; charset=utf-8", "200"),
            ("moz-extension://a", "https://example.org", "403"),
            ("moz-extension://a", "http://localhost:8000", "403"),
            ("moz-extension://a", "null", "403"),
            ("localhost:", "localhost.example.org:", "403"),
            ("POST", "OPTIONS", "405"),
            ("application/json", "text/plain; application/json", "415"),
            ("Length: 2", "Length: 99999999999999", "413"),
            ("Content-Length: 2", "Transfer-Encoding: chunked", "411"),
            ("Length: 2", "Length: 3", "400"),
            ("://a", &format!("://{}", "a".repeat(20_000)), "400"),
        ] {
            assert_eq!(status(&GOOD.replace(from, to)), expected, "{from}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_request_that_is_cut_short_is_never_taken(length in 0..GOOD.len()) {
            let read = read_body(&mut &GOOD.as_bytes()[..length]);
            prop_assert!(!matches!(read, Ok(Some(_))));
        }
    }
}
