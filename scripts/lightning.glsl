// The shape and the brightness of a strike, for lightning.rhai.

// A sideways wander along a path: four octaves of noise, folded to make sharp corners.
vec3 crooked(float along, float strike) {
    float sum = 0.0;
    for (float octave = 1.0; octave < 30.0; octave *= 2.9) {
        sum += (abs(noise(vec2(along * 2.5 * octave, strike * 7.3 + octave))) - 0.3) / pow(octave, 0.8);
    }
    return vec3(2.0 * sum, 0.0, 0.0);
}

// The same, held still at the cloud and at the ground.
vec3 bolt(float along, float strike) {
    return crooked(along, strike) * sqrt(abs(sin(along * PI)));
}

// Bright at each whole number, then flickering away.
float flash(float strikes) {
    float since = fract(strikes);
    return exp(-2.5 * since * since) * (0.8 + 0.2 * cos(since * 30.0));
}
