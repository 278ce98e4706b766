//! Where the server is, and how to log in. Nothing here prints a secret.

use std::fmt;
use std::path::{Path, PathBuf};

use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

use crate::files::{MIB, read_clean};
use crate::judge::{Error, Fault};

const FILE_VARIABLES: [&str; 5] = [
    "NATS_CREDS",
    "NATS_NKEY",
    "NATS_CA",
    "NATS_CERT",
    "NATS_KEY",
];

/// It displays without its user and password.
pub(crate) struct Address {
    pub(super) server: ServerAddr,
    login: Option<Login>,
}

#[derive(PartialEq, Eq)]
enum Login {
    Password(String, String),
    Token(String),
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, Error> {
        let url = url.trim();
        let (scheme, rest) = url.split_once("://").unwrap_or(("nats", url));
        // Split here, since a URL parser takes a password with a `/` or a `#` for the host.
        let (login, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        let server: ServerAddr = (format!("{scheme}://{place}").parse().ok())
            .filter(|server: &ServerAddr| !server.is_websocket() && !server.host().is_empty())
            .filter(|_| !place.trim_end_matches('/').contains([',', '/', '?', '#']))
            .ok_or_else(|| {
                wrong("--queue takes one server, as nats://HOST:PORT or tls://HOST:PORT")
            })?;
        let plain = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let login = match login.split_once(':') {
            Some((user, password)) => Some(Login::Password(plain(user), plain(password))),
            None if login.is_empty() => None,
            None => Some(Login::Token(plain(login))),
        };
        Ok(Self { server, login })
    }

    pub fn has_login(&self) -> bool {
        self.login.is_some()
    }

    /// The URL's own login comes before the environment's.
    pub(super) fn options(&self) -> Result<ConnectOptions, Error> {
        let from_variables = match (text("NATS_USER"), text("NATS_PASSWORD")) {
            (Some(user), Some(password)) => Some(Login::Password(user, password)),
            (None, None) => text("NATS_TOKEN").map(Login::Token),
            _ if self.login.is_some() => None,
            _ => return Err(wrong("set both NATS_USER and NATS_PASSWORD, or neither")),
        };
        let mut options = match self.login.as_ref().or(from_variables.as_ref()) {
            Some(Login::Password(user, password)) => {
                ConnectOptions::with_user_and_password(user.clone(), password.clone())
            }
            Some(Login::Token(token)) => ConnectOptions::with_token(token.clone()),
            None => ConnectOptions::new(),
        };
        if let Some((_, content)) = file("NATS_CREDS")? {
            // The client wants each line bare, and the last one ended.
            let lines = content.lines().flat_map(|line| [line.trim(), "\n"]);
            options = (options.credentials(&lines.collect::<String>()))
                .map_err(|_| wrong("the file that NATS_CREDS names is not a .creds file"))?;
        }
        if let Some((_, seed)) = file("NATS_NKEY")? {
            options = options.nkey(seed.trim().to_owned());
        }
        if let Some((authority, _)) = file("NATS_CA")? {
            options = options.add_root_certificates(authority);
        }
        match (file("NATS_CERT")?, file("NATS_KEY")?) {
            (Some((certificate, _)), Some((key, _))) => {
                Ok(options.add_client_certificate(certificate, key))
            }
            (None, None) => Ok(options),
            _ => Err(wrong("set both NATS_CERT and NATS_KEY, or neither")),
        }
    }
}

/// The real paths of the files that log in, which no submission may read wherever they lie.
pub(super) fn secret_files() -> Vec<PathBuf> {
    (FILE_VARIABLES.into_iter().filter_map(text))
        .filter_map(|path| Path::new(&path).canonicalize().ok())
        .collect()
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.server.as_url_str().trim_end_matches('/'))
    }
}

fn wrong(message: impl ToString) -> Error {
    Error::new(Fault::Input, message)
}

fn text(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|text| !text.is_empty())
}

/// The error leaves the value out, in case it is the secret itself rather than its path.
fn file(variable: &str) -> Result<Option<(PathBuf, String)>, Error> {
    let Some(path) = text(variable).map(PathBuf::from) else {
        return Ok(None);
    };
    let content = read_clean(&path, 16 * MIB).map_err(|error| {
        wrong(format!(
            "cannot read the file that {variable} names: {error}"
        ))
    })?;
    Ok(Some((path, String::from_utf8_lossy(&content).into_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_taken_whole_and_never_shown() {
        for (typed, meant) in [
            ("hunter2", "hunter2"),
            ("p%40ss%2f", "p@ss/"),
            ("123/a#b?c@d:e,", "123/a#b?c@d:e,"),
        ] {
            let address = Address::parse(&format!(" nats://ann:{typed}@judge.test:1/ ")).unwrap();
            assert!(address.login == Some(Login::Password("ann".into(), meant.into())));
            assert_eq!(address.to_string(), "nats://judge.test:1");
        }
        let address = Address::parse("TLS://hunter2@[::1]:1").unwrap();
        assert!(address.login == Some(Login::Token("hunter2".into())));
        assert_eq!(address.to_string(), "tls://[::1]:1");
    }

    #[test]
    fn a_wrong_url_is_refused_without_being_repeated() {
        for url in [
            "",
            "nats://",
            "nats://ann:hunter2",
            "http://ann:hunter2@judge.test:1",
            "ws://ann:hunter2@judge.test:1",
            "nats://ann:hunter2@judge.test:99999",
            "nats://a.test,b.test",
        ] {
            let message = Address::parse(url).err().expect(url).to_string();
            assert!(!message.contains("hunter2"), "{message}");
        }
    }
}
