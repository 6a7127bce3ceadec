#include <cstring>

#include <nlohmann/json.hpp>

#include "conformance/job.h"
#include "preview/gl_context.h"

namespace test {
namespace {

using lampc::GlContext;
using nlohmann::json;

class GlRunner {
public:
    GlRunner(const Job& job, const json& reflection, std::string target)
        : job_(job),
          reflection_(reflection),
          target_(std::move(target)),
          gl_(target_.starts_with("essl") ? GlContext::Api::Es : GlContext::Api::Core) {}

    std::string run_job() {
        std::vector<GlContext::StageSource> stages;
        for (const lampc::StageInfo& stage : lampc::all_stages) {
            const json entry = reflection_["targets"][target_]["stages"].value(stage.key, json());
            if (!entry.is_null()) stages.push_back({stage.stage, read_output(entry["file"])});
        }
        std::vector<GlContext::AttributeBinding> names;
        for (const json& input : reflection_["vertex_inputs"]) {
            if (target_ == "essl100") names.push_back({input["gl_name"], input["location"]});
        }
        program_ = gl_.use_program(stages, names);
        for (const json& block : reflection_["blocks"]) bind_block(block);
        for (const json& texture : reflection_["textures"]) bind_texture(texture, texture["id"]);
        for (const json& pair : reflection_.value("texture_pairs", json::array())) bind_texture(pair, pair["texture"]);
        return job_.dispatch ? run_compute(*job_.dispatch) : draw_triangle();
    }

private:
    void set_member(const std::string& name, const json& member, const char* bytes) const {
        const std::string type = member["type"];
        for (const json& child : member.value("members", json::array())) {
            const std::string path =
                name + '.' + child.value(json::json_pointer("/emitted/" + target_), child["name"].get<std::string>());
            for (size_t i = 0; i < child.value("count", size_t{1}); ++i) {
                set_member(child.contains("count") ? fmt::format("{}[{}]", path, i) : path, child,
                           bytes + child["offset"].get<size_t>() + i * child.value("stride", 0));
            }
        }
        if (member.contains("members")) return;
        const GLint location = gl_.GetUniformLocation(program_, name.c_str());
        const size_t size = std::isdigit(type.back()) != 0 ? type.back() - '0' : 1;
        std::array<GLfloat, 16> values{};
        if (type.starts_with("mat")) {
            for (size_t i = 0; i < size * size; ++i) {
                const auto [vector, component] =
                    member.value("row_major", false) ? std::pair(i % size, i / size) : std::pair(i / size, i % size);
                std::memcpy(&values[i],
                            bytes + vector * member["matrix_stride"].get<size_t>() + component * sizeof(float),
                            sizeof(float));
            }
            std::array{gl_.UniformMatrix2fv, gl_.UniformMatrix3fv, gl_.UniformMatrix4fv}[size - 2](
                location, 1, GL_FALSE, values.data());
        } else if (type == "float" || type.starts_with("vec")) {
            std::array{gl_.Uniform1fv, gl_.Uniform2fv, gl_.Uniform3fv, gl_.Uniform4fv}[size - 1](
                location, 1, reinterpret_cast<const GLfloat*>(bytes));
        } else {
            std::array{gl_.Uniform1iv, gl_.Uniform2iv, gl_.Uniform3iv, gl_.Uniform4iv}[size - 1](
                location, 1, reinterpret_cast<const GLint*>(bytes));
        }
    }

    void bind_block(const json& block) {
        const json& slot = block["slots"][target_];
        const std::string& bytes = job_.blocks.at(block["id"]);
        const json names = slot.contains("names") ? slot["names"] : json::array({slot["name"]});
        for (const std::string name : names) {
            if (slot.value("plain_uniforms", false)) {
                set_member(name, {{"type", ""}, {"members", block["members"]}}, bytes.data());
            } else if (block["kind"] == "storage") {
                const GLuint buffer =
                    gl_.make_buffer(GL_SHADER_STORAGE_BUFFER, bytes.data(), bytes.size(), slot["slot"]);
                if (job_.dispatch && block["id"] == job_.dispatch->result_block) result_ = buffer;
            } else {
                gl_.make_buffer(GL_UNIFORM_BUFFER, bytes.data(), bytes.size(), slot["slot"]);
                gl_.UniformBlockBinding(program_, gl_.GetUniformBlockIndex(program_, name.c_str()), slot["slot"]);
            }
        }
    }

    void bind_texture(const json& resource, const std::string& id) const {
        if (!resource["slots"].contains(target_)) return;
        const json& slot = resource["slots"][target_];
        const Texture& texture = job_.textures.at(id);
        gl_.Uniform1i(gl_.GetUniformLocation(program_, slot["name"].get<std::string>().c_str()), slot["slot"]);
        gl_.ActiveTexture(GL_TEXTURE0 + slot["slot"].get<GLenum>());
        GLuint name = 0;
        gl_.GenTextures(1, &name);
        gl_.BindTexture(GL_TEXTURE_2D, name);
        gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture.size, texture.size, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       texture.texels.data());
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }

    std::string run_compute(const Dispatch& counts) const {
        gl_.DispatchCompute(counts.groups_x, counts.groups_y, 1);
        gl_.MemoryBarrier(GL_ALL_BARRIER_BITS);
        gl_.BindBuffer(GL_COPY_READ_BUFFER, result_);
        const size_t size = job_.blocks.at(counts.result_block).size();
        const void* bytes = gl_.MapBufferRange(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(size), GL_MAP_READ_BIT);
        gl_.check_errors();
        return {static_cast<const char*>(bytes), size};
    }

    std::string draw_triangle() const {
        gl_.make_framebuffer(image_size);
        for (const json& input : reflection_["vertex_inputs"]) {
            gl_.make_buffer(GL_ARRAY_BUFFER, job_.attributes.at(input["name"]).data(), sizeof(VertexValues));
            gl_.EnableVertexAttribArray(input["location"]);
            gl_.VertexAttribPointer(input["location"], 4, GL_FLOAT, GL_FALSE, 0, nullptr);
        }
        gl_.Clear(GL_COLOR_BUFFER_BIT);
        gl_.DrawArrays(GL_TRIANGLES, 0, 3);
        const std::vector<uint8_t> pixels = gl_.read_framebuffer(image_size);
        return {pixels.begin(), pixels.end()};
    }

    const Job& job_;
    const json& reflection_;
    std::string target_;
    GlContext gl_;
    GLuint program_ = 0;
    GLuint result_ = 0;
};

}  // namespace

std::string run_gl(const Job& job, const json& reflection, const std::string& target) {
    return GlRunner(job, reflection, target).run_job();
}

}  // namespace test
