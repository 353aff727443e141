//! Where each node is in the world at a time.

use std::collections::HashMap;

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::Recording;
use super::sent::Sent;
use super::tracks::Tracks;
use crate::effect::{Effect, NodeKind, Prop};

/// Poses in each of the memo's two generations.
const REMEMBERED: usize = 1 << 16;
const POSE: [Prop; 3] = [Prop::NodePosition, Prop::NodeRotation, Prop::NodeScale];

/// A turn about z, then x, then y.
pub fn turn(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// What a node's pose depends on, through its ancestors too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Motion {
    Still,
    Tracked,
    /// By the pointer, or by another program.
    Pointer,
}

pub(super) struct Nodes {
    parents: Vec<Option<usize>>,
    motions: Vec<Motion>,
    /// The nodes that another program has placed, with their names.
    placed: HashMap<usize, String>,
    /// By node and time. When the first is full it becomes the second, so what is still asked for stays.
    memo: [HashMap<(usize, u64), Affine3A>; 2],
    /// The latest time in the memo of a node that follows the pointer.
    pointer_asked_to: f64,
}

impl Nodes {
    pub fn new(effect: &Effect, input: &Recording) -> Self {
        let placed: HashMap<usize, String> =
            input.placed_names().filter_map(|name| Some((effect.node(name)?, name.to_owned()))).collect();
        let parents: Vec<_> = effect.nodes.iter().map(|node| effect.node_in(&node.props, Prop::Attach)).collect();
        let mut motions = vec![None; parents.len()];
        for node in 0..parents.len() {
            let line = std::iter::successors(Some(node), |&node| parents[node]);
            let unknown: Vec<_> = line.take_while(|&node| motions[node].is_none()).take(parents.len()).collect();
            for &index in unknown.iter().rev() {
                let node = &effect.nodes[index];
                let own = match node.kind {
                    NodeKind::Mouse => Motion::Pointer,
                    _ if placed.contains_key(&index) => Motion::Pointer,
                    _ if POSE.iter().any(|prop| node.props.is_track(*prop)) => Motion::Tracked,
                    _ => Motion::Still,
                };
                motions[index] = Some(own).max(parents[index].and_then(|parent| motions[parent]));
            }
        }
        let motions = motions.into_iter().flatten().collect();
        Self { parents, motions, placed, memo: Default::default(), pointer_asked_to: f64::NEG_INFINITY }
    }

    pub fn moves(&self, node: usize) -> bool {
        self.motions[node] != Motion::Still
    }

    pub fn asked_for_pointer(&self) -> bool {
        self.pointer_asked_to > f64::NEG_INFINITY
    }

    pub fn forget_poses(&mut self) {
        self.memo.iter_mut().for_each(HashMap::clear);
    }

    pub fn pointer_changed(&mut self, from: f64) {
        if from <= self.pointer_asked_to {
            for memo in &mut self.memo {
                memo.retain(|&(node, time), _| self.motions[node] != Motion::Pointer || f64::from_bits(time) < from);
            }
            self.pointer_asked_to = from.next_down();
        }
    }

    pub fn pose(&mut self, node: usize, seconds: f64, sent: Sent, tracks: &mut Tracks, input: &Recording) -> Affine3A {
        let mut unknown = Vec::new();
        let mut pose = Affine3A::IDENTITY;
        let mut next = Some(node);
        while let Some(node) = next.filter(|_| unknown.len() < self.parents.len()) {
            let key = (node, if self.moves(node) { seconds.to_bits() } else { 0 });
            if let Some(known) = self.memo[0].get(&key) {
                pose = *known;
                break;
            }
            if let Some(known) = self.memo[1].remove(&key) {
                pose = known;
                self.remember(key, pose);
                break;
            }
            unknown.push(key);
            next = self.parents[node];
        }
        for key in unknown.into_iter().rev() {
            let node = &sent.effect.nodes[key.0];
            let [mut position, degrees, scale] =
                POSE.map(|prop| tracks.at(&node.props, prop, seconds, sent).truncate().as_vec3());
            if node.kind == NodeKind::Mouse {
                position += input.pointer(seconds);
            }
            let placed = self.placed.get(&key.0).and_then(|name| input.placed(name, seconds));
            pose *= placed.unwrap_or_else(|| Affine3A::from_scale_rotation_translation(scale, turn(degrees), position));
            self.remember(key, pose);
        }
        if self.motions[node] == Motion::Pointer {
            self.pointer_asked_to = self.pointer_asked_to.max(seconds);
        }
        pose
    }

    fn remember(&mut self, key: (usize, u64), pose: Affine3A) {
        if self.memo[0].len() >= REMEMBERED {
            self.memo.swap(0, 1);
            self.memo[0].clear();
        }
        self.memo[0].insert(key, pose);
    }
}
