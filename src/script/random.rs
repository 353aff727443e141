//! Random numbers that are the same on every run: `rand()` in scripts, and the seeds of emitters.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use crate::effect::{Emitter, Prop, Props};

/// Where a sequence of random numbers has come to.
#[derive(Clone, Copy)]
pub enum Sequence {
    Wide(u64),
    /// That of an `update` closure, which `start_closure` in `snippets.wgsl` gives the GPU too.
    Narrow(u32),
}

impl Sequence {
    pub fn of_step(salt: u32, seconds: f64, id: u32) -> Self {
        let (epochs, rest) = crate::tree::in_epochs(seconds);
        Self::Narrow(hash(hash(hash(salt ^ epochs) ^ rest.to_bits()) ^ id))
    }
}

/// As in `library.wgsl`.
pub fn hash(x: u32) -> u32 {
    let bits = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

pub const GOLDEN: u32 = 0x9e37_79b9;

thread_local! {
    static STATE: Cell<Sequence> = const { Cell::new(Sequence::Wide(0)) };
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

pub fn restart(sequence: Sequence) {
    STATE.set(sequence);
}

/// The next number of this thread's sequence, from 0 up to 1.
pub fn next() -> f64 {
    STATE.set(match STATE.get() {
        Sequence::Wide(state) => Sequence::Wide(mix(state, 0)),
        Sequence::Narrow(state) => Sequence::Narrow(hash(state.wrapping_add(GOLDEN))),
    });
    match STATE.get() {
        Sequence::Wide(state) => (state >> 11) as f64 / (1u64 << 53) as f64,
        Sequence::Narrow(state) => f64::from(state >> 8) / f64::from(1 << 24),
    }
}

pub fn emitter_seed(emitter: &Emitter, scene: &Props) -> u32 {
    let own = emitter.props.has(Prop::Seed);
    let seed = if own { emitter.props.number(Prop::Seed) } else { scene.number(Prop::SceneSeed) };
    let mixed = if seed < 0.0 { *THIS_START } else { mix(0, seed.abs().to_bits()) };
    (if own && seed >= 0.0 { mixed } else { mix_text(mixed, &emitter.name.name) }) as u32
}
