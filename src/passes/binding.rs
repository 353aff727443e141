//! The kinds of thing that a pass can bind. A field of a [`bindings!`] struct has the same name in WGSL.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::shader::layout::{ROW_WORDS, Shared, StructLayout};

/// Words that the CPU sends along with a command. Clones are sent once.
pub type Words = Arc<[u32]>;

/// What a binding is, to WGSL and to wgpu.
#[derive(Clone, Copy)]
pub enum SlotKind {
    Uniform(fn() -> StructLayout),
    /// A uniform array of so many `vec4f`.
    UniformRows(u32),
    /// Rows from the CPU that may be too many for a uniform.
    Table,
    /// An array of this WGSL type.
    Storage {
        element: &'static str,
        is_written: bool,
    },
    Texture(TextureKind),
    Sampler {
        compares: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextureKind {
    Color,
    Layers,
    Depth,
    Rows,
}

pub struct Slot {
    pub name: String,
    pub kind: SlotKind,
}

impl Slot {
    /// Its declaration as this binding of group 0, under a name that need not be its own.
    pub fn variable(&self, index: usize, name: &str) -> String {
        let (space, ty) = match self.kind {
            SlotKind::Uniform(layout) => ("<uniform>", layout().name.to_owned()),
            SlotKind::UniformRows(rows) => ("<uniform>", format!("array<vec4f, {rows}>")),
            SlotKind::Table => ("<storage, read>", "array<vec4u>".into()),
            SlotKind::Storage { element, is_written: false } => ("<storage, read>", format!("array<{element}>")),
            SlotKind::Storage { element, is_written: true } => ("<storage, read_write>", format!("array<{element}>")),
            SlotKind::Texture(TextureKind::Color) => ("", "texture_2d<f32>".into()),
            SlotKind::Texture(TextureKind::Layers) => ("", "texture_2d_array<f32>".into()),
            SlotKind::Texture(TextureKind::Depth) => ("", "texture_depth_2d".into()),
            SlotKind::Texture(TextureKind::Rows) => ("", "texture_2d<u32>".into()),
            SlotKind::Sampler { compares: false } => ("", "sampler".into()),
            SlotKind::Sampler { compares: true } => ("", "sampler_comparison".into()),
        };
        format!("@group(0) @binding({index}) var{space} {name}: {ty};\n")
    }

    /// All the WGSL for it. Uniform rows come with `NAME_row(row)`, for values that branches depend on.
    pub fn wgsl(&self, index: usize) -> String {
        let name = &self.name;
        let companion = match self.kind {
            SlotKind::Uniform(layout) => layout().declaration(),
            SlotKind::UniformRows(_) => format!("fn {name}_row(row: u32) -> vec4f {{ return {name}[row]; }}\n"),
            _ => String::new(),
        };
        self.variable(index, name) + companion.as_str()
    }
}

/// What a command binds to a slot.
#[derive(Clone)]
pub enum Resource {
    /// With the size of the binding, which may be more than theirs.
    Words {
        words: Words,
        bytes: u64,
    },
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// A field of a [`bindings!`] struct. It stands for one slot, or for several.
pub trait Binding {
    fn declare(name: &str, slots: &mut Vec<Slot>);
    fn bind(self, resources: &mut Vec<Option<Resource>>);
}

/// Declares a struct whose fields are bindings, or other such structs.
macro_rules! bindings {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$field_about:meta])* $field:ident: $ty:ty,)+ })+) => {$(
        $(#[$about])*
        #[derive(Clone)]
        pub struct $name { $($(#[$field_about])* pub $field: $ty,)+ }

        impl $crate::passes::binding::Binding for $name {
            fn declare(_: &str, slots: &mut Vec<$crate::passes::binding::Slot>) {
                $(<$ty as $crate::passes::binding::Binding>::declare(stringify!($field), slots);)+
            }

            fn bind(self, resources: &mut Vec<Option<$crate::passes::binding::Resource>>) {
                $($crate::passes::binding::Binding::bind(self.$field, resources);)+
            }
        }
    )+};
}
pub(crate) use bindings;

/// A binding of one slot.
pub trait Single {
    const KIND: SlotKind;
    fn resource(self) -> Resource;
}

impl<T: Single> Binding for T {
    fn declare(name: &str, slots: &mut Vec<Slot>) {
        slots.push(Slot { name: name.into(), kind: T::KIND });
    }

    fn bind(self, resources: &mut Vec<Option<Resource>>) {
        resources.push(Some(self.resource()));
    }
}

/// One that only some shader keys use. A pipeline's layout has just the bindings that its shader reaches.
impl<T: Single> Binding for Option<T> {
    fn declare(name: &str, slots: &mut Vec<Slot>) {
        T::declare(name, slots);
    }

    fn bind(self, resources: &mut Vec<Option<Resource>>) {
        resources.push(self.map(T::resource));
    }
}

/// In WGSL these are `NAME_0`, `NAME_1` and so on.
impl<T: Single, const N: usize> Binding for [Option<T>; N] {
    fn declare(name: &str, slots: &mut Vec<Slot>) {
        (0..N).for_each(|index| T::declare(&format!("{name}_{index}"), slots));
    }

    fn bind(self, resources: &mut Vec<Option<Resource>>) {
        self.into_iter().for_each(|one| one.bind(resources));
    }
}

#[derive(Clone)]
pub struct Uniform<T>(pub Words, PhantomData<T>);

impl<T: Shared> From<T> for Uniform<T> {
    fn from(value: T) -> Self {
        let mut words = Vec::new();
        value.append_to(&mut words);
        Self(words.into(), PhantomData)
    }
}

impl<T: Shared> Single for Uniform<T> {
    const KIND: SlotKind = SlotKind::Uniform(T::layout);

    fn resource(self) -> Resource {
        Resource::Words { bytes: 4 * self.0.len() as u64, words: self.0 }
    }
}

/// Up to so many rows of floats.
#[derive(Clone)]
pub struct UniformRows<const ROWS: u32>(pub Words);

impl<const ROWS: u32> Single for UniformRows<ROWS> {
    const KIND: SlotKind = SlotKind::UniformRows(ROWS);

    fn resource(self) -> Resource {
        Resource::Words { words: self.0, bytes: u64::from(ROWS) * 4 * ROW_WORDS as u64 }
    }
}

/// Any number of rows.
#[derive(Clone)]
pub struct Table(pub Words);

impl Single for Table {
    const KIND: SlotKind = SlotKind::Table;

    /// Sizes are rounded up, so that most frames find their bind groups made.
    fn resource(self) -> Resource {
        Resource::Words { bytes: (4 * self.0.len() as u64).next_power_of_two().max(4096), words: self.0 }
    }
}

/// The WGSL type of a storage buffer's elements.
pub trait Element: Clone {
    const WGSL: &str;
}

macro_rules! elements {
    ($($name:ident = $wgsl:literal;)+) => {$(
        #[doc = concat!("`", $wgsl, "`")]
        #[derive(Clone)]
        pub enum $name {}

        impl Element for $name {
            const WGSL: &str = $wgsl;
        }
    )+};
}

elements! {
    U32 = "u32";
    AtomicU32 = "atomic<u32>";
    Vec2U = "vec2u";
    Vec3U = "vec3u";
    Vec4U = "vec4u";
    Vec4F = "vec4f";
}

impl<T: Shared> Element for T {
    const WGSL: &str = T::NAME;
}

#[derive(Clone)]
pub struct Storage<T, const WRITTEN: bool>(wgpu::Buffer, PhantomData<T>);
pub type Read<T> = Storage<T, false>;
pub type Write<T> = Storage<T, true>;

impl<T, const WRITTEN: bool> From<&wgpu::Buffer> for Storage<T, WRITTEN> {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self(buffer.clone(), PhantomData)
    }
}

impl<T: Element, const WRITTEN: bool> Single for Storage<T, WRITTEN> {
    const KIND: SlotKind = SlotKind::Storage { element: T::WGSL, is_written: WRITTEN };

    fn resource(self) -> Resource {
        Resource::Buffer(self.0)
    }
}

macro_rules! handles {
    ($($name:ident($handle:ty) = $kind:expr, $resource:path;)+) => {$(
        #[derive(Clone)]
        pub struct $name(pub $handle);

        impl Single for $name {
            const KIND: SlotKind = $kind;

            fn resource(self) -> Resource {
                $resource(self.0)
            }
        }
    )+};
}

handles! {
    ColorTexture(wgpu::TextureView) = SlotKind::Texture(TextureKind::Color), Resource::Texture;
    LayeredTexture(wgpu::TextureView) = SlotKind::Texture(TextureKind::Layers), Resource::Texture;
    DepthTexture(wgpu::TextureView) = SlotKind::Texture(TextureKind::Depth), Resource::Texture;
    RowTexture(wgpu::TextureView) = SlotKind::Texture(TextureKind::Rows), Resource::Texture;
    FilterSampler(wgpu::Sampler) = SlotKind::Sampler { compares: false }, Resource::Sampler;
    CompareSampler(wgpu::Sampler) = SlotKind::Sampler { compares: true }, Resource::Sampler;
}
