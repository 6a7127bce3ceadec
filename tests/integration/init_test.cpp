#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;

TEST_CASE("a new project builds, previews, and validates against the schemas that it references") {
    const Sandbox sandbox;
    sandbox.run_checked(
        "lampc init 'my game' && cd 'my game' && lampc build -o out --strict && "
        "lampc preview materials/clay.material.json --scene scenes/room.scene.json -o clay.png");
    for (const fs::path file :
         {"lampc.json", "lights/lamp.light.json", "scenes/room.scene.json", "materials/clay.material.json"}) {
        const fs::path path = "my game" / file;
        const fs::path schema = path.parent_path() / sandbox.read_json(path.string())["$schema"].get<std::string>();
        CHECK(sandbox
                  .run(fmt::format("{} --base-uri 'file://{}/my%20game/schemas/' -i '{}' '{}'", JSONSCHEMA_PROGRAM,
                                   sandbox.get_directory().string(), path.string(), schema.string()))
                  .exit_code == 0);
    }
}

TEST_CASE("init writes nothing if one of its files exists") {
    const Sandbox sandbox;
    sandbox.write("shaders/clay.vert", "user data");
    CHECK(sandbox.run_lampc("init").exit_code == 1);
    CHECK(sandbox.list_files(".") == "shaders/clay.vert ");
    CHECK(sandbox.read("shaders/clay.vert") == "user data");
}
