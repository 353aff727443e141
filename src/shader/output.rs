//! The shader keys of one output: of the kernels that make its sprites, and of the stages that draw them.

use super::abi::{DRAWN_ROWS, PAGE_LAYERS, TEXTURE_NONE, TEXTURE_PICTURE};
use super::data::Data;
use super::link::{LinkContext, Linker, SampledImage};
use super::names::{ALONG_RIBBON, AlongRibbon};
use super::rows::{RecordLayout, SpriteLayout};
use super::scene::SceneFeatures;
use super::template::{ShaderKey, defs};
use crate::diagnostic::Diagnostic;
use crate::effect::*;

pub struct LinkedOutput {
    /// For the kernels that work its particles out.
    pub look: ShaderKey,
    /// For the kernels that only read its sprites.
    pub sprites: ShaderKey,
    /// For those that join a ribbon, and whether it needs `walk_ribbons` too.
    pub join: ShaderKey,
    pub walks: bool,
    pub draw: ShaderKey,
    /// The same for one depth slice, if the scene's outputs may share those.
    pub draw_slice: Option<ShaderKey>,
    /// The same with no light, glass or softness, for passes that need only its shape and its alpha.
    pub draw_unlit: ShaderKey,
    /// The same for a ribbon that is laid flat.
    pub draw_unrolled: Option<ShaderKey>,
    /// For the fast path for small additive things, if that gives the same picture.
    pub splat: Option<ShaderKey>,
    /// For the fast path for piles of large sprites, likewise.
    pub layer: Option<ShaderKey>,
    /// Whether `look` makes the same sprite at any time, as for most labels and meshes.
    pub timeless: bool,
    pub data: Data,
    pub sprite: SpriteLayout,
    pub images: Vec<SampledImage>,
}

/// Whether colour and texture are multiplied by alpha for this blend mode.
pub fn premultiplies(blending: Blending) -> bool {
    matches!(blending, Blending::Normal | Blending::Additive | Blending::Masked)
}

/// Whether it fades near opaque things, for which it reads a copy of their depth.
pub fn is_soft(output: &Output) -> bool {
    output.props.has(Prop::SoftParticles) && !output.is_opaque()
}

/// Whether a kernel can tell a pixel's colour from no more than its place on screen.
fn is_plain(output: &Output) -> bool {
    output.uv_mode() != UvMode::ScaleBias
        && matches!(output.z_test(), ZTest::LessEqual | ZTest::Always)
        && output.side() == Side::Double
        && !output.writes_depth()
        && !output.is_glass()
        && !output.props.affect(Affects::Shading)
}

fn can_splat(output: &Output) -> bool {
    matches!(output.kind, OutputKind::Quad | OutputKind::Point | OutputKind::Ribbon | OutputKind::Ribbon3d)
        && output.blending() == Blending::Additive
        && !output.is_sorted()
        && is_plain(output)
}

fn can_layer(emitter: &Emitter, output: &Output) -> bool {
    let may_tilt = output.props.affect(Affects::Tilt) || emitter.update.is_some();
    output.kind == OutputKind::Quad
        && output.orient() == Orient::Camera
        && matches!(output.blending(), Blending::Normal | Blending::Additive | Blending::Premultiplied)
        && !may_tilt
        && is_plain(output)
}

fn declare_kind(key: &mut ShaderKey, emitter: &Emitter, output: &Output, sprite: &SpriteLayout) {
    sprite.declare(key);
    let is_ribbon = output.kind.is_ribbon();
    defs!(
        key,
        KIND = output.kind,
        RIBBON = is_ribbon,
        SWEPT = emitter.is_swept(),
        FACES_CAMERA = output.faces_camera(),
        NIBBED = output.is_nibbed(),
        STROKED = emitter.is_stroked(output),
        CARRIES_FRAME = emitter.carries_frame(output),
        SIDES = output.sides(),
        CAP_BANDS = output.cap_bands(),
    );
}

fn declare_course(key: &mut ShaderKey, emitter: &Emitter, output: &Output) {
    let is_lone_ribbon = emitter.role == Role::Ribbon && output.kind.is_ribbon();
    defs!(
        key,
        STATIC_INSTANCE = is_lone_ribbon || emitter.role == Role::Mesh,
        COURSE = !matches!(emitter.course, Course::Path) || output.path().is_some(),
    );
}

fn is_flipbook(output: &Output) -> bool {
    matches!(output.uv_mode(), UvMode::Flipbook | UvMode::FlipbookBlend)
}

/// `is_lit` is false for a pass that needs only the shape and the alpha.
fn declare_surface(key: &mut ShaderKey, output: &Output, scene: &SceneFeatures, is_lit: bool) {
    let props = &output.props;
    let blending = output.blending();
    let lit = is_lit && props.flag(Prop::Lit);
    let texture = match output.texture() {
        None => TEXTURE_NONE,
        Some(TextureSource::Builtin(builtin)) => builtin.index() as u32,
        Some(TextureSource::File(_) | TextureSource::Lettering(_)) => TEXTURE_PICTURE,
    };
    let [columns, rows] = output.cells();
    let pages = if texture == TEXTURE_PICTURE { (columns * rows).div_ceil(PAGE_LAYERS) } else { 1 };
    for page in (1..pages).rev() {
        let first = page * PAGE_LAYERS;
        let texel = format!("picture_texel(pages_{page}, picture_sampler, uv, cell - {first}.0, level)");
        key.line("later_pages", format!("if cell >= {first}.0 {{ return {texel}; }}"));
    }
    defs!(
        key,
        TEXTURE = texture,
        PAGED = pages > 1,
        TILES = output.tiles(),
        BLENDS_CELLS = output.uv_mode() == UvMode::FlipbookBlend,
        BLENDING = blending,
        PREMULTIPLIES = premultiplies(blending),
        ALPHA_TESTED = props.has(Prop::AlphaTest),
        CASTS_SHADOWS = props.flag(Prop::CastShadows),
        GLASS = is_lit && output.is_glass(),
        LIT = lit,
        SHADOWED = lit && scene.shadows,
        POINT_LIGHTS = if lit { scene.point_lights } else { 0 },
        FOGGED = scene.fog && props.flag(Prop::Fog),
        SOFT = is_lit && is_soft(output),
    );
}

/// For a kernel that takes the rasteriser's place.
fn declare_kernel_surface(key: &mut ShaderKey, output: &Output, scene: &SceneFeatures) {
    declare_surface(key, output, scene, true);
    defs!(key, DEPTH_TESTED = scene.depth && output.z_test() != ZTest::Always);
}

/// Passes the parts of `Detail` from the vertex stage to the fragment stage, if the surface needs them.
fn declare_varyings(key: &mut ShaderKey, output: &Output, scene: &SceneFeatures) {
    if output.kind == OutputKind::Sphere {
        key.line("depth_output", "@builtin(frag_depth) depth: f32,".into());
        key.line("write_depth", "written.depth = depth;".into());
        return;
    }
    let is_fogged = scene.fog && output.props.flag(Prop::Fog);
    let needs_detail = is_fogged || output.is_glass() || output.props.affect(Affects::Shading);
    if output.kind.is_solid() || !(needs_detail || output.uv_mode() != UvMode::Simple) {
        return;
    }
    let mut parts = vec![("position", "vec3f"), ("normal", "vec3f"), ("cell", "f32"), ("index", "u32")];
    if output.kind.is_ribbon() && output.uv_mode() == UvMode::ScaleBias {
        parts.push(("uv_scale_bias", "vec4f"));
    }
    for (location, (name, ty)) in (2..).zip(parts) {
        let flat = if ty == "vec3f" { "" } else { " @interpolate(flat)" };
        key.line("detail_varyings", format!("@location({location}){flat} {name}: {ty},"));
        key.line("write_detail", format!("varyings.{name} = detail.{name};"));
        key.line("read_detail", format!("detail.{name} = varyings.{name};"));
    }
}

impl LinkContext<'_> {
    pub fn output(
        &mut self,
        index: usize,
        output: &Output,
        record: &RecordLayout,
        scene: &SceneFeatures,
    ) -> Result<LinkedOutput, Diagnostic> {
        let emitter = &self.effect.emitters[index];
        let mut base = scene.key();

        // The drawing stages come first in the data, so that their text does not depend on the kernel's snippets.
        let mut linker = Linker::new(self, index, base.clone());
        let mut surface = linker.link_surface(output);
        let sprite = SpriteLayout::new(emitter, output, linker.reads_measures(&ALONG_RIBBON[..3]));
        declare_kind(&mut surface, emitter, output, &sprite);
        declare_kind(&mut base, emitter, output, &sprite);
        if linker.data.rows.len() > DRAWN_ROWS as usize {
            let error = Diagnostic::error("this output's `shade` and `displace` have too many numbers");
            return Err(error.at(&output.span));
        }
        let for_drawing = |is_lit: bool, is_sliced: bool, is_unrolled: bool| {
            let mut key = surface.clone();
            defs!(key, SLICED = is_sliced, UNROLLED = is_unrolled);
            declare_surface(&mut key, output, scene, is_lit);
            declare_varyings(&mut key, output, scene);
            key
        };
        let (draw, draw_unlit) = (for_drawing(true, false, false), for_drawing(false, false, false));
        let draw_unrolled = output.kind.is_ribbon().then(|| for_drawing(false, false, true));
        let may_be_sliced = scene.interleaving && !output.is_opaque() && !output.is_glass();
        let draw_slice = may_be_sliced.then(|| for_drawing(true, true, false));

        linker.restart(base.clone());
        linker.reads.clear();
        linker.link_particle(output, record);
        linker.link_look(output, &sprite)?;
        let data = linker.finish_data(output);
        let look = linker.finished_key();
        let timeless = matches!(emitter.role, Role::Label | Role::Mesh)
            && look.snippets.is_empty()
            && !output.props.affect(Affects::Animation);

        let for_kernel = |key: &ShaderKey| {
            let mut key = key.clone();
            declare_kernel_surface(&mut key, output, scene);
            key
        };
        // A lone ribbon, mesh or label is too little for a fast path to pay.
        let has_many = !emitter.role.is_static_instance();
        let splatted = if output.kind.is_ribbon() { &surface } else { &look };
        let splat = (has_many && can_splat(output)).then(|| for_kernel(splatted));
        let layer = (has_many && can_layer(emitter, output)).then(|| for_kernel(&surface));

        let mut sprites = base;
        defs!(sprites, PREMULTIPLIES = premultiplies(output.blending()));
        let mut join = sprites.clone();
        declare_course(&mut join, emitter, output);
        let walks = emitter.carries_frame(output) || sprite.measures > 0 && emitter.role != Role::Ribbon;
        let images = linker.images;
        Ok(LinkedOutput {
            look,
            sprites,
            join,
            walks,
            draw,
            draw_slice,
            draw_unlit,
            draw_unrolled,
            splat,
            layer,
            timeless,
            data,
            sprite,
            images,
        })
    }
}

impl Linker<'_, '_> {
    /// Whether the snippets so far read any of these names of a ribbon, and not a param or an attribute that hides it.
    fn reads_measures(&self, names: &[AlongRibbon]) -> bool {
        let effect = self.context.effect;
        let attributes = effect.emitters[self.emitter].attributes.iter().map(|attribute| &attribute.name);
        let own = attributes.chain(effect.params.iter().map(|param| &param.name));
        names.iter().any(|(name, ..)| self.reads.contains(*name) && own.clone().all(|own| own.name != *name))
    }

    /// Gives the snippets that follow the names of a ribbon, if the output is one.
    pub(super) fn offer_measures(&mut self, output: &Output) {
        self.along = if output.kind.is_ribbon() { &ALONG_RIBBON[..3] } else { &[] };
    }

    /// Links `shade` and `displace`.
    fn link_surface(&mut self, output: &Output) -> ShaderKey {
        let (effect, props) = (self.context.effect, &output.props);
        let displaced = self.group(props, &[Prop::Displace]);
        let is_same_for_all = |name: &String| {
            ["t", "position", "normal", "uv", "color", "camera_position", "view", "screen_uv"].contains(&name.as_str())
                && effect.emitters[self.emitter].attributes.iter().all(|attribute| attribute.name.name != *name)
        };
        let displace_reads_particle = self.is_random || !self.reads.iter().all(is_same_for_all);
        self.offer_measures(output);
        let shaded = self.group(props, &[Prop::Shade]);
        self.along = &[];
        let attributes = if shaded || displaced { effect.emitters[self.emitter].attributes.len() } else { 0 };
        let cuts = props.has_any(&[Prop::AlphaTest, Prop::Shade]) || output.blending() == Blending::Masked;
        let cuts_knots =
            effect.emitters[self.emitter].is_stroked(output) && (output.writes_depth() || output.is_opaque());
        let mut key = self.finished_key();
        defs!(
            key,
            ATTRIBUTES = attributes as u32,
            CARRIED = 0,
            BIRTH_VALUES = 0,
            KEY_TABLES = false,
            SMOOTH_KEYS = false,
            FLIPBOOK = is_flipbook(output),
            ORIENT = if props.flag(Prop::CastShadows) { output.orient() } else { Orient::Free },
            SHADED = shaded,
            DISPLACED = displaced,
            DISPLACE_READS_PARTICLE = displace_reads_particle,
            DISCARDS = cuts || output.kind == OutputKind::Sphere || cuts_knots,
        );
        key
    }

    fn link_look(&mut self, output: &Output, sprite: &SpriteLayout) -> Result<(), Diagnostic> {
        use Prop::*;
        let emitter = &self.context.effect.emitters[self.emitter];
        let (props, is_ribbon) = (&output.props, output.kind.is_ribbon());
        // These say where the ribbon lies, so they cannot measure it.
        let has_path = is_ribbon && output.path().is_none() && self.group(props, &[RibbonPath]);
        let trimmed = is_ribbon && self.group(props, &[RibbonFrom, RibbonTo]);
        let mut rotated = false;
        if is_ribbon {
            self.along = &ALONG_RIBBON;
            self.group(props, &[RibbonSection]);
            self.offer_measures(output);
            self.properties(props, &[RibbonWidth, RibbonShape]);
            self.group(props, &[RibbonTwist, Rotation]);
            self.group(props, &[RibbonNib]);
            self.group(props, &[RibbonOffset]);
        } else {
            rotated = self.group(props, &[Rotation, Angles, Spin, ScaleXyz])
                || props.has(VelocityScale)
                || emitter.update.is_some();
        }
        if output.may_have_trail() {
            self.properties(props, &[TrailLifeTime]);
        }
        self.group(props, &[Axis]);
        self.group(props, &[UvScale, UvBias]);
        let [stretched, targeted, indexed] = [Stretch, Target, TexIndex].map(|prop| self.group(props, &[prop]));
        let is_lone_ribbon = emitter.role == Role::Ribbon && is_ribbon;
        let counts_metres = self.reads_measures(&ALONG_RIBBON[..1]) || is_lone_ribbon && sprite.measures > 0;
        if counts_metres && output.kind == OutputKind::Strip {
            let error = Diagnostic::error("a strip has `s` only in `shade`").hint("use `p`, or move this into `shade`");
            return Err(error.at(&output.span));
        }
        let measures = is_ribbon && (counts_metres || self.reads_measures(&ALONG_RIBBON[..3]));
        declare_course(&mut self.key, emitter, output);
        defs!(
            self.key,
            TRAIL = output.may_have_trail(),
            EVEN_POINTS = is_ribbon && props.has(RibbonSegments),
            RIBBON_PATH = has_path,
            TRIMMED = trimmed,
            CLOSES_ITSELF = emitter.closes_itself(output),
            FINDS_CORNERS = is_lone_ribbon && !props.has(RibbonSegments),
            MEASURES = measures,
            COUNTS_METRES = counts_metres,
            SECTION_IS_LISTED = matches!(props.get(RibbonSection), Some(Value::Curve(_))),
            SOLID = output.kind.is_solid(),
            FLIPBOOK = is_flipbook(output),
            ORIENT = output.orient(),
            ROTATED = rotated,
            STRETCHED = stretched,
            TARGETED = targeted,
            TEX_INDEX = indexed,
            VELOCITY_SCALED = props.has(VelocityScale),
            DEPTH_OFFSET = props.has(ScreenDepthOffset) && !is_ribbon,
            BY_SLOT = output.is_drawn_by_slot(),
        );
        Ok(())
    }
}
