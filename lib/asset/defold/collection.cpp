#include <utility>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "asset/defold/game_object.h"
#include "asset/defold/readers.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc::defold {
namespace {

struct Pose {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
    SourceLocation rotation_location;

    lampc_transform to_transform() const {
        const glm::vec3 translation(position);
        const glm::vec4 quaternion(rotation.x, rotation.y, rotation.z, rotation.w);
        const glm::vec3 scale_factors(scale);
        return lampc_transform_of(&translation.x, &quaternion.x, &scale_factors.x);
    }
};

struct Collection;

// A game object, or a nested collection.
struct Instance {
    Located<std::string> id;
    Pose pose;
    std::span<const Located<Light>> lights;
    // Null for a game object.
    const Collection* collection = nullptr;
    // After `mark_lights`, only the children whose subtree contains a light.
    std::vector<size_t> children;
    bool is_root = true;
    // True if the instance or a descendant has a light.
    bool has_lights = false;
};

struct Collection {
    std::vector<Instance> instances;
    // Indices of the root instances whose subtree contains a light.
    std::vector<size_t> roots;
    bool is_loading = true;
};

// Thrown after a fatal error has been reported.
struct ReadAbortedError : std::exception {};

class CollectionReader {
public:
    CollectionReader(const Project& project, FileReader& files, Diagnostics& diagnostics)
        : objects_(project, files, diagnostics), diagnostics_(diagnostics) {}

    Scene read_scene(const SourceFile& file) {
        try {
            instantiate_collection(load_collection(file, 0), std::nullopt, 0);
        } catch (const ReadAbortedError&) {
            return {};
        }
        // Missing library objects are common, so they are reported only if the scene produces a LightBuffer.
        for (const Located<std::string>& path : objects_.dependency_paths) {
            if (scene_.lights.empty()) break;
            diagnostics_.add(
                Code::MissingDependency, path.location,
                fmt::format("cannot find '{}', so its lights are omitted; if it is in a library dependency, "
                            "pass that library's directory with -I",
                            path.value));
        }
        return std::move(scene_);
    }

private:
    [[noreturn]] void abort_read(Code code, SourceLocation location, std::string message) {
        diagnostics_.add(code, location, std::move(message));
        throw ReadAbortedError();
    }

    void check_depth(size_t depth, SourceLocation location) {
        if (depth > limits::json_depth)
            abort_read(
                Code::Limit, location,
                fmt::format("objects and collections are nested deeper than the limit of {}", limits::json_depth));
    }

    glm::dvec4 read_vector(const TextNode* node, glm::dvec4 value) {
        constexpr std::string_view names[] = {"x", "y", "z", "w"};
        for (int i = 0; node != nullptr && i < 4; ++i)
            value[i] = static_cast<float>(node->get_field(names[i], diagnostics_).read_number().value_or(value[i]));
        return value;
    }

    Pose read_pose(const TextNode& node) {
        const TextNode* rotation = node.find_field("rotation");
        const glm::dvec4 quaternion = read_vector(rotation, {0, 0, 0, 1});
        const double uniform_scale =
            node.find_field("scale3") != nullptr ? 1 : node.get_field("scale", diagnostics_).read_number().value_or(1);
        return {read_vector(node.find_field("position"), {}),
                glm::dquat(quaternion.w, quaternion.x, quaternion.y, quaternion.z),
                read_vector(node.find_field("scale3"), glm::dvec4(uniform_scale)),
                rotation != nullptr ? rotation->name.location : node.name.location};
    }

    Instance read_instance(const MappedText& text, const TextNode& node, size_t depth) {
        node.check_names({"id", "prototype", "collection", "data", "children", "position", "rotation", "scale",
                          "scale3", "component_properties", "instance_properties"},
                         diagnostics_);
        const JsonField id = node.get_field("id", diagnostics_);
        Instance instance{{id.read_string().value_or(""), id ? id.get_location() : node.name.location},
                          read_pose(node)};
        if (const SourceFile* prototype = objects_.open_file(node.get_field("prototype", diagnostics_)))
            instance.lights = objects_.load_lights(*prototype);
        if (const TextNode* data = node.find_field("data"))
            instance.lights = objects_.load_embedded_lights(text, *data);
        const JsonField path = node.get_field("collection", diagnostics_);
        if (const SourceFile* file = objects_.open_file(path)) {
            check_depth(depth, path.get_location());
            instance.collection = &load_collection(*file, depth + 1);
            if (instance.collection->is_loading)
                abort_read(Code::SceneCycle, path.get_location(),
                           fmt::format("the collections form a cycle: '{}' contains itself", file->get_name()));
        }
        instance.has_lights =
            !instance.lights.empty() || (instance.collection != nullptr && !instance.collection->roots.empty());
        return instance;
    }

    void link_children(Collection& collection, const std::vector<const TextNode*>& nodes) {
        std::vector<Instance>& instances = collection.instances;
        std::map<std::string_view, size_t> index_by_id;
        for (size_t i = 0; i < instances.size(); ++i) {
            if (instances[i].collection == nullptr) index_by_id.emplace(instances[i].id.value, i);
        }
        for (size_t i = 0; i < instances.size(); ++i) {
            for (const TextNode* child : nodes[i]->find_fields("children")) {
                const auto iterator = index_by_id.find(child->value.string);
                if (iterator == index_by_id.end()) {
                    diagnostics_.add(Code::BadValue, child->value.location,
                                     fmt::format("this collection has no object '{}'", child->value.string));
                } else if (!std::exchange(instances[iterator->second].is_root, false)) {
                    diagnostics_.add(Code::BadValue, child->value.location,
                                     fmt::format("'{}' is already the child of another object", child->value.string));
                } else {
                    instances[i].children.push_back(iterator->second);
                }
            }
        }
    }

    bool mark_lights(Collection& collection, size_t index, std::vector<bool>& is_visited, size_t depth) {
        Instance& instance = collection.instances[index];
        check_depth(depth, instance.id.location);
        is_visited[index] = true;
        for (const size_t child : instance.children)
            instance.has_lights |= mark_lights(collection, child, is_visited, depth + 1);
        std::erase_if(instance.children, [&](size_t child) { return !collection.instances[child].has_lights; });
        return instance.has_lights;
    }

    const Collection& load_collection(const SourceFile& file, size_t depth) {
        const auto [iterator, is_new] = collections_.try_emplace(&file);
        Collection& collection = iterator->second;
        if (!is_new) return collection;
        const MappedText text = read_nonempty_text(file, diagnostics_).value_or(MappedText{&file});
        const TextNode root = parse_text(text, diagnostics_).value_or(TextNode());
        const std::vector<std::string_view> instance_fields = {"instances", "embedded_instances",
                                                               "collection_instances"};
        root.check_names(instance_fields, diagnostics_);
        std::vector<const TextNode*> nodes;
        for (const TextNode& node : root.fields) {
            if (!contains(instance_fields, to_lower_case(node.name.value))) continue;
            if (diagnostics_.get_error_count() > limits::errors) throw ReadAbortedError();
            nodes.push_back(&node);
            collection.instances.push_back(read_instance(text, node, depth));
        }
        link_children(collection, nodes);

        std::vector<bool> is_visited(nodes.size());
        for (size_t i = 0; i < nodes.size(); ++i) {
            if (collection.instances[i].is_root && mark_lights(collection, i, is_visited, 0))
                collection.roots.push_back(i);
        }
        for (size_t i = 0; i < nodes.size(); ++i) {
            const Instance& instance = collection.instances[i];
            if (!is_visited[i] && !instance.children.empty())
                abort_read(Code::SceneCycle, instance.id.location,
                           fmt::format("the parents of '{}' form a cycle", instance.id.value));
        }
        collection.is_loading = false;
        return collection;
    }

    // Defold combines these poses component-wise, not by matrix multiplication.
    Pose flatten_pose(const Pose& outer, const Pose& inner) {
        constexpr double tolerance = 1e-4;
        for (const Pose* pose : {&outer, &inner}) {
            if (std::abs(glm::dot(pose->rotation, pose->rotation) - 1) <= tolerance) continue;
            abort_read(Code::BadValue, pose->rotation_location,
                       fmt::format("this quaternion has length {:.5g}; Defold requires length 1 in a nested collection",
                                   glm::length(pose->rotation)));
        }
        return {outer.position + outer.rotation * (outer.scale * inner.position),
                glm::normalize(outer.rotation * inner.rotation), outer.scale * inner.scale, inner.rotation_location};
    }

    void count_instance(const Instance& instance) {
        instance_count_ += 1 + instance.lights.size();
        if (instance_count_ <= limits::scene_instances) return;
        abort_read(Code::Limit, instance.id.location,
                   fmt::format("the scene with its nested collections exceeds the limit of {} objects and lights",
                               limits::scene_instances));
    }

    void instantiate_collection(const Collection& collection, const std::optional<Pose>& outer, size_t depth) {
        for (const size_t root : collection.roots) {
            const Instance& instance = collection.instances[root];
            check_depth(depth, instance.id.location);
            count_instance(instance);
            const Pose pose = outer ? flatten_pose(*outer, instance.pose) : instance.pose;
            if (instance.collection != nullptr) {
                const size_t outer_length = id_prefix_.size();
                id_prefix_.append(instance.id.value) += '/';
                instantiate_collection(*instance.collection, pose, depth + 1);
                id_prefix_.resize(outer_length);
            } else {
                instantiate_object(collection, instance, pose.to_transform());
            }
        }
    }

    void instantiate_object(const Collection& collection, const Instance& instance, const lampc_transform& world) {
        if (glm::length(instance.pose.rotation) == 0)
            abort_read(Code::BadValue, instance.pose.rotation_location, "a zero quaternion is not a valid rotation");
        for (const Located<Light>& light : instance.lights) {
            if (!scene_.add_light({light.value, world, id_prefix_ + instance.id.value, light.location}, diagnostics_))
                throw ReadAbortedError();
        }
        for (const size_t index : instance.children) {
            const Instance& child = collection.instances[index];
            count_instance(child);
            const lampc_transform local = child.pose.to_transform();
            instantiate_object(collection, child, lampc_transform_combine(&world, &local));
        }
    }

    ObjectLoader objects_;
    Diagnostics& diagnostics_;
    std::map<const SourceFile*, Collection> collections_;
    size_t instance_count_ = 0;
    // The ids of the enclosing collections, each followed by '/'.
    std::string id_prefix_;
    Scene scene_;
};

}  // namespace

Scene read_collection_file(const SourceFile& file, const Project& project, FileReader& files,
                           Diagnostics& diagnostics) {
    return CollectionReader(project, files, diagnostics).read_scene(file);
}

Scene read_game_object_file(const SourceFile& file, const Project& project, FileReader& files,
                            Diagnostics& diagnostics) {
    ObjectLoader objects(project, files, diagnostics);
    Scene scene;
    for (const Located<Light>& light : objects.load_lights(file))
        scene.lights.push_back({light.value, Pose().to_transform(), "", light.location});
    return scene;
}

}  // namespace lampc::defold
