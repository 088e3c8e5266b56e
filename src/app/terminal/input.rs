//! Reading the terminal without ever making a frame wait for it.

use std::io::{self, ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Instant;

use super::decoder::Decoder;
use super::event::Event;

/// How many reads may wait for a frame. Beyond that, a flood stays in the terminal.
const READS_QUEUED: usize = 256;

pub struct Input {
    /// The bytes of each read, and when they came.
    reads: Receiver<io::Result<(Vec<u8>, Instant)>>,
    decoder: Decoder,
}

impl Input {
    pub fn start() -> Self {
        let (sender, reads) = sync_channel(READS_QUEUED);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            loop {
                let read = match io::stdin().read(&mut buffer) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    // Windows reads Ctrl-Z as the end of the input.
                    Ok(0) if cfg!(unix) => Err(ErrorKind::UnexpectedEof.into()),
                    read => read.map(|count| (buffer[..count].to_vec(), Instant::now())),
                };
                let is_last = read.is_err();
                if sender.send(read).is_err() || is_last {
                    return;
                }
            }
        });
        Self { reads, decoder: Decoder::default() }
    }

    /// What has come, having waited for something until `deadline` at most.
    pub fn events(&mut self, deadline: Instant) -> io::Result<Vec<Event>> {
        match self.reads.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(first) => {
                for read in std::iter::once(first).chain(self.reads.try_iter().take(READS_QUEUED)) {
                    let (bytes, time) = read?;
                    self.decoder.feed(&bytes, time);
                }
            }
            Err(RecvTimeoutError::Timeout) => self.decoder.note_silence(Instant::now()),
            Err(RecvTimeoutError::Disconnected) => return Err(ErrorKind::UnexpectedEof.into()),
        }
        Ok(self.decoder.take())
    }
}
