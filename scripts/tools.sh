# shellcheck shell=bash
# Sourced by the other scripts: installs what they need and this machine lacks.

# install WHAT DEBIAN_PACKAGES FEDORA_PACKAGES ARCH_PACKAGES
install() {
    local what=$1 packages
    local -a as_root=() command
    if [[ $EUID -ne 0 ]]; then
        as_root=(sudo)
    fi
    if command -v apt-get >/dev/null; then
        packages=$2
        command=(env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends)
    elif command -v dnf >/dev/null; then
        packages=$3
        command=(dnf install -y)
    elif command -v pacman >/dev/null; then
        packages=$4
        command=(pacman -S --needed --noconfirm)
    else
        echo "There is no $what. Install one (Debian calls it: $2) and run this again." >&2
        return 1
    fi
    echo "There is no $what, so installing: $packages" >&2
    if command -v apt-get >/dev/null; then
        "${as_root[@]}" apt-get update -qq >&2
    fi
    local -a names
    read -ra names <<<"$packages"
    "${as_root[@]}" "${command[@]}" "${names[@]}" >&2
}

# need_program NAME DEBIAN_PACKAGES FEDORA_PACKAGES ARCH_PACKAGES
need_program() {
    command -v "$1" >/dev/null || install "$@"
}

# Metal and DX12 come with their systems. On Linux, Vulkan needs a driver.
# need_adapter CARGO_TARGETS, which are those that the caller needs, so that nothing is built twice.
need_adapter() {
    if [[ -t 2 ]]; then
        cargo build "$@"
    else
        echo "Building, which takes a few minutes the first time." >&2
        cargo build --quiet "$@"
    fi
    local program=${CARGO_TARGET_DIR:-target}/debug/shadeproof
    if [[ $(uname) == Linux ]] && ! "$program" adapters 2>/dev/null | grep -i vulkan >/dev/null; then
        install "Vulkan adapter" "mesa-vulkan-drivers libvulkan1" \
            "mesa-vulkan-drivers vulkan-loader" "vulkan-swrast vulkan-icd-loader"
    fi
}

# Distributions' lavapipe lacks ray tracing and mesh shaders, and their layer is older than it.
lavapipe_prefix() { realpath -m "${CARGO_TARGET_DIR:-target}/lavapipe"; }

need_validated_lavapipe() {
    local lavapipe
    lavapipe=$(lavapipe_prefix)
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba, which installs lavapipe 26 from conda-forge." >&2
        return 1
    fi
    [[ -f $lavapipe/lib/libVkLayer_khronos_validation.so ]] ||
        micromamba create --yes --quiet --prefix "$lavapipe" --override-channels \
            --channel conda-forge mesa-lavapipe=26.2 vulkan-validation-layers=1.4.341 spirv-tools=2026.4
}

# validated COMMAND runs it on that lavapipe alone, under the validation layer.
validated() {
    local lavapipe
    lavapipe=$(lavapipe_prefix)
    VK_ICD_FILENAMES=$(echo "$lavapipe"/share/vulkan/icd.d/lvp_icd.*.json) WGPU_BACKEND=vulkan \
        VK_LAYER_PATH=$lavapipe/share/vulkan/explicit_layer.d LD_LIBRARY_PATH=$lavapipe/lib \
        "$@" --validate
}

# The site has a folder of its own, since another Rust may build it.
web_folder() { mkdir -p "${CARGO_TARGET_DIR:-target}/web" && (cd "${CARGO_TARGET_DIR:-target}/web" && pwd); }

# need_wasm_rust PREFIX puts a Rust that builds for browsers on the PATH. Where rustup cannot add the
# target, that is conda-forge's, which is installed in the prefix.
need_wasm_rust() {
    local target=wasm32-unknown-unknown
    if [[ ! -d $1 ]]; then
        if [[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target; then
            return
        elif ! command -v micromamba >/dev/null; then
            echo "Rust has no standard library for $target. Install one and run this again." >&2
            return 1
        fi
        micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
            rust=1.96.0 rust-std-$target=1.96.0
    fi
    PATH=$1/bin:$PATH
}
