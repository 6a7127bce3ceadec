#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "asset/stage.h"

namespace lampc {

// Thrown if GL is unavailable or the driver reports an error.
struct GlError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// clang-format off
#define LAMPC_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindAttribLocation) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
    X(BindRenderbuffer) X(BindTexture) X(BindVertexArray) X(BufferData) X(Clear) X(ClearColor) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(DispatchCompute) X(DrawArrays) X(Enable) X(EnableVertexAttribArray) \
    X(FramebufferRenderbuffer) X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) X(GenTextures) X(GenVertexArrays) \
    X(GenerateMipmap) X(GetError) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) \
    X(GetUniformBlockIndex) X(GetUniformLocation) X(LinkProgram) X(MapBufferRange) X(MemoryBarrier) X(ReadPixels) \
    X(RenderbufferStorage) X(ShaderSource) X(TexImage2D) X(TexImage3D) X(TexParameteri) X(Uniform1fv) X(Uniform1i) \
    X(Uniform2fv) X(Uniform3fv) X(Uniform4fv) X(UniformBlockBinding) X(UniformMatrix2fv) X(UniformMatrix3fv) \
    X(UniformMatrix4fv) X(Uniform1iv) X(Uniform2iv) X(Uniform3iv) X(Uniform4iv) X(Uniform1uiv) X(Uniform2uiv) \
    X(Uniform3uiv) X(Uniform4uiv) X(UseProgram) X(VertexAttrib4fv) X(VertexAttribPointer) X(Viewport)
// clang-format on

// A surfaceless context that is current on the constructing thread until destruction, which also frees its objects. EGL
// is loaded at run time, so that other commands do not depend on GL.
class GlContext {
public:
    enum class Api : uint8_t { Core, Es };

    explicit GlContext(Api api);
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

    struct StageSource {
        Stage stage;
        std::string text;
    };
    struct AttributeBinding {
        std::string name;
        GLuint location;
    };
    // Compiles, links and binds a program. Only GLSL ES 100 needs `attributes`.
    GLuint use_program(const std::vector<StageSource>& stages,
                       const std::vector<AttributeBinding>& attributes = {}) const;
    // Creates a buffer and binds it, at index `slot` if `target` is an indexed binding point.
    GLuint make_buffer(GLenum target, const void* data, size_t size, GLuint slot = 0) const;
    // Creates and binds a square RGBA8 framebuffer with a depth attachment.
    void make_framebuffer(int size) const;
    // Returns RGBA pixels, bottom row first.
    std::vector<uint8_t> read_framebuffer(int size) const;
    void check_errors() const;

#define LAMPC_MEMBER(name) decltype(&gl##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    LAMPC_GL_FUNCTIONS(LAMPC_MEMBER)
#undef LAMPC_MEMBER

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace lampc
