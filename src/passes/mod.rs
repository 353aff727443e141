//! Every pass that the GPU runs, each declared once: a name, its WGSL, its own uniforms and its named bindings.
//!
//! A pass's Rust file stands beside its WGSL file. The WGSL bindings, the wgpu layout, the debug labels and a typed
//! dispatch or draw all come from the declaration. There is no device here: `compile` lists passes, and `gpu` runs them.

pub mod allocate_spawns;
pub mod binding;
pub mod cell_starts;
pub mod compact;
pub mod copy_neighbours;
pub mod depth_keys;
pub mod depth_slices;
pub mod draw_meshes;
pub mod draw_quads;
pub mod draw_ribbons;
pub mod draw_spheres;
pub mod emit_events;
pub mod explain_force;
pub mod find_contacts;
pub mod frame_budget;
pub mod grid;
pub mod groups;
pub mod indirect;
pub mod join_ribbons;
pub mod layer;
pub mod look;
pub mod merge;
pub mod parallel_sort;
mod pass;
pub mod post;
pub mod probe;
pub mod rank_sort;
pub mod render_state;
pub mod reserve_events;
pub mod serial_sort;
pub mod splat_ribbons;
pub mod splat_sprites;
pub mod step;
pub mod substep;
pub mod survey;
mod templates;
pub mod walk_ribbons;

pub use pass::{AnyPass, Declaration, Pass, PassKind, Shader};
