// Draws a lit sphere on a floor into a PPM file, with no window. The shaders, the layout of their uniforms, their
// slots, the material's values and the lights all come from the three generated headers.
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES

#include <cmath>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <vector>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <materials/clay.h>
#include <materials/clay.shaders.h>
#include <scenes/stage.scene.h>

namespace {

constexpr int image_size = 256;

struct Vertex {
    float position[3];
    float normal[3];
};

void open_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    if (!eglInitialize(display, nullptr, nullptr)) throw std::runtime_error("EGL has no surfaceless display");
    eglBindAPI(EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        throw std::runtime_error("EGL has no OpenGL 3.3");
    }

    GLuint framebuffer = 0, buffers[2] = {};
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    const GLenum formats[] = {GL_RGBA8, GL_DEPTH_COMPONENT24};
    const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    for (int i = 0; i < 2; ++i) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[i], image_size, image_size);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER, buffers[i]);
    }
    glViewport(0, 0, image_size, image_size);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void attach_stage(GLuint program, GLenum type, const char* stage) {
    const auto* text = static_cast<const char*>(materials_clay_shader("glsl", stage, "")->data);
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint use_program() {
    const GLuint program = glCreateProgram();
    attach_stage(program, GL_VERTEX_SHADER, "vert");
    attach_stage(program, GL_FRAGMENT_SHADER, "frag");
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw std::runtime_error("the shaders do not link");
    glUseProgram(program);
    return program;
}

GLuint upload_buffer(GLenum target, const void* data, size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(size), data, GL_STATIC_DRAW);
    return buffer;
}

void bind_block(GLuint program, const char* name, GLuint slot, const void* data, size_t size) {
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, name), slot);
    glBindBufferBase(GL_UNIFORM_BUFFER, slot, upload_buffer(GL_UNIFORM_BUFFER, data, size));
}

// An orthographic camera that looks down at 30 degrees.
materials_clay_Uniforms make_uniforms() {
    constexpr float sine = 0.5F, cosine = 0.8660254F, zoom = 0.4F, depth = 0.1F;
    const float view_projection[4][4] = {
        {zoom, 0, 0, 0}, {0, zoom * cosine, -depth * sine, 0}, {0, -zoom * sine, -depth * cosine, 0}, {0, -0.2F, 0, 1}};
    materials_clay_Uniforms uniforms = materials_clay_Uniforms_defaults();
    std::memcpy(uniforms.view_projection, view_projection, sizeof view_projection);
    uniforms.to_view[1] = sine;
    uniforms.to_view[2] = cosine;
    return uniforms;
}

std::vector<Vertex> make_sphere_on_floor() {
    constexpr int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    constexpr int rings = 32;
    constexpr float step = 3.14159265F / rings;
    std::vector<Vertex> vertices;
    for (const auto& [u, v] : corners) vertices.push_back({{u ? 8.0F : -8.0F, 0, v ? 8.0F : -8.0F}, {0, 1, 0}});
    for (int ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment < 2 * rings; ++segment) {
            for (const auto& [u, v] : corners) {
                const float azimuth = static_cast<float>(segment + u) * step,
                            polar = static_cast<float>(ring + v) * step;
                const float x = std::sin(polar) * std::cos(azimuth), y = std::cos(polar);
                const float z = std::sin(polar) * std::sin(azimuth);
                vertices.push_back({{x, y + 1, z}, {x, y, z}});
            }
        }
    }
    return vertices;
}

void bind_attribute(GLuint location, size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL accepts an offset as a pointer
    glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<const void*>(offset));
}

void draw_scene() {
    const GLuint program = use_program();
    const materials_clay_Uniforms uniforms = make_uniforms();
    bind_block(program, materials_clay_Uniforms_glsl_name, materials_clay_Uniforms_glsl_slot, &uniforms,
               sizeof uniforms);
    bind_block(program, materials_clay_LightBuffer_glsl_name, materials_clay_LightBuffer_glsl_slot,
               scenes_stage_scene_buffer, sizeof scenes_stage_scene_buffer);

    const std::vector<Vertex> vertices = make_sphere_on_floor();
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    upload_buffer(GL_ARRAY_BUFFER, vertices.data(), vertices.size() * sizeof(Vertex));
    bind_attribute(materials_clay_in_position_location, offsetof(Vertex, position));
    bind_attribute(materials_clay_in_normal_location, offsetof(Vertex, normal));
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices.size()));
}

void save_image(const char* path) {
    constexpr int row_size = 3 * image_size;
    std::vector<char> pixels(row_size * image_size);
    glReadPixels(0, 0, image_size, image_size, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reports an error");

    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << image_size << ' ' << image_size << "\n255\n";
    for (int row = image_size - 1; row >= 0; --row) file.write(&pixels[row * row_size], row_size);
    if (!file.flush()) throw std::runtime_error("cannot write the image");
}

}  // namespace

int main(int argc, char** argv) {
    try {
        open_context();
        draw_scene();
        save_image(argc > 1 ? argv[1] : "lit_scene.ppm");
    } catch (const std::exception& error) {
        std::cerr << "lit_scene: " << error.what() << '\n';
        return 1;
    }
}
