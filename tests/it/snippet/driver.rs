//! The driver's own GLSL compiler, through OpenGL ES, as the reference for what GLSL means.

use glam::Vec4;
use glow::HasContext;
use khronos_egl as egl;

const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;

/// A context of the thread that made it.
pub struct Driver {
    gl: glow::Context,
    _library: egl::DynamicInstance<egl::EGL1_5>,
}

impl Driver {
    pub fn new() -> Self {
        // SAFETY: this is the system's EGL, and its surfaceless platform takes no display.
        let (library, display) = unsafe {
            let library = egl::DynamicInstance::<egl::EGL1_5>::load_required().expect("the tests need Mesa's EGL");
            let display = library.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]);
            (library, display.unwrap())
        };
        library.initialize(display).unwrap();
        let wanted = [egl::SURFACE_TYPE, 0, egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT, egl::NONE];
        let config = library.choose_first_config(display, &wanted).unwrap().unwrap();
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 1, egl::NONE];
        let context = library.create_context(display, config, None, &version).unwrap();
        library.make_current(display, None, None, Some(context)).unwrap();
        let address = |name: &str| library.get_proc_address(name).map_or(std::ptr::null(), |it| it as *const _);
        // SAFETY: the context is current, and the library is kept.
        Self { gl: unsafe { glow::Context::from_loader_function(address) }, _library: library }
    }

    /// The vec3 that an expression gives for each `id`, or the compiler's log.
    pub fn evaluate(&self, file: &str, expression: &str, count: u32) -> Result<Vec<Vec4>, String> {
        let source = format!(
            "#version 310 es\nprecision highp float; precision highp int;\n{file}
            layout(local_size_x = 1) in;
            layout(std430, binding = 0) buffer Results {{ vec4 all_results[]; }};
            void main() {{
                float id = float(gl_GlobalInvocationID.x);
                all_results[gl_GlobalInvocationID.x] = vec4({expression}, 0);
            }}"
        );
        let (gl, storage, bytes) = (&self.gl, glow::SHADER_STORAGE_BUFFER, 16 * count as i32);
        // SAFETY: every object is this context's, and the mapping is read within its size before it ends.
        unsafe {
            let (shader, program) = (gl.create_shader(glow::COMPUTE_SHADER)?, gl.create_program()?);
            gl.shader_source(shader, &source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err([gl.get_shader_info_log(shader), gl.get_program_info_log(program)].concat());
            }
            let buffer = gl.create_buffer()?;
            gl.bind_buffer_base(storage, 0, Some(buffer));
            gl.buffer_data_size(storage, bytes, glow::STREAM_READ);
            gl.use_program(Some(program));
            gl.dispatch_compute(count, 1, 1);
            gl.memory_barrier(glow::ALL_BARRIER_BITS);
            let mapped = gl.map_buffer_range(storage, 0, bytes, glow::MAP_READ_BIT);
            let floats = std::slice::from_raw_parts(mapped.cast::<f32>(), 4 * count as usize);
            let results = floats.chunks(4).map(Vec4::from_slice).collect();
            gl.delete_buffer(buffer);
            gl.delete_program(program);
            gl.delete_shader(shader);
            Ok(results)
        }
    }
}
