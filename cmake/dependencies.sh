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

# Prints the toolkit's folder. If CUDA_HOME is set, no other place is tried.
find_cuda() {
    local places=(/usr/local/cuda /opt/cuda) place
    [ -z "${CUDA_HOME:-}" ] || places=("$CUDA_HOME")
    for place in "${places[@]}"; do
        has_cuda_headers "$place" && echo "$place" && return
    done
    return 1
}

# Unpacks NVIDIA's own NVRTC, CUPTI and header packages into a folder, once, and prints where they are.
fetch_cuda() {
    if ! has_cuda_headers "$1/nvidia/cu13"; then
        python3 -m pip --version >/dev/null 2>&1 || needed+=(python3-pip ca-certificates)
        install_needed
        echo "There is no CUDA toolkit: fetching NVIDIA's NVRTC, CUPTI and headers into $1" >&2
        rm -rf "$1.part"
        python3 -m pip install --quiet --disable-pip-version-check --no-deps --only-binary=:all: --target "$1.part" \
            nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-cupti==13.0.85 nvidia-cuda-runtime==13.0.96 \
            nvidia-cuda-crt==13.0.88 >&2 || exit 3
        rm -rf "$1"
        mv "$1.part" "$1"
    fi
    echo "$1/nvidia/cu13"
}
