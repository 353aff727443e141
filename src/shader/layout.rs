//! Structs that Rust and WGSL share. Each is declared once with `shared!`, and both sides are generated from that.

use std::fmt::Write;

use glam::{Mat4, Vec2, Vec3, Vec4};

/// The words of a row, which is WGSL's `vec4u`.
pub const ROW_WORDS: usize = 4;

/// A type that a field of a shared struct may have, with WGSL's size and alignment for it, in words.
pub trait FieldType: Copy {
    const WGSL: &str;
    const WORDS: usize;
    const ALIGNMENT: usize;
    fn write(self, words: &mut [u32]);
    fn read(words: &[u32]) -> Self;
}

macro_rules! field_types {
    ($($rust:ty = $wgsl:literal aligned to $alignment:literal;)+) => {$(
        impl FieldType for $rust {
            const WGSL: &str = $wgsl;
            const WORDS: usize = size_of::<$rust>() / 4;
            const ALIGNMENT: usize = $alignment;

            fn write(self, words: &mut [u32]) {
                words[..Self::WORDS].copy_from_slice(bytemuck::cast_slice(&[self]));
            }

            fn read(words: &[u32]) -> Self {
                bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..Self::WORDS]))
            }
        }
    )+};
}

field_types! {
    u32 = "u32" aligned to 1;
    f32 = "f32" aligned to 1;
    Vec2 = "vec2f" aligned to 2;
    Vec3 = "vec3f" aligned to 4;
    Vec4 = "vec4f" aligned to 4;
    Mat4 = "mat4x4f" aligned to 4;
}

/// Moves `end` past a field, and gives the word at which that field starts.
pub const fn place<T: FieldType>(end: &mut usize) -> usize {
    let start = end.next_multiple_of(T::ALIGNMENT);
    *end = start + T::WORDS;
    start
}

pub struct FieldLayout {
    pub name: &'static str,
    pub wgsl: &'static str,
    pub first_word: usize,
    pub words: usize,
}

pub struct StructLayout {
    pub name: &'static str,
    pub rows: u32,
    pub fields: Vec<FieldLayout>,
}

/// A struct that lies in GPU memory as WGSL lays it out, padded to whole rows.
pub trait Shared: Copy {
    const NAME: &str;
    const ROWS: u32;
    fn layout() -> StructLayout;
    fn write(&self, words: &mut [u32]);
    fn read(words: &[u32]) -> Self;

    fn append_to(&self, words: &mut Vec<u32>) {
        let start = words.len();
        words.resize(start + Self::ROWS as usize * ROW_WORDS, 0);
        self.write(&mut words[start..]);
    }

    /// Reads it from a row of a buffer's words.
    fn read_at(words: &[u32], row: u32) -> Self {
        Self::read(&words[row as usize * ROW_WORDS..])
    }

    fn write_at(&self, words: &mut [u32], row: u32) {
        self.write(&mut words[row as usize * ROW_WORDS..]);
    }
}

/// Declares structs that implement [`Shared`].
macro_rules! shared {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$field_about:meta])* $field:ident: $ty:ty,)+ })+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name { $($(#[$field_about])* pub $field: $ty,)+ }

        const _: () = {
            use $crate::shader::layout::{FieldLayout, FieldType, ROW_WORDS, Shared, StructLayout, place};

            impl Shared for $name {
                const NAME: &str = stringify!($name);
                const ROWS: u32 = {
                    let mut end = 0;
                    $(place::<$ty>(&mut end);)+
                    end.div_ceil(ROW_WORDS) as u32
                };

                fn layout() -> StructLayout {
                    let mut end = 0;
                    let fields = vec![$(FieldLayout {
                        name: stringify!($field),
                        wgsl: <$ty>::WGSL,
                        first_word: place::<$ty>(&mut end),
                        words: <$ty>::WORDS,
                    }),+];
                    StructLayout { name: Self::NAME, rows: Self::ROWS, fields }
                }

                fn write(&self, words: &mut [u32]) {
                    let mut end = 0;
                    $(FieldType::write(self.$field, &mut words[place::<$ty>(&mut end)..]);)+
                }

                fn read(words: &[u32]) -> Self {
                    let mut end = 0;
                    Self { $($field: FieldType::read(&words[place::<$ty>(&mut end)..]),)+ }
                }
            }
        };
    )+};
}
pub(crate) use shared;

impl FieldLayout {
    fn row(&self) -> usize {
        self.first_word / ROW_WORDS
    }

    fn swizzle(&self) -> &'static str {
        &"xyzw"[self.first_word % ROW_WORDS..][..self.words]
    }

    fn as_bits(&self, value: &str) -> String {
        let bits = ["u32", "vec2u", "vec3u", "vec4u"][self.words - 1];
        format!("bitcast<{bits}>({value})")
    }
}

/// Where rows lie: in an array, or behind a function, which is written with `()` after its name.
#[derive(Clone, Copy)]
pub struct RowStore<'a>(pub &'a str);

impl RowStore<'_> {
    fn read(self, row: usize) -> String {
        match self.0.strip_suffix("()") {
            Some(function) => format!("{function}(at + {row}u)"),
            None => format!("{}[at + {row}u]", self.0),
        }
    }

    fn write(self, row: usize, value: &str) -> String {
        match self.0.strip_suffix("()") {
            Some(function) => format!("{function}(at + {row}u, {value});"),
            None => format!("{}[at + {row}u] = {value};", self.0),
        }
    }
}

/// Structs are moved to and from buffers as whole rows, since a software driver pays for each access.
impl StructLayout {
    /// Its WGSL declaration, and a constant with its rows: `GPU_SPAWN_BATCH_ROWS` for `GpuSpawnBatch`.
    pub fn declaration(&self) -> String {
        let mut constant = String::new();
        for letter in self.name.chars() {
            if letter.is_uppercase() && !constant.is_empty() {
                constant.push('_');
            }
            constant.push(letter.to_ascii_uppercase());
        }
        let fields: String = self.fields.iter().map(|field| format!("    {}: {},\n", field.name, field.wgsl)).collect();
        format!("struct {} {{\n{fields}}}\nconst {constant}_ROWS = {}u;\n", self.name, self.rows)
    }

    /// `fn NAME(at: u32) -> Self`, which reads it from row `at`.
    pub fn loader(&self, name: &str, store: RowStore) -> String {
        let mut text = format!("fn {name}(at: u32) -> {} {{\n", self.name);
        for row in 0..self.rows as usize {
            let _ = writeln!(text, "    let row{row} = {};", store.read(row));
        }
        let value = |field: &FieldLayout| format!("bitcast<{}>(row{}.{})", field.wgsl, field.row(), field.swizzle());
        let values: Vec<String> = self.fields.iter().map(value).collect();
        format!("{text}    return {}({});\n}}\n", self.name, values.join(", "))
    }

    /// `fn NAME(at: u32, value: Self)`, which writes it from row `at`.
    pub fn storer(&self, name: &str, store: RowStore) -> String {
        let mut text = format!("fn {name}(at: u32, value: {}) {{\n", self.name);
        for fields in self.fields.chunk_by(|a, b| a.row() == b.row()) {
            let (mut parts, mut filled) = (Vec::new(), 0);
            for field in fields {
                let start = field.first_word % ROW_WORDS;
                parts.extend((filled..start).map(|_| "0u".to_owned()));
                parts.push(field.as_bits(&format!("value.{}", field.name)));
                filled = start + field.words;
            }
            parts.extend((filled..ROW_WORDS).map(|_| "0u".to_owned()));
            let _ = writeln!(text, "    {}", store.write(fields[0].row(), &format!("vec4u({})", parts.join(", "))));
        }
        text + "}\n"
    }

    /// `fn NAME(at: u32, value: T)`, which writes one field alone of the struct at row `at` of an array.
    pub fn field_storer(&self, name: &str, field: &str, array: &str) -> Option<String> {
        let field = self.fields.iter().find(|known| known.name == field)?;
        let mut text = format!("fn {name}(at: u32, value: {}) {{\n", field.wgsl);
        for (index, component) in field.swizzle().chars().enumerate() {
            let value = if field.words == 1 { "value".to_owned() } else { format!("value[{index}]") };
            let _ = writeln!(text, "    {array}[at + {}u].{component} = bitcast<u32>({value});", field.row());
        }
        Some(text + "}\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    shared! {
        struct Mixed {
            a: f32,
            b: Vec3,
            c: u32,
            d: u32,
            e: Vec2,
            f: Mat4,
            g: f32,
        }
    }

    #[test]
    fn fields_lie_where_naga_puts_them() {
        let layout = Mixed::layout();
        let module = naga::front::wgsl::parse_str(&layout.declaration()).unwrap();
        let (_, declared) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Mixed")).unwrap();
        let naga::TypeInner::Struct { members, span } = &declared.inner else { panic!("it is a struct") };
        let offsets: Vec<usize> = members.iter().map(|member| member.offset as usize / 4).collect();
        assert_eq!(layout.fields.iter().map(|field| field.first_word).collect::<Vec<_>>(), offsets);
        assert_eq!(Mixed::ROWS * 16, *span);
    }

    #[test]
    fn what_is_written_is_read() {
        let value = Mixed { a: 1.0, b: Vec3::Z, c: 3, d: 4, e: Vec2::Y, f: Mat4::from_scale(Vec3::splat(6.0)), g: 7.0 };
        let mut words = vec![9; ROW_WORDS];
        value.append_to(&mut words);
        assert_eq!(Mixed::read_at(&words, 1), value);
    }
}
