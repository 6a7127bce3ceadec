#compdef lampc

local -a commands shared build_options options
commands=(
    'build:validate, compile, reflect, and write headers'
    'check:report the same diagnostics as build, and write no outputs'
    'reflect:print buffer layouts'
    'header:print a header for programs, lights and scenes'
    'preview:render a material, light or scene to a PNG'
    'explain:explain a diagnostic code'
    'init:create a starter project'
)
shared=(
    '*'{-t+,--targets=}'[the output languages]:targets:_sequence compadd - spirv glsl essl essl100 hlsl msl wgsl'
    '*-D+[define a macro]:name[=value]: '
    '*-I+[add an include directory]:directory:_files -/'
    '-j+[number of threads]:count: '
    '-g[add source text and line numbers to the SPIR-V]'
    '-O+[optimizer level]:level:(0 1)'
    '--root=[the directory that output paths are relative to]:directory:_files -/'
    '--max-count=[the maximum number of lights in a scene or a LightBuffer]:count: '
    '--builtins=[the builtins directory of Defold]:directory:_files -/'
    '--fx-profile=[the MonoGame macros to predefine in .fx files]:profile:(opengl dx11)'
    '--strict[treat warnings as errors]'
    '--diagnostics=[the format of diagnostics]:format:(text msvc json sarif github)'
    '--cache=[the cache directory]:directory:_files -/'
    '--cache-size=[the size limit of the cache]:MiB: '
    '--no-cache[neither read nor write a cache]'
    {-v,--verbose}'[print what is rebuilt, and why]'
    '*:path:_files'
)
build_options=(
    '--embed[also generate headers that contain the shaders, scenes and lights]'
    '--fxc=[also compile HLSL with FXC]:command:_command_names'
    '--dxc=[also compile HLSL with DXC]:command:_command_names'
    '--metal=[also compile MSL]:command:_command_names'
)

if ((CURRENT == 2)); then
    _describe command commands || compadd -- --help --version
    return
fi

case $words[2] in
build)
    options=($shared $build_options
        {-o+,--output=}'[the output directory]:directory:_files -/'
        '--watch[rebuild whenever an input changes]'
        '--depfile=[write a Make rule that depends on every input]:file:_files'
        '--depfile-target=[the target of the depfile rule]:name:_files') ;;
check)
    options=($shared $build_options
        '--fix[write clamped values back to the input files]'
        '--diff[show the fixes without applying them]') ;;
reflect)
    options=($shared
        '--json[print the reflection JSON]'
        '--against=[fail if the layout differs from this reflection]:file:_files') ;;
header)
    options=($shared
        {-o+,--output=}'[write the header to a file]:file:_files'
        '--lang=[the language of the header]:language:(c ts cs rust)') ;;
preview)
    options=($shared
        {-o+,--output=}'[the output image]:file:_files'
        '--scene=[the scene or light that illuminates the material]:file:_files'
        '--pass=[the technique or pass of an effect]:name: '
        '--size=[width and height in pixels]:pixels: ') ;;
explain) options=(":code:($(${(Q)~words[1]} explain 2>/dev/null | awk '{ printf "%s ", $1 }'))") ;;
init) options=(':directory:_files -/') ;;
esac

shift words
((CURRENT--))
_arguments -s $options {-h,--help}'[print help]'
