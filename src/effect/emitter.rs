//! An emitter and its outputs, and the settings that follow from those that were given.

use super::*;
use crate::diagnostic::Span;
use std::sync::Arc;

/// The constructor that made an [`Emitter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Emitter,
    /// Its births are events of its name. It has no outputs.
    Spawner,
    Ribbon,
    Mesh,
    Label,
}

impl Role {
    /// Whether it is one particle that is always there, at the origin of its node.
    pub fn is_static_instance(self) -> bool {
        matches!(self, Self::Ribbon | Self::Mesh | Self::Label)
    }
}

#[derive(Clone, Debug)]
pub struct Emitter {
    pub name: Named,
    pub role: Role,
    /// Its own place, in `Effect::nodes`.
    pub node: usize,
    /// Final once the script has run: `"random"`, the name and the scene's seed are mixed in.
    pub seed: u32,
    pub props: Props,
    /// At least one, but for a spawner.
    pub outputs: Vec<Output>,
    pub burst: Option<Burst>,
    /// Empty means `OnPlay`.
    pub start_on: Vec<Named>,
    /// Empty means `OnStop`.
    pub stop_on: Vec<Named>,
    pub spawn_on: Vec<Named>,
    pub inherit: Inherit,
    pub attributes: Vec<Attribute>,
    pub forces: Vec<Force>,
    pub colliders: Vec<Collider>,
    pub pins: Vec<Pin>,
    pub update: Option<Update>,
    pub emissions: Vec<EventEmission>,
    /// Where a lone ribbon lies.
    pub course: Course,
}

impl Emitter {
    pub fn new(name: Named, role: Role, node: usize) -> Self {
        Self {
            name,
            role,
            node,
            seed: 0,
            props: Props::default(),
            outputs: Vec::new(),
            burst: None,
            start_on: Vec::new(),
            stop_on: Vec::new(),
            spawn_on: Vec::new(),
            inherit: Inherit::default(),
            attributes: Vec::new(),
            forces: Vec::new(),
            colliders: Vec::new(),
            pins: Vec::new(),
            update: None,
            emissions: Vec::new(),
            course: Course::Path,
        }
    }

    /// The first setter that makes its motion a sum of steps rather than a formula, and its place.
    pub fn integrated_because(&self) -> Option<(&'static str, &Span)> {
        let setting =
            self.props.0.iter().find(|(prop, _)| prop.row().owner == Owner::Simulation && **prop != Prop::Mass);
        (self.update.as_ref().map(|update| ("update", update.span())))
            .or(self.forces.first().map(|force| ("force", &force.span)))
            .or(self.colliders.first().map(|collider| ("collide", collider.span())))
            .or(self.pins.first().map(|pin| ("pin", &pin.span)))
            .or(setting.map(|(prop, setting)| (prop.row().name, &setting.span)))
    }

    /// Whether it is a ribbon that is swept between two nodes.
    pub fn is_swept(&self) -> bool {
        matches!(self.course, Course::Follow(_, Some(_)))
    }

    pub fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        let props = std::iter::once(&self.props).chain(self.outputs.iter().map(|output| &output.props));
        let values = props.flat_map(|props| props.0.values()).map(|setting| &setting.value);
        let values = values.chain(self.attributes.iter().map(|attribute| &attribute.value));
        macro_rules! snippets {
            ($items:expr, $variant:path) => {
                $items.filter_map(|item| if let $variant(snippet) = item { Some(snippet) } else { None })
            };
        }
        snippets!(values, Value::Snippet)
            .chain(snippets!(self.forces.iter().map(|force| &force.law), ForceLaw::Snippet))
            .chain(snippets!(self.colliders.iter(), Collider::Distance))
            .chain(snippets!(self.update.iter(), Update::Snippet))
            .chain(snippets!(self.emissions.iter().map(|emission| &emission.trigger), Trigger::Condition))
    }

    /// Whether its births take the pose of a node at their own time.
    pub fn has_source(&self) -> bool {
        self.props.has(Prop::Source) || self.props.word::<Relative>(Prop::Relative) == Relative::World
    }
}

/// How an emitter's particles are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SimulationTarget {
    Formula,
    Simulated,
    Scripted,
}

impl Effect {
    /// The emitters whose particles cause births in this one, each with the index of its emission.
    pub fn parents<'a>(&'a self, child: &'a Emitter) -> impl Iterator<Item = (usize, usize)> + 'a {
        let candidates = if child.spawn_on.is_empty() { &[] } else { self.emitters.as_slice() };
        candidates.iter().enumerate().flat_map(move |(parent, emitter)| {
            let heard = |(_, emission): &(usize, &EventEmission)| {
                child.spawn_on.iter().any(|on| on.name == emission.event.name)
            };
            emitter.emissions.iter().enumerate().filter(heard).map(move |(emission, _)| (parent, emission))
        })
    }

    /// Whether its particles are stored and stepped, on the GPU alone or with a closure.
    pub fn is_stepped(&self, emitter: &Emitter) -> bool {
        emitter.integrated_because().is_some()
            || !emitter.emissions.is_empty()
            || self.parents(emitter).next().is_some()
    }

    /// The way that an emitter runs, and why, as the end of a sentence.
    pub fn simulation_target(&self, emitter: &Emitter) -> (SimulationTarget, String) {
        if let Some(Update::Closure(step, _)) = &emitter.update {
            let (place, reason) = step.reason();
            let file = place.source.path.file_name().unwrap_or_default().display();
            (
                SimulationTarget::Scripted,
                format!("its `update` closure {reason}, on line {} of {file}", place.line_column().0),
            )
        } else if let Some((setter, _)) = emitter.integrated_because() {
            (SimulationTarget::Simulated, format!("it uses `{setter}`"))
        } else if let Some(emission) = emitter.emissions.first() {
            (SimulationTarget::Simulated, format!("it raises the event `{}`", emission.event.name))
        } else if let Some((parent, _)) = self.parents(emitter).next() {
            (
                SimulationTarget::Simulated,
                format!("it is born of the particles of `{}`", self.emitters[parent].name.name),
            )
        } else {
            (SimulationTarget::Formula, "each particle follows from its id and age alone".into())
        }
    }
}

#[derive(Clone, Debug)]
pub struct Burst {
    pub count: u64,
    pub every_seconds: Option<f64>,
    pub span: Span,
}

/// The fraction of each of its event's values that a particle takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inherit {
    /// Starts at the event's position, as `spawn_on` always does.
    pub position: bool,
    pub velocity: f32,
    pub color: f32,
    pub size: f32,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Named,
    /// `Number`, `Vector` or `Color`; for a snippet, whatever it gives.
    pub shape: Option<Shape>,
    /// A `Curve` of one key, or a `Snippet` that runs at birth.
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Collider {
    /// A `mesh(…)` that is a built-in plane, cube or sphere.
    Mesh(Named),
    Distance(Snippet),
}

impl Collider {
    pub fn span(&self) -> &Span {
        match self {
            Self::Mesh(name) => &name.span,
            Self::Distance(snippet) => &snippet.span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub id: u32,
    pub point: Point,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Update {
    Snippet(Snippet),
    /// A closure that runs on the GPU.
    Lowered(Arc<crate::tree::Program>, Span),
    /// One that Rhai runs, on the CPU.
    Closure(Arc<dyn Step>, Span),
}

impl Update {
    pub fn span(&self) -> &Span {
        match self {
            Self::Snippet(snippet) => &snippet.span,
            Self::Lowered(_, span) | Self::Closure(_, span) => span,
        }
    }
}

/// An event that particles raise on the GPU.
#[derive(Clone, Debug)]
pub struct EventEmission {
    pub trigger: Trigger,
    pub event: Named,
    pub count: u32,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Birth,
    Death,
    Collision,
    Interval {
        seconds: f64,
    },
    /// Raised in each step in which the snippet turns from false to true.
    Condition(Snippet),
}

#[derive(Clone, Debug)]
pub enum Course {
    /// Along `ribbon_path`, or a gentle curve without one.
    Path,
    /// Behind one node, or swept between two.
    Follow(Named, Option<Named>),
    Between(Point, Point),
}

/// One way of drawing an emitter's particles.
#[derive(Clone, Debug)]
pub struct Output {
    pub kind: OutputKind,
    pub span: Span,
    /// The emitter's shared look, overlaid with this output's own.
    pub props: Props,
}

impl Output {
    pub fn blending(&self) -> Blending {
        let props = &self.props;
        let is_transparent = props.has(Prop::Opacity)
            || props.has(Prop::SoftParticles)
            || props.extent(Prop::Color).is_some_and(|[low, _]| low.w < 1.0);
        match props.word(Prop::Blending) {
            Blending::Normal if !props.flag(Prop::Transparent) => Blending::None,
            Blending::Normal if self.has_volume() && !is_transparent && !props.has(Prop::Blending) => {
                if props.has_any(&[Prop::Texture, Prop::Shade]) { Blending::Masked } else { Blending::None }
            }
            blending => blending,
        }
    }

    fn has_volume(&self) -> bool {
        self.kind.is_solid() || matches!(self.kind, OutputKind::Sphere | OutputKind::Tube)
    }

    /// The output that it would be if its colour's alpha left 1, or came to 1, where that changes its blending.
    pub fn with_other_alpha(&self) -> Option<Self> {
        let span = self.props.span(Prop::Color).filter(|_| self.has_volume())?;
        let [lowest, _] = self.props.extent(Prop::Color)?;
        let alpha = if lowest.w < 1.0 { 1.0 } else { 0.5 };
        let mut other = self.clone();
        other.props.set(Prop::Color, Value::Curve(Curve::constant(lowest.with_w(alpha))), span);
        (other.blending() != self.blending()).then_some(other)
    }

    /// Whether it draws a trail, or would with another `trail_interval`.
    pub fn may_have_trail(&self) -> bool {
        self.kind != OutputKind::Strip && (self.kind.is_ribbon() || self.props.has(Prop::TrailInterval))
    }

    /// The property that gives its size. An emitter that inherits its size starts from 1 m.
    pub fn size_property(&self, emitter: &Emitter) -> Prop {
        let inherited = emitter.inherit.size != 0.0 && !self.props.has(Prop::ParticleSize);
        if self.props.has(Prop::Size) || inherited { Prop::Size } else { Prop::ParticleSize }
    }

    pub fn is_glass(&self) -> bool {
        self.props.has(Prop::Refraction) && Prop::Refraction.row().outputs.contains(&self.kind)
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.blending(), Blending::None | Blending::Masked) && !self.is_glass()
    }

    pub fn writes_depth(&self) -> bool {
        if self.props.has(Prop::DepthWrite) { self.props.flag(Prop::DepthWrite) } else { self.is_opaque() }
    }

    pub fn z_test(&self) -> ZTest {
        if self.props.flag(Prop::DepthTest) { self.props.word(Prop::ZTest) } else { ZTest::Always }
    }

    /// Whether the texture repeats rather than stops at its edge.
    pub fn tiles(&self) -> bool {
        let flat = self.kind == OutputKind::Quad || self.cells() != [1, 1];
        !flat || self.uv_mode() == UvMode::ScaleBias
    }

    pub fn is_drawn_by_slot(&self) -> bool {
        let original = self.props.word::<ParticleOrder>(Prop::ParticleOrder) == ParticleOrder::Original;
        original && !self.is_sorted() && self.kind != OutputKind::Strip
    }

    pub fn is_sorted(&self) -> bool {
        self.kind != OutputKind::Strip
            && match self.props.word(Prop::Sort) {
                Sort::Always => true,
                Sort::Never => false,
                Sort::Auto => {
                    matches!(self.blending(), Blending::Normal | Blending::Premultiplied)
                        && !self.props.has(Prop::ParticleOrder)
                }
            }
    }

    /// Whether its particles take their places by depth among those of other outputs, unlike those drawn by birth.
    pub fn goes_by_depth(&self) -> bool {
        let by_birth = match self.props.word(Prop::Sort) {
            Sort::Always => false,
            Sort::Never => true,
            Sort::Auto => self.props.has(Prop::ParticleOrder),
        };
        !(by_birth || self.is_opaque() || self.is_glass())
    }

    /// Whether it only adds light, which comes out the same in any order.
    pub fn adds_light(&self) -> bool {
        self.blending() == Blending::Additive && !self.writes_depth()
    }

    fn dims_light(&self) -> bool {
        matches!(self.blending(), Blending::Multiply | Blending::Subtractive) && !self.writes_depth()
    }

    /// Whether the two give one picture in either order.
    pub fn commutes_with(&self, other: &Self) -> bool {
        self.adds_light() && other.adds_light() || self.dims_light() && other.dims_light()
    }

    pub fn side(&self) -> Side {
        let flat = match self.mesh() {
            Some(MeshSource::Builtin(shape)) => shape == BuiltinShape::Plane,
            Some(MeshSource::File(_)) => self.is_opaque(),
            None => self.kind != OutputKind::Sphere,
        };
        if flat && !self.props.has(Prop::MaterialSide) { Side::Double } else { self.props.word(Prop::MaterialSide) }
    }

    pub fn orient(&self) -> Orient {
        match self.props.word(Prop::Orient) {
            orient if self.props.has(Prop::Orient) => orient,
            _ if self.props.has(Prop::Axis) => Orient::Axis,
            _ if self.props.has(Prop::Stretch) => Orient::Velocity,
            _ if self.kind.is_solid() || matches!(self.kind, OutputKind::Sphere | OutputKind::Line) => Orient::Free,
            orient => orient,
        }
    }

    pub fn uv_mode(&self) -> UvMode {
        match self.props.word(Prop::UvMode) {
            mode if self.props.has(Prop::UvMode) => mode,
            _ if self.props.has(Prop::TextureFrame) => UvMode::Flipbook,
            _ if self.props.has_any(&[Prop::UvScale, Prop::UvBias]) => UvMode::ScaleBias,
            mode => mode,
        }
    }

    /// Columns and rows into which the texture is cut.
    pub fn cells(&self) -> [u32; 2] {
        match self.uv_mode() {
            UvMode::Flipbook | UvMode::FlipbookBlend => {
                let frame = self.props.components(Prop::TextureFrame);
                [frame.x as u32, frame.y as u32]
            }
            UvMode::Simple | UvMode::ScaleBias => [1, 1],
        }
    }

    pub fn texture(&self) -> Option<&TextureSource> {
        match self.props.get(Prop::Texture)? {
            Value::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// What a solid output draws.
    pub fn mesh(&self) -> Option<MeshSource> {
        match (self.kind, self.props.get(Prop::Shape)) {
            (OutputKind::Mesh, Some(Value::Mesh(mesh))) => Some(mesh.clone()),
            (kind, _) => kind.is_solid().then_some(MeshSource::Builtin(BuiltinShape::Cube)),
        }
    }
}
