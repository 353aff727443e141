//! The shader keys of one output: of the kernels that make its sprites, and of the stages that draw them.

use super::abi::{DRAWN_ROWS, PAGE_LAYERS, TEXTURE_NONE, TEXTURE_PICTURE};
use super::data::Data;
use super::link::{LinkContext, Linker, SampledImage};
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
    pub draw: ShaderKey,
    /// The same for one depth slice, if the scene's outputs may share those.
    pub draw_slice: Option<ShaderKey>,
    /// The same with no light, glass or softness, for passes that need only its shape and its alpha.
    pub draw_unlit: ShaderKey,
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
    defs!(key, KIND = output.kind, RIBBON = output.kind.is_ribbon(), SWEPT = emitter.is_swept());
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
        let sprite = SpriteLayout::new(emitter, output);
        let mut base = scene.key();
        declare_kind(&mut base, emitter, output, &sprite);

        // The drawing stages come first in the data, so that their text does not depend on the kernel's snippets.
        let mut linker = Linker::new(self, index, base.clone());
        let surface = linker.link_surface(output);
        if linker.data.rows.len() > DRAWN_ROWS as usize {
            let error = Diagnostic::error("this output's `shade` and `displace` have too many numbers");
            return Err(error.at(&output.span));
        }
        let for_drawing = |is_lit: bool, is_sliced: bool| {
            let mut key = surface.clone();
            defs!(key, SLICED = is_sliced);
            declare_surface(&mut key, output, scene, is_lit);
            declare_varyings(&mut key, output, scene);
            key
        };
        let (draw, draw_unlit) = (for_drawing(true, false), for_drawing(false, false));
        let may_be_sliced = scene.interleaving && !output.is_opaque() && !output.is_glass();
        let draw_slice = may_be_sliced.then(|| for_drawing(true, true));

        linker.restart(base.clone());
        linker.link_particle(output, record);
        linker.link_look(output);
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
        let images = linker.images;
        Ok(LinkedOutput { look, sprites, draw, draw_slice, draw_unlit, splat, layer, timeless, data, sprite, images })
    }
}

impl Linker<'_, '_> {
    /// Links `shade` and `displace`.
    fn link_surface(&mut self, output: &Output) -> ShaderKey {
        let (effect, props) = (self.context.effect, &output.props);
        let displaced = self.group(props, &[Prop::Displace]);
        let is_same_for_all = |name: &String| {
            ["t", "position", "normal", "uv", "color", "camera_position", "view", "screen_uv"].contains(&name.as_str())
                && effect.emitters[self.emitter].attributes.iter().all(|attribute| attribute.name.name != *name)
        };
        let displace_reads_particle = self.is_random || !self.reads.iter().all(is_same_for_all);
        let shaded = self.group(props, &[Prop::Shade]);
        let attributes = if shaded || displaced { effect.emitters[self.emitter].attributes.len() } else { 0 };
        let cuts = props.has_any(&[Prop::AlphaTest, Prop::Shade]) || output.blending() == Blending::Masked;
        let mut key = self.finished_key();
        defs!(
            key,
            ATTRIBUTES = attributes as u32,
            CARRIED = 0,
            BIRTH_VALUES = 0,
            KEY_TABLES = false,
            FLIPBOOK = is_flipbook(output),
            ORIENT = if props.flag(Prop::CastShadows) { output.orient() } else { Orient::Free },
            SHADED = shaded,
            DISPLACED = displaced,
            DISPLACE_READS_PARTICLE = displace_reads_particle,
            DISCARDS = cuts || output.kind == OutputKind::Sphere,
        );
        key
    }

    fn link_look(&mut self, output: &Output) {
        use Prop::*;
        let emitter = &self.context.effect.emitters[self.emitter];
        let (props, is_ribbon) = (&output.props, output.kind.is_ribbon());
        let mut rotated = false;
        if is_ribbon {
            self.properties(props, &[RibbonWidth, RibbonShape]);
            self.group(props, &[RibbonTwist, Rotation]);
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
        let [stretched, targeted, indexed, has_path] =
            [Stretch, Target, TexIndex, RibbonPath].map(|prop| self.group(props, &[prop]));
        let is_lone_ribbon = emitter.role == Role::Ribbon && is_ribbon;
        defs!(
            self.key,
            TRAIL = output.may_have_trail(),
            EVEN_POINTS = is_ribbon && props.has(RibbonSegments),
            STATIC_INSTANCE = is_lone_ribbon || emitter.role == Role::Mesh,
            COURSE = !matches!(emitter.course, Course::Path),
            RIBBON_PATH = has_path && is_ribbon,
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
    }
}
