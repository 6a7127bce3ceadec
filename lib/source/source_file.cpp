#include "source/source_file.h"

#include <algorithm>

#include "support/strings.h"

namespace lampc {

constexpr uint32_t block_bytes = 1024;

SourceFile::SourceFile(fs::path path, std::string name, std::string text)
    : path_(std::move(path)), name_(std::move(name)), text_(std::move(text)) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    digest_ = compute_digest(text_);
    line_starts_.push_back(0);
    for (uint32_t i = 0; i < text_.size(); ++i) {
        const char c = text_[i];
        if (c == '\n' || (c == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
    }
    uint32_t characters = 0;
    for (size_t end = block_bytes; end <= text_.size(); end += block_bytes) {
        characters += count_characters(get_text().substr(end - block_bytes, block_bytes));
        block_character_counts_.push_back(characters);
    }
}

uint32_t SourceFile::count_characters_before(uint32_t offset) const {
    const uint32_t block = offset / block_bytes;
    return (block > 0 ? block_character_counts_[block - 1] : 0) +
           count_characters(get_text().substr(block * block_bytes, offset % block_bytes));
}

uint32_t SourceFile::get_line(uint32_t offset) const {
    return static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

uint32_t SourceFile::get_line_end(uint32_t line) const {
    auto end = static_cast<uint32_t>(line < line_starts_.size() ? line_starts_[line] : text_.size());
    while (end > get_line_start(line) && (text_[end - 1] == '\n' || text_[end - 1] == '\r')) --end;
    return end;
}

uint32_t SourceFile::get_column(uint32_t offset) const {
    const uint32_t start = get_line_start(get_line(offset));
    if (offset - start < block_bytes) return 1 + count_characters(get_text().substr(start, offset - start));
    return 1 + count_characters_before(offset) - count_characters_before(start);
}

}  // namespace lampc
