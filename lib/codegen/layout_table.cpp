#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/reflection.h"
#include "support/strings.h"

namespace lampc {
namespace {

using Row = std::vector<std::string>;

// Right-aligns the first `numeric_column_count` columns.
std::string format_columns(const std::vector<Row>& rows, size_t numeric_column_count) {
    std::vector<size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line = "  ";
        for (size_t i = 0; i < row.size(); ++i) {
            line += i < numeric_column_count ? fmt::format("  {:>{}}", row[i], widths[i])
                                             : fmt::format("  {:<{}}", row[i], widths[i]);
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

uint32_t compute_data_size(const TypeLayout& type) {
    uint32_t size = type.rows * type.columns * get_info(type.scalar).size;
    for (const Member& member : type.members) size += compute_data_size(member.type);
    for (const Dimension& dimension : type.dimensions) size *= dimension.count;
    return size;
}

std::string format_member_notes(const Member& member) {
    const TypeLayout& type = member.type;
    std::vector<std::string> parts;
    if (type.is_array()) parts.push_back(fmt::format("stride {}", type.dimensions.front().stride));
    if (type.row_major) parts.emplace_back("row-major");
    constexpr size_t max_value_count = 4;
    std::vector<std::string> values;
    for (size_t i = 0; i < std::min(member.default_value.size(), max_value_count); ++i) {
        const double value = member.default_value[i];
        values.push_back(type.scalar == Scalar::Bool ? fmt::to_string(value != 0) : fmt::format("{:.7g}", value));
    }
    if (member.default_value.size() > max_value_count) values.emplace_back("...");
    if (!values.empty()) parts.push_back(fmt::format("default {}", fmt::join(values, ", ")));
    return fmt::to_string(fmt::join(parts, "; "));
}

// A member's padding is the number of unused bytes between its offset and the next member's.
void add_members(const TypeLayout& structure, uint32_t size, uint32_t base_offset, const std::string& indent,
                 std::vector<Row>& rows) {
    for (const Member& member : structure.members) {
        uint32_t next_offset = size;
        for (const Member& other : structure.members) {
            if (other.offset > member.offset) next_offset = std::min(next_offset, other.offset);
        }
        const bool is_unsized = member.type.is_runtime_array();
        const uint32_t padding = is_unsized ? 0 : next_offset - member.offset - compute_data_size(member.type);
        rows.push_back({fmt::to_string(base_offset + member.offset),
                        is_unsized ? "-" : fmt::to_string(member.type.get_size()),
                        padding != 0 ? fmt::to_string(padding) : "", member.type.get_name(), indent + member.name,
                        format_member_notes(member)});
        const uint32_t inner_size =
            member.type.is_array() ? member.type.dimensions.back().stride : next_offset - member.offset;
        add_members(member.type, inner_size, base_offset + member.offset, indent + "  ", rows);
    }
}

std::string format_descriptor(const LinkedResource& resource) {
    return resource.has_descriptor() ? fmt::format("set {}, binding {}", resource.set, resource.binding) : "";
}

std::string format_block_table(const LinkedResource& block) {
    std::vector<Row> rows = {{"offset", "size", "padding", "type", "name"}};
    add_members(block.layout, block.get_block_size(), 0, "", rows);
    const std::string descriptor = format_descriptor(block);
    return fmt::format("  {}: {} of {} bytes, {} of them padding{}{}\n{}", block.label, describe_kind(block.kind),
                       block.get_block_size(), block.get_block_size() - compute_data_size(block.layout),
                       descriptor.empty() ? "" : "; ", descriptor, format_columns(rows, 3));
}

std::string format_variant_table(const LinkedProgram& program) {
    std::string text;
    std::vector<Row> texture_rows;
    for (const LinkedResource& resource : program.resources) {
        if (is_block(resource.kind)) {
            text += format_block_table(resource);
        } else if (!resource.pair) {
            const std::string length = resource.array_length ? fmt::format("[{}]", *resource.array_length) : "";
            texture_rows.push_back({resource.get_type_name() + length, resource.label, format_descriptor(resource),
                                    resource.active_stages.empty() ? "unused" : ""});
        }
    }
    if (!texture_rows.empty()) text += "  textures and samplers\n" + format_columns(texture_rows, 0);
    std::vector<Row> inputs;
    for (const StageVariable& input : program.get_vertex_inputs()) {
        inputs.push_back({input.type.get_name(), input.name, fmt::format("location {}", input.location.value_or(0)),
                          input.is_active ? "" : "unused"});
    }
    if (!inputs.empty()) text += "  vertex inputs\n" + format_columns(inputs, 0);
    return text.empty() ? "  no blocks, textures or vertex inputs\n" : text;
}

}  // namespace

std::string generate_layout_table(const BuiltProgram& program) {
    std::map<std::string, size_t> indices;
    std::vector<std::pair<std::string, std::string>> headings_and_tables;
    for (const LinkedProgram& variant : program.variants) {
        const auto [iterator, is_new] = indices.try_emplace(format_variant_table(variant), headings_and_tables.size());
        if (is_new) headings_and_tables.emplace_back("", iterator->first);
        headings_and_tables[iterator->second].first += to_printable(program.get_stem(variant)) + '\n';
    }
    std::string text;
    for (const auto& [heading, table] : headings_and_tables)
        text += fmt::format("{}{}{}", text.empty() ? "" : "\n", heading, table);
    return text;
}

}  // namespace lampc
