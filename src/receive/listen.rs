//! Listens on loopback, and answers each connection on a thread of its own.

use std::io::{self, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::request::{Refusal, read_body};
use super::save::{Saved, save};
use crate::package::CompanionProblem;

/// The extension posts to all of these unasked. Those of the commonest editors come last.
const USUAL_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];

const CONNECTIONS_AT_ONCE: usize = 8;
const TIME_FOR_A_REQUEST: Duration = Duration::from_secs(10);

pub(crate) struct Listener(TcpListener);

pub(crate) enum Received {
    Problem(Box<Saved>),
    /// Why a request was not taken.
    Refused(String),
}

impl Listener {
    /// Without a port, the first of the extension's that is free.
    pub fn bind(port: Option<u16>) -> io::Result<Self> {
        let ports = port.map_or(USUAL_PORTS.to_vec(), |port| vec![port]);
        let on_loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        TcpListener::bind(&Vec::from_iter(ports.into_iter().map(on_loopback))[..]).map(Self)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Writes problems below `folder` for as long as the process lives.
    pub fn serve(self, folder: &Path) -> mpsc::Receiver<Received> {
        let (sender, received) = mpsc::sync_channel(0);
        let shared = Arc::new((self.0, folder.to_owned()));
        for _ in 0..CONNECTIONS_AT_ONCE {
            let (sender, shared) = (sender.clone(), Arc::clone(&shared));
            std::thread::spawn(move || {
                let (listener, folder) = &*shared;
                for stream in listener.incoming().flatten() {
                    if answer(&stream, folder).is_some_and(|it| sender.send(it).is_err()) {
                        break;
                    }
                }
            });
        }
        received
    }
}

fn answer(mut stream: &TcpStream, folder: &Path) -> Option<Received> {
    let deadline = Instant::now() + TIME_FOR_A_REQUEST;
    let body = read_body(&mut BufReader::new(Timed { stream, deadline })).transpose()?;
    let saved = body.and_then(|body| {
        let problem = CompanionProblem::parse(&body)
            .map_err(|it| Refusal::malformed(format!("it holds no problem: {it}")))?;
        save(problem, folder).map_err(|error| {
            let reason = format!("cannot write in {}: {error}", folder.display());
            Refusal::new("500 Internal Server Error", reason)
        })
    });
    let status = saved.as_ref().map_or_else(|it| it.status, |_| "200 OK");
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(reply.as_bytes());
    Some(match saved {
        Ok(saved) => Received::Problem(Box::new(saved)),
        Err(refusal) => Received::Refused(refusal.reason),
    })
}

/// A connection that fails at a deadline, however slowly it is fed.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is refused, which ends the reading too.
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
