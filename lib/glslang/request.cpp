#include "glslang/request.h"

#include <cstddef>
#include <memory>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "platform/crash_handler.h"
#include "program/declarations.h"

namespace lampc::glslang_api {
namespace {

constexpr int default_version = 100;
constexpr int vulkan_dialect = 100;
constexpr EShLanguage languages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                     EShLangGeometry, EShLangFragment,    EShLangCompute};

void set_vulkan_target(glslang::TShader& shader, uint32_t spirv_version) {
    const auto client = spirv_version >= 16   ? glslang::EShTargetVulkan_1_3
                        : spirv_version >= 14 ? glslang::EShTargetVulkan_1_2
                        : spirv_version >= 13 ? glslang::EShTargetVulkan_1_1
                                              : glslang::EShTargetVulkan_1_0;
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, vulkan_dialect);
    shader.setEnvClient(glslang::EShClientVulkan, client);
    shader.setEnvTarget(glslang::EShTargetSpv,
                        static_cast<glslang::EShTargetLanguageVersion>(1U << 16 | spirv_version % 10 << 8));
    shader.setEnvInputVulkanRulesRelaxed();
}

struct Compilation {
    explicit Compilation(Stage stage) : shader(languages[static_cast<size_t>(stage)]) {}

    bool parse_and_link(const TBuiltInResource& resources, int rules) {
        const auto flags = static_cast<EShMessages>(rules | EShMsgCascadingErrors);
        if (!shader.parse(&resources, default_version, false, flags)) return false;
        program.addShader(&shader);
        return program.link(flags);
    }

    bool execute(const Request& request, Response& response) {
        TBuiltInResource resources = *GetDefaultResources();
        if (request.operation == Operation::ValidateForWebGl1) resources.limits = {};
        if (request.operation == Operation::ValidateForGl || request.operation == Operation::ValidateForWebGl1)
            return parse_and_link(resources, EShMsgDefault);

        set_vulkan_target(shader, request.spirv_version);
        if (request.operation == Operation::ParseForVulkan)
            return shader.parse(&resources, default_version, false, EShMsgDefault);

        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
        shader.setGlobalUniformBlockName(loose_block_marker.data());
        if (!parse_and_link(resources, EShMsgSpvRules | EShMsgVulkanRules)) return false;
        glslang::SpvOptions options;
        options.generateDebugInfo = true;
        spv::SpvBuildLogger logger;
        glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), response.spirv, &logger, &options);
        response.spirv_log = logger.getAllMessages();
        return true;
    }

    glslang::TShader shader;
    glslang::TProgram program;
};

}  // namespace

Response execute_in_process(const Request& request, const CrashCallback& on_crash) {
    [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
    // glslang stores the addresses of these two variables.
    const char* text = request.text.data();
    const int length = static_cast<int>(request.text.size());
    auto compilation = std::make_unique<Compilation>(request.stage);
    compilation->shader.setStringsWithLengths(&text, &length, 1);

    Response response;
    const os::CrashHandlerScope crash_scope([&] {
        on_crash(compilation ? compilation->shader.getInfoLog() : response.shader_log.c_str(),
                 compilation ? compilation->program.getInfoLog() : response.link_log.c_str());
    });
    response.succeeded = compilation->execute(request, response);
    response.shader_log = compilation->shader.getInfoLog();
    response.link_log = compilation->program.getInfoLog();
    // glslang's destructors also run inside `crash_scope`.
    compilation.reset();
    return response;
}

}  // namespace lampc::glslang_api
