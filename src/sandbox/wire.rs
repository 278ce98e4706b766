//! The messages between a runner and its init, with the descriptors that travel beside them.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::facts::{Facts, RunLimits};
use super::level::Confinement;

/// Set in the environment of a process that is to become an init.
pub(super) const INIT_MARKER: &str = "GRADER_SANDBOX_INIT";

/// The name of the user that a confined run sees itself as.
pub(super) const USER: &str = "runner";

const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

/// Real paths, none inside another, and the links that lead to them.
#[derive(Serialize, Deserialize)]
pub(super) struct Mounts {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    pub links: Vec<(OsString, OsString)>,
    /// Folders that exist even if nothing in them is shown.
    pub folders: Vec<OsString>,
}

/// The second message. The first is the level, and is answered with [`Reply::Entered`].
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub mounts: Mounts,
    pub scratch_bytes: u64,
    pub temporary_folder: OsString,
    /// The processors that the grader may use.
    pub cores: u32,
}

/// What to execute. It holds for all runs until the next one is sent.
#[derive(Serialize, Deserialize)]
pub(super) struct Command {
    pub argv: Vec<OsString>,
    /// `NAME=value` pairs.
    pub env: Vec<OsString>,
    pub folder: OsString,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Empty the scratch folder and hand it over. The next run finds what is put there.
    Scratch,
    /// Comes with standard input and, unless that is to join standard error, standard output.
    Run {
        command: Option<Command>,
        limits: RunLimits,
    },
    /// End the run now. Ignored when it has already ended.
    Stop,
    /// Ask how long the run has been idle. Ignored when it has already ended.
    Poll,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Entered,
    Ready {
        confinement: Confinement,
        scratch: OsString,
    },
    Scratch,
    Ran(Facts),
    Idle(std::time::Duration),
    NotExecuted {
        errno: i32,
    },
    Failed(String),
}

pub(super) fn send(
    socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame: Vec<u8> = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&length.to_ne_bytes());

    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let mut rest: &[u8] = &frame;
    while !rest.is_empty() {
        let sent = retry_on_intr(|| {
            rustix::net::sendmsg(
                socket,
                &[IoSlice::new(rest)],
                &mut control,
                SendFlags::NOSIGNAL,
            )
        })?;
        control.clear();
        rest = &rest[sent..];
    }
    Ok(())
}

/// Fails with `UnexpectedEof` when the other side has gone.
pub(super) fn receive<T: DeserializeOwned>(
    mut socket: &UnixStream,
) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0u8; 4];
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut header)],
            &mut control,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    let mut descriptors: Vec<OwnedFd> = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(passed) = message {
            descriptors.extend(passed);
        }
    }
    socket.read_exact(&mut header[received.bytes..])?;
    let mut body: Vec<u8> = vec![0; u32::from_ne_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok((
        postcard::from_bytes(&body).map_err(io::Error::other)?,
        descriptors,
    ))
}
