//! How pictures and built-in textures are laid on.

use super::*;

const QUARTERS: [Vec3; 4] = [RED, GREEN, BLUE, WHITE];

/// Left and right above, then below.
#[track_caller]
fn assert_quarters(paper: &Paper, [x, y]: [f32; 2], lights: [Vec3; 4]) {
    for (step, light) in [[-0.4, 0.4], [0.4, 0.4], [-0.4, -0.4], [0.4, -0.4]].into_iter().zip(lights) {
        paper.assert([x + step[0], y + step[1]], light);
    }
}

#[test]
fn a_picture_stands_upright_and_turns_anticlockwise() {
    let scratch = with_quarters();
    let script = "image(`four`, `cells.png`);
        speck(-6, 0, 0).texture(`four`).color(`yellow`);
        speck(-3, 0, 0).texture(`four`).rotation(90);
        speck(0, 0, 0).texture(`four`).output(`cube`);
        speck(3, 0, 0).texture(`four`).output(`sphere`);
        speck(6, 0, 0).texture(`four`).output(`mesh`).shape(`sphere`);
        speck(0, 3, 0).texture(`four`).velocity([1, 0, 0]).velocity_scale(1).velocity_scale_min_max([1, 1]);
        ribbon(`rightward`).between([1, -3, 0], [-1, -3, 0]).ribbon_width(2).texture(`four`);";
    let paper = Paper::of(&mut flat_in(scratch.folder(), script), &square(0.0));
    assert_quarters(&paper, [-6.0, 0.0], QUARTERS.map(|light| light.with_z(0.0)));
    assert_quarters(&paper, [-3.0, 0.0], [GREEN, WHITE, RED, BLUE]);
    assert_quarters(&paper, [0.0, 3.0], [BLUE, RED, WHITE, GREEN]);
    for middle in [[0.0, 0.0], [3.0, 0.0], [6.0, 0.0], [0.0, -3.0]] {
        assert_quarters(&paper, middle, QUARTERS);
    }
}

#[test]
fn scale_and_bias_move_a_texture_that_repeats() {
    let scratch = with_quarters();
    let script = "speck(-6, 0, 0).texture(`cells.png`).uv_bias([0.5, 0]);
        speck(-3, 0, 0).texture(`cells.png`).uv_mode(`scale_bias`).uv_scale([0.5, 1]).uv_bias([2.5, 0]);
        speck(0, 0, 0).texture(`cells.png`).uv_mode(`simple`).texture_frame([2, 2]).uv_bias([0.5, 0]);";
    let paper = Paper::of(&mut flat_in(scratch.folder(), script), &square(0.0));
    assert_quarters(&paper, [-6.0, 0.0], [GREEN, RED, WHITE, BLUE]);
    assert_quarters(&paper, [-3.0, 0.0], [GREEN, GREEN, WHITE, WHITE]);
    assert_quarters(&paper, [0.0, 0.0], QUARTERS);
}

#[test]
fn a_flipbook_plays_its_count_and_loops_row_by_row() {
    let scratch = with_quarters();
    let script = "fn book(x) { speck(x, 0, 0).texture(`cells.png`).texture_frame([2, 2]) }
        book(-6); book(-3).texture_count(3); book(0).texture_loop(3); book(3).tex_index([9, 1]);";
    let mut rig = flat_in(scratch.folder(), script);
    for seconds in [0.5, 2.5, 4.5, 7.5] {
        let p = seconds / 8.0;
        let cells = [p * 4.0, p * 3.0, p * 12.0, 9.0 - 8.0 * p].map(|cell| QUARTERS[cell as usize % 4]);
        Paper::of(&mut rig, &square(seconds)).assert_row(0.0, &cells);
    }
}

#[test]
fn random_frames_are_even_and_kept() {
    let scratch = with_quarters();
    let script = "speck(0, 0, 0).burst(1600).size(0.2).position(`=vec3(mod(id, 40.), floor(id / 40.), 0) * .2 - 3.95`)
        .texture(`cells.png`).texture_frame([2, 2]).texture_count(3).randomize_frames(true);";
    let mut rig = flat_in(scratch.folder(), script);
    let paper = Paper::of(&mut rig, &square(0.0));
    for (light, wanted) in QUARTERS.into_iter().zip([533, 533, 533, 0]) {
        let particles = Paper::points().filter(|at| paper.light(*at) == light).count() / 4;
        assert!(particles.abs_diff(wanted) <= wanted / 7, "{particles} of {light}");
    }
    assert!(rig.picture(&square(5.0)) == paper.0);
}

#[test]
fn a_turned_cell_shows_no_neighbour_at_any_size_and_blends_only_with_the_next() {
    let cells: Vec<[u8; 4]> = (0..48u8).map(|cell| [cell * 5, 255 * (cell % 2), 255 * (cell / 8 % 2), 255]).collect();
    let light =
        |cell: usize| Vec3::from_array([0, 1, 2].map(|component| to_linear(f32::from(cells[cell][component]) / 255.0)));
    let scratch = with_cells(8, 32, &cells);
    for (size, setters, wanted) in [
        (20.0, ".tex_index(19)", light(19)),
        (0.4, ".tex_index(19)", light(19)),
        (8.0, ".tex_index(7.5).uv_mode(`flipbook_blend`)", light(7).midpoint(light(8))),
        (8.0, ".tex_index(47.25).uv_mode(`flipbook_blend`)", light(47).lerp(light(0), 0.25)),
    ] {
        let script =
            format!("speck(0, 0, 0).size({size}).rotation(45).texture(`cells.png`).texture_frame([8, 6]){setters};");
        let paper = Paper::of(&mut flat_in(scratch.folder(), &script), &square(0.0));
        paper.assert_everywhere(0.0, |at| wanted * f32::from(at.abs().element_sum() < size / 2f32.sqrt()));
    }
}

#[test]
fn a_small_picture_is_the_mean_of_its_texels_with_no_dark_fringe() {
    let cells: Vec<_> = (0..64 * 64).map(|cell| [if (cell + cell / 64) % 2 == 0 { 255 } else { 0 }; 4]).collect();
    let scratch = with_cells(64, 1, &cells);
    let script = "scene().background(`red`); speck(0, 0, 0).size(0.7).texture(`cells.png`);";
    Paper::of(&mut flat_in(scratch.folder(), script), &square(0.0)).assert([0.1, 0.0], RED.midpoint(WHITE));
}

#[test]
fn built_in_textures_have_their_shapes() {
    draw("speck(0, 0, 0).size(16).texture(`blob`);").assert_everywhere(0.002, |at| WHITE * (1.0 - at.length() / 8.0));
    for (name, folds) in [("disc", 7), ("ring", 7), ("spark", 4), ("star", 5), ("snowflake", 6), ("smoke", 1)] {
        let paper = draw(&format!("speck(0, 0, 0).size(16).texture(`{name}`);"));
        let turn = Vec2::from_angle(std::f32::consts::TAU / folds as f32);
        let (inside, outside): (Vec<_>, Vec<_>) = Paper::points().partition(|at| at.length() < 8.0);
        let ink: f32 = inside.iter().map(|at| paper.light(*at).x).sum();
        let unlike: f32 = inside.iter().map(|at| (paper.light(*at) - paper.light(turn.rotate(*at))).x.abs()).sum();
        assert!(ink > 1000.0 && unlike < ink / 5.0, "{name}: {unlike} of {ink}");
        assert!(outside.iter().all(|at| paper.light(*at).x < 0.02), "{name}");
        assert_eq!(paper.light([0.0, 0.0]) == BLACK, ["ring"].contains(&name), "{name}");
    }
    let paper = draw("speck(0, 0, 0).size(16).texture(`checker`);");
    for (at, light) in [([1.0, 1.0], 1.0), ([3.0, 1.0], 0.25), ([3.0, 3.0], 1.0)] {
        paper.assert(at, WHITE * light);
    }
}

/// A texture array has 256 layers at most.
#[test]
fn a_flipbook_of_a_thousand_cells_shows_each() {
    let color = |cell: u32| [(cell % 32 * 8) as u8, (cell / 32 * 8) as u8, 0, 255];
    let scratch = with_cells(32, 8, &(0..1024).map(color).collect::<Vec<_>>());
    let cells = [0, 255, 256, 700, 1023];
    let book = |(place, cell)| {
        format!("speck({}, 0, 0).texture(`cells.png`).texture_frame([32, 32]).tex_index({cell});", 3 * place - 6)
    };
    let paper =
        Paper::of(&mut flat_in(scratch.folder(), &(0..).zip(cells).map(book).collect::<String>()), &square(0.0));
    let light = |cell| Vec3::from_slice(&color(cell).map(|byte| to_linear(f32::from(byte) / 255.0)));
    paper.assert_row(0.0, &cells.map(light));
}
