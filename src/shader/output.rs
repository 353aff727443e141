//! The shaders of one output: the kernel that makes its sprites, and the stages that draw them.

use super::abi::{DRAWN_ROWS, TEXTURE_NONE, TEXTURE_PICTURE};
use super::data::Data;
use super::link::{Linker, Workshop};
use super::rows::{RecordLayout, SpriteLayout};
use super::template::{Recipe, Shader, Template, switches};
use crate::diagnostic::Diagnostic;
use crate::effect::*;

/// What the whole scene has, as far as it changes shaders.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scenery {
    pub srgb_blending: bool,
    /// Whether anything needs a depth buffer.
    pub depth: bool,
    pub fog: bool,
    pub shadows: bool,
    pub lamps: u32,
}

impl Scenery {
    pub fn of(effect: &Effect) -> Self {
        let outputs =
            || effect.emitters.iter().flat_map(|emitter| &emitter.outputs).filter(|it| it.props.flag(Prop::Visible));
        let needs_depth = |output: &Output| {
            output.writes_depth()
                || output.kind == OutputKind::Sphere
                || !matches!(output.z_test(), ZTest::LessEqual | ZTest::Always)
        };
        Self {
            srgb_blending: effect.scene.word::<BlendSpace>(Prop::BlendSpace) == BlendSpace::Srgb,
            depth: outputs().any(needs_depth),
            fog: effect.scene.has_any(&[Prop::FogRange, Prop::FogDensity]),
            shadows: outputs().any(|it| it.props.flag(Prop::CastShadows))
                && outputs().any(|it| it.props.flag(Prop::Lit)),
            lamps: effect.nodes.iter().filter(|node| node.kind == NodeKind::Light).count() as u32,
        }
    }

    /// The recipe that every shader of the scene starts from.
    pub fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::default();
        switches!(recipe, SRGB_BLENDING = self.srgb_blending);
        recipe
    }
}

#[derive(Clone, Debug)]
pub struct OutputShaders {
    pub look: Shader,
    /// The fast path for small additive things, if it gives the same picture. For sprites it stands in for `look`.
    pub splat: Option<Shader>,
    /// The fast path for piles of large sprites, likewise.
    pub layer: Option<Shader>,
    pub join: Option<Shader>,
    pub survey: Shader,
    pub draw: Shader,
    /// Whether `look` makes the same sprite at any time, as for most labels and meshes.
    pub timeless: bool,
    pub data: Data,
    pub sprite: SpriteLayout,
    pub images: Vec<AssetPath>,
}

/// Whether a texture is premultiplied for this blend mode.
pub fn weighs_by_alpha(blending: Blending) -> bool {
    matches!(blending, Blending::Normal | Blending::Additive | Blending::Masked)
}

/// Whether a kernel can tell a pixel's colour from no more than its place on screen.
fn is_plain(output: &Output) -> bool {
    output.uv_mode() != UvMode::ScaleBias
        && matches!(output.z_test(), ZTest::LessEqual | ZTest::Always)
        && !(output.writes_depth() || output.side() != Side::Double)
        && ![Prop::Lit, Prop::CastShadows].iter().any(|prop| output.props.flag(*prop))
        && !output.props.has_any(&[Prop::Shade, Prop::SoftParticles])
}

fn can_splat(output: &Output) -> bool {
    matches!(output.kind, OutputKind::Quad | OutputKind::Point | OutputKind::Ribbon | OutputKind::Ribbon3d)
        && output.blending() == Blending::Additive
        && !output.is_sorted()
        && is_plain(output)
}

fn can_layer(emitter: &Emitter, output: &Output) -> bool {
    let may_tilt = output.props.has_any(&[Prop::Angles, Prop::Spin]) || emitter.update.is_some();
    output.kind == OutputKind::Quad
        && output.orient() == Orient::Camera
        && matches!(output.blending(), Blending::Normal | Blending::Additive | Blending::Premultiplied)
        && !may_tilt
        && is_plain(output)
}

fn declare_kind(recipe: &mut Recipe, emitter: &Emitter, output: &Output, sprite: &SpriteLayout) {
    sprite.declare(recipe);
    switches!(
        recipe,
        KIND = output.kind,
        RIBBON = output.kind.is_ribbon(),
        SWEPT = emitter.is_swept(),
        FADES = weighs_by_alpha(output.blending()),
        FLIPBOOK = matches!(output.uv_mode(), UvMode::Flipbook | UvMode::FlipbookBlend),
    );
}

fn declare_surface(recipe: &mut Recipe, output: &Output, scenery: &Scenery) {
    let props = &output.props;
    let (blending, lit) = (output.blending(), props.flag(Prop::Lit));
    let texture = match output.texture() {
        None => TEXTURE_NONE,
        Some(TextureSource::Builtin(builtin)) => builtin.index() as u32,
        Some(TextureSource::File(_) | TextureSource::Lettering(_)) => TEXTURE_PICTURE,
    };
    let cuts = props.has_any(&[Prop::AlphaTest, Prop::Shade]) || blending == Blending::Masked;
    switches!(
        recipe,
        TEXTURE = texture,
        TILES = output.tiles(),
        BLENDS_CELLS = output.uv_mode() == UvMode::FlipbookBlend,
        BLENDING = blending,
        WEIGHTED = weighs_by_alpha(blending),
        ALPHA_TESTED = props.has(Prop::AlphaTest),
        DISCARDS = cuts || output.kind == OutputKind::Sphere,
        SHADED = props.has(Prop::Shade),
        DISPLACED = props.has(Prop::Displace),
        GLASS = output.is_glass(),
        LIT = lit,
        SHADOWED = lit && scenery.shadows,
        LAMPS = if lit { scenery.lamps } else { 0 },
        CASTS_SHADOWS = props.flag(Prop::CastShadows),
        FOGGED = scenery.fog && props.flag(Prop::Fog),
        SOFT = scenery.depth && props.has(Prop::SoftParticles),
        DEPTH_TESTED = scenery.depth && output.z_test() != ZTest::Always,
    );
}

impl Workshop<'_> {
    pub fn output(
        &mut self,
        index: usize,
        output: &Output,
        record: &RecordLayout,
        scenery: &Scenery,
    ) -> Result<OutputShaders, Diagnostic> {
        let emitter = &self.effect.emitters[index];
        let sprite = SpriteLayout::new(emitter, output);
        let mut linker = Linker::new(self, index);
        // The drawing stages come first in the data, so that their text does not depend on the kernel's snippets.
        let (template, mut draw) = linker.link_draw(output, scenery);
        if linker.data.rows.len() > DRAWN_ROWS as usize {
            return Err(
                Diagnostic::error("this output's `shade` and `displace` have too many numbers").at(&output.span)
            );
        }
        declare_kind(&mut draw, emitter, output, &sprite);

        linker.recipe = scenery.recipe();
        linker.link_particle(output, record);
        linker.link_look(output);
        let data = linker.finish_data(output);
        let (mut look, images) = (linker.take_recipe(), linker.images);
        declare_kind(&mut look, emitter, output, &sprite);
        let timeless = matches!(emitter.role, Role::Label | Role::Mesh)
            && look.snippets.is_empty()
            && !output.props.has(Prop::Spin);
        // A lone ribbon, mesh or label is too little for a fast path to pay.
        let many = !emitter.role.is_fixture();
        let splat = (many && can_splat(output)).then(|| {
            if output.kind.is_ribbon() {
                return self.shaders.get(Template::SplatRibbon, draw.clone());
            }
            let mut splat = look.clone();
            declare_surface(&mut splat, output, scenery);
            switches!(splat, SPLATS = true);
            self.shaders.get(Template::SplatSprite, splat)
        });
        let layer = (many && can_layer(emitter, output)).then(|| self.shaders.get(Template::Layer, draw.clone()));
        switches!(look, SPLATS = false);
        let mut plain = scenery.recipe();
        declare_kind(&mut plain, emitter, output, &sprite);
        let join = output.kind.is_ribbon().then(|| self.shaders.get(Template::Join, plain.clone()));
        let survey = self.shaders.get(Template::Survey, plain)?;
        let (look, draw) = (self.shaders.get(Template::Look, look)?, self.shaders.get(template, draw)?);
        let (splat, layer, join) = (splat.transpose()?, layer.transpose()?, join.transpose()?);
        Ok(OutputShaders { look, splat, layer, join, survey, draw, timeless, data, sprite, images })
    }
}

impl Linker<'_, '_> {
    fn link_draw(&mut self, output: &Output, scenery: &Scenery) -> (Template, Recipe) {
        self.recipe = scenery.recipe();
        let shaded = self.group(&output.props, &[Prop::Shade]);
        if self.group(&output.props, &[Prop::Displace]) || shaded {
            self.declare_attributes();
        } else {
            switches!(self.recipe, ATTRIBUTES = 0);
        }
        let mut recipe = self.take_recipe();
        declare_surface(&mut recipe, output, scenery);
        let orient = if output.props.flag(Prop::CastShadows) { output.orient() } else { Orient::Free };
        switches!(recipe, KEY_TABLES = false, LOOPS = std::mem::take(&mut self.has_loops), ORIENT = orient);
        let shared = |name: &String| {
            ["t", "position", "normal", "uv", "color"].contains(&name.as_str())
                || self.shop.effect.params.iter().any(|param| param.name.name == *name)
        };
        let random = recipe.snippets.iter().any(|wgsl| wgsl.contains("steady_random"));
        switches!(recipe, READS_SELF = random || !self.reads.iter().all(shared));
        let props = &output.props;
        let placed = props.has_any(&[Prop::Shade, Prop::SoftParticles]) || scenery.fog && props.flag(Prop::Fog);
        let lighted = props.flag(Prop::Lit) || props.flag(Prop::CastShadows);
        if (placed || lighted || output.uv_mode() != UvMode::Simple)
            && !output.kind.is_solid()
            && output.kind != OutputKind::Sphere
        {
            let parts = [("position", "vec3f"), ("normal", "vec3f"), ("cell", "f32"), ("index", "u32")];
            let scaled = output.kind.is_ribbon() && output.uv_mode() == UvMode::ScaleBias;
            let parts = parts.into_iter().chain(scaled.then_some(("uv_scale_bias", "vec4f")));
            for (location, (name, ty)) in (2..).zip(parts) {
                let flat = if ty == "vec3f" { "" } else { " @interpolate(flat)" };
                recipe.line("detail_varyings", format!("@location({location}){flat} {name}: {ty},"));
                recipe.line("write_detail", format!("varyings.{name} = detail.{name};"));
                recipe.line("read_detail", format!("detail.{name} = varyings.{name};"));
            }
        }
        let template = match output.kind {
            OutputKind::Sphere => {
                recipe.line("depth_output", "@builtin(frag_depth) depth: f32,".into());
                recipe.line("write_depth", "written.depth = own_depth;".into());
                Template::Sphere
            }
            kind if kind.is_solid() => Template::Solid,
            kind if kind.is_ribbon() => Template::Ribbon,
            _ => Template::Quad,
        };
        (template, recipe)
    }

    fn link_look(&mut self, output: &Output) {
        use Prop::*;
        let emitter = &self.shop.effect.emitters[self.emitter];
        let (props, ribbon) = (&output.props, output.kind.is_ribbon());
        let trail = emitter.trail(output).is_some();
        let mut turned = false;
        if ribbon {
            self.properties(props, &[RibbonWidth, RibbonShape]);
            self.group(props, &[RibbonTwist, Rotation]);
        } else {
            turned = self.group(props, &[Rotation, Angles, Spin, ScaleXyz])
                || props.has(VelocityScale)
                || emitter.update.is_some();
        }
        if trail {
            self.properties(props, &[TrailLifeTime]);
        }
        self.group(props, &[Axis]);
        self.group(props, &[UvScale, UvBias]);
        let [stretched, targeted, indexed, path] =
            [Stretch, Target, TexIndex, RibbonPath].map(|prop| self.group(props, &[prop]));
        let lone = emitter.role == Role::Ribbon && ribbon;
        switches!(
            self.recipe,
            TRAIL = trail,
            EVEN_POINTS = ribbon && props.has(RibbonSegments),
            FIXTURE = lone || emitter.role == Role::Mesh,
            COURSE = !matches!(emitter.course, Course::Path),
            RIBBON_PATH = path && ribbon,
            SOLID = output.kind.is_solid(),
            ORIENT = output.orient(),
            TURNED = turned,
            STRETCHED = stretched,
            TARGETED = targeted,
            TEX_INDEX = indexed,
            VELOCITY_SCALED = props.has(VelocityScale),
            DEPTH_OFFSET = props.has(ScreenDepthOffset) && !ribbon,
            BY_SLOT = output.is_drawn_by_slot(),
            LOOPS = self.has_loops,
        );
    }
}
