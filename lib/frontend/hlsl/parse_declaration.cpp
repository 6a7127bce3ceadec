
#include "frontend/hlsl/parser.h"
#include "support/strings.h"

namespace lampc::fx {
namespace {

constexpr std::pair<std::string_view, bool Qualifiers::*> qualifier_flags[] = {
    {"static", &Qualifiers::is_static},
    {"const", &Qualifiers::is_const},
    {"uniform", &Qualifiers::is_uniform},
    {"in", &Qualifiers::is_in},
    {"out", &Qualifiers::is_out},
    {"inout", &Qualifiers::is_in},
    {"inout", &Qualifiers::is_out},
    {"row_major", &Qualifiers::is_row_major},
    {"nointerpolation", &Qualifiers::is_flat},
    {"centroid", &Qualifiers::is_centroid},
    {"noperspective", &Qualifiers::is_noperspective}};

constexpr std::string_view flagless_qualifiers[] = {"column_major", "extern", "shared", "volatile", "inline",
                                                    "precise",      "linear", "sample", "snorm",    "unorm"};

constexpr std::string_view unsupported_keywords[] = {"namespace", "interface",   "class",
                                                     "tbuffer",   "groupshared", "fxgroup"};

}  // namespace

void Parser::parse_top_level() {
    if (accept(";")) return;
    skip_attributes();
    if (is_at_keyword("technique") || is_at_keyword("technique10") || is_at_keyword("technique11"))
        return parse_technique();
    if (is_at("shared") && peek(1).is("cbuffer")) ++cursor_;
    if (is_at("cbuffer")) return parse_constant_buffer();
    if (contains(unsupported_keywords, peek().text))
        throw_error(cursor_, fmt::format("'{}' is not supported", peek().text));
    if (!is_at_declaration()) throw_expected("a declaration or a technique");
    if (Statement* variables = parse_declaration(true)) syntax_.declarations.emplace_back(variables);
}

bool Parser::is_at_declaration() const {
    return is_at("struct") || (is_at_identifier() && is_at_identifier(1)) ||
           (is_type_name(peek()) && peek(1).is("<") && is_at_identifier(2) &&
            (is_type_name(peek(2)) || is_at_identifier(3)));
}

Qualifiers Parser::parse_qualifiers() {
    Qualifiers qualifiers{.is_row_major = std::prev(row_major_defaults_.upper_bound(cursor_))->second};
    for (; is_at_identifier(1); ++cursor_) {
        bool is_qualifier = contains(flagless_qualifiers, peek().text);
        for (const auto& [keyword, flag] : qualifier_flags) {
            if (is_at(keyword)) is_qualifier = qualifiers.*flag = true;
        }
        if (!is_qualifier) break;
        if (is_at("column_major")) qualifiers.is_row_major = false;
    }
    return qualifiers;
}

TypeName Parser::parse_type_name() {
    if (is_at("struct") && (peek(1).is("{") || peek(2).is("{")))
        return {.token = cursor_, .definition = parse_struct_definition()};
    accept("struct");
    TypeName type{.is_unsigned = accept("unsigned")};
    type.token = expect_identifier("a type");
    if (!accept("<")) return type;
    parse_qualifiers();
    do {
        if (is_at_end()) throw_expected("a type or a size");
        type.arguments.push_back(cursor_++);
    } while (accept(","));
    expect_closing_angle();
    return type;
}

StructDefinition* Parser::parse_struct_definition() {
    StructDefinition& definition = syntax_.structs.emplace_back(StructDefinition{cursor_++});
    if (is_at_identifier()) {
        type_names_.insert(peek().text);
        definition.token = cursor_++;
    }
    parse_braced_items([&] {
        for (Variable* field : parse_declaration(false)->variables) definition.fields.push_back(field);
        check_entry_count(definition.fields.size(), "members");
    });
    return &definition;
}

void Parser::parse_array_lengths(TypeName& type) {
    while (accept("[")) {
        type.lengths.push_back(is_at("]") ? nullptr : parse_assignment());
        expect("]");
    }
}

Variable* Parser::parse_declarator(const Qualifiers& qualifiers, const TypeName& type) {
    const TokenIndex name = expect_identifier("a name");
    Variable& variable = syntax_.variables.emplace_back(Variable{name, tokens_[name].text, qualifiers, type});
    parse_array_lengths(variable.type_name);
    return &variable;
}

// Only texture and sampler registers are recorded, because lampc computes the layout of numeric parameters. A sampler
// has the same slot in both stages; the pixel shader's register takes precedence.
void Parser::parse_register(Variable& variable) {
    constexpr uint32_t sampler_register_count = 16;
    const TokenIndex open_token = cursor_;
    bool is_vertex_register = false;
    bool has_register = false;
    for (expect("("); !accept(")"); ++cursor_) {
        if (is_at_end() || is_at(";")) throw_expected("')'");
        const std::string text = to_lower_case(peek().text);
        is_vertex_register |= text.starts_with("vs");
        // `s1`, or `s[1]`, or `s1[4]` for s5.
        const std::string_view subscript = peek(1).is("[") ? peek(2).text : "";
        if (!is_letter(text[0]) || (!parse_unsigned(text.substr(1)) && !parse_unsigned(subscript))) continue;
        has_register = true;
        if ((text[0] != 's' && text[0] != 't') || (is_vertex_register && variable.slot)) continue;
        const uint64_t slot =
            uint64_t{parse_unsigned(text.substr(1)).value_or(0)} + parse_unsigned(subscript).value_or(0);
        variable.slot = static_cast<uint32_t>(std::min<uint64_t>(slot, UINT32_MAX));
        if (text[0] == 's' && *variable.slot >= sampler_register_count)
            throw_error(cursor_, "a sampler register must be s0 to s15");
    }
    if (!has_register) reporter_.report_error(open_token + 1, "expected a register, such as s0, t0 or c0");
}

void Parser::parse_suffixes(Variable& variable) {
    while (accept(":")) {
        const TokenIndex identifier = expect_identifier("a semantic");
        const std::string_view text = reporter_.get_text(identifier);
        if (!is_at("(")) {
            variable.semantic = identifier;
        } else if (equals_ignoring_case(text, "register") || equals_ignoring_case(text, "packoffset")) {
            parse_register(variable);
        } else {
            throw_error(identifier, fmt::format("expected 'register' or 'packoffset' before '(', not '{}'", text));
        }
    }
    variable.annotations = parse_annotations();
}

void Parser::parse_initial_value(Variable& variable) {
    const bool has_equals = accept("=");
    if (has_equals && (is_at_keyword("sampler_state") || is_at_keyword("stateblock_state"))) {
        ++cursor_;
        variable.states = parse_states();
    } else if (has_equals) {
        variable.initializer = parse_initializer();
    } else if (is_at("{")) {
        variable.states = parse_states();
    }
}

Statement* Parser::parse_declaration(bool allow_function) {
    const RecursionGuard depth_guard(reporter_.depth, cursor_);
    Statement* statement =
        make_statement(is_at("typedef") ? Statement::Kind::Typedef : Statement::Kind::Variables, cursor_);
    accept("typedef");
    Qualifiers qualifiers = parse_qualifiers();
    const TypeName type = parse_type_name();
    qualifiers.is_const |= accept("const");
    statement->definition = type.definition;
    // If another declaration follows, the struct's semicolon is missing.
    if (type.definition != nullptr && (!is_at_identifier() || is_at_identifier(1))) {
        expect(";");
        return statement;
    }
    do {
        Variable* variable = parse_declarator(qualifiers, type);
        if (is_at("(") && statement->variables.empty()) {
            if (!allow_function)
                throw_error(variable->token, "a function cannot be declared here; is a '}' missing above?");
            parse_function(variable);
            return nullptr;
        }
        parse_suffixes(*variable);
        parse_initial_value(*variable);
        if (statement->kind == Statement::Kind::Typedef) type_names_.insert(variable->name);
        statement->variables.push_back(variable);
    } while (accept(","));
    expect(";");
    return statement;
}

void Parser::parse_function(Variable* result) {
    Function& function = syntax_.functions.emplace_back(Function{result});
    expect("(");
    if (is_at("void") && peek(1).is(")")) ++cursor_;
    while (!accept(")")) {
        if (!function.parameters.empty() && !accept(",")) throw_expected("',' or ')'");
        const Qualifiers qualifiers = parse_qualifiers();
        Variable* parameter = parse_declarator(qualifiers, parse_type_name());
        parse_suffixes(*parameter);
        if (accept("=")) parameter->initializer = parse_initializer();
        function.parameters.push_back(parameter);
    }
    parse_suffixes(*result);
    if (!accept(";")) function.body = parse_block();
    syntax_.declarations.emplace_back(&function);
}

void Parser::parse_constant_buffer() {
    ++cursor_;
    Variable buffer{expect_identifier("the buffer's name")};
    parse_suffixes(buffer);
    parse_braced_items([&] {
        Statement* members = parse_declaration(true);
        if (members == nullptr) return;
        for (Variable* member : members->variables) member->buffer = buffer.token;
        syntax_.declarations.emplace_back(members);
    });
}

// A `>` that no operand follows is not a comparison.
bool Parser::is_at_annotations_end() const {
    return is_at(">") && (tokens_[cursor_ - 1].is(";") || peek(1).is(";") || peek(1).is("=") || peek(1).is("{"));
}

std::vector<Variable*> Parser::parse_annotations() {
    std::vector<Variable*> list;
    if (!accept("<")) return list;
    try {
        while (!is_at(">") && !is_at(">=")) {
            if (accept(";")) continue;
            for (Variable* annotation : parse_declaration(false)->variables) list.push_back(annotation);
            check_entry_count(list.size(), "annotations");
        }
    } catch (const SyntaxError&) {
        // Error recovery from here would stop at the next annotation's semicolon instead of the declaration's.
        while (!is_at_end() && !is_at_annotations_end() && !(is_at(">=") && tokens_[cursor_ - 1].is(";"))) ++cursor_;
        throw;
    }
    expect_closing_angle();
    return list;
}

std::vector<State> Parser::parse_states() {
    std::vector<State> list;
    size_t value_count = 0;
    parse_braced_items([&] {
        State state{expect_identifier("the name of a state")};
        if (accept("[")) {
            state.index = parse_unsigned(peek().text);
            if (!state.index) throw_expected("an integer");
            ++cursor_;
            expect("]");
        }
        if (is_at("(")) {
            state.values = parse_arguments();
        } else if (expect("="); accept("<")) {
            state.values = {parse_binary(find_operator("<<")->precedence)};
            expect(">");
        } else {
            state.values = {parse_initializer()};
        }
        if (is_at(",") && !reporter_.describe_decimal_comma(cursor_))
            throw_error(cursor_, "a state ends with ';', not ','");
        // MonoGame allows the last semicolon to be omitted.
        if (!is_at("}")) expect(";");
        check_entry_count(value_count += std::max<size_t>(state.values.size(), 1), "states");
        list.push_back(std::move(state));
    });
    return list;
}

void Parser::parse_technique() {
    const auto parse_header = [&](auto& node) {
        node.token = cursor_++;
        if (is_at_identifier()) node.name = tokens_[node.token = cursor_++].text;
        node.annotations = parse_annotations();
    };
    Technique& technique = syntax_.techniques.emplace_back();
    parse_header(technique);
    parse_braced_items([&] {
        if (!is_at_keyword("pass")) throw_expected("'pass'");
        Pass pass;
        parse_header(pass);
        pass.states = parse_states();
        technique.passes.push_back(std::move(pass));
    });
}

}  // namespace lampc::fx
