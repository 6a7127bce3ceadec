#include "frontend/hlsl/constant_folding.h"
#include "frontend/hlsl/literals.h"
#include "frontend/hlsl/reflection.h"

namespace lampc::fx {

std::string evaluate_string(const Expression& value, Reporter& reporter) {
    using Kind = Expression::Kind;
    std::string text;
    if (value.kind == Kind::Name) {
        text = value.variable->text;
    } else if (value.kind == Kind::String) {
        text = decode_string_literal(value.text);
    } else if (value.kind != Kind::Construct && value.kind != Kind::Convert) {
        reporter.report_error(value.token, "a string value must be a string literal or the name of another string");
        return text;
    }
    reporter.steps.consume(estimate_steps(text.size()), value.token);
    for (const Expression* operand : value.operands)
        text += (value.kind == Kind::String || operand == value.operands.front() ? "" : "\n") +
                evaluate_string(*operand, reporter);
    return text;
}

EffectValue make_typed_value(std::string name, const Value& value, const Type& type) {
    if (value.size() != 1) return {std::move(name), value};
    const BaseType base = type.get_leaf_base(0);
    if (base == BaseType::Bool) return {std::move(name), value[0] != 0};
    if (is_float(base)) return {std::move(name), value[0]};
    return {std::move(name), static_cast<int64_t>(value[0])};
}

void set_value(EffectValues& values, EffectValue value) {
    std::erase_if(values, [&](const EffectValue& existing) { return existing.name == value.name; });
    values.push_back(std::move(value));
}

EffectValues describe_annotations(const std::vector<Variable*>& annotations) {
    EffectValues values;
    for (const Variable* annotation : annotations) {
        const std::string name(annotation->name);
        set_value(values, annotation->type.base == BaseType::String ? EffectValue{name, annotation->text}
                          : annotation->value ? make_typed_value(name, *annotation->value, annotation->type)
                                              : EffectValue{name});
    }
    return values;
}

}  // namespace lampc::fx
