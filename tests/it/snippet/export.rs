//! Exported shapes, read back by glslang and by naga.

use std::path::Path;
use std::process::Command;

use sparkloom::files::Files;
use sparkloom::shader::snippet::{Language, export_function};

use super::files::TOY;
use super::*;

/// A shape's setters, and the arguments that its function takes after `p` and `t`.
const SHAPES: [(&str, &str); 8] = [
    ("", ""),
    (r#".ribbon_shape("taper")"#, ""),
    (".ribbon_shape(keys([[0, 0], [0.1, 1..2], [0.5, 1], [1, 0]]))", ""),
    (r#".ribbon_shape("=sin(p * PI) * (1 + gain * sin(20 * p - 5 * t)) // é\\")"#, ""),
    (r#".ribbon_shape("=pow(2 * p - 1, 2) + noise(vec2(p, t)) + curl(p).x + hsv(p, 1, 1).r + rand()")"#, ", 3.0"),
    (
        r#".attribute("input", "=age * 2").ribbon_shape("=float half = input, main = life; return half % main;")"#,
        ", 1.0, 2.0",
    ),
    (r#".ribbon_shape("=vec2 v = vec2(p); float l; turn(v, t, l); return clouds(v, t) + next() + SUN.x;")"#, ""),
    (r#".ribbon_shape("=along(Ray(SUN, SUN, WEIGHTS), int(p * 2)).x + smoothstep(1, 0, p)")"#, ""),
];

pub fn export(setters: &str, language: Language) -> Result<String, Diagnostic> {
    let script =
        format!(r#"glsl("toy.glsl"); param("gain", -0.5); node("hand"); emitter("a").output("ribbon"){setters};"#);
    let files = Files::default().with_text("/shapes/a.rhai", script).with_text("/shapes/toy.glsl", TOY);
    let ran = sparkloom::script::run(&files, Path::new("/shapes/a.rhai"), &Arc::default());
    assert!(!ran.diagnostics.iter().any(Diagnostic::is_error), "{:?}", ran.diagnostics);
    let effect = ran.effect.unwrap();
    export_function(&effect, &effect.emitters[0].outputs[0], language, &files).map_err(|mut all| all.remove(0))
}

#[track_caller]
fn assert_glslang_reads(shader: &str, options: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shape.frag"), shader).unwrap();
    let run = Command::new("glslangValidator").current_dir(&folder).args(options).arg("shape.frag").output();
    let run = run.expect("glslangValidator runs; it is in Debian's glslang-tools");
    assert!(run.status.success(), "{shader}\n{}", String::from_utf8_lossy(&run.stdout));
}

#[test]
fn glslang_reads_the_glsl_for_the_web_and_the_desktop() {
    for (setters, more) in SHAPES {
        let code = export(setters, Language::Glsl).unwrap();
        for version in ["300 es", "330"] {
            let main = format!("out vec4 color; void main() {{ color = vec4(ribbon_shape(0.5, 1.0{more})); }}");
            assert_glslang_reads(&format!("#version {version}\nprecision highp float;\n{code}{main}"), &[]);
        }
    }
}

#[test]
fn glslang_reads_the_hlsl() {
    for (setters, more) in SHAPES {
        let code = export(setters, Language::Hlsl).unwrap();
        let main = format!("float4 main() : SV_Target {{ return ribbon_shape(0.5, 1.0{more}); }}");
        assert_glslang_reads(&[code, main].concat(), &["-D", "-V", "-e", "main"]);
    }
}

#[test]
fn naga_reads_the_wgsl() {
    for (setters, more) in SHAPES {
        let code = export(setters, Language::Wgsl).unwrap();
        assert_valid(&format!("{code}@compute @workgroup_size(1) fn start() {{ _ = ribbon_shape(0.5, 1.0{more}); }}"));
    }
}

#[test]
fn a_plain_shape_stays_short_and_keeps_its_names() {
    let code = export(r#".ribbon_shape("=1 - p")"#, Language::Glsl).unwrap();
    let lines: Vec<&str> = code.lines().filter(|line| !line.starts_with("//") && !line.is_empty()).collect();
    assert_eq!(lines, ["float ribbon_shape(float p, float t) {", "    return (1.0 - p);", "}"]);
}

#[test]
fn aframe_gets_one_lower_case_expression_with_float_literals() {
    for (shape, expression) in [
        (r#""taperout""#, "1.0 - 1.0 * p"),
        (r#""taper""#, "0.0 + 1.0 * clamp((p - 0.0) / 0.5, 0.0, 1.0) - 1.0 * clamp((p - 0.5) / 0.5, 0.0, 1.0)"),
        (r#""=pow(p, 2) * -gain + (p * 4) % 1; // wavy""#, "pow(p, 2.0) * -(-0.5) + mod(p * 4.0, 1.0)"),
        (r#""=return sin(p * HALF_PI)""#, "sin(p * (3.14159 / 2.0))"),
    ] {
        let item = export(&format!(".ribbon_shape({shape})"), Language::AFrame).unwrap();
        assert_eq!(item, format!("ribbonShape: ={expression}"));
        assert_glslang_reads(
            &format!("void main() {{ mediump float p = 0.5; gl_FragColor = vec4({expression}); }}"),
            &[],
        );
    }
}

#[test]
fn what_cannot_be_exported_is_named() {
    for (language, code, place, says) in [
        (Language::AFrame, "sin(p - t)", "t", "only `p`"),
        (Language::AFrame, "1 + noise(p)", "noise", "has no `noise`"),
        (Language::AFrame, "twice(p)", "twice", "has no `twice`"),
        (Language::AFrame, "roundEven(p)", "roundEven", "lower-case"),
        (Language::AFrame, "float a = p; return a;", "float a = p; return a;", "one expression"),
        (Language::Wgsl, "node_position('hand').x", "'hand'", "no nodes"),
    ] {
        let error = export(&format!(".ribbon_shape(\"={code}\")"), language).unwrap_err();
        assert_eq!(error.span.as_ref().unwrap().text().trim_matches(['"', '=']), place);
        assert!(format!("{error:?}").contains(says), "{error:?}");
    }
}
