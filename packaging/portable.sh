#!/usr/bin/env bash
# Makes a tarball that runs on glibc 2.28 and needs only the NVIDIA driver: ./build.sh package portable [ARCHITECTURE]
# It links with conda-forge's glibc 2.28 and with Debian's static libraries, and holds NVRTC and CUPTI for drivers of
# CUDA 13 and 12. It needs Debian 12 or Ubuntu 22.04, since later ones' archives ask for a newer glibc, and micromamba.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=cmake/dependencies.sh
source "$root/cmake/dependencies.sh"

arch=${1:-$(uname -m)}
case $#,$arch in
[01],x86_64) debian=amd64 conda=64 ;;
[01],aarch64) debian=arm64 conda=aarch64 ;;
*) echo "usage: ./build.sh package portable [x86_64 | aarch64]" >&2 && exit 2 ;;
esac
results=${BUILD_DIR:-$root/build} deps=$root/.deps/portable-$arch compiler=$arch-linux-gnu-gcc
build=$results/portable-$arch sysroot=$deps/glibc/$arch-conda-linux-gnu/sysroot archives=$deps/debian/usr/lib/$arch-linux-gnu

need_command cmake cmake
need_command make build-essential
foreign=()
if [ "$arch" = "$(uname -m)" ]; then
    need_command "$compiler" build-essential
else # the program that writes the man page runs under qemu
    need_command "$compiler" "gcc-${arch/_/-}-linux-gnu"
    need_command "qemu-$arch" qemu-user
    foreign=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$arch" "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-$arch;-L;$sysroot")
fi
install_needed

if [ ! -d "$sysroot" ]; then
    command -v micromamba >/dev/null || { echo "glibc 2.28 comes from conda-forge; install micromamba" >&2 && exit 3; }
    micromamba create --quiet --yes --prefix "$deps/glibc" --override-channels --channel conda-forge "sysroot_linux-$conda=2.28" >&2
fi
if [ ! -d "$deps/debian" ]; then
    work=$deps/apt
    rm -rf "$work" && mkdir -p "$work"/{lists/partial,debs,unpacked}
    apt=(apt-get -qq -o "APT::Architecture=$debian" -o "APT::Architectures=$debian" -o "Dir::State::Lists=$work/lists"
        -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    (cd "$work/debs" && "${apt[@]}" download lib{csv,jansson,ncurses}-dev zlib1g-dev)
    find "$work/debs" -name '*.deb' -exec dpkg-deb --extract {} "$work/unpacked" \;
    mv "$work/unpacked" "$deps/debian" && rm -rf "$work"
fi
platforms=(--platform=manylinux{2010,2014,_2_{25,27,28}}_"$arch")
cuda=$(fetch_cuda "$deps" 13 0 "${platforms[@]}")
cuda12=$(fetch_cuda "$deps" 12 9 "${platforms[@]}")

# A cross-compiler would find its own, newer glibc before the sysroot's.
headers="-nostdinc -isystem $("$compiler" -print-file-name=include) -isystem $sysroot/usr/include -isystem $deps/debian/usr/include"
# shellcheck disable=SC2086
cmake -S "$root" -B "$build" --log-level=WARNING "${foreign[@]}" -DCMAKE_C_COMPILER="$compiler" -DSCANSCOPE_TESTS=OFF \
    -DCMAKE_C_FLAGS="--sysroot=$sysroot -B$sysroot/usr/lib64 -L$sysroot/lib64 -L$sysroot/usr/lib64 $headers ${CFLAGS:-}" \
    -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined -DSCANSCOPE_CUDA_ROOT="$cuda" -DSCANSCOPE_PORTABLE_CUDA12="$cuda12" \
    -DCSV_LIBRARY="$archives/libcsv.a" -DJANSSON_LIBRARY="$archives/libjansson.a" -DZLIB_LIBRARY="$archives/libz.a" \
    -DCURSES_NCURSES_LIBRARY="$archives/libncursesw.a" -DCURSES_EXTRA_LIBRARY="$archives/libtinfo.a" \
    -DCURSES_INCLUDE_PATH="$deps/debian/usr/include" -DZLIB_INCLUDE_DIR="$deps/debian/usr/include" ${CMAKE_FLAGS:-} >&2
cmake --build "$build" --parallel "$(nproc)" --target products >&2
cd "$build"
cpack -G TGZ >&2
mv scanscope-*-portable.tar.gz "$results"
echo "$results"/scanscope-*-"$arch"-portable.tar.gz
