emitter("fountain")
    .spawn_rate(400)
    .life_time(1.5..2.5)
    .cone(15, 6..8)
    .acceleration([0, -9.8, 0])
    .texture("blob").size(0.1).blending("additive")
    .color(["white", "deepskyblue"])
    .opacity([1, 0]);
