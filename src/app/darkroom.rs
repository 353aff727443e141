//! Renders small pictures of scripts on another thread, when they are first looked at.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::compile::Compiler;
use crate::effect::Prop;
use crate::files::Files;
use crate::gpu::Gpu;
use crate::player::{Player, Shot};

/// Most scenes are in full flow by then.
const SECONDS: f64 = 2.6;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Order {
    pub path: PathBuf,
    /// Stands in for the file.
    pub text: Option<String>,
    pub size: [u32; 2],
    pub transparent: bool,
}

pub struct Print {
    pub texture: TextureHandle,
    pub title: Option<String>,
}

/// A thread, and its two channels, with which it ends.
type Worker = (Sender<Order>, Receiver<(Order, Option<Print>)>, JoinHandle<()>);

#[derive(Default)]
pub struct Darkroom {
    worker: Option<Worker>,
    /// One order is placed at a time, so the work ends with the panel that wanted it.
    is_busy: bool,
    /// None for a script that gave no picture.
    prints: HashMap<Order, Option<Print>>,
}

impl Darkroom {
    /// The picture, if it is ready. The window is woken when it is.
    pub fn print(&mut self, context: &Context, gpu: &Gpu, order: Order) -> Option<&Print> {
        let (orders, finished, _) = self.worker.get_or_insert_with(|| start(context.clone(), gpu.clone()));
        if let Ok((done, print)) = finished.try_recv() {
            self.prints.insert(done, print);
            self.is_busy = false;
        }
        if !self.is_busy && !self.prints.contains_key(&order) {
            self.is_busy = orders.send(order.clone()).is_ok();
        }
        self.prints.get(&order)?.as_ref()
    }

    pub fn forget(&mut self, order: &Order) {
        self.prints.remove(order);
    }
}

impl Drop for Darkroom {
    /// Waits for the picture under way, since a driver that is at work when the program exits may crash.
    fn drop(&mut self) {
        if let Some((orders, finished, thread)) = self.worker.take() {
            drop((orders, finished));
            let _ = thread.join();
        }
    }
}

fn start(context: Context, gpu: Gpu) -> Worker {
    let ((orders, inbox), (outbox, finished)) = (mpsc::channel::<Order>(), mpsc::channel());
    let thread = thread::spawn(move || {
        let mut compiler = Compiler::default();
        for order in inbox {
            let print = develop(&mut compiler, &context, &gpu, &order);
            if outbox.send((order, print)).is_err() {
                return;
            }
            context.request_repaint();
        }
    });
    (orders, finished, thread)
}

fn develop(compiler: &mut Compiler, context: &Context, gpu: &Gpu, order: &Order) -> Option<Print> {
    let files = order.text.iter().fold(Files::default(), |files, text| files.with_text(&order.path, text));
    let program = compiler.compile(&files, &order.path, &Arc::default()).program?;
    let title = program.effect.scene.text(Prop::Title).map(str::to_owned);
    let shot = Shot { transparent: order.transparent, ..Shot::new(SECONDS, order.size) };
    let picture = Player::new(gpu, program).ok()?.still(&shot);
    let image = ColorImage::from_rgba_unmultiplied(order.size.map(|side| side as usize), &picture);
    Some(Print { texture: context.load_texture("print", image, TextureOptions::LINEAR), title })
}
