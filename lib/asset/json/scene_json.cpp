
#include <map>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "asset/json/readers.h"
#include "asset/paths.h"
#include "support/limits.h"

namespace lampc {
namespace {

template <size_t count>
std::array<float, count> read_floats(const JsonField& field, std::string_view component_names,
                                     std::array<float, count> values) {
    if (const auto numbers = field.read_numbers(count, component_names)) {
        for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>((*numbers)[i]);
    }
    return values;
}

std::array<float, 3> read_scale(const JsonField& field) {
    if (!field.is(Json::Kind::Number)) return read_floats<3>(field, "x, y, z", {1, 1, 1});
    const auto factor = static_cast<float>(field.read_number().value_or(1));
    return {factor, factor, factor};
}

std::array<float, 4> read_rotation(const ObjectReader& object) {
    constexpr std::array<float, 4> identity = {0, 0, 0, 1};
    const JsonField field = object["rotation"];
    if (const auto degrees = object["euler"].read_numbers(3, "degrees about x, y, z")) {
        if (field) {
            field.get_diagnostics()
                .add(Code::ConflictingKeys, object.get_key_location("euler"), "specify 'rotation' or 'euler', not both")
                .add_note(object.get_key_location("rotation"), "'rotation' is here");
        }
        const glm::quat quaternion(glm::dquat(glm::radians(glm::dvec3((*degrees)[0], (*degrees)[1], (*degrees)[2]))));
        return {quaternion.x, quaternion.y, quaternion.z, quaternion.w};
    }
    const auto rotation = read_floats<4>(field, "a quaternion x, y, z, w; use 'euler' for 3 angles", identity);
    const double length = glm::length(glm::dvec4(rotation[0], rotation[1], rotation[2], rotation[3]));
    if (length == 0) {
        field.report(Code::BadValue, "a zero quaternion is not a valid rotation; the identity is [0, 0, 0, 1]");
        return identity;
    }
    // Accepts a unit quaternion rounded to two decimal places.
    constexpr double length_tolerance = 0.02;
    if (std::abs(length - 1) > length_tolerance) {
        field.report(Code::QuaternionLength,
                     fmt::format("this quaternion has length {:.4g}, not 1; using the normalized quaternion", length));
    }
    return rotation;
}

class SceneReader {
public:
    SceneReader(const SourceFile& file, const fs::path& root, FileReader& files, Diagnostics& diagnostics)
        : file_(file), root_(root), files_(files), diagnostics_(diagnostics) {}

    Scene read_scene(const Json& json) {
        const auto document = ObjectReader::open_document({&json, "a scene", diagnostics_}, {"objects"});
        if (document && !document["objects"]) {
            diagnostics_.add(Code::MissingKey, document.get_brace_location(), "a scene requires 'objects'");
        }
        const lampc_transform identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
        for (const JsonField& object : document["objects"].read_items()) read_object(object, identity);
        return is_too_large_ ? Scene() : std::move(scene_);
    }

private:
    bool has_exceeded_limit() const { return is_too_large_ || diagnostics_.get_error_count() > limits::errors; }

    void read_object(const JsonField& field, const lampc_transform& parent) {
        if (has_exceeded_limit()) return;
        const ObjectReader object(field, {"id", "position", "rotation", "euler", "scale", "lights", "children"});
        const std::string id = object["id"].read_string().value_or("");
        const lampc_transform local =
            lampc_transform_of(read_floats<3>(object["position"], "x, y, z", {}).data(), read_rotation(object).data(),
                               read_scale(object["scale"]).data());
        const lampc_transform world = lampc_transform_combine(&parent, &local);
        for (const JsonField& entry : object["lights"].read_items()) {
            if (has_exceeded_limit()) return;
            const auto document = entry.is(Json::Kind::String) ? load_light(entry) : read_light(entry);
            if (document)
                is_too_large_ = !scene_.add_light({document->light, world, id, entry.get_location()}, diagnostics_);
        }
        for (const JsonField& child : object["children"].read_items()) read_object(child, world);
    }

    std::optional<LightDocument> load_light(const JsonField& entry) {
        const ReadResult result = files_.read_file(resolve_path(entry.get_json().string, file_.get_path(), root_));
        if (result.file == nullptr) {
            report_unreadable(result, entry.get_json().string, entry.get_location(), diagnostics_);
            return std::nullopt;
        }
        const auto [iterator, is_new] = light_files_.try_emplace(result.file);
        if (is_new) iterator->second = read_light_file(*result.file, diagnostics_);
        return iterator->second;
    }

    const SourceFile& file_;
    const fs::path& root_;
    FileReader& files_;
    Diagnostics& diagnostics_;
    std::map<const SourceFile*, std::optional<LightDocument>> light_files_;
    Scene scene_;
    bool is_too_large_ = false;
};

}  // namespace

Scene read_scene_file(const SourceFile& file, const Project& project, FileReader& files, Diagnostics& diagnostics) {
    const std::optional<Json> json = parse_json(file, diagnostics);
    return json ? SceneReader(file, project.root, files, diagnostics).read_scene(*json) : Scene{};
}

}  // namespace lampc
