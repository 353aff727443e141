// Sorted sprites of 10 to 30 pixels.
let scale = 1;
emitter("petals").spawn_rate(1000 * scale).life_time(4).position([-8..8, 7, -4..4]).velocity([-1..1, -3..-2, 0])
    .texture("star").size(0.15..0.45).rotation([0..360, 0..360]).color("pink".."gold");
