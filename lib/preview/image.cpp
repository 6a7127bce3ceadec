#include "preview/image.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_MAX_DIMENSIONS 16384
#include <stb_image.h>
#include <stb_image_write.h>

namespace lampc {

std::optional<RgbaImage> decode_image(std::string_view bytes, bool top_row_first) {
    RgbaImage image;
    stbi_set_flip_vertically_on_load(top_row_first ? 0 : 1);
    stbi_uc* pixels =
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                              &image.width, &image.height, nullptr, STBI_rgb_alpha);
    if (pixels == nullptr) return std::nullopt;
    image.pixels.assign(pixels, pixels + static_cast<size_t>(image.width) * image.height * STBI_rgb_alpha);
    stbi_image_free(pixels);
    return image;
}

std::string encode_png_at_half_size(const RgbaImage& image) {
    const int width = image.width / 2;
    const int height = image.height / 2;
    const size_t row_stride = static_cast<size_t>(image.width) * STBI_rgb_alpha;
    std::vector<uint8_t> downsampled;
    for (int y = height - 1; y >= 0; --y) {
        for (int i = 0; i < width * STBI_rgb; ++i) {
            const uint8_t* first = &image.pixels[2 * y * row_stride + i / STBI_rgb * 2 * STBI_rgb_alpha + i % STBI_rgb];
            downsampled.push_back(
                (first[0] + first[STBI_rgb_alpha] + first[row_stride] + first[row_stride + STBI_rgb_alpha] + 2) / 4);
        }
    }
    std::string png;
    const auto append_bytes = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<char*>(data), size);
    };
    stbi_write_png_to_func(append_bytes, &png, width, height, STBI_rgb, downsampled.data(), 0);
    return png;
}

}  // namespace lampc
