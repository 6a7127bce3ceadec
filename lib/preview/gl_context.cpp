#include "preview/gl_context.h"

#include <array>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>

#include "platform/system.h"
#include "support/strings.h"

namespace lampc {
namespace {

template <typename Function>
Function load_function(const char* name) {
    static const auto get_proc_address =
        reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(os::load_library_function("libEGL.so.1", "eglGetProcAddress"));
    const auto address = get_proc_address != nullptr ? get_proc_address(name) : nullptr;
    if (address == nullptr) throw GlError("cannot load EGL; on Debian, install libegl1 and libgl1-mesa-dri");
    return reinterpret_cast<Function>(address);
}

#define LAMPC_EGL(name) load_function<decltype(&(name))>(#name)

GLenum get_shader_type(Stage stage) {
    constexpr GLenum types[] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
    return types[static_cast<size_t>(stage)];
}

template <typename GetValue, typename GetLog>
void check_status(GLuint object, GLenum status, GetValue get_value, GetLog get_log, std::string_view action) {
    GLint succeeded = GL_FALSE;
    get_value(object, status, &succeeded);
    if (succeeded == GL_TRUE) return;
    std::array<char, 2048> log{};
    get_log(object, log.size(), nullptr, log.data());
    throw GlError(fmt::format("the GL driver failed to {}: {}", action, trim_whitespace(log.data())));
}

}  // namespace

GlContext::GlContext(Api api) {
    display_ = LAMPC_EGL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    // Drivers other than Mesa have no surfaceless platform.
    if (display_ == EGL_NO_DISPLAY) display_ = LAMPC_EGL(eglGetDisplay)(EGL_DEFAULT_DISPLAY);
    const EGLint core_attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const EGLint es_attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    if (LAMPC_EGL(eglInitialize)(display_, nullptr, nullptr) == EGL_TRUE) {
        LAMPC_EGL(eglBindAPI)(api == Api::Core ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
        context_ = LAMPC_EGL(eglCreateContext)(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                               api == Api::Core ? core_attributes : es_attributes);
    }
    if (context_ == EGL_NO_CONTEXT ||
        LAMPC_EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
        throw GlError("EGL has no driver for headless rendering; on Debian, install libgl1-mesa-dri");
    }
#define LAMPC_LOAD(name) name = load_function<decltype(name)>("gl" #name);  // NOLINT(bugprone-macro-parentheses)
    LAMPC_GL_FUNCTIONS(LAMPC_LOAD)
#undef LAMPC_LOAD
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has loaded EGL
GlContext::~GlContext() {
    LAMPC_EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    LAMPC_EGL(eglDestroyContext)(display_, context_);
}

GLuint GlContext::use_program(const std::vector<StageSource>& stages,
                              const std::vector<AttributeBinding>& attributes) const {
    const GLuint program = CreateProgram();
    for (const StageSource& stage : stages) {
        const GLuint shader = CreateShader(get_shader_type(stage.stage));
        const char* text = stage.text.c_str();
        ShaderSource(shader, 1, &text, nullptr);
        CompileShader(shader);
        check_status(shader, GL_COMPILE_STATUS, GetShaderiv, GetShaderInfoLog,
                     fmt::format("compile the {} stage", get_info(stage.stage).display_name));
        AttachShader(program, shader);
    }
    for (const AttributeBinding& attribute : attributes)
        BindAttribLocation(program, attribute.location, attribute.name.c_str());
    LinkProgram(program);
    check_status(program, GL_LINK_STATUS, GetProgramiv, GetProgramInfoLog, "link the stages");
    UseProgram(program);
    return program;
}

GLuint GlContext::make_buffer(GLenum target, const void* data, size_t size, GLuint slot) const {
    GLuint buffer = 0;
    GenBuffers(1, &buffer);
    BindBuffer(target, buffer);
    BufferData(target, static_cast<GLsizeiptr>(size), data, GL_STATIC_DRAW);
    if (target != GL_ARRAY_BUFFER) BindBufferBase(target, slot, buffer);
    return buffer;
}

void GlContext::make_framebuffer(int size) const {
    GLuint name = 0;
    GenVertexArrays(1, &name);
    BindVertexArray(name);
    GenFramebuffers(1, &name);
    BindFramebuffer(GL_FRAMEBUFFER, name);
    for (const auto& [format, attachment] :
         {std::pair<GLenum, GLenum>{GL_RGBA8, GL_COLOR_ATTACHMENT0}, {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT}}) {
        GenRenderbuffers(1, &name);
        BindRenderbuffer(GL_RENDERBUFFER, name);
        RenderbufferStorage(GL_RENDERBUFFER, format, size, size);
        FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
    }
    Viewport(0, 0, size, size);
}

std::vector<uint8_t> GlContext::read_framebuffer(int size) const {
    std::vector<uint8_t> pixels(static_cast<size_t>(size) * size * 4);
    ReadPixels(0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    check_errors();
    return pixels;
}

void GlContext::check_errors() const {
    if (const GLenum error = GetError(); error != GL_NO_ERROR)
        throw GlError(fmt::format("the GL driver reports error {:#x}", error));
}

}  // namespace lampc
