//! The worker's side: requests on standard input, replies on standard output.
//!
//! A panic, whether the compiler's, naga's or ours, ends the process, and the parent reports it as
//! that test's crash. Nothing is caught, so no later test meets a half-changed device.

use std::io;
use std::sync::mpsc;
use std::time::Instant;
use std::{process, thread};

use super::protocol::{Reply, Request, receive, send};
use crate::case::Case;
use crate::execute::{self, Gpu, Readback};
use crate::prepare::{Preparer, Program};
use crate::results::{AdapterIdentity, Route};
use crate::stop::Stop;

pub(crate) fn serve() -> io::Result<()> {
    let (sender, requests) = mpsc::channel::<Request<Case>>();
    // A thread of its own reads, so that even a worker that is stuck in a driver ends with its parent.
    thread::spawn(move || {
        while let Ok(request) = receive(&mut io::stdin().lock(), &mut io::sink()) {
            let _ = sender.send(request);
        }
        process::exit(0);
    });
    let mut gpu = None;
    for request in requests {
        let reply = match request {
            Request::List(backend) => {
                let adapters = execute::adapters(&backend).into_iter();
                Reply::Adapters(adapters.map(|(identity, _)| identity).collect())
            }
            Request::Run(mut case, route, compiler, adapter) => {
                let mut preparer = Preparer::new(compiler, route);
                let programs = preparer.prepare(&mut case);
                send(&mut io::stdout(), &Reply::Compiled(preparer.modules))?;
                let start = Instant::now();
                let result =
                    programs.and_then(|programs| run(&mut gpu, &adapter, &case, &programs, route));
                Reply::Finished(result, start.elapsed())
            }
        };
        send(&mut io::stdout(), &reply)?;
    }
    Ok(())
}

/// The device is opened by the first case that needs one.
fn run(
    gpu: &mut Option<Gpu>,
    adapter: &AdapterIdentity,
    case: &Case,
    programs: &[Option<Program>],
    route: Route,
) -> Result<Vec<Readback>, Stop> {
    if programs.iter().all(Option::is_none) && case.checks().next().is_none() {
        return Ok(Vec::new());
    }
    let gpu = match gpu {
        Some(gpu) => gpu,
        None => gpu.insert(Gpu::open(adapter)?),
    };
    gpu.execute(case, programs, route)
}
