#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lampc {

// RGBA8 pixels. The first row is at v = 0, which is the bottom row in GL.
struct RgbaImage {
    int width = 0;
    int height = 0;
    std::vector<uint8_t> pixels;
};

// Decodes PNG, JPEG, TGA or BMP. Returns nullopt on failure.
std::optional<RgbaImage> decode_image(std::string_view bytes, bool top_row_first);
// Downsamples with a 2x2 box filter, and discards alpha.
std::string encode_png_at_half_size(const RgbaImage& image);

}  // namespace lampc
