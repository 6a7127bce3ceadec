#include <sstream>

#include "source/code.h"
#include "support/sandbox.h"

using namespace test;

namespace {

// Writes the files of an explanation, and returns its command.
std::string set_up_example(const Sandbox& sandbox, const std::string& explanation) {
    std::istringstream lines(explanation);
    std::string name;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("```")) {
            if (line.size() > 2) name = line.substr(1, line.size() - 2);
            continue;
        }
        std::string block;
        for (std::string inner; std::getline(lines, inner) && inner != "```";) block += inner + '\n';
        if (line == "```sh") return block;
        sandbox.write(name, block);
    }
    return "";
}

}  // namespace

TEST_CASE("each code's example reports that code") {
    for (const lampc::CodeInfo& code : lampc::all_codes) {
        const Sandbox sandbox;
        const std::string command =
            set_up_example(sandbox, sandbox.run_checked(fmt::format("lampc explain {}", code.name)));
        CHECK_HAS(sandbox.run(command).standard_error, fmt::format("[{}]", code.name));
    }
}

TEST_CASE("explain lists the codes, accepts the msvc spelling, and suggests a code for a misspelling") {
    const Sandbox sandbox;
    CHECK_HAS(sandbox.run_checked("lampc explain"), "cone-order");
    CHECK_HAS(sandbox.run_checked("lampc explain cone_order"), "## cone-order");
    CHECK_HAS(sandbox.run_lampc("explain cone-ordr").standard_error, "did you mean 'cone-order'?");
}
