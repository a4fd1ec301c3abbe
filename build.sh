#!/usr/bin/env bash
# Builds build/scanscope and the library, first installing whatever is missing on Debian or Ubuntu.
#   ./build.sh               build
#   ./build.sh run [ARGS]    build, then run it
#   ./build.sh test [ARGS]   build, then run the tests; ARGS go to ctest
#   ./build.sh quick [ARGS]  the same in build-debug/, with no optimisation across files and only the quick tests
#   ./build.sh coverage      run the tests in build-coverage/, and count the host's lines that they reach
#   ./build.sh package       build, then make a .deb and a tarball in build/
#   ./build.sh package portable [x86_64 | aarch64]   make a tarball there for glibc 2.28, with NVRTC and CUPTI in it
# BUILD_DIR names another build folder, and CMAKE_FLAGS adds to CMake's command line.
set -euo pipefail

root=$(cd "$(dirname "$0")" && pwd)
build=${BUILD_DIR:-$root/build}
# shellcheck source=cmake/dependencies.sh
source "$root/cmake/dependencies.sh"

action=${1:-build}
case $action in
quick)
    export CFLAGS="-Og ${CFLAGS:-}" CMAKE_FLAGS="-DCMAKE_BUILD_TYPE=Debug ${CMAKE_FLAGS:-}"
    BUILD_DIR=${BUILD_DIR:-$root/build-debug} exec "$0" test --label-regex quick "${@:2}"
    ;;
coverage)
    export BUILD_DIR=${BUILD_DIR:-$root/build-coverage} CFLAGS="-Og --coverage ${CFLAGS:-}"
    export CMAKE_FLAGS="-DCMAKE_BUILD_TYPE=Debug ${CMAKE_FLAGS:-}"
    need_command gcovr gcovr
    install_needed
    [ ! -d "$BUILD_DIR" ] || find "$BUILD_DIR" -name '*.gcda' -delete
    # The counting code writes files under `ulimit -f` and calls exit, which these two tests forbid.
    "$0" test --exclude-regex 'test_mishaps|test_calls' "${@:2}" || status=$?
    # Threads race on the counts, so one can come out negative.
    gcovr --root "$root" --filter "$root/(util|tuning|engine|tui)/" --gcov-ignore-parse-errors --sort-uncovered \
        --print-summary "$BUILD_DIR"
    exit "${status:-0}"
    ;;
package)
    [ "${2:-}" != portable ] || exec "$root/packaging/portable.sh" "${@:3}"
    [ $# -eq 1 ] || { echo "usage: ./build.sh package [portable [x86_64 | aarch64]]" >&2 && exit 2; }
    ;;
build | run | test) shift $(($# > 0)) ;;
*) echo "usage: ./build.sh [run | test | quick | coverage | package] [ARGS]" >&2 && exit 2 ;;
esac

need_command cc build-essential
need_command make build-essential
need_command cmake cmake
need_header stdio.h build-essential
need_header curses.h libncurses-dev
need_header csv.h libcsv-dev
need_header jansson.h libjansson-dev
need_header zlib.h zlib1g-dev
need_header cmocka.h libcmocka-dev
if [ "$action" = test ]; then
    need_command tmux tmux
    need_command pgrep procps
    need_command python3 python3
elif [ "$action" = package ]; then
    need_command dpkg-shlibdeps dpkg-dev
    need_command file file
fi
install_needed
cuda=$(find_cuda || fetch_cuda "$root/.deps")

# shellcheck disable=SC2086
cmake -S "$root" -B "$build" -DSCANSCOPE_CUDA_ROOT="$cuda" -U CUDA_INCLUDE -U CUPTI_INCLUDE --log-level=WARNING ${CMAKE_FLAGS:-} >&2
if [ "$action" = test ]; then
    cmake --build "$build" --parallel "$(nproc)" >&2
    cd "$build"
    if [ $# = 0 ] && [ -z "${SCANSCOPE_TEST_LONG+set}" ]; then
        echo "The tests labelled long are left out; SCANSCOPE_TEST_LONG=1 adds them." >&2
        set -- --label-exclude long
    fi
    exec ctest --output-on-failure --parallel "$(nproc)" "$@"
fi
cmake --build "$build" --parallel "$(nproc)" --target products >&2
if [ "$action" = run ]; then
    exec "$build/scanscope" "$@"
elif [ "$action" = package ]; then
    cd "$build"
    exec cpack
fi
