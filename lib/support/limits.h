#pragma once

#include <cstddef>

// Input that exceeds one of these limits is rejected. docs/limits.md lists them.
namespace lampc::limits {

// Files
constexpr size_t file_bytes = size_t{16} << 20;
constexpr size_t path_bytes = 4'096;
constexpr size_t file_name_bytes = 255;
constexpr size_t directory_visits = 1'000;
constexpr size_t errors = 1'000;
constexpr size_t json_depth = 512;
constexpr size_t json_values = 2'000'000;
constexpr size_t defold_fields = 1'000'000;
constexpr size_t scene_instances = 500'000;
constexpr size_t scene_id_bytes = size_t{64} << 20;
constexpr size_t max_light_count = 65'535;
constexpr size_t variants = 65'536;

// Preprocessing
constexpr size_t include_depth = 64;
constexpr size_t shader_tokens = 2'000'000;
constexpr size_t extension_macros = 500;

// Shaders, before glslang
constexpr size_t shader_nesting = 200;
constexpr size_t nested_branches = 500;
constexpr size_t expression_operators = 2'000;
constexpr size_t shader_functions = 10'000;
constexpr size_t switch_cases = 16'383;
constexpr size_t distinct_numbers = 100'000;
constexpr size_t struct_depth = 100;
constexpr size_t aggregate_value_elements = 16'384;
constexpr size_t samplers_in_structs = 1'000;

// Shaders, as SPIR-V
constexpr size_t block_bytes = size_t{1} << 30;
constexpr size_t block_members = 100'000;
constexpr size_t struct_members = 16'383;
constexpr size_t type_depth = 200;
constexpr size_t variable_scalars = size_t{1} << 20;
constexpr size_t global_variables = 4'096;
constexpr size_t function_branches = 4'096;
constexpr size_t nested_loops = 64;
constexpr size_t fallthrough_cases = 256;
constexpr size_t inlined_instructions = 4'000'000;

// Effects
constexpr size_t effect_type_scalars = 65'536;
constexpr size_t effect_type_depth = 16;
constexpr size_t effect_nesting = 3'000;
constexpr size_t effect_parameters = 10'000;
constexpr size_t effect_programs = 4'096;
constexpr size_t effect_program_parameters = 500'000;
constexpr size_t effect_list_entries = 1'000;
constexpr size_t effect_steps = 4'000'000;
constexpr size_t effect_code_bytes = size_t{8} << 20;
constexpr size_t shader_choices = 256;

// WGSL
constexpr size_t wgsl_nesting = 60;
constexpr size_t wgsl_copies = 64;

}  // namespace lampc::limits
