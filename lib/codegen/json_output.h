#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "asset/json/readers.h"

namespace lampc {

std::string format_json(const nlohmann::ordered_json& value);
// Returns the double with the shortest decimal form of `value`, so that 0.1f is not printed as 0.10000000149011612.
nlohmann::ordered_json to_json_float(float value);

// Returns the normalized light, with the keys of a light file and angles in radians.
std::string generate_light_json(const LightDocument& document);

}  // namespace lampc
