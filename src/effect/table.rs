//! The property table. A row gives a property's name, random stream, form, default, limits, unit, what it affects, the
//! outputs that can use it, and its help.

use super::Form::{Birth, Fixed, Interval, OverLife, Random, Track, Whole};
use super::OutputKind::{Cube, Line, Mesh, Point, Quad, Ribbon, Ribbon3d, Sphere, Strip, Tube};
use super::Shape::{Color, Flag, Number, Pair, Scale, Vector};
use super::{Affects, Form, OutputKind, Owner, Row, Word, words};
use crate::limits;

const ANY: (f64, f64) = (-1e9, 1e9);
const FROM_ZERO: (f64, f64) = (0.0, 1e9);
const UNIT: (f64, f64) = (0.0, 1.0);
const LIGHT: (f64, f64) = (0.0, 1e4);
const STEPS: (f64, f64) = (1.0, 2000.0);
const WHITE: [f64; 4] = [1.0; 4];

const ALL: &[OutputKind] = OutputKind::ALL;
const SINGLE: &[OutputKind] = &[Quad, Mesh, Sphere, Cube, Point, Line];
const SIZED: &[OutputKind] = &[Quad, Mesh, Sphere, Cube, Line];
const TURNED: &[OutputKind] = &[Quad, Mesh, Cube];
const ROLLED: &[OutputKind] = &[Quad, Mesh, Sphere, Cube, Line, Ribbon3d, Tube];
const TEXTURED: &[OutputKind] = &[Quad, Mesh, Sphere, Cube, Ribbon, Ribbon3d, Tube, Strip];
const TRAILED: &[OutputKind] = &[Quad, Mesh, Sphere, Cube, Point, Line, Ribbon, Ribbon3d, Tube];
const RIBBONS: &[OutputKind] = &[Ribbon, Ribbon3d, Tube, Strip];
const SOLIDS: &[OutputKind] = &[Mesh, Cube];

const fn word<W: Word>() -> Form {
    Form::Word(W::SPELLINGS)
}

macro_rules! table {
    ($($owner:ident { $($prop:ident $name:literal $stream:literal $form:expr, $default:expr, $limits:expr, $unit:literal, $affects:expr, $($outputs:expr)? => $help:literal;)+ })+) => {
        /// A property. Two may share a name if different handles take them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Prop { $($($prop,)+)+ }

        pub static TABLE: &[Row] = &[$($(Row {
            prop: Prop::$prop,
            name: $name,
            owner: Owner::$owner,
            form: $form,
            default: &$default,
            limits: $limits,
            unit: $unit,
            stream: $stream,
            affects: &$affects,
            outputs: [$($outputs,)? ALL][0],
            help: $help,
        },)+)+];
    };
}

impl Prop {
    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

table! {
    Spawn {
        SpawnType "spawn_type" 0 word::<words::SpawnType>(), [], ANY, "", [], => "A steady stream, or bursts of a whole life's births at once.";
        SpawnRate "spawn_rate" 1 Track(Number), [10.0], FROM_ZERO, "1/s", [], => "Births a second.";
        Delay "delay" 2 Fixed(Number), [0.0], FROM_ZERO, "s", [], => "The wait before the first birth.";
        Duration "duration" 3 Fixed(Number), [-1.0], (-1e9, f64::INFINITY), "s", [], => "Births end after this long. Negative: never.";
        EmitterTime "emitter_time" 4 Fixed(Number), [0.0], (-limits::TIME, limits::TIME), "s", [], => "Starts as if it had already run this long.";
        Enable "enable" 5 Track(Flag), [1.0], UNIT, "", [], => "Births are skipped while this is false.";
    }
    Birth {
        LifeTime "life_time" 6 Random(Number), [1.0], (0.0, f64::INFINITY), "s", [], => "How long a particle lives. `FOREVER` never ends.";
        Capacity "capacity" 7 Whole, [], (1.0, limits::PARTICLES as f64), "", [], => "The most particles alive at once. Births past it are dropped. Worked out if not given.";
        Seed "seed" 8 Fixed(Number), [], (-1e15, 1e15), "", [], => "Picks the random values. It comes from the name if not given; `\"random\"` or a negative number differs on every start.";
        Recycle "recycle" 9 Fixed(Flag), [0.0], UNIT, "", [], => "Each slot of the pool repeats its particle.";
        Position "position" 10 Birth(Vector), [0.0; 3], ANY, "m", [], => "Where a particle starts.";
        Velocity "velocity" 11 Birth(Vector), [0.0; 3], ANY, "m/s", [], => "Its velocity at birth.";
        Acceleration "acceleration" 12 Birth(Vector), [0.0; 3], ANY, "m/s²", [], => "Its constant acceleration.";
        ConeAngle "cone_angle" 13 Birth(Number), [0.0], (0.0, 180.0), "°", [], => "The half-angle about +y within which `cone_speed` points. `cone(angle, speed)` sets both.";
        ConeSpeed "cone_speed" 14 Birth(Number), [0.0], ANY, "m/s", [], => "Speed in a random direction within the cone, added to `velocity`.";
        RadialType "radial_type" 15 word::<words::RadialType>(), [], ANY, "", [], => "Where the random direction of the radial terms lies. `circle` is in the xy plane.";
        RadialPosition "radial_position" 16 Birth(Number), [0.0], ANY, "m", [], => "Start offset along the random direction.";
        RadialVelocity "radial_velocity" 17 Birth(Number), [0.0], ANY, "m/s", [], => "Speed along the random direction.";
        RadialAcceleration "radial_acceleration" 18 Birth(Number), [0.0], ANY, "m/s²", [], => "Acceleration along the random direction.";
        Source "source" 19 Form::Node, [], ANY, "", [], => "Births take this node's place and turn at that moment, and are then left behind.";
        Relative "relative" 20 word::<words::Relative>(), [], ANY, "", [], => "With `world`, a particle keeps the place, rotation and scale that the emitter had at its birth.";
        Model "model" 21 Form::Node, [], ANY, "", [], => "Births lie evenly on this mesh, at its scale but around the emitter; or along a `spline` or an `svg_path`.";
        ModelFill "model_fill" 22 word::<words::ModelFill>(), [], ANY, "", [], => "The part of the model on which births lie.";
        Bounds "bounds" 23 Interval(Vector), [], ANY, "m", [], => "A box around all that the emitter draws, for culling. Worked out where it can be.";
        FrustumCulled "frustum_culled" 24 Fixed(Flag), [1.0], UNIT, "", [], => "Skips drawing while the bounds are out of view.";
        EditorObject "editor_object" 25 Fixed(Flag), [1.0], UNIT, "", [], => "The inspector shows the emitter's bounds and lets its particles be picked.";
        EnableInEditor "enable_in_editor" 26 Fixed(Flag), [0.0], UNIT, "", [], => "Accepted for A-Frame strings. A paused scene always shows its particles.";
    }
    Motion {
        Direction "direction" 27 word::<words::Direction>(), [], ANY, "", [], => "`backward` plays each life from its end to its start.";
        AngularVelocity "angular_velocity" 28 Birth(Vector), [0.0; 3], ANY, "°/s", [], => "Turns the position about the emitter's z, x and y axes, in that order.";
        AngularAcceleration "angular_acceleration" 29 Birth(Vector), [0.0; 3], ANY, "°/s²", [], => "Growth of `angular_velocity`.";
        OrbitalVelocity "orbital_velocity" 30 Birth(Number), [0.0], ANY, "°/s", [], => "Orbits the emitter, about a random axis square to the start position.";
        OrbitalAcceleration "orbital_acceleration" 31 Birth(Number), [0.0], ANY, "°/s²", [], => "Growth of `orbital_velocity`.";
        Drag "drag" 32 Birth(Number), [0.0], ANY, "", [], => "Slows motion over life: 0 not at all, 1 to rest at death. Clamped to that range.";
        Destination "destination" 33 Form::Node, [], ANY, "", [Affects::Bounds], => "The node towards which `destination_weight` pulls.";
        DestinationOffset "destination_offset" 34 Birth(Vector), [0.0; 3], ANY, "m", [], => "Added to the destination.";
        DestinationWeight "destination_weight" 35 Birth(Number), [0.0], ANY, "", [], => "The fraction of the way to the destination that is covered at death.";
        Offset "offset" 36 OverLife(Vector), [0.0; 3], ANY, "m", [], => "Added to the position. Trails follow it.";
        Wrap "wrap" 37 Interval(Vector), [], ANY, "m", [Affects::Bounds], => "A particle that leaves this box comes back on the far side.";
    }
    Simulation {
        Mass "mass" 38 Birth(Number), [1.0], (1e-9, 1e9), "kg", [], => "Forces are divided by it; `gravity` and `acceleration` are not.";
        Bounce "bounce" 39 Birth(Number), [0.5], (0.0, 10.0), "", [], => "The fraction of its speed into a surface that a particle keeps.";
        Friction "friction" 40 Birth(Number), [0.0], UNIT, "", [], => "The fraction of its speed along a surface that an impact takes; while sliding, the coefficient of friction.";
        CollideSelf "collide_self" 41 Fixed(Number), [], (1e-6, 1e6), "m", [], => "Particles collide with each other, as balls of this radius.";
        CollideRadius "collide_radius" 42 Birth(Number), [0.0], FROM_ZERO, "m", [], => "The distance that a particle keeps from colliders. It is the radius of `collide_self` if not given.";
        Integrator "integrator" 43 word::<words::Integrator>(), [], ANY, "", [], => "How a step turns forces into motion. `auto` is `euler`, which changes velocity first, but solves strong drags and springs exactly.";
        StepRate "step_rate" 44 Fixed(Number), [], STEPS, "1/s", [], => "Steps a second, in place of the scene's.";
        MaxSpeed "max_speed" 45 Birth(Number), [1e9], FROM_ZERO, "m/s", [], => "Speed is cut to this after each step.";
        Aging "aging" 46 Fixed(Flag), [1.0], UNIT, "", [], => "Whether age grows by itself.";
        Reap "reap" 47 Fixed(Flag), [1.0], UNIT, "", [], => "Whether a particle ends when its age reaches its life.";
    }
    Look {
        Color "color" 48 OverLife(Color), WHITE, LIGHT, "", [], => "The tint.";
        EmitterColor "emitter_color" 49 Fixed(Color), WHITE, LIGHT, "", [], => "A second tint, shared by all particles.";
        Opacity "opacity" 50 OverLife(Number), [1.0], ANY, "", [], => "0 is clear and 1 is solid.";
        Size "size" 51 OverLife(Number), [1.0], ANY, "m", [], SIZED => "The side or diameter, or a line's length. It takes the place of `particle_size`.";
        ParticleSize "particle_size" 52 OverLife(Number), [100.0], ANY, "px·m", [], SIZED => "The side in pixels of a picture 720 high, at a distance of 1 m.";
        Scale "scale" 53 OverLife(Number), [1.0], ANY, "", [], SIZED => "A factor on the size.";
        ScaleXyz "scale_xyz" 54 OverLife(Scale), [1.0; 3], ANY, "", [], TURNED => "A factor on the size along each of the particle's own axes.";
        UsePerspective "use_perspective" 55 Fixed(Flag), [1.0], UNIT, "", [], => "If false, distance does not shrink it: `particle_size` is in pixels, and metres look as they do at 10 m.";
        Rotation "rotation" 56 OverLife(Number), [0.0], ANY, "°", [], ROLLED => "An anticlockwise turn in the particle's plane. A `ribbon3d` tips about x.";
        Orient "orient" 57 word::<words::Orient>(), [], ANY, "", [], TURNED => "What the particle faces. A vector means that axis. Meshes and cubes are `free` unless told.";
        Axis "axis" 58 OverLife(Vector), [0.0, 1.0, 0.0], ANY, "", [], &[Quad, Mesh, Cube, Line] => "The direction of a line, or of the particle's own y axis.";
        Angles "angles" 59 OverLife(Vector), [0.0; 3], ANY, "°", [Affects::Tilt], SIZED => "Turns the particle about its z, x and y axes, in that order.";
        Spin "spin" 60 Birth(Vector), [0.0; 3], ANY, "°/s", [Affects::Tilt, Affects::Animation], SIZED => "Growth of `angles`.";
        Stretch "stretch" 61 OverLife(Number), [0.0], ANY, "s", [Affects::Bounds], &[Quad, Mesh, Cube, Line] => "Lies along the velocity, longer by the distance covered in this time.";
        Target "target" 62 OverLife(Vector), [0.0; 3], ANY, "m", [Affects::Bounds], &[Line] => "The far end of a line, in the world: a point or a node's name.";
        VelocityScale "velocity_scale" 63 Fixed(Number), [0.0], ANY, "", [Affects::Bounds], &[Quad] => "Scales a sprite by its speed on screen, and turns its top forward.";
        VelocityScaleMinMax "velocity_scale_min_max" 64 Fixed(Pair), [0.0, 3.0], ANY, "", [], &[Quad] => "The least and the greatest factor from `velocity_scale`.";
        Shape "shape" 65 Form::Mesh, [], ANY, "", [], &[Mesh] => "`cube`, `plane`, `sphere`, `torus`, or a glTF, GLB or OBJ file.";
        Texture "texture" 66 Form::Texture, [], ANY, "", [], TEXTURED => "A built-in texture, an `image`'s name, or a PNG, JPEG or WebP file.";
        TextureFrame "texture_frame" 67 Fixed(Pair), [1.0, 1.0], (1.0, 256.0), "cells", [], TEXTURED => "Columns and rows of a flipbook.";
        TextureCount "texture_count" 68 Whole, [0.0], FROM_ZERO, "cells", [], TEXTURED => "How many cells to play. 0: all.";
        TextureLoop "texture_loop" 69 Fixed(Number), [1.0], ANY, "", [], TEXTURED => "Times through the flipbook in one life.";
        RandomizeFrames "randomize_frames" 70 Fixed(Flag), [0.0], UNIT, "", [], TEXTURED => "Each particle keeps one random cell.";
        UvMode "uv_mode" 71 word::<words::UvMode>(), [], ANY, "", [], TEXTURED => "How the texture is laid on. It follows from the other settings if not given.";
        TexIndex "tex_index" 72 OverLife(Number), [0.0], ANY, "cells", [], TEXTURED => "The flipbook cell, row by row from the top left, in place of playing over life.";
        UvScale "uv_scale" 73 OverLife(Pair), [1.0, 1.0], ANY, "", [], TEXTURED => "A factor on texture coordinates. The texture repeats.";
        UvBias "uv_bias" 74 OverLife(Pair), [0.0, 0.0], ANY, "", [], TEXTURED => "Added to texture coordinates after `uv_scale`.";
        OverTimeSlots "over_time_slots" 75 Whole, [], (1.0, 1e9), "keys", [], => "Keys past this many are dropped.";
        TrailType "trail_type" 76 word::<words::TrailType>(), [], ANY, "", [], => "The kind of the default output.";
        TrailInterval "trail_interval" 77 Fixed(Number), [0.0], FROM_ZERO, "s", [], TRAILED => "The time between trail points. 0: no trail of particles, and a smooth ribbon.";
        TrailLifeTime "trail_life_time" 78 Random(Number), [0.0], ANY, "s", [], TRAILED => "How long a trail point lasts. 0: as long as the particle, or 1 s if that is endless.";
        RibbonWidth "ribbon_width" 79 OverLife(Number), [1.0], ANY, "m", [], RIBBONS => "The full width.";
        RibbonShape "ribbon_shape" 80 OverLife(Number), [1.0], ANY, "", [], RIBBONS => "A factor on the width, from head to tail: `flat`, `taperin`, `taperout`, `taper`, keys or a snippet.";
        RibbonTwist "ribbon_twist" 81 OverLife(Number), [0.0], ANY, "°", [], RIBBONS => "A turn about the ribbon's own direction.";
        RibbonPath "ribbon_path" 82 OverLife(Vector), [0.0; 3], ANY, "m", [Affects::Bounds], RIBBONS => "The path of a lone `ribbon`, which may be a `spline` or an `svg_path`. Otherwise it is added to each point.";
        RibbonClosed "ribbon_closed" 136 Fixed(Flag), [0.0], UNIT, "", [], &[Ribbon, Ribbon3d, Tube] => "Joins the ends of a lone ribbon's path.";
        RibbonFrom "ribbon_from" 137 OverLife(Number), [0.0], ANY, "", [], RIBBONS => "The `p` from which it shows. `ribbon_trim(from, to)` sets both ends.";
        RibbonTo "ribbon_to" 138 OverLife(Number), [1.0], ANY, "", [], RIBBONS => "The `p` up to which it shows.";
        RibbonJoin "ribbon_join" 139 word::<words::RibbonJoin>(), [], ANY, "", [], &[Ribbon, Strip] => "The outside of a corner, as in SVG. A miter of over four widths becomes a bevel.";
        RibbonCap "ribbon_cap" 140 word::<words::RibbonCap>(), [], ANY, "", [], &[Ribbon, Strip, Tube] => "The shape of its ends, as in SVG. A tube is open unless this is given.";
        RibbonSection "ribbon_section" 141 OverLife(Pair), [], ANY, "widths", [Affects::Bounds], &[Tube] => "A tube's cross-section: a list of points, or a snippet of `q`, which runs from 0 to 1 round it.";
        RibbonNib "ribbon_nib" 142 OverLife(Number), [], ANY, "°", [], &[Ribbon, Ribbon3d, Strip] => "Holds the width at this angle from the x axis, as a broad pen does.";
        RibbonOffset "ribbon_offset" 143 OverLife(Number), [0.0], ANY, "m", [Affects::Bounds], RIBBONS => "Moves it to the left of its way towards the head.";
        RibbonSegments "ribbon_segments" 83 Whole, [], (1.0, (limits::POINTS_PER_TRAIL - 2) as f64), "", [], &[Ribbon, Ribbon3d, Tube] => "How many even pieces a ribbon has.";
        RibbonUvType "ribbon_uv_type" 84 word::<words::RibbonUv>(), [], ANY, "", [], RIBBONS => "The texture spans the whole ribbon, or repeats at each trail point, or by the metre.";
        RibbonUvMultiplier "ribbon_uv_multiplier" 85 Fixed(Number), [1.0], ANY, "", [], RIBBONS => "Repeats of the texture along the ribbon.";
        Blending "blending" 86 word::<words::Blending>(), [], ANY, "", [], => "How it is laid over what is behind it. Meshes, cubes, spheres and tubes are opaque unless given an opacity.";
        Transparent "transparent" 87 Fixed(Flag), [1.0], UNIT, "", [], => "If false, `normal` blending becomes `none`.";
        AlphaTest "alpha_test" 88 Fixed(Number), [0.0], UNIT, "", [], => "Texels of less alpha are not drawn. With `masked` it is the cut-off, 0.5 if not given.";
        DepthTest "depth_test" 89 Fixed(Flag), [1.0], UNIT, "", [], => "Whether nearer things hide it.";
        ZTest "z_test" 90 word::<words::ZTest>(), [], ANY, "", [], => "It is drawn where its distance compares so with the distance there.";
        DepthWrite "depth_write" 91 Fixed(Flag), [], UNIT, "", [], => "Whether it hides farther things drawn later. On for opaque and masked outputs if not given.";
        MaterialSide "material_side" 92 word::<words::Side>(), [], ANY, "", [], TEXTURED => "The faces that are drawn. Flat things show both unless told.";
        ParticleOrder "particle_order" 93 word::<words::ParticleOrder>(), [], ANY, "", [], TRAILED => "Which particle is drawn last. `original` draws by slot in the pool.";
        Sort "sort" 94 word::<words::Sort>(), [], ANY, "", [], TRAILED => "Draws far to near. `auto` does so if the blending needs it and no `particle_order` is set.";
        SortPriority "sort_priority" 95 Fixed(Number), [0.0], ANY, "", [], => "Outputs of higher priority are drawn later.";
        ScreenDepthOffset "screen_depth_offset" 96 Fixed(Number), [0.0], ANY, "", [Affects::Bounds], SINGLE => "Brings newer particles slightly forward in depth, against flicker.";
        SoftParticles "soft_particles" 97 Fixed(Number), [], FROM_ZERO, "m", [Affects::Shading], => "Fades within this distance of an opaque thing behind it.";
        Fog "fog" 98 Fixed(Flag), [1.0], UNIT, "", [], => "Whether the scene's fog tints it.";
        Lit "lit" 99 Fixed(Flag), [], UNIT, "", [Affects::Shading, Affects::Brightness], => "Whether lights and shadows act on it. On for a `mesh(…)` if not given.";
        CastShadows "cast_shadows" 100 Fixed(Flag), [0.0], UNIT, "", [Affects::Shading], => "Shades lit things from the scene's light.";
        Shade "shade" 101 Form::Snippet(Color), [], ANY, "", [Affects::Shading, Affects::Brightness], => "The colour of each pixel, from `uv`, `normal`, `position` and `color`.";
        Displace "displace" 102 Form::Snippet(Vector), [], ANY, "m", [Affects::Bounds], SOLIDS => "Added to each vertex, from its `position`, `normal` and `uv`. A number moves it along the normal.";
        Refraction "refraction" 103 Fixed(Number), [], ANY, "", [], &[Mesh, Cube, Sphere, Tube] => "Makes glass, which bends what is behind it by this strength.";
        PreRefraction "pre_refraction" 104 Fixed(Flag), [0.0], UNIT, "", [], => "Draws it before glass, so that glass bends it.";
        Visible "visible" 105 Fixed(Flag), [1.0], UNIT, "", [], => "If false it is not drawn, but still collides and serves as a model.";
    }
    Node {
        NodePosition "position" 106 Track(Vector), [0.0; 3], ANY, "m", [], => "Its place in its parent. `at` sets this on anything.";
        NodeRotation "rotation" 107 Track(Vector), [0.0; 3], ANY, "°", [], => "Its turn about z, x and y, in that order.";
        NodeScale "scale" 108 Track(Scale), [1.0; 3], ANY, "", [], => "Its scale: one number or three.";
        Attach "attach" 109 Form::Node, [], ANY, "", [], => "The parent node, with which it moves.";
    }
    Light {
        LampColor "color" 110 Track(Color), WHITE, LIGHT, "", [], => "The colour of a point light.";
        LampIntensity "intensity" 111 Track(Number), [1.0], (0.0, 1e6), "", [], => "Its strength at 1 m. It falls with the square of the distance.";
    }
    Camera {
        CameraPosition "position" 112 Track(Vector), [0.0, 2.0, 10.0], ANY, "m", [], => "Where the camera stands.";
        LookAt "look_at" 113 Track(Vector), [0.0, 2.0, 0.0], ANY, "m", [], => "The point in the middle of the picture.";
        Fov "fov" 114 Track(Number), [60.0], (1.0, 179.0), "°", [], => "The vertical field of view.";
        Orthographic "orthographic" 115 Track(Number), [], (1e-6, 1e9), "m", [], => "No perspective: the picture is this high.";
    }
    Scene {
        Background "background" 116 Fixed(Color), [0.0, 0.0, 0.0, 1.0], LIGHT, "", [], => "The colour behind everything.";
        FogColor "fog_color" 117 Fixed(Color), [], LIGHT, "", [], => "The colour of fog. `fog(color, near..far)` or `fog(color, density)` sets all of it.";
        FogRange "fog_range" 118 Interval(Number), [], FROM_ZERO, "m", [], => "Fog starts at the first distance and is full at the second.";
        FogDensity "fog_density" 119 Fixed(Number), [], FROM_ZERO, "1/m", [], => "Fog that thickens with distance, in place of a range.";
        LightDirection "light_direction" 120 Track(Vector), [1.0, 2.0, 1.0], ANY, "", [], => "The direction towards the light. `light(direction, color)` sets both.";
        LightColor "light_color" 121 Fixed(Color), WHITE, LIGHT, "", [], => "The colour of the light.";
        Ambient "ambient" 122 Fixed(Number), [0.3], LIGHT, "", [], => "Light that reaches every face.";
        Bloom "bloom" 123 Fixed(Number), [], (0.0, 100.0), "", [Affects::PostProcessing], => "The strength of the glow around bright things.";
        ToneMapping "tone_mapping" 124 word::<words::ToneMapping>(), [], ANY, "", [], => "Eases very bright light into the screen's range.";
        Exposure "exposure" 125 Fixed(Number), [1.0], LIGHT, "", [Affects::PostProcessing], => "A factor on all light, before tone mapping.";
        Antialias "antialias" 126 Fixed(Flag), [0.0], UNIT, "", [Affects::PostProcessing], => "Smooths the edges of meshes and untextured quads.";
        BlendSpace "blend_space" 127 word::<words::BlendSpace>(), [], ANY, "", [], => "Blends in linear light, or in sRGB values as WebGL does.";
        SceneSeed "seed" 128 Fixed(Number), [0.0], (-1e15, 1e15), "", [], => "Changes the random values of every emitter that has no seed of its own.";
        SceneStepRate "step_rate" 129 Fixed(Number), [60.0], STEPS, "1/s", [], => "Steps a second, for simulations, events and rate tracks.";
        LoopTime "loop_time" 130 Fixed(Number), [], (1e-3, limits::TIME), "s", [], => "The window's clock goes back to 0 at this time.";
        RestartOnSave "restart_on_save" 131 Fixed(Flag), [0.0], UNIT, "", [], => "Each save sets the clock to 0.";
        MousePlane "mouse_plane" 132 word::<words::MousePlane>(), [], ANY, "", [], => "The plane on which the `mouse` node and clicks lie.";
        Axes "axes" 133 Fixed(Flag), [0.0], UNIT, "", [], => "Draws the x, y and z axes in red, green and blue.";
        Title "title" 134 Form::Text, [], ANY, "", [], => "The name of the scene or lesson.";
        Note "note" 135 Form::Text, [], ANY, "", [], => "A paragraph shown beside the picture. Notes add up.";
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_properties_share_a_random_stream() {
        let streams: std::collections::HashSet<u32> = super::TABLE.iter().map(|row| row.stream).collect();
        assert_eq!(streams.len(), super::TABLE.len());
    }
}
