#include "compiler/outputs.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "support/limits.h"

namespace lampc {

void OutputCollector::add_header(std::string_view extension, Header header) const {
    add_output(fmt::format("include/{}{}", name, extension), [&] { return std::move(header.text); });
    std::ranges::move(header.identifiers, std::back_inserter(result.identifiers));
}

void OutputCollector::check_name_lengths(const ResolvedLocation& location, Diagnostics& diagnostics) const {
    for (const Output& output : result.outputs) {
        if (!needs_files() || output.path.size() - output.path.rfind('/') - 1 <= limits::file_name_bytes) continue;
        diagnostics.add(Code::Limit, location,
                        fmt::format("the file name of '{}' exceeds the limit of {} bytes; shorten the variant names",
                                    output.path, limits::file_name_bytes));
        return;
    }
}

}  // namespace lampc
