#!/usr/bin/env bash
# Installs the npm and Debian packages that `npm test` needs. It does nothing when they are all there.
# Any arguments are further Debian packages.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
  chromium # WebGL2, and the SwiftShader driver that WebGPU and Vulkan run on
  libegl1 libegl-mesa0 libgl1-mesa-dri libgles2 # llvmpipe, for dual-source blending on WebGL2
  glslang-tools spirv-tools # validators
  gcc libc6-dev libvulkan-dev # the Vulkan host
  libgl-dev # the headers that OpenGL enum values are checked against
  libosmesa6 khronos-api # llvmpipe as OpenGL 2.1, and gl.xml, which unfixed/gl is compared with
  emscripten make # the C programs, and clang for the example that has no Emscripten
  "$@"
)

missing=()
for package in "${packages[@]}"; do
  dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    missing+=("$package")
done

if ((${#missing[@]} > 0)); then
  echo "Installing Debian packages: ${missing[*]}" >&2
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
fi

if ! npm ls --depth=0 --silent >/dev/null 2>&1; then
  echo "Installing npm packages" >&2
  npm ci --include=dev --ignore-scripts >&2
fi
