# Toolkits as NVIDIA's installer leaves them, for the tests of `link`.

# lay_out_as_installer FOLDER RELEASE: rearranges merged archives.
lay_out_as_installer() {
    local target=targets/${HOSTTYPE/aarch64/sbsa}-linux
    mkdir -p "$1/$target" "$1"/extras/CUPTI/{include,lib64}
    mv "$1/include" "$1/lib" "$1/$target"
    ln -s "$target/include" "$1/include"
    ln -s "$target/lib" "$1/lib64"
    touch "$1"/extras/CUPTI/{include/cupti.h,lib64/libcupti.so}
    install /dev/null "$1/bin/cuda-uninstaller"
    printf '{"cuda": {"name": "CUDA SDK", "version": "%s"}}\n' "$2" >"$1/version.json"
}

# Prints what a write, a chmod or a new hard link below the folder would change.
history_of() {
    find "$1" -printf '%p %s %T@ %C@\n' | sort
}

# given_real_origin FOLDER RELEASE: that release's real compiler, as NVIDIA packed it.
given_real_origin() {
    local archive
    mkdir -p "$1"
    cudaenv mirror "$1.archives" "$2" --profile compiler 2>/dev/null || return
    for archive in "$1".archives/cuda/redist/*/*/*.tar.xz; do
        tar -xf "$archive" -C "$1" --strip-components=1 || return
    done
    lay_out_as_installer "$1" "$2"
}
