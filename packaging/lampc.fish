complete -c lampc -s h -l help -d 'Print help'
complete -c lampc -n __fish_use_subcommand -l version -d 'Print the version'
complete -c lampc -n __fish_use_subcommand -f -a build -d 'Validate, compile, reflect, and write headers'
complete -c lampc -n __fish_use_subcommand -f -a check -d 'Report the same diagnostics as build, and write no outputs'
complete -c lampc -n __fish_use_subcommand -f -a reflect -d 'Print buffer layouts'
complete -c lampc -n __fish_use_subcommand -f -a header -d 'Print a header for programs, lights and scenes'
complete -c lampc -n __fish_use_subcommand -f -a preview -d 'Render a material, light or scene to a PNG'
complete -c lampc -n __fish_use_subcommand -f -a explain -d 'Explain a diagnostic code'
complete -c lampc -n __fish_use_subcommand -f -a init -d 'Create a starter project'

function __lampc_option --argument-names commands
    complete -c lampc -n "__fish_seen_subcommand_from $commands" $argv[2..-1]
end

function __lampc_targets
    printf '%s\n' spirv glsl essl essl100 hlsl msl wgsl
end

set -l shared 'build check reflect header preview'
__lampc_option $shared -s t -l targets -x -a '(__fish_complete_list , __lampc_targets)' -d 'The output languages'
__lampc_option $shared -s D -x -d 'Define a macro'
__lampc_option $shared -s I -x -a '(__fish_complete_directories)' -d 'Add an include directory'
__lampc_option $shared -s j -x -d 'Number of threads'
__lampc_option $shared -s g -d 'Add source text and line numbers to the SPIR-V'
__lampc_option $shared -s O -x -a '0 1' -d 'Optimizer level'
__lampc_option $shared -l root -x -a '(__fish_complete_directories)' -d 'The directory that output paths are relative to'
__lampc_option $shared -l max-count -x -d 'The maximum number of lights in a scene or a LightBuffer'
__lampc_option $shared -l builtins -x -a '(__fish_complete_directories)' -d 'The builtins directory of Defold'
__lampc_option $shared -l fx-profile -x -a 'opengl dx11' -d 'The MonoGame macros to predefine in .fx files'
__lampc_option $shared -l strict -d 'Treat warnings as errors'
__lampc_option $shared -l diagnostics -x -a 'text msvc json sarif github' -d 'The format of diagnostics'
__lampc_option $shared -l cache -x -a '(__fish_complete_directories)' -d 'The cache directory'
__lampc_option $shared -l cache-size -x -d 'The size limit of the cache in MiB'
__lampc_option $shared -l no-cache -d 'Neither read nor write a cache'
__lampc_option $shared -s v -l verbose -d 'Print what is rebuilt, and why'

__lampc_option 'build header preview' -s o -l output -r -d 'The output path'
__lampc_option 'build check' -l fxc -r -d 'Also compile HLSL with FXC'
__lampc_option 'build check' -l dxc -r -d 'Also compile HLSL with DXC'
__lampc_option 'build check' -l metal -r -d 'Also compile MSL'
__lampc_option 'build check' -l embed -d 'Also generate headers that contain the shaders, scenes and lights'
__lampc_option build -l watch -d 'Rebuild whenever an input changes'
__lampc_option build -l depfile -r -d 'Write a Make rule that depends on every input'
__lampc_option build -l depfile-target -r -d 'The target of the depfile rule'
__lampc_option check -l fix -d 'Write clamped values back to the input files'
__lampc_option check -l diff -d 'Show the fixes without applying them'
__lampc_option reflect -l json -d 'Print the reflection JSON'
__lampc_option reflect -l against -r -d 'Fail if the layout differs from this reflection'
__lampc_option header -l lang -x -a 'c ts cs rust' -d 'The language of the header'
__lampc_option preview -l scene -r -d 'The scene or light that illuminates the material'
__lampc_option preview -l pass -x -d 'The technique or pass of an effect'
__lampc_option preview -l size -x -d 'Width and height in pixels'
__lampc_option explain -f -a '(lampc explain 2>/dev/null | string replace -r "^\s*(\S+)\s+" \'$1\t\')'
