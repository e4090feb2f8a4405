# `cudaenv lock`, and how installing and selecting obey the lock.

load helper

LOCK=.cuda-version.lock

locked() {
    sed -n 's/^release //p' "$LOCK" | paste -sd,
}

# Replaces nvcc 12.4.1 on a private mirror by other bytes, with a manifest that matches them.
republish_nvcc() {
    own_mirror
    support_python - "$MIRROR" <<'EOF'
import sys, mirror
for platform in mirror.PLATFORMS:
    nvcc = {**mirror.toolkit("12.4.1", platform)["cuda_nvcc"], "bin/extra": "other bytes"}
    mirror.publish(sys.argv[1], "cuda", "12.4.1", {"cuda_nvcc": nvcc}, platform)
EOF
}

@test "a lock has the exact releases and each archive's hash on every platform" {
    pin . 12.4 cudnn=8
    try cudaenv lock
    assert_success
    assert_output ""
    assert_equal "$(locked)" "cuda 12.4.1,cudnn 8.9.7"
    for platform in linux-x86_64 linux-sbsa linux-aarch64; do
        read -r gdb _ < <(sha256sum "$MIRROR/cuda/redist/cuda_gdb/$platform/"*-12.4.1-*)
        read -r cudnn _ < <(sha256sum "$MIRROR/cudnn/redist/cudnn/$platform/"*-8.9.7_cuda12-*)
        assert_contains "$(cat "$LOCK")" "archive cuda $platform cuda_gdb $gdb" \
            "archive cudnn $platform cudnn $cudnn"
    done
    refute_contains "$(cat "$LOCK")" nvidia_driver
    grep '^archive cuda ' "$LOCK" | LC_ALL=C sort -c
}

@test "the lock lies beside the nearest pin, whatever the shell has chosen" {
    pin . 12.4
    mkdir src
    (cd src && CUDAENV_VERSION=11.8 cudaenv lock)
    assert_equal "$(locked)" "cuda 12.4.1"
}

@test "a lock takes the installed release, and moves only on --update" {
    given_installed 12.4.0
    pin . 12.4
    cudaenv lock
    assert_equal "$(locked)" "cuda 12.4.0"

    given_installed 12.4.1
    CUDAENV_MIRROR=$SANDBOX/absent try cudaenv lock
    assert_success
    assert_equal "$(locked)" "cuda 12.4.0"
    assert_contains "$(cudaenv exec -- nvcc --version)" V12.4.0
    assert_contains "$("$ROOT/shims/nvcc" --version)" V12.4.0

    cudaenv lock --update
    assert_contains "$("$ROOT/shims/nvcc" --version)" V12.4.1
}

@test "a teammate gets the locked releases, not the highest" {
    pin . 12.4.0 cudnn=9.1
    cudaenv lock
    pin . 12 cudnn=9
    start_server
    cudaenv install --with cuda_gdb
    assert_exists "$ROOT"/versions/{12.4.0/bin/cuda-gdb,cudnn-9.1.0-cuda12}
    refute_contains "$(cat "$SERVER_LOG")" "redist/ "
}

@test "a higher release does not stand in for the locked one" {
    pin . 12.4.0
    cudaenv lock
    pin . 12.4
    given_installed 12.4.1
    run -127 --separate-stderr "$ROOT/shims/nvcc" --version
    assert_error 127 12.4.0 "cudaenv install"
}

@test "install refuses bytes that the lock does not list, before it downloads" {
    pin . 12.4
    cudaenv lock
    republish_nvcc
    start_server
    try cudaenv install
    assert_error 1 cuda_nvcc "$LOCK"
    refute_contains "$(cat "$SERVER_LOG")" .tar.xz
    refute_exists "$ROOT/versions/12.4.1"
}

@test "locking again never adopts new bytes without --update" {
    pin . 12.4
    cudaenv lock
    cp "$LOCK" before
    republish_nvcc
    cudaenv lock
    cmp "$LOCK" before
    cudaenv lock --update
    assert_equal "$(diff before "$LOCK" | grep -c '^>')" 3
}

@test "selection refuses a toolkit from other bytes, and the hint repairs it" {
    pin . 12.4
    cudaenv lock
    (republish_nvcc && cudaenv install 12.4.1)
    run -127 --separate-stderr "$ROOT/shims/nvcc" --version
    assert_error 127 "other bytes" "cudaenv install --force"
    cudaenv install --force
    assert_contains "$("$ROOT/shims/nvcc" --version)" V12.4.1
    refute_exists "$ROOT/versions/12.4.1/bin/extra"
}

@test "a lock that no longer fits the pin is an error until it is made again" {
    given_installed "11.8 cudnn=9" "12.4 cudnn=9"
    pin . 12.4 cudnn=9
    cudaenv lock
    pin . 11.8 cudnn=9
    for command in install prefix "mirror copy"; do
        read -ra words <<<"$command"
        try cudaenv "${words[@]}"
        assert_error 1 "no longer fits" "CUDA 11.8" "CUDA 12.4.1" "cudaenv lock"
    done
    cudaenv lock
    assert_equal "$(locked)" "cuda 11.8.0,cudnn 9.1.0"
    cudaenv prefix
}

@test "a new word in the pin adds its lines and changes no other" {
    pin . 12.4
    cudaenv lock
    cp "$LOCK" before
    pin . 12.4 cudnn=8.9
    cudaenv lock
    assert_equal "$(diff before "$LOCK" | grep -c '^<')" 0
    pin . 12.4
    cudaenv lock
    cmp "$LOCK" before
}

@test "a merge conflict in the lock stops the shim, and --update writes a new one" {
    given_installed 12.4
    pin . 12.4
    cudaenv lock
    sed -i '3i <<<<<<< HEAD' "$LOCK"
    run -127 --separate-stderr "$ROOT/shims/nvcc" --version
    assert_error 127 "line 3: a merge conflict" "cudaenv lock --update"
    cudaenv lock --update
    "$ROOT/shims/nvcc" --version
}

@test "a lock that cannot be read is an error, never ignored" {
    given_installed 12.4
    pin . 12.4
    ln -s absent "$LOCK"
    try cudaenv prefix
    assert_error 1 "$LOCK" "cudaenv lock --update"
    rm "$LOCK" && mkfifo "$LOCK"
    try cudaenv prefix
    assert_error 1 "not a regular file"
    rm "$LOCK" && truncate -s 1G "$LOCK"
    try cudaenv prefix
    assert_error 1 "limit of 1024 KiB"
}

@test "a failed lock leaves the old one" {
    pin . 12.4
    cudaenv lock
    cp "$LOCK" before
    pin . 13.0 cudnn=8.9
    try cudaenv lock
    assert_error 1 "there is no cuDNN 8.9 for CUDA 13.0"
    cmp "$LOCK" before
}

@test "only a pinned release can be locked" {
    try cudaenv lock
    assert_error 1 "no .cuda-version" "cudaenv local"
    pin . system
    try cudaenv lock
    assert_error 1 "'system'" "cannot be locked"
    refute_exists "$LOCK"
}

@test "an old release is locked from the table, with no server" {
    pin . 11.2 cudnn=8.1
    CUDAENV_MIRROR=$SANDBOX/absent cudaenv lock
    assert_equal "$(locked)" "cuda 11.2.2,cudnn 8.1.1"
    assert_equal "$(grep -c '^archive' "$LOCK")" 6
}

@test "a cached manifest that is older than the lock is fetched again" {
    own_mirror
    start_server
    pin . 12.4
    cudaenv lock
    support_python - "$MIRROR" <<'PY'
import sys, mirror
for platform in mirror.PLATFORMS:
    mirror.publish(sys.argv[1], "cuda", "12.4.1", {"libcufft": {"lib/new": "text"}}, platform)
PY
    CUDAENV_ROOT=$SANDBOX/teammate cudaenv lock --update
    cudaenv install
    assert_exists "$ROOT/versions/12.4.1/lib/new"
}
