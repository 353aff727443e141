//! The event loop. It draws when egui or a save asks for a frame, and otherwise sleeps.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ViewportCommand, ViewportId};
use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use super::App;
use super::painter::{Painter, PanelMeshes};
use super::projector::Projector;
use super::session::file_name;
use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, GpuOptions};
use crate::stage::Screen;

/// The wait before another try, when the surface has no picture or the window cannot be seen.
const RETRY: Duration = Duration::from_millis(200);
/// The time between two looks at a device that is at work.
const POLL: Duration = Duration::from_micros(500);
/// Input is taken this often even if the device lets no frame be shown.
const STALLED_PERIOD: Duration = Duration::from_millis(100);
/// Tries to open a lost device again. A driver that has been reset takes a few seconds.
const REOPEN_TRIES: u32 = 50;

#[derive(Debug)]
pub enum Failure {
    NoDisplay,
    Other(Diagnostic),
}

/// Opens the window on a script, or on the gallery, and returns when it is closed. The driver may still be at work then.
pub fn run(path: Option<PathBuf>, options: GpuOptions) -> Result<(), Failure> {
    let mut builder = EventLoop::with_user_event();
    // The default menu's Quit ends the program at once. Without it Cmd+Q comes as a key, and asks about unsaved text.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|_| Failure::NoDisplay)?;
    // Ctrl-C ends the loop in good order, which saves a film and unsaved text. A second one does not wait.
    let mut proxy = Some(event_loop.create_proxy());
    let _ = ctrlc::set_handler(move || match proxy.take() {
        Some(proxy) => _ = proxy.send_event(Wake::Interrupt),
        None => std::process::exit(130),
    });
    let mut handler = EventHandler { path, options, proxy: event_loop.create_proxy(), open: None, failure: None };
    let ran = event_loop.run_app(&mut handler).map_err(|_| Diagnostic::error("the connection to the display was lost"));
    handler.failure.map_or(ran, Err).map_err(Failure::Other)
}

enum Wake {
    /// egui wants a frame at this time. It says so from any thread, during or after the pass of this number.
    Frame {
        at: Instant,
        pass: u64,
    },
    Interrupt,
    ScreenReader(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event.window_event)
    }
}

struct EventHandler {
    path: Option<PathBuf>,
    options: GpuOptions,
    proxy: EventLoopProxy<Wake>,
    open: Option<Open>,
    failure: Option<Diagnostic>,
}

struct Open {
    app: App,
    /// None between the loss of a device and the next.
    screen: Option<(Screen, Painter)>,
    /// What made the screen's device, for the projector's surface.
    source: (wgpu::Instance, wgpu::Adapter),
    /// Its window, and what draws there unless the device is lost.
    projector: Option<(Arc<Window>, Option<Projector>)>,
    options: GpuOptions,
    /// The panels of a frame that has yet to be shown.
    unshown: Option<PanelMeshes>,
    input: egui_winit::State,
    window: Arc<Window>,
    due: Option<Instant>,
    last_frame: Instant,
    /// The least time between two frames, for drivers that do not wait for the display.
    period: Duration,
    is_occluded: bool,
    failed_tries: u32,
    title: String,
}

fn open_screen(
    window: &Arc<Window>,
    options: &GpuOptions,
) -> Result<(Screen, (wgpu::Instance, wgpu::Adapter)), Diagnostic> {
    let instance = Gpu::instance();
    // With no driver there is no surface either; opening the device says what to install.
    let surface = instance.create_surface(window.clone()).ok();
    let (gpu, adapter) = Gpu::open(&instance, surface.as_ref(), options)?;
    Ok((Screen::new(gpu, &adapter, surface)?, (instance, adapter)))
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        path: Option<PathBuf>,
        options: GpuOptions,
        proxy: EventLoopProxy<Wake>,
    ) -> Result<Self, Diagnostic> {
        let attributes =
            Window::default_attributes().with_title("Sparkloom").with_inner_size(LogicalSize::new(1280, 720));
        // A screen reader must be connected before the window shows.
        let window = event_loop
            .create_window(attributes.with_visible(false))
            .map_err(|_| Diagnostic::error("the display gave no window"))?;
        let window = Arc::new(window);
        let (screen, source) = open_screen(&window, &options)?;
        let (context, for_screen_readers) = (egui::Context::default(), proxy.clone());
        context.set_request_repaint_callback(move |wish| {
            if let Some(at) = Instant::now().checked_add(wish.delay) {
                let _ = proxy.send_event(Wake::Frame { at, pass: wish.current_cumulative_pass_nr });
            }
        });
        let mut app = App::new(&context, &screen.gpu, path)?;
        app.start_recovery(&options.host);
        app.remember(options.host.storage.clone());
        app.panels.system_dialogs = Some(super::system_dialogs::over(window.clone(), context.clone()));
        let texture_side = screen.gpu.device().limits().max_texture_dimension_2d as usize;
        let scale = Some(window.scale_factor() as f32);
        let mut input = egui_winit::State::new(context, ViewportId::ROOT, &window, scale, None, Some(texture_side));
        input.init_accesskit(event_loop, &window, for_screen_readers);
        window.set_visible(true);
        let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        // A little short, so that a display that does pace the frames is never missed.
        let period = Duration::from_secs(950) / millihertz.unwrap_or(0).max(60_000);
        let painter = Painter::new(&screen.gpu);
        let (now, screen, title) = (Instant::now(), Some((screen, painter)), String::new());
        Ok(Self {
            app,
            screen,
            source,
            projector: None,
            options,
            unshown: None,
            input,
            window,
            due: Some(now),
            last_frame: now,
            period,
            is_occluded: false,
            failed_tries: 0,
            title,
        })
    }

    fn wake_at(&mut self, at: Instant) {
        self.due = Some(self.due.map_or(at, |due| due.min(at)));
    }

    fn frame(&mut self) -> Result<(), Diagnostic> {
        (self.due, self.last_frame) = (None, Instant::now());
        let size: [u32; 2] = self.window.inner_size().into();
        let is_covered = self.is_occluded || self.window.is_minimized() == Some(true);
        let is_hidden = size.contains(&0) || is_covered && self.projector.is_none();
        if !is_hidden {
            self.mend_screen()?;
        }
        let Some((screen, painter)) = self.screen.as_mut().filter(|_| !is_hidden) else {
            self.app.rest();
            self.unshown = None;
            self.wake_at(Instant::now() + RETRY);
            return Ok(());
        };
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| self.app.ui(ui));
        self.app.draw_on(screen, painter);
        self.unshown = Some(painter.prepare(&context, &mut output));
        output.textures_delta.clear();
        self.show_if_ready();

        self.input.handle_platform_output(&self.window, output.platform_output);
        for command in output.viewport_output.into_values().flat_map(|viewport| viewport.commands) {
            if let ViewportCommand::Fullscreen(on) = command {
                self.window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
            }
        }
        let title = format!("{} - Sparkloom", file_name(self.app.path()));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    /// Shows the frame once its scene has been submitted, or has had its time. A software driver's present waits for all
    /// that went before it, so there it is put off until the scene's slices are done.
    fn show_if_ready(&mut self) {
        let (Some((screen, painter)), Some(panels)) = (&mut self.screen, &self.unshown) else { return };
        let stage = &self.app.session.stage;
        let is_due = !stage.pacing.is_working() || self.last_frame.elapsed() >= self.period;
        if !is_due || screen.gpu.runs_on_processor() && stage.player.is_on_device() {
            return;
        }
        let is_shown = screen.present(self.window.inner_size().into(), |encoder, target| {
            painter.paint(encoder, panels, target);
            self.window.pre_present_notify();
        });
        if let Some((window, Some(projector))) = &mut self.projector {
            projector.frame(&mut self.app, screen.last_picture(), window.inner_size().into());
        }
        self.unshown = None;
        if !is_shown {
            self.wake_at(Instant::now());
        }
    }

    /// Goes on with the scene between two frames. True if it should be called again soon.
    fn work(&mut self) -> bool {
        let Some((screen, _)) = &self.screen else { return false };
        if screen.is_lost() {
            self.unshown = None;
            self.wake_at(Instant::now());
            return false;
        }
        if self.unshown.is_none() && !self.app.session.stage.has_work() {
            return false;
        }
        screen.gpu.poll();
        self.show_if_ready();
        let has_more = self.app.work();
        has_more || self.unshown.is_some()
    }

    /// Opens or closes the second window, as the app has it. It fills another monitor, if there is one.
    fn mend_projector(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Diagnostic> {
        if !self.app.session.projector.is_open {
            self.projector = None;
            return Ok(());
        }
        if self.projector.is_none() {
            let other = event_loop
                .available_monitors()
                .find(|monitor| self.window.current_monitor().is_some_and(|own| own != *monitor));
            let attributes = Window::default_attributes().with_title("Projector - Sparkloom").with_active(false);
            let attributes = attributes
                .with_inner_size(LogicalSize::new(960, 540))
                .with_fullscreen(other.map(|it| Fullscreen::Borderless(Some(it))));
            let window = event_loop
                .create_window(attributes)
                .map_err(|_| Diagnostic::error("the display gave no second window"))?;
            self.projector = Some((Arc::new(window), None));
        }
        if let (Some((window, projector @ None)), Some((screen, _))) = (&mut self.projector, &self.screen) {
            let surface = self.source.0.create_surface(window.clone()).ok();
            *projector = Some(Projector::new(Screen::new(screen.gpu.clone(), &self.source.1, surface)?));
            self.wake_at(Instant::now());
        }
        Ok(())
    }

    /// Its keys go to the first window, so that a remote works, but for those of full screen.
    fn hear_projector(&mut self, window: &Window, event: &WindowEvent) {
        use winit::keyboard::{Key, NamedKey};
        match event {
            WindowEvent::CloseRequested => self.app.close_projector(),
            WindowEvent::KeyboardInput { event: key, .. }
                if matches!(key.logical_key.as_ref(), Key::Named(NamedKey::F11) | Key::Character("f")) =>
            {
                if key.state.is_pressed() && !key.repeat {
                    window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
                }
            }
            WindowEvent::KeyboardInput { .. } | WindowEvent::ModifiersChanged(_) if !self.app.typing => {
                let _ = self.input.on_window_event(&self.window, event);
            }
            WindowEvent::Resized(_) | WindowEvent::RedrawRequested => {}
            _ => return,
        }
        self.wake_at(Instant::now());
    }

    fn mend_screen(&mut self) -> Result<(), Diagnostic> {
        // A window takes one surface at a time, so the old one goes first.
        drop(self.screen.take_if(|(screen, _)| screen.is_lost()));
        if self.screen.is_some() {
            return Ok(());
        }
        self.projector.iter_mut().for_each(|(_, projector)| *projector = None);
        match open_screen(&self.window, &self.options)
            .and_then(|opened| self.app.replace_gpu(&opened.0.gpu).map(|()| opened))
        {
            Ok((screen, source)) => {
                self.source = source;
                let painter = Painter::in_place_of_lost(&screen.gpu, self.input.egui_ctx());
                self.screen = Some((screen, painter));
                self.failed_tries = 0;
            }
            Err(failure) if self.failed_tries >= REOPEN_TRIES => return Err(failure),
            Err(_) => self.failed_tries += 1,
        }
        Ok(())
    }
}

impl EventHandler {
    fn fail(&mut self, event_loop: &ActiveEventLoop, failure: Diagnostic) {
        self.failure = Some(failure);
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for EventHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match Open::new(event_loop, self.path.take(), self.options.clone(), self.proxy.clone()) {
                Ok(open) => self.open = Some(open),
                Err(failure) => self.fail(event_loop, failure),
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        let Some(open) = &mut self.open else { return };
        match wake {
            Wake::Interrupt => event_loop.exit(),
            // A wish from before the last pass has been met by it.
            Wake::Frame { pass, .. } if pass + 1 < open.input.egui_ctx().cumulative_pass_nr() => {}
            Wake::Frame { at, .. } => open.wake_at(at),
            Wake::ScreenReader(event) => {
                match event {
                    accesskit_winit::WindowEvent::InitialTreeRequested => open.input.egui_ctx().enable_accesskit(),
                    accesskit_winit::WindowEvent::ActionRequested(request) => {
                        open.input.on_accesskit_action_request(request)
                    }
                    accesskit_winit::WindowEvent::AccessibilityDeactivated => open.input.egui_ctx().disable_accesskit(),
                }
                open.wake_at(Instant::now());
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if id != open.window.id() {
            let projector = open.projector.as_ref().map(|(window, _)| window.clone());
            return projector.into_iter().for_each(|window| open.hear_projector(&window, &event));
        }
        match event {
            WindowEvent::RedrawRequested => {
                if let Err(failure) = open.frame() {
                    self.fail(event_loop, failure);
                }
                return;
            }
            WindowEvent::CloseRequested => open.app.request_close(),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_occluded) => open.is_occluded = is_occluded,
            _ => {}
        }
        if open.input.on_window_event(&open.window, &event).repaint {
            open.wake_at(Instant::now());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        if open.app.is_closed() {
            event_loop.exit();
        }
        let mended = open.mend_projector(event_loop);
        if open.app.session.report.check(mended).is_none() {
            open.app.close_projector();
        }
        let is_working = open.work();
        let period = if open.unshown.is_some() { STALLED_PERIOD } else { open.period };
        let now = Instant::now();
        let due = open.due.map(|due| due.max(open.last_frame + period));
        if due.is_some_and(|due| due <= now) {
            open.window.request_redraw();
        }
        let next = due.filter(|due| *due > now).into_iter().chain(is_working.then(|| now + POLL)).min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let Some(mut open) = self.open.take() else { return };
        open.app.session.thumbnails.abandon();
        // Letting go of a surface or a device waits for the driver, which may be in the middle of a long compile.
        std::mem::forget((open.screen.take(), open.projector.take(), open.source.clone()));
        // The clipboard must go before the display's connection does.
        drop(open);
    }
}
