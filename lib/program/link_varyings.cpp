#include <fmt/format.h>

#include "program/linker.h"
#include "program/range_allocator.h"
#include "support/strings.h"

namespace lampc {
namespace {

std::string describe_type(const StageVariable& variable) {
    const std::string prefix = variable.per_patch ? "patch " : "";
    if (!variable.type.is_struct()) return prefix + variable.type.get_name();
    std::string members;
    for (const Member& member : variable.type.members)
        members += fmt::format(" {} {};", member.type.get_name(), member.name);
    const std::string arrays = variable.type.get_name().substr(variable.type.struct_name.size());
    return fmt::format("{}{} {{{} }}{}", prefix, variable.is_block ? "block" : "struct", members, arrays);
}

// GL before 4.1 matches varyings only by name. A name derived from the explicit location makes any two stages that
// match on Vulkan also match on GL, even if they are compiled separately.
std::string make_gl_name(const StageVariable& variable, Stage consumer) {
    if (!variable.location) return variable.name;
    const std::string_view prefix = consumer == Stage::Fragment ? "varying" : get_info(consumer).extension;
    return fmt::format("{}_{}{}", prefix, *variable.location,
                       variable.component != 0 ? fmt::format("_{}", variable.component) : "");
}

void reserve_explicit_locations(const std::vector<StageVariable>& variables, RangeAllocator& locations) {
    for (const StageVariable& variable : variables) {
        if (variable.location) locations.reserve(*variable.location, variable.type.count_locations());
    }
}

bool can_interpolate(const TypeLayout& type) {
    return type.is_struct()
               ? std::ranges::all_of(type.members, [](const Member& member) { return can_interpolate(member.type); })
               : type.scalar == Scalar::Float || type.scalar == Scalar::Half;
}

// Vulkan requires `flat` only on fragment inputs; GLSL ES also requires it on outputs, including unread ones.
void make_integers_flat(StageVariable& variable) {
    for (size_t i = 0; i < variable.interpolation.size(); ++i) {
        if (!can_interpolate(variable.is_block ? variable.type.members[i].type : variable.type))
            variable.interpolation[i] = {.flat = true};
    }
}

void assign_locations(std::vector<StageVariable>& variables, Stage consumer) {
    RangeAllocator locations;
    reserve_explicit_locations(variables, locations);
    for (StageVariable& variable : variables) {
        if (!variable.per_patch) make_integers_flat(variable);
        variable.gl_name = make_gl_name(variable, consumer);
        if (!variable.location) variable.location = locations.allocate(variable.type.count_locations());
    }
}

class StagePairLinker {
public:
    StagePairLinker(LinkedStage& producer, LinkedStage& consumer, ProgramReporter reporter)
        : producer_(producer), consumer_(consumer), reporter_(reporter), readers_(producer.outputs.size()) {}

    void link_stages() {
        for (const StageVariable& input : consumer_.inputs) match_input(input);
        adopt_input_locations();
        assign_locations(producer_.outputs, consumer_.get_stage());

        std::vector<StageVariable> inputs;
        for (size_t i = 0; i < readers_.size(); ++i) {
            StageVariable& output = producer_.outputs[i];
            const StageVariable* reader = readers_[i];
            // Vulkan uses only the fragment stage's qualifiers; other targets require the same ones on both sides.
            if (reader != nullptr && consumer_.get_stage() == Stage::Fragment)
                output.interpolation = merge_interpolation(output, *reader);
            StageVariable& input = inputs.emplace_back(output);
            input.id = reader != nullptr ? reader->id : 0;
            input.is_active = reader != nullptr && reader->is_active;
            if (reader != nullptr) input.site = reader->site;
        }
        consumer_.inputs = std::move(inputs);
    }

private:
    // GL allows `flat` on only the output, so an input with no qualifier or location inherits the output's.
    static std::vector<Interpolation> merge_interpolation(const StageVariable& output, const StageVariable& input) {
        std::vector<Interpolation> merged = input.interpolation;
        for (size_t i = 0; i < merged.size(); ++i) {
            if (merged[i] == Interpolation{} && !input.location) merged[i] = output.interpolation[i];
        }
        return merged;
    }

    std::string_view get_producer_name() const { return get_info(producer_.get_stage()).display_name; }

    std::optional<size_t> find_output(const StageVariable& input) const {
        std::optional<size_t> name_match;
        for (size_t i = 0; i < producer_.outputs.size(); ++i) {
            const StageVariable& output = producer_.outputs[i];
            if (input.location && output.location) {
                if (input.location == output.location && input.component == output.component) return i;
            } else if (input.name == output.name) {
                name_match = i;
            }
        }
        return name_match;
    }

    void match_input(const StageVariable& input) {
        const std::optional<size_t> index = find_output(input);
        if (!index || readers_[*index] != nullptr) return handle_unmatched_input(input);
        const StageVariable& output = producer_.outputs[*index];
        if (is_same_type(input.type, output.type, NameMatching::Ignore) && input.is_block == output.is_block &&
            input.per_patch == output.per_patch) {
            readers_[*index] = &input;
        } else if (!input.is_active && input.name != output.name) {
            consumer_.dropped_inputs.push_back(input.id);
        } else {
            const std::string location_text =
                input.location && output.location ? fmt::format(" at location {}", *input.location) : "";
            reporter_
                .report(Code::VaryingType, input.site, "input '{}' is {}, but the {} stage writes {}{}", input.name,
                        describe_type(input), get_producer_name(), describe_type(output), location_text)
                .add_note(reporter_.program.resolve_site(output.site),
                          fmt::format("'{}' is declared here", output.name));
        }
    }

    void handle_unmatched_input(const StageVariable& input) {
        if (!input.is_active) return consumer_.dropped_inputs.push_back(input.id);
        std::vector<std::string_view> names;
        for (const StageVariable& output : producer_.outputs) names.emplace_back(output.name);
        const std::string message = input.location
                                        ? fmt::format("input '{}' is at location {}, where the {} stage has no output",
                                                      input.name, *input.location, get_producer_name())
                                        : fmt::format("the {} stage has no output '{}'{}", get_producer_name(),
                                                      input.name, format_suggestion(input.name, names));
        Diagnostic& diagnostic = reporter_.report(Code::VaryingMissing, input.site, "{}", message);
        const auto output = std::ranges::find(producer_.outputs, input.name, &StageVariable::name);
        if (output != producer_.outputs.end() && output->location) {
            diagnostic.add_note(reporter_.program.resolve_site(output->site),
                                fmt::format("its output '{}' is at location {}", input.name, *output->location));
        } else {
            diagnostic.add_note(reporter_.program.resolve_site({producer_.get_stage()}),
                                fmt::format("the {} stage is defined in this file", get_producer_name()));
        }
    }

    // An output without a location gets the explicit location of its input, if no other output uses that location.
    void adopt_input_locations() {
        RangeAllocator locations;
        reserve_explicit_locations(producer_.outputs, locations);
        for (size_t i = 0; i < readers_.size(); ++i) {
            StageVariable& output = producer_.outputs[i];
            if (output.location || readers_[i] == nullptr) continue;
            const std::optional<uint32_t> input_location = readers_[i]->location;
            if (!input_location || !locations.is_free(*input_location, output.type.count_locations())) continue;
            output.location = input_location;
            locations.reserve(*input_location, output.type.count_locations());
        }
    }

    LinkedStage& producer_;
    LinkedStage& consumer_;
    ProgramReporter reporter_;
    // For each output, the matching input or null.
    std::vector<const StageVariable*> readers_;
};

void copy_declared_variables(LinkedProgram& program) {
    for (LinkedStage& stage : program.stages) {
        stage.inputs = stage.compiled->interface.inputs;
        stage.outputs = stage.compiled->interface.outputs;
        stage.dropped_inputs.clear();
    }
}

void assign_input_locations(LinkedStage& stage) {
    if (stage.get_stage() != Stage::Vertex) assign_locations(stage.inputs, stage.get_stage());
}

void assign_output_locations(LinkedStage& stage) {
    const Stage consumer = stage.get_stage() == Stage::TessControl ? Stage::TessEvaluation : Stage::Fragment;
    if (stage.get_stage() != Stage::Fragment) assign_locations(stage.outputs, consumer);
}

void assign_locations_by_name(std::span<LinkedProgram> variants, Stage stage,
                              std::vector<StageVariable> LinkedStage::*variables, Diagnostics& diagnostics) {
    struct Entry {
        std::optional<uint32_t> location;
        uint32_t count = 0;
    };
    const auto for_each_variable = [&](const auto& visit) {
        for (LinkedProgram& program : variants) {
            for (LinkedStage& candidate : program.stages) {
                if (candidate.get_stage() != stage) continue;
                for (StageVariable& variable : candidate.*variables) visit(program, variable);
            }
        }
    };
    std::map<std::string, Entry> entries;
    RangeAllocator locations;
    for_each_variable([&](const LinkedProgram& program, const StageVariable& variable) {
        Entry& entry = entries[variable.name];
        entry.count = std::max(entry.count, variable.type.count_locations());
        if (!variable.location) return;
        if (entry.location && entry.location != variable.location) {
            ProgramReporter{program, diagnostics}.report(
                Code::BindingConflict, variable.site,
                "'{}' is at location {} in one variant and {} in another; all variants must agree", variable.name,
                *entry.location, *variable.location);
        }
        entry.location = entry.location.value_or(*variable.location);
        locations.reserve(*variable.location, entry.count);
    });
    for_each_variable([&](const LinkedProgram& /*program*/, StageVariable& variable) {
        Entry& entry = entries[variable.name];
        if (!entry.location) entry.location = locations.allocate(entry.count);
        variable.location = entry.location;
        variable.gl_name = variable.name;
    });
}

}  // namespace

void link_varyings(LinkedProgram& program, Diagnostics& diagnostics) {
    copy_declared_variables(program);
    assign_input_locations(program.stages.front());
    for (size_t i = 1; i < program.stages.size(); ++i)
        StagePairLinker(program.stages[i - 1], program.stages[i], {program, diagnostics}).link_stages();
    assign_output_locations(program.stages.back());
}

void assign_unlinked_locations(LinkedProgram& program) {
    copy_declared_variables(program);
    for (LinkedStage& stage : program.stages) {
        assign_input_locations(stage);
        assign_output_locations(stage);
    }
}

void assign_external_locations(std::span<LinkedProgram> variants, Diagnostics& diagnostics) {
    assign_locations_by_name(variants, Stage::Vertex, &LinkedStage::inputs, diagnostics);
    assign_locations_by_name(variants, Stage::Fragment, &LinkedStage::outputs, diagnostics);
}

}  // namespace lampc
