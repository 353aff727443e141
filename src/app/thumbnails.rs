//! Renders small pictures of scripts on a worker, when they are first looked at.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::compile::Compiler;
use crate::effect::Prop;
use crate::files::Files;
use crate::gpu::Gpu;
use crate::player::{Player, Shot};

/// Most scenes are in full flow by then.
const SECONDS: f64 = 2.6;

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
    pub title: Option<String>,
}

/// It ends when `requests` is dropped.
struct Worker {
    requests: Sender<Request>,
    finished: Receiver<(Request, Option<Thumbnail>)>,
    cancel: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Thumbnails {
    worker: Option<Worker>,
    /// One request is made at a time, so the work ends with the panel that wanted it.
    is_busy: bool,
    /// None for a script that gave no picture.
    made: HashMap<Request, Option<Thumbnail>>,
}

impl Thumbnails {
    /// The picture, if it is ready. The window is woken when it is.
    pub fn get(&mut self, context: &Context, gpu: &Gpu, request: Request) -> Option<&Thumbnail> {
        let worker = self.worker.get_or_insert_with(|| start(context.clone(), gpu.clone()));
        if let Ok((done, thumbnail)) = worker.finished.try_recv() {
            self.made.insert(done, thumbnail);
            self.is_busy = false;
        }
        if !self.is_busy && !self.made.contains_key(&request) {
            self.is_busy = worker.requests.send(request.clone()).is_ok();
        }
        self.made.get(&request)?.as_ref()
    }

    pub fn forget(&mut self, request: &Request) {
        self.made.remove(request);
    }

    /// Tells the worker to stop, and does not wait for it.
    pub fn abandon(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.cancel.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Thumbnails {
    /// Waits for the slice under way, since a driver that is at work when the program exits may crash.
    fn drop(&mut self) {
        if let Some(Worker { requests, finished, cancel }) = self.worker.take() {
            cancel.store(true, Ordering::Relaxed);
            drop(requests);
            finished.iter().for_each(drop);
        }
    }
}

fn start(context: Context, gpu: Gpu) -> Worker {
    let (requests, inbox) = mpsc::channel::<Request>();
    let (outbox, finished) = mpsc::channel();
    let cancel = Arc::new(AtomicBool::new(false));
    let worker = Worker { requests, finished, cancel: cancel.clone() };
    let workers = gpu.host().workers.clone();
    let work = move || {
        let mut compiler = Compiler::default();
        for request in inbox {
            let thumbnail = render(&mut compiler, &context, &gpu, &request, &cancel);
            if outbox.send((request, thumbnail)).is_err() {
                return;
            }
            context.request_repaint();
        }
        gpu.wait();
    };
    workers.spawn("thumbnails", Box::new(work));
    worker
}

fn render(
    compiler: &mut Compiler,
    context: &Context,
    gpu: &Gpu,
    request: &Request,
    cancel: &Arc<AtomicBool>,
) -> Option<Thumbnail> {
    let files =
        request.text.iter().fold(Files::new(gpu.host().clone()), |files, text| files.with_text(&request.path, text));
    let program = compiler.compile(&files, &request.path, cancel).program?;
    let title = program.effect.scene.text(Prop::Title).map(str::to_owned);
    let mut player = Player::new(gpu, program).ok()?;
    player.cancel_on(cancel.clone());
    let picture =
        player.still(&Shot { transparent: request.transparent, budgeted: true, ..Shot::new(SECONDS, request.size) });
    let image = ColorImage::from_rgba_unmultiplied(request.size.map(|side| side as usize), &picture);
    Some(Thumbnail { texture: context.load_texture("thumbnail", image, TextureOptions::LINEAR), title })
}
