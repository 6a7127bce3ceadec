#include "commands.h"
#include "driver/new_project.h"

namespace lampc::cli {

void run_init(const fs::path& directory) {
    Diagnostics diagnostics;
    write_new_project(directory, diagnostics);
    if (!diagnostics.has_errors()) {
        print_text(
            "Created a project. In its directory, try:\n"
            "    lampc build -o out\n"
            "    lampc preview materials/clay.material.json --scene scenes/room.scene.json -o clay.png\n",
            diagnostics);
    }
    report_and_exit(diagnostics, {});
}

}  // namespace lampc::cli
