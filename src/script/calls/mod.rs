//! Constructors, and the methods of the handles that they give. Setters come from the property table.

mod constructors;
mod methods;
mod param;
mod table;
mod unknown;

use std::any::TypeId;
use std::collections::HashSet;

use rhai::{Dynamic, Module, Position};

pub use table::{CONSTRUCTORS, METHODS};
pub use unknown::is_method;

use super::argument::Call;
use super::draft::Draft;
use super::engine::{ANY, bind};
use super::sources::File;
use super::syntax::TokenKind;
use super::values::own;
use super::{particle, run, wording};
use crate::diagnostic::Diagnostic;
use crate::effect::{FORCES, Form, Owner, Prop, Row, Shape, TABLE};

/// The most arguments for which a call gets an error of our own. Rhai's search for a function doubles with each.
const ARGUMENTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Emitter,
    Spawner,
    Ribbon,
    Mesh,
    Label,
    Node,
    Light,
    Camera,
    Scene,
    Send,
    /// What a constructor gives when it has failed. It takes any call, so that the rest of the script is looked at.
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub struct Handle {
    pub kind: Kind,
    /// Into the effect's emitters, nodes or sends.
    pub index: usize,
}

impl Handle {
    pub const NONE: Self = Self { kind: Kind::Invalid, index: 0 };
}

impl Kind {
    pub const ALL: [Self; 10] = {
        use Kind::*;
        [Emitter, Spawner, Ribbon, Mesh, Label, Node, Light, Camera, Scene, Send]
    };

    pub fn constructor(self) -> &'static str {
        ["emitter", "spawner", "ribbon", "mesh", "label", "node", "light", "camera", "scene", "send", ""][self as usize]
    }

    pub fn takes(self, row: &Row) -> bool {
        use Kind::*;
        match row.owner {
            Owner::Spawn => matches!(self, Emitter | Spawner),
            Owner::Birth | Owner::Motion | Owner::Simulation => self == Emitter,
            Owner::Look if self == Mesh => !matches!(row.prop, Prop::Rotation | Prop::Scale),
            Owner::Look => matches!(self, Emitter | Ribbon | Label),
            Owner::Node => match self {
                Node | Mesh => true,
                Light | Ribbon | Label => matches!(row.prop, Prop::NodePosition | Prop::Attach),
                _ => self == Emitter && row.prop == Prop::Attach,
            },
            Owner::Light => self == Light,
            Owner::Camera => self == Camera,
            Owner::Scene => self == Scene,
        }
    }
}

/// A call that is not simply a row of the property table.
pub struct Special<F> {
    pub name: &'static str,
    /// Separated by commas. One that may be left out ends in `?`.
    pub parameters: &'static str,
    /// The handles that take it, or the one that it gives.
    pub kinds: &'static [Kind],
    pub help: &'static str,
    run: F,
}

pub type Constructor = Special<fn(&mut Draft, &Call) -> Result<Dynamic, Diagnostic>>;
pub type Method = Special<fn(&mut Draft, &Call) -> Result<(), Diagnostic>>;

/// Binds the constructors and the forces.
pub fn register(module: &mut Module) {
    for count in 0..=5 {
        let parameters = vec![ANY; count];
        for constructor in CONSTRUCTORS {
            bind(module, constructor.name, &parameters, |position, values| {
                let failed = Dynamic::from(Handle::NONE);
                declare(constructor.name, position, values, failed, |draft, call| {
                    count_arguments(call, constructor.parameters)?;
                    (constructor.run)(draft, call)
                })
            });
        }
        for row in FORCES {
            bind(module, row.name, &parameters, move |position, values| {
                let failed = Dynamic::from(None::<crate::effect::Force>);
                declare(row.name, position, values, failed, |draft, call| constructors::force(draft, call, row))
            });
        }
    }
}

/// Makes a call on the draft. Its error is recorded, and the script goes on with `failed`.
fn declare(
    name: &str,
    position: Position,
    values: &[&mut Dynamic],
    failed: Dynamic,
    job: impl FnOnce(&mut Draft, &Call) -> Result<Dynamic, Diagnostic>,
) -> Result<Dynamic, Diagnostic> {
    run::with(|run| {
        let call = Call::new(name, &run.code.sources, position, values);
        Ok(job(&mut run.draft, &call).unwrap_or_else(|error| {
            run.draft.report.add(error.at(&call.span()));
            failed
        }))
    })
}

/// Binds every `.name` and `.name(…)` that a file has, for handles and particles. So a misspelt one reaches us too,
/// with its position, and the chain goes on.
pub fn members(file: &File) -> Module {
    const HANDLE: TypeId = TypeId::of::<Handle>();
    let (mut module, mut bound) = (Module::new(), HashSet::new());
    for token in (1..file.tokens.len()).filter(|at| file.is(*at, TokenKind::Name) && file.text(at - 1) == ".") {
        let name = file.text(token);
        let count = (file.text(token + 1) == "(").then(|| file.items(token + 1).len());
        if count > Some(ARGUMENTS) || !bound.insert((name, count)) {
            continue;
        }
        let owned = name.to_owned();
        if let Some(count) = count {
            let parameters: Vec<_> = [HANDLE].into_iter().chain([ANY; ARGUMENTS]).take(1 + count).collect();
            bind(&mut module, name, &parameters, move |position, values| {
                declare(&owned, position, &values[1..], values[0].clone(), |draft, call| {
                    draft.subject = own(values[0]).unwrap_or(Handle::NONE);
                    method(draft, call).map(|()| values[0].clone())
                })
            });
        } else {
            particle::bind_field(&mut module, name);
            let refuse = move |_, _: &mut [&mut Dynamic]| Err(unknown::not_a_field(&owned));
            bind(&mut module, &format!("get${name}"), &[HANDLE], refuse.clone());
            bind(&mut module, &format!("set${name}"), &[HANDLE, ANY], refuse);
        }
    }
    module
}

fn method(draft: &mut Draft, call: &Call) -> Result<(), Diagnostic> {
    let kind = draft.subject.kind;
    // The component's manual has this spelling.
    let name = if call.name == "ribbon_uv_multipler" { "ribbon_uv_multiplier" } else { call.name };
    if kind == Kind::Invalid {
        Ok(())
    } else if let Some(special) = METHODS.iter().find(|it| it.name == name && it.kinds.contains(&kind)) {
        count_arguments(call, special.parameters)?;
        (special.run)(draft, call)
    } else if let Some(row) = TABLE.iter().find(|row| row.name == name && kind.takes(row)) {
        match (call.arguments.as_slice(), row.form) {
            ([], Form::Fixed(Shape::Flag) | Form::Track(Shape::Flag)) => {
                draft.store(row.prop, Some(crate::effect::Value::Fixed(glam::DVec4::X)), &call.span());
                Ok(())
            }
            ([argument], _) => methods::set(draft, row.prop, argument),
            _ => Err(unknown::not_one_value(call, row)),
        }
    } else {
        Err(unknown::method(kind, call).at(&call.name_span()))
    }
}

fn count_arguments(call: &Call, parameters: &str) -> Result<(), Diagnostic> {
    let most = parameters.split_terminator(',').count();
    let least = most - parameters.matches('?').count();
    let given = call.arguments.len();
    if (least..=most).contains(&given) {
        return Ok(());
    }
    let comma = wording::decimal_comma(call.file, call.tokens()).filter(|_| given > most);
    Err(comma.unwrap_or_else(|| {
        let error = Diagnostic::error(format!(
            "`{}` is given too {} values",
            call.name,
            if given > most { "many" } else { "few" }
        ));
        match unknown::bracketed(call) {
            Some(list) if most == 1 && given == 3 => error.hint(format!("write `{}({list})`", call.name)),
            _ => error.hint(format!("write `{}({})`", call.name, parameters.replace('?', ""))),
        }
    }))
}
