//! The shape of each kind of output, and how it is turned.

use super::*;

#[test]
fn size_falls_with_distance_unless_perspective_is_off() {
    let paper = draw_deep(
        "speck(-5, 0, 0).size(3);
         speck(0, 0, -10).size(3);
         speck(10, 0, -10).size(3).use_perspective(false);
         emitter(`pixels`).at([0, 10, -10]).burst(1).particle_size(180).use_perspective(false);",
    );
    paper.assert_sides([-5.0, 0.0], [3.0, 3.0]);
    paper.assert_sides([0.0, 0.0], [1.5, 1.5]);
    paper.assert_sides([5.0, 0.0], [3.0, 3.0]);
    paper.assert_sides([0.0, 5.0], [16.1 / 4.0; 2]);
}

#[test]
fn a_quad_turns_as_it_is_oriented() {
    let script = "fn tall(x, y) { speck(x, y, 0).scale_xyz([1, 2, 1]) }
        tall(-5, 5);
        tall(0, 5).rotation([0, 720]);
        tall(5, 5).orient([1, 0, 0]);
        tall(-5, 0).orient(`free`).angles([60, 0, 0]);
        tall(0, 0).orient(`free`).spin([0, 60, 0]);
        tall(4, 0).orient(`velocity`).velocity([1, 0, 0]);
        speck(-8, -5, 0).size(1).velocity([3, 0, 0]).stretch(0.8);
        tall(0, -5).axis([0, 1, 3]);
        tall(4, -5).velocity([1, 0, 0]).velocity_scale(1).velocity_scale_min_max([1, 1]);";
    let paper = Paper::of(&mut flat(script), &square(1.0));
    let sides =
        [[2.0, 4.0], [4.0, 2.0], [4.0, 2.0], [2.0, 2.0], [1.0, 4.0], [4.0, 2.0], [3.4, 1.0], [2.0, 1.265], [4.0, 2.0]];
    for (place, sides) in sides.into_iter().enumerate() {
        paper.assert_sides([5.0 * (place % 3) as f32 - 5.0, 5.0 - 5.0 * (place / 3) as f32], sides);
    }
}

#[test]
fn a_quad_that_faces_the_cameras_position_looks_wider_at_the_side() {
    let paper = draw_deep("speck(-6, 0, 0).size(3); speck(6, 0, 0).size(3).orient(`camera_position`);");
    let across = vec2(10.0, 6.0).normalize() * 1.5;
    let [near, far] = [1.0, -1.0].map(|end: f32| (6.0 + end * across.x) * 10.0 / (10.0 - end * across.y));
    paper.assert_sides([-6.0, 0.0], [3.0, 3.0]);
    for (x, light) in [(far - 0.15, BLACK), (far + 0.15, WHITE), (near - 0.15, WHITE)] {
        paper.assert([x, 0.0], light);
    }
}

#[test]
fn one_at_rest_that_is_oriented_by_velocity_and_grows_from_nothing_shows() {
    let mut rig = flat("speck(0, 0, 0).orient(`velocity`).size([0, 16]); speck(5, 0, 0).stretch(1);");
    let paper = Paper::of(&mut rig, &square(1.0));
    paper.assert_sides([0.0, 0.0], [2.0, 2.0]);
    paper.assert_sides([5.0, 0.0], [2.0, 2.0]);
}

#[test]
fn a_point_is_one_pixel_and_a_line_is_one_wide() {
    // The lines end between pixel centres, where rounding cannot add one.
    for draw in [draw, draw_deep] {
        let paper = draw(
            "node(`end`).position([4.05, -5, 0]);
             speck(-5, 5, 0).output(`point`);
             speck(0, 3.05, 0).output(`line`).size(4);
             speck(7.05, 5, 0).output(`line`).size(4).angles([0, 0, 90]);
             speck(-7.05, 0, 0).output(`line`).size(4).axis([2, 0, 0]);
             speck(5, -1.95, 0).output(`line`).target([5, 2.05, 0]);
             speck(0.05, -5, 0).output(`line`).target(`end`);",
        );
        paper.assert_sides([-5.0, 5.0], [0.1, 0.1]);
        [[0.0, 5.0], [5.0, 0.0]].into_iter().for_each(|middle| paper.assert_sides(middle, [0.1, 4.0]));
        [[5.0, 5.0], [-5.0, 0.0], [2.0, -5.0]].into_iter().for_each(|middle| paper.assert_sides(middle, [4.0, 0.1]));
        assert_eq!(Paper::points().filter(|at| paper.light(*at) != BLACK).count(), 1 + 5 * 40);
    }
}

#[test]
fn solids_have_the_outlines_of_their_shapes() {
    let scratch = Scratch::new();
    scratch.write("corner.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let script = "speck(-4, 4, 0).output(`cube`).scale_xyz([1, 2, 3]).angles([0, 90, 0]);
        speck(4, 4, 0).output(`mesh`).shape(`torus`).size(6).angles([90, 0, 0]);
        speck(-6, -6, 0).output(`mesh`).shape(`corner.obj`).size(4);
        mesh(`ball`, `sphere`).at([4, -4, 0]).scale([6, 4, 1]).lit(false);
        mesh(`unseen`, `cube`).visible(false);";
    Paper::of(&mut flat_in(scratch.folder(), script), &square(0.0)).assert_everywhere(0.0, |at| {
        let cube = (at - vec2(-4.0, 4.0)).abs().cmplt(vec2(3.0, 2.0)).all();
        let torus = (1.5..3.0).contains(&at.distance(vec2(4.0, 4.0)));
        let corner = at.min_element() > -6.0 && at.x + at.y < -8.0;
        Vec3::splat(f32::from(cube || torus || corner || ((at - vec2(4.0, -4.0)) / vec2(3.0, 2.0)).length() < 1.0))
    });
}

#[test]
fn two_spheres_cut_each_other_along_a_curve() {
    let script =
        "speck(-2, 0, 0).size(9).color(`red`).output(`sphere`); speck(2, 1, 1).size(6).color(`lime`).output(`sphere`);";
    let seen = |start: Vec3, way: Vec3| {
        let hit = |centre: Vec3, radius: f32| {
            let along = (centre - start).dot(way);
            let rise = radius * radius - centre.distance_squared(start + way * along);
            if rise < 0.0 { f32::INFINITY } else { along - rise.sqrt() }
        };
        let (red, green) = (hit(vec3(-2.0, 0.0, 0.0), 4.5), hit(vec3(2.0, 1.0, 1.0), 3.0));
        vec3(f32::from(red < green), f32::from(green < red), 0.0)
    };
    draw(script).assert_everywhere(0.0, |at| seen(at.extend(10.0), Vec3::NEG_Z));
    draw_deep(script).assert_everywhere(0.0, |at| seen(Vec3::Z * 10.0, at.extend(-10.0).normalize()));
}

#[test]
fn material_side_culls_the_faces_of_every_kind() {
    // What lies in front of a red wall through the middle of a solid is its front.
    let wall = "speck(0, 0, -0.01).size(16).color(`red`).blending(`opaque`);";
    let things = "speck(-6, y, 0).orient(`free`).angles([0, 0, 0]).material_side(side);
        speck(-3, y, 0).orient(`free`).angles([0, 180, 0]).material_side(side);
        speck(0, y, 0).material_side(side).output(`cube`);
        speck(3, y, 0).material_side(side).output(`sphere`);
        ribbon(`tube ${y}`).between([5, y, 0], [7, y, 0]).material_side(side).output(`tube`);
        ribbon(`up ${y}`).between([-5, y - 2, 0], [-7, y - 2, 0]).material_side(side).output(`ribbon3d`).rotation(-90);
        ribbon(`down ${y}`).between([-2, y - 2, 0], [-4, y - 2, 0]).material_side(side).output(`ribbon3d`).rotation(90);
        ribbon(`facing ${y}`).between([-1, y - 2, 0], [1, y - 2, 0]).material_side(side);";
    let paper = draw(&format!("{wall} for (side, i) in [`front`, `back`, `double`] {{ let y = 6 - 5 * i; {things} }}"));
    for (y, front, back) in [(6.0, WHITE, RED), (1.0, RED, WHITE), (-4.0, WHITE, WHITE)] {
        paper.assert_row(y, &[front, back, front, front, front]);
        paper.assert_row(y - 2.0, &[front, back, front]);
    }
}

#[test]
fn every_kind_draws_the_same_whichever_way_its_particles_are_worked_out() {
    let kinds = ["quad", "mesh", "sphere", "cube", "point", "line", "ribbon", "ribbon3d", "tube", "strip"];
    let rows = |way: &str| {
        let setters = ".spawn_rate(1).life_time(3).position([-6, 0, 0]).velocity([4, 0, 0]).size(1).rotation(80)";
        let outputs = kinds.map(|kind| format!(".output(`{kind}`)")).concat();
        let mut rig = flat(&format!("emitter(`e`){setters}{way}.blending(`additive`).opacity(0.1){outputs};"));
        Paper::of(&mut rig, &square(2.5))
    };
    let formula = rows("");
    // Each kind adds a tenth at the middle particle; a tube adds two, and so does the older particle's each trail.
    assert!(formula.light([0.0, 0.0]).x > 0.8);
    for way in [".force(gravity(0))", ".update(|p, dt| { p.velocity.y = 0; }, `cpu`)"] {
        let stepped = rows(way);
        let differing = Paper::points().filter(|at| !stepped.light(*at).abs_diff_eq(formula.light(*at), 0.03));
        assert!(differing.count() < 10, "{way}");
    }
}

#[test]
fn outputs_share_particles_and_earlier_setters_but_not_their_own() {
    let paper =
        draw("speck(0, 0, 0).color(`red`).output(`quad`).size(8).output(`quad`).color(`lime`).output(`point`);");
    paper.assert_row(0.0, &[BLACK, RED, RED, RED, BLACK]);
    paper.assert([0.5, 0.5], GREEN);
}

#[test]
fn given_bounds_cull_unless_told_not_to() {
    let paper = draw(
        "speck(-6, 0, 0).bounds([50, 0, 0]..[51, 1, 1]);
         speck(-3, 0, 0).bounds([50, 0, 0]..[51, 1, 1]).frustum_culled(false);
         speck(50, 0, 0).position([-50, 0, 0]);
         speck(3, 12, 0).size(8.5);",
    );
    paper.assert_row(0.0, &[BLACK, WHITE, WHITE]);
    paper.assert([3.0, 8.0], WHITE);
}

#[test]
fn a_label_is_centred_on_its_node_and_axes_have_their_colours() {
    let paper = draw("node(`n`).position([-4, 4, 0]); label(`H`).attach(`n`).size(4);");
    let inked: Vec<_> = Paper::points().filter(|at| paper.light(*at).x > 0.2).collect();
    assert!(inked.len() > 60 && inked.iter().all(|at| at.abs_diff_eq(vec2(-4.0, 4.0), 2.0)));
    let paper = draw("scene().axes(true); camera().position([10, 10, 10]);");
    for (component, at) in [vec2(2.6, -1.5), vec2(0.0, 3.0), vec2(-2.6, -1.5)].into_iter().enumerate() {
        assert!(paper.light(at) != BLACK && paper.light(at).max_position() == component, "axis {component}");
    }
}

#[test]
fn a_mesh_follows_each_change_from_frame_to_frame() {
    let script = |color: &str| {
        format!(
            "mesh(`m`, `cube`).scale(2).lit(false).color(`{color}`).position(|t| [if t < 2 {{ -4 }} else {{ 4 }}, 0, 0]);"
        )
    };
    let mut player = flat(&script("red")).0;
    let target = player.target([SIDE; 2]);
    for (seconds, color, x, light) in
        [(0.0, "red", -4.0, RED), (1.0, "red", -4.0, RED), (3.0, "red", 4.0, RED), (3.0, "blue", 4.0, BLUE)]
    {
        player.swap(flat(&script(color)).0.program().clone(), true).unwrap();
        player.draw(&square(seconds), &target);
        let paper = Paper(player.read(&target));
        paper.assert([x, 0.0], light);
        paper.assert([-x, 0.0], paper.light([0.0, 7.0]));
    }
}

#[test]
fn a_particle_that_faces_its_velocity_keeps_its_direction_at_rest() {
    // Each goes 2 m along x, and is at rest after 4 s.
    let motions = [
        "velocity([40, 0, 0]).force(linear_drag(20)).integrator(`rk4`)",
        "velocity([2, 0, 0]).update(|p, dt| { if p.age > 0.99 { p.velocity = vec3(0); } }, `cpu`)",
        "velocity([1, 0, 0]).acceleration([-0.25, 0, 0])",
        "offset(`=vec3(clamp(2 * age - 2, 0, 2), min(age, 1) - 1, 0)`)",
    ];
    for motion in motions {
        let mut rig = flat(&format!("speck(-2, 0, 0).orient(`velocity`).size(1).scale_xyz([1, 4, 1]).{motion};"));
        Paper::of(&mut rig, &square(4.0)).assert_sides([0.0, 0.0], [4.0, 1.0]);
    }
}
