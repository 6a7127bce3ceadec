#include "backend/common/webgpu_layout.h"

#include <algorithm>

#include <fmt/format.h>

namespace lampc {
namespace {

// The storage texture formats that every WebGPU device supports.
constexpr std::pair<spv::ImageFormat, std::string_view> storage_formats[] = {
    {spv::ImageFormatRgba8, "rgba8unorm"},    {spv::ImageFormatRgba8Snorm, "rgba8snorm"},
    {spv::ImageFormatRgba8ui, "rgba8uint"},   {spv::ImageFormatRgba8i, "rgba8sint"},
    {spv::ImageFormatRgba16ui, "rgba16uint"}, {spv::ImageFormatRgba16i, "rgba16sint"},
    {spv::ImageFormatRgba16f, "rgba16float"}, {spv::ImageFormatR32ui, "r32uint"},
    {spv::ImageFormatR32i, "r32sint"},        {spv::ImageFormatR32f, "r32float"},
    {spv::ImageFormatRg32ui, "rg32uint"},     {spv::ImageFormatRg32i, "rg32sint"},
    {spv::ImageFormatRg32f, "rg32float"},     {spv::ImageFormatRgba32ui, "rgba32uint"},
    {spv::ImageFormatRgba32i, "rgba32sint"},  {spv::ImageFormatRgba32f, "rgba32float"}};

std::string_view get_format_name(spv::ImageFormat format) {
    const auto* entry =
        std::ranges::find(storage_formats, format, &std::pair<spv::ImageFormat, std::string_view>::first);
    return entry != std::end(storage_formats) ? entry->second : "";
}

std::string_view get_view_dimension(const ImageType& image) {
    if (image.dimension == spv::DimCube) return image.layered ? "cube-array" : "cube";
    if (image.dimension == spv::Dim1D) return "1d";
    return image.dimension == spv::Dim3D ? "3d" : image.layered ? "2d-array" : "2d";
}

bool uses_comparison(const Resource& resource) { return resource.image.shadow || resource.use.compares; }

}  // namespace

std::vector<std::pair<std::string_view, std::string_view>> BindingLayout::get_fields() const {
    const std::string_view type_key = kind == "texture" ? "sampleType" : kind == "storageTexture" ? "access" : "type";
    std::vector<std::pair<std::string_view, std::string_view>> fields = {{type_key, type}};
    if (!format.empty()) fields.emplace_back("format", format);
    if (!view_dimension.empty()) fields.emplace_back("viewDimension", view_dimension);
    return fields;
}

BindingLayout get_sampler_layout(const Resource& resource) {
    const bool is_filtering = resource.kind == ResourceKind::Sampler || resource.image.sampled_type == Scalar::Float;
    return {"sampler", uses_comparison(resource) ? "comparison" : is_filtering ? "filtering" : "non-filtering"};
}

BindingLayout get_binding_layout(const Resource& resource, const Slots& slots) {
    const ImageType& image = resource.image;
    const ResourceUse& use = resource.use;
    const std::string_view buffer_access = use.writes ? "storage" : "read-only-storage";
    const std::string_view image_access = !use.reads ? "write-only" : use.writes ? "read-write" : "read-only";
    if (is_block(resource.kind)) return {"buffer", slots.main->kind == SlotKind::Buffer ? "uniform" : buffer_access};
    if (resource.kind == ResourceKind::Sampler) return get_sampler_layout(resource);
    if (resource.kind == ResourceKind::Image)
        return {"storageTexture", image_access, get_view_dimension(image), get_format_name(image.format)};
    const bool is_load_only = image.multisampled || resource.kind == ResourceKind::SubpassInput;
    const std::string_view type = uses_comparison(resource)            ? "depth"
                                  : image.sampled_type == Scalar::Int  ? "sint"
                                  : image.sampled_type == Scalar::Uint ? "uint"
                                  : is_load_only                       ? "unfilterable-float"
                                                                       : "float";
    return {"texture", type, get_view_dimension(image), "", image.multisampled};
}

std::vector<VertexAttribute> get_vertex_attributes(const StageVariable& input) {
    const TypeLayout& type = input.type;
    const std::string_view scalar = type.scalar == Scalar::Int    ? "sint"
                                    : type.scalar == Scalar::Uint ? "uint"
                                                                  : "float";
    const std::string format = fmt::format("{}32{}", scalar, type.rows > 1 ? fmt::format("x{}", type.rows) : "");
    std::vector<VertexAttribute> attributes;
    for (uint32_t i = 0; i < type.count_locations(); ++i)
        attributes.push_back({input.location.value_or(0) + i, format, type.rows * get_info(type.scalar).size});
    return attributes;
}

}  // namespace lampc
