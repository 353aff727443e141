//! What keys and buttons can ask of the window. One table serves the keyboard, tooltips and the list of keys.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::look::focus;
use super::look::icons::{self, Icon};
use super::panels::{Errand, Tool};
use crate::stage::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    PlayOrPause,
    Step(i32),
    Faster(i32),
    Restart,
    Turn(i32),
    Orbit(i8, i8),
    Zoom(i8),
    Pick,
    ResetView,
    Grid,
    Gallery,
    Code,
    CloseCode,
    Notes,
    Show(Tool),
    HideAll,
    Dismiss,
    Present,
    Projector,
    FullScreen,
    LargeText,
    Theme,
    Screenshot,
    Record,
    Save,
    Ask(Errand),
    HandIn,
    Undo,
    Redo,
    RenewDevice,
    Quit,
}

pub struct Binding(pub Command, pub Modifiers, pub Key, pub &'static str);

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const GROUPS: [(&str, &[Binding]); 4] = [
    (
        "Time",
        &[
            Binding(Command::PlayOrPause, PLAIN, Key::Space, "Play or pause"),
            Binding(Command::Step(-1), PLAIN, Key::ArrowLeft, "Step back"),
            Binding(Command::Step(1), PLAIN, Key::ArrowRight, "Step on"),
            Binding(Command::Faster(-1), PLAIN, Key::ArrowDown, "Slower"),
            Binding(Command::Faster(1), PLAIN, Key::ArrowUp, "Faster"),
            Binding(Command::Restart, PLAIN, Key::R, "Restart"),
        ],
    ),
    (
        "Panels",
        &[
            Binding(Command::Gallery, PLAIN, Key::B, "Gallery and lessons"),
            Binding(Command::Code, PLAIN, Key::E, "Code"),
            Binding(Command::Notes, PLAIN, Key::S, "Notes and sliders"),
            Binding(Command::Show(Tool::Inspector), PLAIN, Key::I, "Inspector"),
            Binding(Command::Show(Tool::Lab), PLAIN, Key::L, "Ribbon lab"),
            Binding(Command::Show(Tool::Reference), PLAIN, Key::F2, "Reference"),
            Binding(Command::Show(Tool::Views), PLAIN, Key::V, "View"),
            Binding(Command::Show(Tool::Keys), PLAIN, Key::F1, "Keys"),
            Binding(Command::HideAll, PLAIN, Key::U, "Hide all panels"),
            Binding(Command::Dismiss, PLAIN, Key::Escape, "Close a panel"),
        ],
    ),
    (
        "Showing",
        &[
            Binding(Command::Orbit(-1, 0), SHIFT, Key::ArrowLeft, "Orbit left"),
            Binding(Command::Orbit(1, 0), SHIFT, Key::ArrowRight, "Orbit right"),
            Binding(Command::Orbit(0, -1), SHIFT, Key::ArrowUp, "Orbit up"),
            Binding(Command::Orbit(0, 1), SHIFT, Key::ArrowDown, "Orbit down"),
            Binding(Command::Zoom(1), PLAIN, Key::Z, "Zoom in"),
            Binding(Command::Zoom(-1), PLAIN, Key::X, "Zoom out"),
            Binding(Command::Pick, PLAIN, Key::N, "Pick the middle particle"),
            Binding(Command::ResetView, PLAIN, Key::C, "Reset the view"),
            Binding(Command::Grid, PLAIN, Key::G, "Grid"),
            Binding(Command::Turn(-1), PLAIN, Key::PageUp, "Previous script"),
            Binding(Command::Turn(1), PLAIN, Key::PageDown, "Next script"),
            Binding(Command::Present, PLAIN, Key::F5, "Present"),
            Binding(Command::Projector, PLAIN, Key::W, "Projector window"),
            Binding(Command::FullScreen, PLAIN, Key::F11, "Full screen"),
            Binding(Command::LargeText, PLAIN, Key::F6, "Large text"),
            Binding(Command::Theme, PLAIN, Key::F7, "Light theme"),
            Binding(Command::RenewDevice, CTRL_SHIFT, Key::G, "Reopen the GPU"),
        ],
    ),
    (
        "Files",
        &[
            Binding(Command::Ask(Errand::New), CTRL, Key::N, "New script…"),
            Binding(Command::Ask(Errand::Open), CTRL, Key::O, "Open…"),
            Binding(Command::Ask(Errand::OpenCourse), CTRL_SHIFT, Key::O, "Open a folder…"),
            Binding(Command::Save, CTRL, Key::S, "Save"),
            Binding(Command::Ask(Errand::SaveAs), CTRL_SHIFT, Key::S, "Save as…"),
            Binding(Command::HandIn, CTRL_SHIFT, Key::E, "Save as zip"),
            Binding(Command::Undo, CTRL, Key::Z, "Undo"),
            Binding(Command::Redo, CTRL_SHIFT, Key::Z, "Redo"),
            Binding(Command::Screenshot, PLAIN, Key::F12, "Screenshot"),
            Binding(Command::Record, PLAIN, Key::F9, "Record"),
            Binding(Command::Quit, CTRL, Key::Q, "Quit"),
        ],
    ),
];

/// Second keys, for the commands whose first needs Fn on a laptop, or is taken by macOS.
const WITHOUT_FN: [(Key, Modifiers, Key); 10] = [
    (Key::F1, PLAIN, Key::K),
    (Key::F2, PLAIN, Key::H),
    (Key::F5, PLAIN, Key::P),
    (Key::F6, PLAIN, Key::A),
    (Key::F7, PLAIN, Key::T),
    (Key::F9, CTRL_SHIFT, Key::R),
    (Key::F11, PLAIN, Key::F),
    (Key::F12, CTRL_SHIFT, Key::P),
    (Key::PageUp, PLAIN, Key::Comma),
    (Key::PageDown, PLAIN, Key::Period),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Binding {
    fn shortcuts(&self) -> impl Iterator<Item = KeyboardShortcut> {
        let second = WITHOUT_FN.iter().find(|(first, ..)| *first == self.2);
        let second = second.map(|&(_, modifiers, key)| KeyboardShortcut::new(modifiers, key));
        [KeyboardShortcut::new(self.1, self.2)].into_iter().chain(second)
    }

    fn shortcut_names(&self, ui: &Ui) -> Vec<String> {
        self.shortcuts().map(|shortcut| shortcut.format(&egui::ModifierNames::NAMES, ui.ctx().os().is_mac())).collect()
    }

    /// All its keys, as in `F11, F`.
    pub fn keys(&self, ui: &Ui) -> String {
        self.shortcut_names(ui).join(", ")
    }

    /// Its first key, or on macOS the one that needs no Fn.
    fn handiest_keys(&self, ui: &Ui) -> String {
        let mut names = self.shortcut_names(ui);
        names.swap_remove(if ui.ctx().os().is_mac() { names.len() - 1 } else { 0 })
    }
}

/// The commands of one frame.
#[derive(Default)]
pub struct Commands(pub Vec<Command>);

impl Commands {
    /// Its name and key, as in `Grid (G)`.
    pub fn caption(ui: &Ui, command: Command) -> String {
        let binding = bindings().find(|binding| binding.0 == command);
        binding.map(|binding| format!("{} ({})", binding.3, binding.handiest_keys(ui))).unwrap_or_default()
    }

    pub fn keys(ui: &Ui, command: Command) -> String {
        bindings().find(|binding| binding.0 == command).map(|binding| binding.handiest_keys(ui)).unwrap_or_default()
    }

    pub fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let name = bindings().find(|binding| binding.0 == command).map_or("", |binding| binding.3);
        let item = egui::Button::new(name).shortcut_text(Self::keys(ui, command));
        self.0.extend(ui.add(item).clicked().then_some(command));
    }

    pub fn button(&mut self, ui: &mut Ui, icon: Icon, command: Command, on: bool) {
        let name = Self::caption(ui, command);
        self.0.extend(icons::button(ui, icon, &name, on).clicked().then_some(command));
    }

    pub fn tick_box(&mut self, ui: &mut Ui, command: Command, mut on: bool) {
        let name = Self::caption(ui, command);
        self.0.extend(ui.checkbox(&mut on, name).clicked().then_some(command));
    }

    /// Reads the keyboard. A control with the focus comes first, then the script's `on_key`, then the window.
    pub fn read_keys(&mut self, context: &egui::Context, stage: &mut Stage, typing: bool) {
        let effect = stage.effect();
        let is_on_control = focus::is_on_control(context);
        if !is_on_control && !context.input(|input| input.key_pressed(Key::Tab)) {
            // The arrows are ours then, so they do not move egui's focus.
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let events = context.input(|input| input.events.clone());
        for event in events {
            let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
            let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown);
            if is_on_control && (is_arrow || key == Key::Space || key == Key::Enter) {
                continue;
            }
            let is_bound = |name: &String| Key::from_name(name) == Some(key);
            let is_free = !typing && !modifiers.command && !modifiers.alt;
            if is_free && effect.sends.iter().any(|sender| sender.keys.iter().any(is_bound)) {
                if !repeat {
                    stage.press(is_bound);
                }
                continue;
            }
            let is_pressed = |it: KeyboardShortcut| it.logical_key == key && modifiers.matches_exact(it.modifiers);
            let found = bindings().find(|binding| binding.shortcuts().any(is_pressed));
            let Some(&Binding(command, ..)) = found else { continue };
            let is_editing_key = matches!(command, Command::Undo | Command::Redo)
                || (!modifiers.command && !(Key::F1..=Key::F12).contains(&key));
            if !(typing && is_editing_key)
                && (!repeat || matches!(command, Command::Step(_) | Command::Orbit(..) | Command::Zoom(_)))
            {
                self.0.push(command);
            }
        }
    }
}
