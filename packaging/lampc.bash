# shellcheck shell=bash

# Completes with the words of $1 that start with $2, prepending $3 to each.
_lampc_complete_words() { mapfile -t COMPREPLY < <(compgen -P "${3-}" -W "$1" -- "$2"); }

_lampc() {
    local current=$2 previous=$3 command=${COMP_WORDS[1]} options
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _lampc_complete_words "build check reflect header preview explain init --help --version" "$current"
        return
    fi
    # Bash splits `--option=value` into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    case $previous in
    -t | --targets) _lampc_complete_words "spirv glsl essl essl100 hlsl msl wgsl" "${current##*,}" "${current%"${current##*,}"}" ;;
    --diagnostics) _lampc_complete_words "text msvc json sarif github" "$current" ;;
    --lang) _lampc_complete_words "c ts cs rust" "$current" ;;
    --fx-profile) _lampc_complete_words "opengl dx11" "$current" ;;
    -O) _lampc_complete_words "0 1" "$current" ;;
    -D | -j | --max-count | --size | --pass | --cache-size) ;;
    -I | --root | --builtins | --cache) compopt -o dirnames ;;
    *)
        if [[ $current == -* ]]; then
            options="-t --targets -D -I -j -g -O --root --max-count --builtins --fx-profile --strict --diagnostics"
            options+=" --cache --cache-size --no-cache -v --verbose"
            case $command in
            build) options+=" -o --output --watch --embed --depfile --depfile-target --fxc --dxc --metal" ;;
            check) options+=" --embed --fix --diff --fxc --dxc --metal" ;;
            reflect) options+=" --json --against" ;;
            header) options+=" -o --output --lang" ;;
            preview) options+=" -o --output --scene --pass --size" ;;
            *) options="" ;;
            esac
            _lampc_complete_words "$options -h --help" "$current"
        elif [[ $command == explain ]]; then
            _lampc_complete_words "$("$1" explain 2>/dev/null | awk '{ print $1 }')" "$current"
        else
            compopt -o default
        fi
        ;;
    esac
}

complete -F _lampc lampc
