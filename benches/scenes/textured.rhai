// Large sprites that play a flipbook from a file.
let scale = 1;
emitter("blasts").spawn_rate(25 * scale).life_time(2).position([-7..7, -2..6, -3..3])
    .texture("../../samples/fireball.webp").texture_frame([6, 6]).size(1.5..2.5).rotation(0..360);
