#include "preview/render.h"

#include <cstring>

#include <fmt/format.h>

#include "backend/common/identifiers.h"
#include "codegen/target_binding.h"
#include "preview/gl_context.h"
#include "support/strings.h"

namespace lampc {
namespace {

GLint to_gl_wrap(Wrap wrap) {
    return std::array{GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE}[static_cast<size_t>(wrap)];
}

GLint to_gl_filter(Filter filter) {
    return std::array{GL_NEAREST,
                      GL_LINEAR,
                      GL_NEAREST_MIPMAP_NEAREST,
                      GL_LINEAR_MIPMAP_NEAREST,
                      GL_NEAREST_MIPMAP_LINEAR,
                      GL_LINEAR_MIPMAP_LINEAR}[static_cast<size_t>(filter)];
}

// Returns a neutral 1x1 texture: an unperturbed normal for a normal map, and otherwise white.
RgbaImage make_default_texture(std::string_view name) {
    const bool is_normal_map = to_lower_case(name).find("normal") != std::string::npos;
    return {1, 1, is_normal_map ? std::vector<uint8_t>{128, 128, 255, 255} : std::vector<uint8_t>{255, 255, 255, 255}};
}

class Renderer {
public:
    explicit Renderer(const PreviewJob& job)
        : job_(job), variant_(job.program.variants[job.variant_index]), gl_(GlContext::Api::Core) {}

    RgbaImage draw_scene() {
        std::vector<GlContext::StageSource> stages;
        const auto& shaders = job_.program.shaders[job_.variant_index];
        for (size_t i = 0; i < variant_.stages.size(); ++i)
            stages.push_back({variant_.stages[i].get_stage(), shaders[i][0]->code.get_bytes()});
        gl_program_ = gl_.use_program(stages);
        // Supersamples by 2 for antialiasing.
        const int size = job_.size * 2;
        gl_.make_framebuffer(size);
        for (const LinkedResource& resource : variant_.resources) {
            const TargetBinding binding = compute_target_binding(resource, job_.program.targets.front());
            if (resource.active_stages.empty() || binding.gl_names.empty() || resource.kind == ResourceKind::Image)
                continue;
            if (is_block(resource.kind)) {
                bind_block(resource, binding);
            } else {
                bind_texture(resource, binding);
            }
        }
        const GLsizei vertex_count = bind_mesh();
        gl_.Enable(GL_DEPTH_TEST);
        gl_.ClearColor(0.07F, 0.07F, 0.09F, 1);
        gl_.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        gl_.DrawArrays(variant_.find_stage(Stage::TessEvaluation) != nullptr ? GL_PATCHES : GL_TRIANGLES, 0,
                       vertex_count);
        return {size, size, gl_.read_framebuffer(size)};
    }

private:
    static std::string format_element_name(const Resource& resource, const std::string& name, uint32_t index) {
        return resource.array_length ? fmt::format("{}[{}]", name, index) : name;
    }

    GLsizei bind_mesh() const {
        const std::vector<PreviewVertex> mesh = make_preview_mesh(job_.scene_kind);
        gl_.make_buffer(GL_ARRAY_BUFFER, mesh.data(), mesh.size() * sizeof(PreviewVertex));
        for (const StageVariable& input : variant_.get_vertex_inputs()) {
            const std::optional<UniformRole> matrix = find_matrix_attribute_role(input);
            for (int i = 0; matrix && i < static_cast<int>(input.type.columns); ++i) {
                gl_.VertexAttrib4fv(input.location.value_or(0) + i,
                                    &compute_preview_uniform(*matrix, job_.clip_space)[i][0]);
            }
            const std::optional<AttributeRole> role = find_attribute_role(input);
            if (!role) continue;
            const size_t offset = static_cast<size_t>(*role) * sizeof(glm::vec4);
            gl_.EnableVertexAttribArray(input.location.value_or(0));
            // NOLINTNEXTLINE(performance-no-int-to-ptr): GL passes a buffer offset as a pointer
            const auto* pointer = reinterpret_cast<const void*>(offset);
            gl_.VertexAttribPointer(input.location.value_or(0), 4, GL_FLOAT, GL_FALSE, sizeof(PreviewVertex), pointer);
        }
        return static_cast<GLsizei>(mesh.size());
    }

    void bind_block(const LinkedResource& block, const TargetBinding& binding) const {
        const std::string bytes = build_block_contents(variant_, block, job_.scene, job_.clip_space);
        const GLenum target = block.kind == ResourceKind::StorageBlock ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER;
        for (const GlName& name : binding.gl_names) {
            if (binding.plain_uniforms) set_uniforms(name.name, block.layout, bytes.data());
            for (uint32_t i = 0; binding.slots.main && i < block.get_slot_count(); ++i) {
                const GLuint slot = binding.slots.main->index + i;
                gl_.make_buffer(target, bytes.data(), bytes.size(), slot);
                if (target != GL_UNIFORM_BUFFER) continue;
                const GLuint index =
                    gl_.GetUniformBlockIndex(gl_program_, format_element_name(block, name.name, i).c_str());
                if (index != GL_INVALID_INDEX) gl_.UniformBlockBinding(gl_program_, index, slot);
            }
        }
    }

    void set_uniforms(const std::string& name, const TypeLayout& type, const char* bytes) const {
        for (uint32_t i = 0; type.is_array() && i < type.dimensions.front().count; ++i) {
            set_uniforms(fmt::format("{}[{}]", name, i), type.get_element_type(),
                         bytes + i * type.dimensions.front().stride);
        }
        if (type.is_array()) return;
        for (const Member& member : type.members)
            set_uniforms(name + '.' + escape_identifier(Language::Glsl, member.name), member.type,
                         bytes + member.offset);
        if (type.is_struct() || get_info(type.scalar).size != sizeof(float) ||
            (type.is_matrix() && type.rows != type.columns))
            return;

        const GLint location = gl_.GetUniformLocation(gl_program_, name.c_str());
        std::array<GLuint, 16> words{};
        for (uint32_t i = 0; i < type.columns; ++i)
            std::memcpy(&words[i * type.rows], bytes + i * type.matrix_stride, type.rows * sizeof(GLuint));
        const auto floats = std::bit_cast<std::array<GLfloat, 16>>(words);
        const auto ints = std::bit_cast<std::array<GLint, 16>>(words);
        const std::array set_matrix = {gl_.UniformMatrix2fv, gl_.UniformMatrix3fv, gl_.UniformMatrix4fv};
        const std::array set_floats = {gl_.Uniform1fv, gl_.Uniform2fv, gl_.Uniform3fv, gl_.Uniform4fv};
        const std::array set_ints = {gl_.Uniform1iv, gl_.Uniform2iv, gl_.Uniform3iv, gl_.Uniform4iv};
        const std::array set_uints = {gl_.Uniform1uiv, gl_.Uniform2uiv, gl_.Uniform3uiv, gl_.Uniform4uiv};
        if (type.is_matrix()) return set_matrix[type.rows - 2](location, 1, type.row_major ? 1 : 0, floats.data());
        if (type.scalar == Scalar::Float) return set_floats[type.rows - 1](location, 1, floats.data());
        if (type.scalar == Scalar::Int) return set_ints[type.rows - 1](location, 1, ints.data());
        set_uints[type.rows - 1](location, 1, words.data());
    }

    void bind_texture(const LinkedResource& resource, const TargetBinding& binding) const {
        const LinkedResource& texture = resource.pair ? variant_.resources[resource.pair->texture] : resource;
        const LinkedResource& sampler =
            resource.pair && resource.pair->sampler ? variant_.resources[*resource.pair->sampler] : texture;
        const SamplerSettings settings =
            sampler.sampler_settings.value_or(texture.sampler_settings.value_or(SamplerSettings()));
        const auto entry = job_.textures.find(texture.name);
        const RgbaImage default_image = make_default_texture(texture.name);
        for (uint32_t i = 0; binding.slots.main && i < resource.get_slot_count(); ++i) {
            const auto unit = static_cast<GLint>(binding.slots.main->index + i);
            const std::string name = format_element_name(resource, binding.gl_names.front().name, i);
            gl_.Uniform1i(gl_.GetUniformLocation(gl_program_, name.c_str()), unit);
            gl_.ActiveTexture(GL_TEXTURE0 + unit);
            upload_texture(resource.image, entry != job_.textures.end() ? entry->second : default_image, settings);
        }
    }

    // Uploads to all cube faces, or to the single layer of a 3D or array texture. Other texture types stay unbound.
    void upload_texture(const ImageType& type, const RgbaImage& image, const SamplerSettings& settings) const {
        const bool is_cube = type.dimension == spv::DimCube && !type.layered;
        const bool is_2d = type.dimension == spv::Dim2D && !type.layered;
        if (type.multisampled || type.sampled_type != Scalar::Float ||
            (!is_cube && type.dimension != spv::Dim2D && type.dimension != spv::Dim3D))
            return;
        const GLenum target = is_cube        ? GL_TEXTURE_CUBE_MAP
                              : is_2d        ? GL_TEXTURE_2D
                              : type.layered ? GL_TEXTURE_2D_ARRAY
                                             : GL_TEXTURE_3D;
        GLuint name = 0;
        gl_.GenTextures(1, &name);
        gl_.BindTexture(target, name);
        const GLint format = type.shadow ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
        const GLenum pixel_format = type.shadow ? GL_DEPTH_COMPONENT : GL_RGBA;
        const int face_size = std::min(image.width, image.height);
        const void* pixels = image.pixels.data();
        for (int face = 0; is_cube && face < 6; ++face)
            gl_.TexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, format, face_size, face_size, 0, pixel_format,
                           GL_UNSIGNED_BYTE, pixels);
        if (is_2d)
            gl_.TexImage2D(target, 0, format, image.width, image.height, 0, pixel_format, GL_UNSIGNED_BYTE, pixels);
        if (!is_2d && !is_cube)
            gl_.TexImage3D(target, 0, format, image.width, image.height, 1, 0, pixel_format, GL_UNSIGNED_BYTE, pixels);
        if (type.shadow) gl_.TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        if (settings.filter_min > Filter::Linear) gl_.GenerateMipmap(target);
        gl_.TexParameteri(target, GL_TEXTURE_WRAP_S, to_gl_wrap(settings.wrap_u));
        gl_.TexParameteri(target, GL_TEXTURE_WRAP_T, to_gl_wrap(settings.wrap_v));
        gl_.TexParameteri(target, GL_TEXTURE_WRAP_R, to_gl_wrap(settings.wrap_w));
        gl_.TexParameteri(target, GL_TEXTURE_MIN_FILTER, to_gl_filter(settings.filter_min));
        gl_.TexParameteri(target, GL_TEXTURE_MAG_FILTER, to_gl_filter(settings.filter_mag));
    }

    const PreviewJob& job_;
    const LinkedProgram& variant_;
    GlContext gl_;
    GLuint gl_program_ = 0;
};

}  // namespace

std::optional<std::string> render_preview(const PreviewJob& job, Diagnostics& diagnostics) {
    report_unrecognized_inputs(job.program.variants[job.variant_index], diagnostics);
    try {
        return encode_png_at_half_size(Renderer(job).draw_scene());
    } catch (const GlError& error) {
        diagnostics.add(Code::Io, {}, error.what());
        return std::nullopt;
    }
}

}  // namespace lampc
