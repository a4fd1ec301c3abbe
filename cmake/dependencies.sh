# Finds and installs what the build needs. build.sh and .ci/run source it.
# shellcheck shell=bash

needed=()

need_command() {
    command -v "$1" >/dev/null || needed+=("$2")
}

need_header() {
    [ -e "/usr/include/$1" ] || [ -e "/usr/local/include/$1" ] || needed+=("$2")
}

install_needed() {
    [ ${#needed[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install the equivalents of these Debian packages, then try again: ${needed[*]}" >&2
        exit 3
    fi
    local as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    echo "Installing ${needed[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${needed[@]}" >&2
    needed=()
}

has_cuda_headers() {
    [ -e "$1/include/cuda.h" ] && [ -e "$1/include/nvrtc.h" ] &&
        { [ -e "$1/include/cupti_activity.h" ] || [ -e "$1/extras/CUPTI/include/cupti_activity.h" ]; }
}

# Prints the newest CUDA that the driver allows, as "13 5"; without a driver, or past what we can load, one of 13.
allowed_cuda() {
    local version
    version=$(python3 -c 'import ctypes, sys
version = ctypes.c_int()
ctypes.CDLL(sys.argv[1]).cuDriverGetVersion(ctypes.byref(version))
print(version.value // 1000, version.value % 1000 // 10)' "${SCANSCOPE_DRIVER:-libcuda.so.1}" 2>/dev/null ||
        nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: \([0-9]*\)\.\([0-9]*\).*/\1 \2/p') || true
    case $version in
    1[23]\ *) echo "$version" ;;
    1[4-9]\ *) echo 13 99 ;;
    *) echo 13 0 ;;
    esac
}

# Prints the folder of a toolkit that the driver allows. If CUDA_HOME is set, it is the only one tried.
find_cuda() {
    local place
    if [ -n "${CUDA_HOME:-}" ]; then
        has_cuda_headers "$CUDA_HOME" && echo "$CUDA_HOME"
        return
    fi
    for place in /usr/local/cuda /usr/local/cuda-12 /opt/cuda; do
        has_cuda_headers "$place" && grep -Eq "^#define CUDA_VERSION +(12|$(allowed_cuda | cut -d ' ' -f 1))" "$place/include/cuda.h" &&
            echo "$place" && return
    done
    return 1
}

# Unpacks NVIDIA's packages from PyPI into a folder, unless it exists: fetch_wheels FOLDER PACKAGE...
fetch_wheels() {
    local folder=$1
    shift
    [ ! -d "$folder" ] || return 0
    python3 -m pip --version >/dev/null 2>&1 || needed+=(python3-pip ca-certificates)
    install_needed
    rm -rf "$folder.part"
    python3 -m pip install --quiet --disable-pip-version-check --no-deps --only-binary=:all: --target "$folder.part" \
        "$@" >&2 || exit 3
    mv "$folder.part" "$folder"
}

# Fetches NVRTC, CUPTI and the headers into a folder, once, and prints where they are. They are the newest that the
# driver allows, since older ones do not know a newer GPU. Every driver of CUDA 12 can load 12.8, which knows sm_120.
# For another machine: fetch_cuda FOLDER MAJOR MINOR PIP_FLAGS...
fetch_cuda() {
    local major minor part
    read -r major minor <<<"${2:-$(allowed_cuda)} ${3:-}"
    [ "$major" = 13 ] || minor=$((minor > 8 ? minor : 8))
    local folder=$1/cuda$major.$minor versions=">=$major,<$major.$((minor + 1))"
    local root=$folder/nvidia/cu$major
    has_cuda_headers "$root" || echo "Fetching NVIDIA's NVRTC, CUPTI and headers for CUDA $major into $1" >&2
    if [ "$major" = 13 ]; then
        fetch_wheels "$folder" nvidia-cuda-{nvrtc,cupti,runtime,crt}"$versions" "${@:4}"
    elif ! has_cuda_headers "$root"; then # these packages each have a folder of their own
        fetch_wheels "$folder" nvidia-cuda-{nvrtc,cupti,runtime,nvcc}-cu12"$versions" "${@:4}"
        mkdir -p "$root"
        for part in nvcc runtime nvrtc cupti; do
            cp -rlf "$folder/nvidia/cuda_$part/." "$root"
        done
    fi
    echo "$root"
}
