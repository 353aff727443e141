//! Random numbers that are the same on every run: `rand()` in scripts, and the seeds of emitters.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use crate::effect::{Emitter, Prop, Props};

thread_local! {
    static STATE: Cell<u64> = const { Cell::new(0) };
}

/// What `seed("random")` stands for. It lasts as long as the process, so that a save does not reshuffle.
static THIS_START: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));

/// One step of SplitMix64, from the state `seed ^ value`.
pub fn mix(seed: u64, value: u64) -> u64 {
    let z = (seed ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub fn mix_text(seed: u64, text: &str) -> u64 {
    text.bytes().map(u64::from).fold(seed, mix)
}

pub fn restart(seed: u64) {
    STATE.set(seed);
}

/// The next number of this thread's sequence, from 0 up to 1.
pub fn next() -> f64 {
    STATE.set(mix(STATE.get(), 0));
    (STATE.get() >> 11) as f64 / (1u64 << 53) as f64
}

pub fn emitter_seed(emitter: &Emitter, scene: &Props) -> u32 {
    let own = emitter.props.has(Prop::Seed);
    let seed = if own { emitter.props.number(Prop::Seed) } else { scene.number(Prop::SceneSeed) };
    let mixed = if seed < 0.0 { *THIS_START } else { mix(0, seed.abs().to_bits()) };
    (if own && seed >= 0.0 { mixed } else { mix_text(mixed, &emitter.name.name) }) as u32
}
