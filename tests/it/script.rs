//! The script language: values, setters, imports and closures.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec4, Vec3, Vec4};
use sparkloom::effect::*;
use sparkloom::files::Files;
use sparkloom::script::{self, Ran};

pub fn run_with(text: &str, others: &[(&str, &str)]) -> Ran {
    let files = others.iter().fold(Files::default(), |files, (path, text)| files.with_text(*path, *text));
    script::run(&files.with_text("scene/main.rhai", text), Path::new("scene/main.rhai"), &Arc::default())
}

pub fn run(text: &str) -> Ran {
    run_with(text, &[])
}

fn clean(ran: Ran) -> Effect {
    assert_eq!(ran.diagnostics, []);
    ran.effect.unwrap()
}

/// The effect of a script that has neither errors nor warnings.
pub fn effect(text: &str) -> Effect {
    clean(run(text))
}

/// Each key's place and choices, less the components that are not asked for.
pub fn keys<const N: usize>(props: &Props, prop: Prop) -> Vec<(f32, Vec<[[f32; N]; 2]>)> {
    let Some(Value::Curve(curve)) = props.get(prop) else { panic!("{prop:?} is {:?}", props.get(prop)) };
    let components = |end: Vec4| std::array::from_fn(|component| end[component]);
    curve.keys.iter().map(|key| (key.at, key.choices.iter().map(|ends| ends.map(components)).collect())).collect()
}

fn printed(text: &str) -> Vec<String> {
    let ran = run(text);
    assert_eq!(ran.diagnostics, []);
    ran.printed
}

fn place(effect: &Effect, node: &str, seconds: f64) -> DVec4 {
    effect.nodes[effect.node(node).unwrap()].props.components_at(Prop::NodePosition, seconds).unwrap()
}

pub fn step(effect: &Effect) -> &dyn Step {
    let Some(Update::Closure(step, _)) = &effect.emitters[0].update else { panic!("no closure") };
    step.as_ref()
}

#[test]
fn every_kind_of_value_becomes_a_curve() {
    let effect = effect(
        r##"emitter("e").life_time(1.5..2).velocity([0, 1, 0]..vec3(1, 2, 1)).position("0 -1 0..0 -2")
            .color([one_of(["red", "#00f".."lime"]), rgb(2, 0.5, 0, 0.5)]).scale([1..2, "3", 0])
            .opacity(keys([[0, 0], [0.25, 1], [1, 0]])).scale_xyz(2).angles([[0, 0, 0], [0, 90, 0]]);"##,
    );
    let (props, look) = (&effect.emitters[0].props, &effect.emitters[0].outputs[0].props);
    assert_eq!(keys(props, Prop::LifeTime), [(0.0, vec![[[1.5], [2.0]]])]);
    assert_eq!(keys(props, Prop::Velocity), [(0.0, vec![[[0.0, 1.0, 0.0], [1.0, 2.0, 1.0]]])]);
    assert_eq!(keys(props, Prop::Position), [(0.0, vec![[[0.0, -1.0, 0.0], [0.0, -2.0, 0.0]]])]);
    let first = vec![[[1.0, 0.0, 0.0, 1.0]; 2], [[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0]]];
    assert_eq!(keys(look, Prop::Color), [(0.0, first), (1.0, vec![[[2.0, 0.5, 0.0, 0.5]; 2]])]);
    assert_eq!(
        keys(look, Prop::Scale),
        [(0.0, vec![[[1.0], [2.0]]]), (0.5, vec![[[3.0]; 2]]), (1.0, vec![[[0.0]; 2]])]
    );
    assert_eq!(keys::<1>(look, Prop::Opacity)[1], (0.25, vec![[[1.0]; 2]]));
    assert_eq!(keys(look, Prop::ScaleXyz), [(0.0, vec![[[2.0, 2.0, 2.0, 0.0]; 2]])]);
    assert_eq!(keys::<3>(look, Prop::Angles)[1], (1.0, vec![[[0.0, 90.0, 0.0]; 2]]));
}

#[test]
fn the_parts_of_a_vector_may_be_ranges() {
    let effect = effect(r#"emitter("e").position([-1..1, 5, 0..0.5]).wrap([-2..2, 0..9, -3..3]);"#);
    let props = &effect.emitters[0].props;
    assert_eq!(keys(props, Prop::Position), [(0.0, vec![[[-1.0, 5.0, 0.0], [1.0, 5.0, 0.5]]])]);
    assert_eq!(props.extent(Prop::Wrap), Some([Vec4::new(-2.0, 0.0, -3.0, 0.0), Vec4::new(2.0, 9.0, 3.0, 0.0)]));
}

#[test]
fn lives_at_the_edge_are_kept_as_written() {
    let effect = effect(r#"for (life, i) in [0..1, 1e-9, 3..1] { emitter("e" + i).life_time(life); }"#);
    let longest: Vec<_> = effect.emitters.iter().map(Emitter::life_seconds).collect();
    assert_eq!(longest, [1.0, 1e-9, 3.0]);
}

#[test]
fn integers_and_floats_mix() {
    let lines = printed(
        "print(1 / 2); print([5, 6, 7][4 / 2]); print(sin(0) + sqrt(4)); let x = 1; x /= 4; x += 1; print(x);
         let n = 0; for i in 0..3.0 { n += 0.5; } print(n); print(2 ** -1); print([5, 6][floor(1.5)]); print(max(1, 2.5));
         print(5. == 5); print(mod(-1, 3)); print(abs(-2) * min(1.5, 2)); print(range(0, 1, 0.5));",
    );
    assert_eq!(lines, ["0.5", "7", "2.0", "1.25", "1.5", "0.5", "6", "2.5", "true", "2.0", "3.0", "[0.0, 0.5]"]);
}

#[test]
fn vectors_and_colours_have_arithmetic() {
    let lines = printed(
        r#"let v = vec3(3, 0, 4); print(v.length()); v.y += 2; print(2 * v - [1, 1, 1]); print(-[1, 2, 3] / 2);
           print(cross([1, 0, 0], [0, 1, 0])); print(dot(v, [0, 1, 0])); print(normalize(vec3(0, 0, 0)));
           print(mix("black", "white", 0.25)); print(hsl(120, 1, 0.5) * 2); print(`at ${mix([0, 0, 0], v, 0.5)}`);"#,
    );
    let expected = [
        "5.0",
        "vec3(5, 3, 7)",
        "vec3(-0.5, -1, -1.5)",
        "vec3(0, 0, 1)",
        "2.0",
        "vec3(0, 0, 0)",
        "rgb(0.25, 0.25, 0.25, 1)",
        "rgb(0, 2, 0, 1)",
        "at vec3(1.5, 1, 2)",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn every_number_may_be_written_with_or_without_a_point() {
    for row in
        TABLE.iter().filter(|row| matches!(row.owner, Owner::Spawn | Owner::Birth | Owner::Simulation | Owner::Look))
    {
        let wanted = grammar::Wanted::from(row.prop);
        if !wanted.described().0.ends_with("number") {
            continue;
        }
        let [whole, pointed] = ["1", "1.0"].map(|number| {
            let ran = run(&format!("emitter(\"e\").{}({number});", row.name));
            assert!(!ran.diagnostics.iter().any(|it| it.is_error()), "{}: {:?}", row.name, ran.diagnostics);
            let emitter = ran.effect.unwrap().emitters.remove(0);
            let props = if row.owner == Owner::Look { &emitter.outputs[0].props } else { &emitter.props };
            assert!(props.has(row.prop));
            props.extent(row.prop).unwrap()
        });
        assert_eq!([whole, pointed], [[Vec4::X; 2]; 2], "{}", row.name);
    }
}

#[test]
fn look_setters_are_shared_until_the_first_output() {
    let effect = effect(
        r#"emitter("e").opacity(0.5).size(2).output("quad").output("ribbon").opacity(1).ribbon_shape("Taper");"#,
    );
    let [quad, ribbon] = &effect.emitters[0].outputs[..] else { panic!() };
    assert_eq!((quad.kind, ribbon.kind), (OutputKind::Quad, OutputKind::Ribbon));
    assert_eq!([quad, ribbon].map(|it| it.props.extent(Prop::Opacity).unwrap()[0].x), [0.5, 1.0]);
    assert_eq!(keys::<1>(&ribbon.props, Prop::RibbonShape)[1], (0.5, vec![[[1.0]; 2]]));
    assert!(!quad.props.has(Prop::RibbonShape));
}

#[test]
fn fixtures_nodes_and_short_forms() {
    let effect = effect(
        r#"let hand = node("hand").position(|t| [t, 1, 0]);
           mesh("floor", "plane").scale(20).rotation([0, 90, 0]).color("gray");
           label("hand").attach(hand); label("hand").position([0, 1, 0]);
           ribbon("r").follow("hand", "floor"); light("lamp").at([0, 3, 0]).intensity(|t| 2);
           emitter("hand").at([5, 0, 0]).lit().orient("y").texture(image("spark", "art/spark.png"));
           camera().at([0, 0, 5]); scene().light("red").fog("black", 30..5).note("a").note("b").seed(3);"#,
    );
    assert_eq!(place(&effect, "hand", 2.0), DVec4::new(2.0, 1.0, 0.0, 0.0));
    let floor = effect.mesh("floor").unwrap();
    assert_eq!(effect.nodes[floor.node].props.vector(Prop::NodeScale), Vec3::splat(20.0));
    assert!(floor.outputs[0].props.flag(Prop::Lit) && !floor.outputs[0].props.has(Prop::Scale));
    let sparks = &effect.emitters[4].outputs[0];
    assert_eq!((sparks.orient(), sparks.props.extent(Prop::Axis).unwrap()[0]), (Orient::Axis, Vec4::Y));
    assert!(
        matches!(sparks.texture(), Some(TextureSource::File(file)) if file.path == Path::new("scene/art/spark.png"))
    );
    assert_eq!(effect.camera.vector(Prop::CameraPosition), Vec3::Z * 5.0);
    assert_eq!(effect.scene.components(Prop::LightColor), DVec4::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(effect.scene.extent(Prop::FogRange), Some([Vec4::X * 5.0, Vec4::X * 30.0]));
    assert_eq!(effect.scene.text(Prop::Note), Some("a\n\nb"));
}

#[test]
fn events_forces_and_payloads() {
    let effect = effect(
        r#"send("launch").every(1.5).at([1, 2]).on_key("l").on_key("space").on_click().count(3)
               .payload(#{ position: [0, 1, 0], color: "red", heat: 2 });
           spawner("volley").start_on("launch").spawn_rate(10).duration(0.3);
           emitter("rocket").spawn_on("volley").cone(10, 8..9).force(gravity(5)).force(attract("mouse", 2)).on_death("pop", 200);
           emitter("sparks").spawn_on("pop").inherit(#{ velocity: 0.5, color: 1 }).attribute("tint", "red".."blue");"#,
    );
    let send = &effect.sends[0];
    assert_eq!(
        (&send.at_seconds[..], send.every_seconds, send.count, send.on_click),
        (&[1.0, 2.0][..], Some(1.5), 3, true)
    );
    assert_eq!(send.keys, ["L", "Space"]);
    assert_eq!(send.payload.attributes, [("heat".into(), Shape::Number, Vec4::X * 2.0)]);
    let [spawner, rocket, sparks] = &effect.emitters[..] else { panic!() };
    assert!(spawner.outputs.is_empty());
    assert!(
        matches!(rocket.forces[0].law, ForceLaw::Builtin { first: Point::Fixed(down), .. } if down == Vec3::Y * -5.0)
    );
    assert!(
        matches!(&rocket.forces[1].law, ForceLaw::Builtin { first: Point::Node(node), second: 2.0, .. } if node.name == MOUSE)
    );
    assert_eq!(sparks.inherit, Inherit { position: false, velocity: 0.5, color: 1.0, size: 0.0 });
    assert_eq!(sparks.attributes[0].shape, Some(Shape::Color));
}

#[test]
fn seeds_follow_names_unless_given() {
    let seeds = |text: &str| effect(text).emitters.iter().map(|emitter| emitter.seed).collect::<Vec<_>>();
    let first =
        seeds(r#"emitter("a"); emitter("b"); emitter("c").seed(0); emitter("d").seed(0.0); emitter("e").seed(0.1);"#);
    assert!(first[0] != first[1] && first[2] == first[3] && first[3] != first[4]);
    assert_eq!(seeds(r#"emitter("b").size(2);"#), [first[1]]);
    let reseeded = seeds(r#"scene().seed(7); emitter("a"); emitter("c").seed(0); emitter("b").seed("random");"#);
    assert!(reseeded[0] != first[0] && reseeded[1] == first[2] && reseeded[2] != first[1]);
}

#[test]
fn params_give_their_value_and_know_their_literal() {
    let ran = run(
        r#"print(param("g", -9.8, -20..0, #{ step: 0.1, unit: "m/s²" })); param("tint", "gold"); param("on", true); param("k", 1 + 1);"#,
    );
    assert_eq!(ran.printed, ["-9.8"]);
    let params = clean(ran).params;
    let literals: Vec<_> = params.iter().map(|param| param.literal.as_ref().map(|span| span.text())).collect();
    assert_eq!(literals, [Some("-9.8"), Some("\"gold\""), Some("true"), None]);
    assert_eq!(
        (params[0].value, params[0].range, params[0].step),
        (ParamValue::Number(-9.8), Some((-20.0, 0.0)), Some(0.1))
    );
}

#[test]
fn snippets_know_the_place_of_each_byte() {
    let library = "// é\r\nexport const WAVE = `\r\n\t=float é = 1.;\r\n\treturn oops;`;\r\nfn paint(e, code) { e.opacity(code) }";
    let main = r##"import "lib/shapes" as shapes; let s = "=\t1. \u002b oops";
        shapes::paint(emitter("e").size(s).rotation(shapes::WAVE), #"=oops"#)
            .aframe("trailType: ribbon; trailInterval: .1; ribbonShape: =SIN(PI * oops)").output("quad").output("ribbon");"##;
    let effect = run_with(main, &[("scene/lib/shapes.rhai", library)]).effect.unwrap();
    let props = &effect.emitters[0].outputs[1].props;
    let places = [Prop::Size, Prop::Rotation, Prop::Opacity, Prop::RibbonShape].map(|prop| {
        let snippet = props.snippet(prop).unwrap();
        let at = snippet.code.find("oops").unwrap();
        let span = snippet.locate(at..at + 4);
        assert_eq!(span.text(), "oops");
        (span.source.path.file_name().unwrap().to_str().unwrap().to_owned(), span.line_column().0)
    });
    assert_eq!(
        places,
        [("main.rhai", 1), ("shapes.rhai", 4), ("main.rhai", 2), ("main.rhai", 3)]
            .map(|(file, line)| (file.to_owned(), line))
    );
    assert_eq!(&*props.snippet(Prop::RibbonShape).unwrap().code, "sin(PI * oops)");
}

#[test]
fn imports_run_once_and_name_files_from_their_own_folder() {
    let library = r#"print("once"); import "../deep" as deep; fn make(name, file) { emitter(name).texture("own.png").output("quad").output("quad").texture(file) }
        fn orbit(r) { |t| [r * deep::twice(t), 0, PI] }"#;
    let main =
        r#"import "lib/a" as a; import "./lib/a.rhai" as b; b::make("e", "given.png"); node("n").at(a::orbit(3));"#;
    let ran = run_with(main, &[("scene/lib/a.rhai", library), ("scene/lib/../deep.rhai", "fn twice(x) { 2 * x }")]);
    assert_eq!(ran.printed, ["once"]);
    let effect = clean(ran);
    let paths = effect.emitters[0].outputs.iter().map(|output| match output.texture() {
        Some(TextureSource::File(file)) => file.path.clone(),
        other => panic!("{other:?}"),
    });
    assert!(paths.eq([Path::new("scene/lib/own.png"), Path::new("scene/given.png")]));
    assert_eq!(place(&effect, "n", 0.5), DVec4::new(3.0, 0.0, std::f64::consts::PI, 0.0));
}

#[test]
fn errors_in_imports_name_that_file() {
    for (library, message) in [
        ("\n\nlet a = ;", "missing"),
        ("\n\nfn f() { oops }", "no variable"),
        ("\n\nimport \"main\";", "imports itself"),
    ] {
        let ran = run_with("import \"lib\" as lib;\nlib::f();", &[("scene/lib.rhai", library)]);
        let [fault] = &ran.diagnostics[..] else { panic!("{:?}", ran.diagnostics) };
        let span = fault.span.as_ref().unwrap();
        assert!(
            fault.message.contains(message) && span.source.path.ends_with("lib.rhai") && span.line_column().0 == 3,
            "{fault:?}"
        );
    }
}

#[test]
fn closures_capture_values_as_they_were() {
    let effect = effect(
        r#"let r = 1; let list = [1, 2]; let twice = |x| x * 2 * r;
           node("a").position(|t| [r, list[1], twice.call(t)]); r = 10; list[1] = 20;
           for i in 0..2 { node("n" + i).position(|t| vec3(i, TAU, t)); }"#,
    );
    assert_eq!(place(&effect, "a", 3.0), DVec4::new(1.0, 2.0, 6.0, 0.0));
    assert_eq!([place(&effect, "n0", 0.0).x, place(&effect, "n1", 0.0).x], [0.0, 1.0]);
}

#[test]
fn tracks_are_clamped_repeatable_and_fingerprinted() {
    let rate = |text: &str| match effect(text).emitters[0].props.get(Prop::SpawnRate) {
        Some(Value::Track(track)) => track.clone(),
        other => panic!("{other:?}"),
    };
    let script = |k: u8, factor: u8, size: u8| {
        format!("fn f(t) {{ {factor} * t }} let k = {k};\nemitter(\"e\").spawn_rate(|t| k - f(t)).size({size});")
    };
    let track = rate(&script(5, 2, 1));
    assert_eq!([1.0, 9.0].map(|seconds| track.at(seconds, &|_| Ok(NEVER_SENT)).unwrap().x), [3.0, 0.0]);
    let same = [script(5, 2, 7), script(6, 2, 1), script(5, 3, 1)]
        .map(|text| rate(&text).fingerprint() == track.fingerprint());
    assert_eq!(same, [true, false, false]);

    let random = rate(r#"emitter("e").spawn_rate(|t| rand() + rand(10..20));"#);
    let [first, second, again] = [1.0, 2.0, 1.0].map(|seconds| random.at(seconds, &|_| Ok(NEVER_SENT)).unwrap().x);
    assert!(first == again && first != second && (10.0..21.0).contains(&first));
}

#[test]
fn rand_is_uniform_and_the_same_on_every_run() {
    let text = "let sum = 0; let squares = 0; for i in 0..10000 { let x = rand(); sum += x; squares += x * x; } print(sum); print(squares);";
    let sums: Vec<f64> = printed(text).iter().map(|line| line.parse().unwrap()).collect();
    assert!((sums[0] / 1e4 - 0.5).abs() < 0.01 && (sums[1] / 1e4 - 1.0 / 3.0).abs() < 0.01, "{sums:?}");
    assert_eq!(printed(text), printed(text));
}

#[test]
fn an_update_closure_changes_each_particle() {
    let effect = effect(
        r#"fn warm(p) { p.heat += 1; } let floor = [0, -1];
           emitter("e").update(|p, dt, t| {
               p.position += p.velocity * dt; if p.position.y < floor[1] { p.position.y += 20; }
               p.size = rand(); p.color = "red"; p.alive = p.id != 1; p.opacity = t; warm(p);
           }, "cpu").integrator("none").attribute("home", [0, 0, 0]).attribute("heat", 0..1);"#,
    );
    let born = |id| ScriptedParticle { id, alive: true, velocity: Vec3::Y * -4.0, ..Default::default() };
    let (mut both, mut alone) = ([born(0), born(1)], [born(1)]);
    step(&effect).run(&mut both, 2.0, 0.5).unwrap();
    step(&effect).run(&mut alone, 2.0, 0.5).unwrap();
    assert_eq!(
        (both[0].position, both[0].color, both[0].opacity, both[0].attributes[1].x),
        (Vec3::Y * 18.0, Vec3::X, 2.0, 1.0)
    );
    assert!(both[0].alive && !both[1].alive && both[0].size != both[1].size);
    assert_eq!(both[1], alone[0]);
}

#[test]
fn closures_print_while_playing() {
    let ran = run(r#"node("n").position(|t| { print(`playing at ${t}`); [0, 0, 0] });"#);
    assert!(ran.printed.is_empty());
    place(&clean(ran), "n", 2.5);
    assert!(script::take_printed().contains(&"playing at 2.5".to_owned()));
}

#[test]
fn overrides_take_the_place_of_parameters() {
    let text = r#"let n = param("n", 2); for i in 0..n { node("n" + i); }
        print(param("on", false)); print(param("wind", [0, 0, 0])[1]); print(param("tint", "red").g); print(param("own", 7));"#;
    let run = |overrides: &[(&str, ParamValue)]| {
        let overrides = overrides.iter().map(|(name, value)| (name.to_string(), *value)).collect();
        script::run_with(&Files::default().with_text("a.rhai", text), Path::new("a.rhai"), &Arc::default(), &overrides)
    };
    let overrides = [
        ("n", ParamValue::Number(5.0)),
        ("on", ParamValue::Flag(true)),
        ("wind", ParamValue::Vector(Vec3::new(1.0, 2.5, 3.0))),
        ("tint", ParamValue::Color(Vec4::new(0.0, 0.25, 0.0, 1.0))),
        ("gone", ParamValue::Flag(true)),
    ];
    let ran = run(&overrides);
    assert_eq!(ran.printed, ["true", "2.5", "0.25", "7"]);
    let effect = clean(ran);
    assert!(effect.node("n4").is_some() && effect.node("n5").is_none());
    assert!(effect.params.iter().zip(&overrides[..4]).all(|(param, (_, value))| param.value == *value));

    for (wrong, words) in [(ParamValue::Flag(true), "is a number, but"), (ParamValue::Number(f64::NAN), "not finite")] {
        let found = run(&[("n", wrong), overrides[3]]).diagnostics;
        assert!(found.len() == 1 && found[0].message.contains(words), "{found:?}");
        assert_eq!(found[0].span.as_ref().unwrap().line_column(), (1, 20));
    }
}

#[test]
fn xor_takes_whole_numbers_and_flags() {
    assert_eq!(
        printed("print(xor(6, 3)); print(xor(6.0, 3)); print(xor(true, true)); print(1 < 2 ^ 2 < 1);"),
        ["5", "5", "false", "true"]
    );
}

#[test]
fn an_update_that_repeats_the_integrators_move_needs_a_named_integrator() {
    let twice = [
        r#""=position += velocity * dt;""#,
        r#""=velocity.y -= 9.8 * dt; position.y = position.y + dt * velocity.y;""#,
        r#""=vec3 v = velocity + vec3(0, -9.8, 0) * dt; position += .5 * (velocity + v) * dt;""#,
        r#""=if (age > 1.) { vec3 next = position + velocity; position = next; }""#,
        r#""=position.xz += vec2(velocity.x, velocity.z) * dt;""#,
        "|p, dt| { if p.age > 1 { p.position.x += p.velocity.x * dt; } }",
        "|p, dt| advance(p, dt)",
    ];
    let once = [
        r#""=velocity += -position * dt; /* position += velocity * dt; */""#,
        r#""=if (position.y < 0.) position -= velocity * dt;""#,
        r#""=position = velocity * age;""#,
        r#""=position.y += velocity.x * sin(t) * dt;""#,
        r#""=position += cross(velocity, vec3(0, 1, 0)) * dt + (vec3(1) - velocity) * dt;""#,
        r#""=position += other(0.).velocity * dt;""#,
        "|p, dt| { p.position = p.velocity * (p.age + dt); }",
        "|p, dt| { p.position.y += p.velocity.z * dt; p.size += p.velocity.length(); }",
    ];
    let errors = |update: &str, rest: &str| {
        let text =
            format!("fn advance(p, dt) {{ p.position += p.velocity * dt; }} emitter(\"e\").update({update}){rest};");
        run(&text).diagnostics
    };
    for update in twice {
        let found = errors(update, "");
        assert!(found.len() == 1 && found[0].message.contains("move twice"), "{update}: {found:?}");
        assert_eq!(errors(update, ".integrator(\"none\")"), []);
        assert_eq!(errors(update, ".integrator(\"euler\")"), []);
    }
    for update in once {
        assert_eq!(errors(update, ""), [], "{update}");
    }
}

#[test]
fn refraction_leaves_a_quad_as_it_was() {
    let effect = effect(r#"emitter("e").refraction(1).output("quad").output("sphere");"#);
    assert_eq!([0, 1].map(|output| effect.emitters[0].outputs[output].is_glass()), [false, true]);
}

#[test]
fn a_light_may_be_attached_to_an_emitter_whose_particles_stay() {
    effect(
        r#"emitter("e").velocity([0, 0, 0]); light("l").attach("e"); emitter("f").output("line").orient([0, 0, 1]);"#,
    );
}
