//! Renders small pictures of scripts on a worker, when they are first looked at.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::task::Waker;
use std::time::Duration;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::compile::Compiler;
use crate::files::Files;
use crate::gpu::Gpu;
use crate::gpu::ticket::{Arrival, Ticket};
use crate::host::{Host, Next};
use crate::player::{Player, Progress, Shot};

/// Most scenes are in full flow by then.
const SECONDS: f64 = 2.6;
/// The processor time of one turn, and the time between two looks at a device that is at work.
const ALLOWANCE: Duration = Duration::from_millis(10);
const POLL: Duration = Duration::from_millis(2);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub path: PathBuf,
    /// Stands in for the file.
    pub text: Option<String>,
    pub size: [u32; 2],
    pub transparent: bool,
}

pub struct Thumbnail {
    pub texture: TextureHandle,
}

/// It ends when `requests` is dropped.
struct Worker {
    requests: Sender<Request>,
    finished: Receiver<(Request, Option<Thumbnail>)>,
    cancel: Arc<AtomicBool>,
    task: Waker,
}

pub struct Thumbnails {
    host: Host,
    worker: Option<Worker>,
    /// One request is made at a time, so the work ends with the panel that wanted it.
    is_busy: bool,
    /// None for a script that gave no picture.
    made: HashMap<Request, Option<Thumbnail>>,
}

impl Thumbnails {
    pub fn new(host: &Host) -> Self {
        Self { host: host.clone(), worker: None, is_busy: false, made: HashMap::new() }
    }

    /// The picture, if it is ready. The window is woken when it is.
    pub fn get(&mut self, context: &Context, gpu: &Gpu, request: Request) -> Option<&Thumbnail> {
        let worker = self.worker.get_or_insert_with(|| start(&self.host, context.clone(), gpu.clone()));
        if let Ok((done, thumbnail)) = worker.finished.try_recv() {
            self.made.insert(done, thumbnail);
            self.is_busy = false;
        }
        if !self.is_busy && !self.made.contains_key(&request) {
            self.is_busy = worker.requests.send(request.clone()).is_ok();
            worker.task.wake_by_ref();
        }
        self.made.get(&request)?.as_ref()
    }

    pub fn forget(&mut self, request: &Request) {
        self.made.remove(request);
    }

    /// Tells the worker to stop, and does not wait for it.
    pub fn abandon(&mut self) {
        self.dismiss();
    }

    /// Gives what disconnects when the worker has ended.
    fn dismiss(&mut self) -> Option<Receiver<(Request, Option<Thumbnail>)>> {
        let Worker { requests, finished, cancel, task } = self.worker.take()?;
        cancel.store(true, Ordering::Relaxed);
        drop(requests);
        task.wake();
        Some(finished)
    }
}

impl Drop for Thumbnails {
    /// Waits for the slice under way, since a driver that is at work when the program exits may crash.
    fn drop(&mut self) {
        if let Some(finished) = self.dismiss().filter(|_| self.host.workers.threads() > 0) {
            finished.iter().for_each(drop);
        }
    }
}

fn start(host: &Host, context: Context, gpu: Gpu) -> Worker {
    let (requests, inbox) = mpsc::channel::<Request>();
    let (outbox, finished) = mpsc::channel();
    let cancel = Arc::new(AtomicBool::new(false));
    let (own_host, own_cancel) = (host.clone(), cancel.clone());
    let mut compiler = Compiler::default();
    let mut current: Option<(Request, Option<Rendering>)> = None;
    let turn = move |_: &Waker| {
        if own_cancel.load(Ordering::Relaxed) {
            gpu.wait();
            return Next::Done;
        }
        let (request, mut rendering) = match current.take().ok_or_else(|| inbox.try_recv()) {
            Ok(current) => current,
            Err(Ok(request)) => {
                (request.clone(), Rendering::start(&own_host, &mut compiler, &gpu, request, &own_cancel))
            }
            Err(Err(TryRecvError::Empty)) => return Next::Idle,
            Err(Err(TryRecvError::Disconnected)) => return Next::Done,
        };
        let thumbnail = match rendering.as_mut().map(|rendering| rendering.work(&context)) {
            Some(Arrival::Waiting) => {
                current = Some((request, rendering));
                return Next::After(POLL);
            }
            Some(Arrival::Ready(thumbnail)) => Some(thumbnail),
            Some(Arrival::Dropped) | None => None,
        };
        let _ = outbox.send((request, thumbnail));
        context.request_repaint();
        Next::Idle
    };
    Worker { requests, finished, cancel, task: host.workers.start("thumbnails", Box::new(turn)) }
}

/// A picture in the making.
struct Rendering {
    player: Player,
    shot: Shot,
    target: wgpu::Texture,
    /// Once the frame has been submitted.
    picture: Option<Ticket<image::RgbaImage>>,
}

impl Rendering {
    fn start(
        host: &Host,
        compiler: &mut Compiler,
        gpu: &Gpu,
        request: Request,
        cancel: &Arc<AtomicBool>,
    ) -> Option<Self> {
        let Request { path, text, size, transparent } = request;
        let files = text.iter().fold(Files::new(host.clone()), |files, text| files.with_text(&path, text));
        let player = Player::new(gpu, compiler.compile(&files, &path, cancel).program?).ok()?;
        let shot = Shot { transparent, budgeted: true, fast_paths: false, ..Shot::new(SECONDS, size) };
        Some(Self { target: player.target(size), player, shot, picture: None })
    }

    fn work(&mut self, context: &Context) -> Arrival<Thumbnail> {
        let target = self.picture.is_none().then_some(&self.target);
        if self.player.slice_within(&self.shot, target, ALLOWANCE) == Progress::Done && self.picture.is_none() {
            self.picture = Some(self.player.read_later(&self.target));
        }
        match Ticket::collect(&mut self.picture) {
            Arrival::Ready(picture) => {
                let image = ColorImage::from_rgba_unmultiplied(self.shot.size.map(|side| side as usize), &picture);
                Arrival::Ready(Thumbnail { texture: context.load_texture("thumbnail", image, TextureOptions::LINEAR) })
            }
            _ if self.player.gpu().is_lost() => Arrival::Dropped,
            _ => Arrival::Waiting,
        }
    }
}
