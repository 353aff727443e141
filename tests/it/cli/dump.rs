//! `sparkloom dump`.

use serde_json::{Value, json};

use crate::scratch::Scratch;

#[track_caller]
fn assert_near(found: &Value, expected: Value) {
    let components = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let near = |(a, b): (&Value, &Value)| (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-4;
    let (a, b) = (components(found), components(&expected));
    assert!(a.len() == b.len() && a.iter().zip(&b).all(near), "{found} is not {expected}");
}

fn keys(row: &Value) -> Vec<&str> {
    row.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn particles_come_in_script_and_id_order_and_fixtures_stay_out() {
    let scratch = Scratch::with_script(
        r#"mesh("floor", "plane"); label("hello"); ribbon("lone");
        emitter("z \"quoted\"").spawn_rate(2).life_time(5).velocity([1, 4, 0]).acceleration([0, -2, 0])
            .size(0.25).color(rgb(1, 0.5, 0)).opacity(0.75);
        emitter("a").burst(1).life_time(FOREVER);"#,
    );
    let rows = scratch.sparkloom("dump a.rhai --time 1.25").ok().rows();
    assert_eq!(rows.len(), 4);
    assert_eq!(keys(&rows[0]), ["emitter", "id", "age", "life", "position", "velocity", "size", "color"]);
    for (id, row) in rows[..3].iter().enumerate() {
        let age = 1.25 - id as f64 / 2.0;
        assert_eq!((&row["emitter"], &row["id"], &row["life"]), (&json!("z \"quoted\""), &json!(id), &json!(5.0)));
        assert_near(&row["age"], json!(age));
        assert_near(&row["position"], json!([age, 4.0 * age - age * age, 0]));
        assert_near(&row["velocity"], json!([1, 4.0 - 2.0 * age, 0]));
        assert_near(&row["size"], json!(0.25));
        assert_near(&row["color"], json!([1, 0.5, 0, 0.75]));
    }
    assert!(rows[3]["emitter"] == "a" && rows[3]["life"].is_null());
}

#[test]
fn a_lone_ribbons_points_are_trail_points() {
    let scratch = Scratch::with_script(
        r#"mesh("floor", "plane"); emitter("no trail");
        ribbon("r").ribbon_path("=vec3(p * 8., 2, 0)").ribbon_segments(4).ribbon_width(2).ribbon_shape("=1. + p");"#,
    );
    let rows = scratch.sparkloom("dump a.rhai --time 1 --trails").ok().rows();
    assert_eq!((rows.len(), keys(&rows[0])), (5, vec!["emitter", "id", "p", "position", "size", "color"]));
    for row in rows {
        let p = row["p"].as_f64().unwrap();
        assert_near(&row["position"], json!([8.0 * p, 2, 0]));
        assert_near(&row["size"], json!(2.0 + 2.0 * p));
    }
}

#[test]
fn sent_events_act_as_keys_would_in_whatever_order_they_are_given() {
    let scratch = Scratch::with_script(
        r#"send("pop").on_key("P").count(2).payload(#{ position: [7, 0, 0] });
        emitter("a").spawn_on("pop").life_time(9);"#,
    );
    let ran = scratch.sparkloom("dump a.rhai --time 3 --send pop@2:-1,2,3 --send pop@0.5 --send pap@1 --send pop@4");
    assert!(ran.err.contains("did you mean `pop`?"), "{}", ran.err);
    let rows = ran.ok().rows();
    assert_eq!(rows.len(), 4);
    for (row, age, place) in [(&rows[1], 2.5, [7, 0, 0]), (&rows[2], 1.0, [-1, 2, 3])] {
        assert_near(&row["age"], json!(age));
        assert_near(&row["position"], json!(place));
    }
}

#[test]
fn the_pointer_can_be_placed() {
    let scratch = Scratch::with_script(r#"emitter("a").burst(1).life_time(9).attach("mouse");"#);
    let rows = scratch.sparkloom("dump a.rhai --time 2 --send mouse@1:4,5,0").ok().rows();
    assert_near(&rows[0]["position"], json!([4, 5, 0]));
}

#[test]
fn a_seeded_scene_keeps_the_values_that_were_released() {
    let scratch = Scratch::with_script(include_str!("../../seeded/scene.rhai"));
    let found = scratch.sparkloom("dump a.rhai --time 1").ok().rows();
    let released = include_str!("../../seeded/particles.jsonl").lines();
    assert_eq!(found.len(), released.clone().count());
    for (found, line) in found.iter().zip(released) {
        for (key, value) in serde_json::from_str::<Value>(line).unwrap().as_object().unwrap() {
            match value {
                Value::String(_) => assert_eq!(found[key], *value),
                _ => assert_near(&found[key], value.clone()),
            }
        }
    }
}

#[test]
fn ids_go_on_past_four_billion() {
    let scratch = Scratch::with_script("emitter(`e`).spawn_rate(10000).life_time(0.001);");
    let rows = scratch.sparkloom("dump a.rhai --time 500000.00005").ok().rows();
    let ids: Vec<u64> = rows.iter().map(|row| row["id"].as_u64().unwrap()).collect();
    assert_eq!(ids, (4_999_999_991..=5_000_000_000).collect::<Vec<_>>());
}
