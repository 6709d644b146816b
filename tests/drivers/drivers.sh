# shellcheck shell=bash
# The part of ./dev that runs the tests on other Vulkan drivers, on Dawn, and on other platforms.
# shellcheck disable=SC2154 # root, build, jobs and build_packages are the script's own
drivers="$build/drivers"
all_drivers=(swiftshader lavapipe25 radv dawn windows aarch64)

# private_apt ARGS: apt-get with package lists of its own, which needs no root and changes nothing.
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$drivers/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$drivers/apt/lists" -o Dir::Cache="$drivers/apt" \
    -o APT::Sandbox::User="$(id -un)" "$@" >&2
}

# mirror_of SUITE: where this machine gets that suite of Debian from, if it does.
mirror_of() {
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $1" | sed -n 1p
}

# Prints the name of this machine's release, and fails unless that is Debian 12 or 13.
debian_release() {
  local release
  release="$(. /etc/os-release 2>/dev/null && echo "${VERSION_CODENAME:-}")" || true
  if [[ "$release" != bookworm && "$release" != trixie ]]; then
    echo "dev: the drivers come from the packages of Debian 12 or 13, and this is neither." >&2
    return 1
  fi
  echo "$release"
}

# use_suites SUITE...: gives private_apt the packages of these suites, and of no others.
use_suites() {
  local release suite mirror
  release="$(debian_release)"
  rm -rf "$drivers/apt"
  mkdir -p "$drivers/apt/lists/partial"
  for suite in "$@"; do
    # The release's own mirror has every suite but the security updates.
    if [[ "$suite" == *-security ]]; then mirror="$suite"; else mirror="$release"; fi
    mirror="$(mirror_of "$mirror")"
    [[ -z "$mirror" ]] ||
      echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$drivers/apt/sources.list"
  private_apt update
}

download_packages() { (cd "$drivers/apt" && private_apt download "$@"); }

# unpack_downloads FOLDER: makes build/drivers/FOLDER, which exists only once it is complete.
unpack_downloads() {
  local package
  for package in "$drivers"/apt/*.deb; do dpkg-deb --extract "$package" "$drivers/apt/root"; done
  mv "$drivers/apt/root" "$drivers/$1"
  rm -rf "$drivers/apt"
}

# Unpacks SwiftShader, and Mesa 25 with its drm-shim, into build/drivers/root.
install_drivers() {
  [[ ! -d "$drivers/root" ]] || return 0
  local release mesa=trixie
  release="$(debian_release)"
  [[ "$release" == trixie ]] || mesa="$release-backports"
  echo "dev: unpacking SwiftShader and Mesa 25 into build/drivers" >&2
  use_suites "$release" "$release-security" "$release-backports"
  download_packages chromium-common {mesa-vulkan-drivers,mesa-drm-shim,libdrm2,libdrm-amdgpu1}/"$mesa"
  unpack_downloads root
}

# Unpacks Dawn into build/drivers/dawn. Only sid has it, so it comes with sid's C and C++ libraries.
install_dawn() {
  [[ ! -d "$drivers/dawn" ]] || return 0
  echo "dev: unpacking Dawn into build/drivers" >&2
  use_suites sid
  download_packages libwebgpu-dawn-dev/sid libwebgpu-dawn0/sid {libc6,libgcc-s1,libstdc++6}/sid
  # The name of Abseil's package changes with each of its versions.
  download_packages "$(dpkg-deb --field "$drivers"/apt/libwebgpu-dawn0_*.deb Depends |
    grep -o 'libabsl[0-9a-z]*')/sid"
  unpack_downloads dawn
}

# on_driver NAME COMMAND...: runs the command with that driver as Vulkan's only one.
on_driver() (
  install_drivers
  local name="$1" library mesa
  mesa="$drivers/root/usr/lib/$(uname -m)-linux-gnu"
  case "$name" in
    swiftshader) library="$drivers/root/usr/lib/chromium/libvk_swiftshader.so" ;;
    lavapipe25) library="$mesa/libvulkan_lvp.so" ;;
    radv) library="$mesa/libvulkan_radeon.so" ;;
    *)
      echo "dev: there is no driver '$name'; there are swiftshader, lavapipe25 and radv." >&2
      exit 2
      ;;
  esac
  local manifest="$drivers/$name.json"
  printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "./%s", "api_version": "1.3.0"}}' \
    "${library#"$drivers/"}" >"$manifest"
  export VK_DRIVER_FILES="$manifest" VK_ICD_FILENAMES="$manifest"
  export MESA_SHADER_CACHE_DIR="$drivers/cache" XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-$drivers}"
  export LD_LIBRARY_PATH="$mesa:$build/env/lib"
  [[ ! -d "$build/env" ]] || export VK_LAYER_PATH="$build/env/share/vulkan/explicit_layer.d"
  # The shim stands in for the kernel's driver, and for a Radeon RX 6800.
  [[ "$name" != radv ]] ||
    export LD_PRELOAD="$mesa/libamdgpu_noop_drm_shim.so" AMDGPU_GPU_ID=navi21 FERRY_NO_PIXELS=1
  exec "${@:2}"
)

# run_tests_of NAME FOLDER CTEST...: runs the tests of a build folder, but for those that
# left_out.txt lists for NAME. It then counts the reasons for which tests skipped themselves.
run_tests_of() {
  local name="$1" folder="$2" target test why patterns="" programs="" status=0
  while read -r target test why; do
    [[ "$target" == "$name" ]] || continue
    echo "dev: left out on $name: $test, since $why"
    if [[ "$test" == *.* ]]; then patterns+="$test:"; else programs+="$test|"; fi
  done <"$root/tests/drivers/left_out.txt"
  GTEST_FILTER="-$patterns" "${@:3}" --test-dir "$folder" --exclude-regex "^(${programs%|})$" \
    --parallel "$jobs" --output-on-failure --no-tests=error || status=$?
  tr -d '\r' <"$folder/Testing/Temporary/LastTest.log" |
    sed -n "/: Skipped$/{n;s/^/skipped on $name: /p}" | sort | uniq -c
  return "$status"
}

# cross_build FOLDER TOOLCHAIN [CMAKE ARGS]: builds tests/cross in build/FOLDER.
cross_build() {
  cmake -S "$root/tests/cross" -B "$build/$1" -G Ninja --log-level=WARNING \
    --toolchain "$root/cmake/$2.cmake" -DFERRY_WARNINGS_AS_ERRORS=ON "${@:3}" >/dev/null &&
    cmake --build "$build/$1" --parallel "$jobs"
}

# tests_in FOLDER: a regular expression for the names of all the tests of that build folder.
tests_in() {
  echo "^($(ctest --test-dir "$1" --show-only | sed -nE 's/^ *Test +#[0-9]+: ([^ ]+).*/\1/p' |
    paste -sd '|'))\$"
}

test_on_windows() (
  install_packages googletest g++-mingw-w64-x86-64-posix wine wine64
  export WINEPREFIX="$build/windows-tests/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  trap 'wineserver --wait' EXIT
  cross_build windows-tests mingw-w64 -DFERRY_CROSS_TESTS=ON -DCMAKE_CROSSCOMPILING_EMULATOR=wine ||
    return
  # A Windows program can't run this machine's shader tools, so a native run of the same tests leaves
  # it their results.
  export FERRY_SHADER_CACHE="$build/windows-tests/shaders" FERRY_KEEP_VERDICTS=1
  ctest --test-dir "$build" --tests-regex "$(tests_in "$build/windows-tests")" --parallel "$jobs" --quiet
  wineboot --init 2>/dev/null && run_tests_of windows "$build/windows-tests" ctest
)

test_on_aarch64() {
  install_packages googletest g++-aarch64-linux-gnu qemu-user
  cross_build aarch64-tests aarch64-linux -DFERRY_CROSS_TESTS=ON &&
    run_tests_of aarch64 "$build/aarch64-tests" ctest
}

# build_on_dawn TARGET...: builds them in build/dawn. The programs name sid's loader and libraries,
# so they start as any other does.
build_on_dawn() {
  local libraries loader link
  libraries="$drivers/dawn/usr/lib/$(uname -m)-linux-gnu"
  loader="$(echo "$libraries"/ld-linux*.so.*)"
  link="\"-Wl,--dynamic-linker=$loader,-rpath=$libraries,--disable-new-dtags,--allow-shlib-undefined\""
  # Dawn exports its SPIRV-Tools, and would otherwise call the older one in the ferry program.
  link+=" -Wl,--exclude-libs,libSPIRV-Tools.a:libSPIRV-Tools-opt.a"
  cmake -S "$root" -B "$build/dawn" -G Ninja --log-level=WARNING -DFERRY_WARNINGS_AS_ERRORS=ON \
    -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DCMAKE_EXE_LINKER_FLAGS="$link" \
    -DFERRY_VIEWER=OFF -DFERRY_INSTALL=OFF -DFERRY_WEBGPU_HEADERS="$drivers/dawn/usr/include" \
    -DFERRY_WGPU_LIBRARY="$libraries/libwebgpu_dawn.so" >/dev/null &&
    cmake --build "$build/dawn" --parallel "$jobs" --target "$@"
}

# Runs the WebGPU tests on a core device and in compatibility mode. Dawn
# refuses the lavapipe of Debian 12, so it is given that of Mesa 25.
test_on_dawn() {
  local tests=(webgpu webgpu_recorder c_webgpu) status=0
  build_on_dawn "${tests[@]/%/_test}" || return
  local run=(on_driver lavapipe25 ctest --tests-regex "^($(IFS='|' && echo "${tests[*]}"))\$")
  FERRY_COMPATIBILITY_MODE='' run_tests_of dawn "$build/dawn" "${run[@]}" || status=$?
  echo "dev: testing on dawn, in compatibility mode"
  FERRY_COMPATIBILITY_MODE=1 run_tests_of dawn-compatibility "$build/dawn" "${run[@]}" || status=$?
  return "$status"
}

# test_drivers [NAME...]: tries each of them, and fails if any failed.
test_drivers() {
  local name failed=()
  (($#)) || set -- "${all_drivers[@]}"
  for name in "$@"; do
    [[ " ${all_drivers[*]} " != *" $name "* ]] || continue
    echo "dev: there is no driver '$name'; there are ${all_drivers[*]}." >&2
    exit 2
  done
  # Dawn has a build of its own, and needs only the packages.
  if [[ "$*" == dawn ]]; then install_packages "${build_packages[@]}"; else build_targets all; fi
  [[ ! "$*" =~ swiftshader|lavapipe25|radv|dawn ]] || install_drivers
  [[ ! "$*" =~ dawn ]] || install_dawn
  # More seeds would try ferry's logic, which is the same everywhere.
  export FERRY_SEEDS="${FERRY_SEEDS:-6}"
  for name in "$@"; do
    echo "dev: testing on $name"
    case "$name" in
      dawn | windows | aarch64) "test_on_$name" ;;
      *) run_tests_of "$name" "$build" on_driver "$name" ctest --label-regex '^device$' -C "$name" ;;
    esac || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || echo "dev: tests failed on ${failed[*]}" >&2
  return "${#failed[@]}"
}
