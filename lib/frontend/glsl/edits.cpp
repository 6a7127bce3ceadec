#include "frontend/glsl/edits.h"

namespace lampc {

void TokenEdits::insert_before(TokenIndex position, std::string text, TokenIndex origin) {
    edits_[position].insertions.push_back({std::move(text), origin});
}

void TokenEdits::copy_before(TokenIndex position, TokenRange range) {
    for (TokenIndex i = range.begin; i < range.end; ++i) insert_before(position, "", i);
}

void TokenEdits::remove(TokenRange range) {
    for (TokenIndex i = range.begin; i < range.end; ++i) edits_[i].is_removed = true;
}

std::string_view TokenEdits::get_text(TokenIndex token) const {
    const auto edit = edits_.find(token);
    return edit != edits_.end() && !edit->second.replacement.empty() ? edit->second.replacement : tokens_[token].text;
}

RenderedGlsl TokenEdits::render_text() const {
    RenderedGlsl rendered;
    const auto append_line = [&](std::string_view text, TokenIndex origin) {
        rendered.text.append(text) += '\n';
        rendered.line_tokens.push_back(origin);
    };
    auto edit = edits_.begin();
    for (TokenIndex i = 0; i < tokens_.size(); ++i) {
        if (edit == edits_.end() || edit->first != i) {
            append_line(tokens_[i].text, i);
            continue;
        }
        for (const Insertion& insertion : edit->second.insertions)
            append_line(insertion.text.empty() ? get_text(insertion.origin) : insertion.text, insertion.origin);
        if (!edit->second.is_removed) append_line(get_text(i), i);
        ++edit;
    }
    return rendered;
}

}  // namespace lampc
