#pragma once

#include <cstddef>
#include <functional>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"

namespace lampc::fx {

// Returns a variable's value, or null if it is not to be treated as constant.
using VariableLookup = std::function<ValuePointer(const Variable&)>;

// These return null for a non-constant expression, an infinity, a NaN or an out-of-range index. `fold_constant`
// requires a checked expression whose operands are already folded, and does not read parameters.
ValuePointer fold_constant(const Expression& expression, ResourceBudget& steps);
ValuePointer evaluate_constant(const Expression& expression, const VariableLookup& get_variable_value,
                               ResourceBudget& steps);
// Evaluates `expression` with each parameter set to its default value.
ValuePointer evaluate_with_defaults(const Expression& expression, ResourceBudget& steps);

// Converts `number` to the scalar type `base`. Integers wrap. Returns NaN beyond the range of float, or beyond 2^62 for
// an integer type.
double narrow_to_type(double number, BaseType base);
// Returns the step cost of computing or copying `scalar_count` scalars.
constexpr size_t estimate_steps(size_t scalar_count) { return 1 + scalar_count / 4; }

}  // namespace lampc::fx
