//! The system's own dialogs for files, which run beside the window.

use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use winit::window::Window;

use super::panels::{Chosen, Errand, SystemDialogs};

/// Where there is no dialog, the answer is that of a cancelled one, but sooner than anybody could give it.
const TOO_QUICK: Duration = Duration::from_millis(400);

pub fn over(window: Arc<Window>, context: egui::Context) -> SystemDialogs {
    Box::new(move |errand, suggestion| {
        let folder = if suggestion.is_dir() { suggestion } else { crate::files::folder_of(suggestion) };
        let dialog = rfd::AsyncFileDialog::new().set_parent(&*window).set_title(errand.title()).set_directory(folder);
        // macOS wants it started on the main thread.
        let answer: Pin<Box<dyn Future<Output = _> + Send>> = match errand {
            Errand::Open => Box::pin(dialog.add_filter("Scripts", &["rhai", "zip"]).pick_file()),
            Errand::OpenCourse => Box::pin(dialog.pick_folder()),
            Errand::New | Errand::SaveAs => {
                Box::pin(dialog.set_file_name(super::session::file_name(suggestion)).save_file())
            }
        };
        let ((sender, receiver), context, opened) = (mpsc::channel(), context.clone(), Instant::now());
        std::thread::spawn(move || {
            let _ = sender.send(match pollster::block_on(answer) {
                Some(file) => Chosen::Path(file.into()),
                None if opened.elapsed() < TOO_QUICK => Chosen::NoDialog,
                None => Chosen::Cancelled,
            });
            context.request_repaint();
        });
        receiver
    })
}
