# From words to releases: the index, manifests and their cache, and the old releases.

load helper

requests() {
    cut -d' ' -f2 "$SERVER_LOG" | grep -v 'tar\.xz$' || true
}

@test "a prefix means the highest release, comparing parts as numbers" {
    given_installed 12.1 12.4 12 latest
    assert_exists "$ROOT"/versions/{12.1.1,12.4.1,12.10.0,13.3.0}
    refute_exists "$ROOT"/versions/{12.4.0,12.9.1}
}

@test "an exact release needs no index, and its manifest is fetched once" {
    start_server
    cudaenv install --dry-run 12.4.1
    cudaenv install 12.4.1
    assert_equal "$(requests)" /cuda/redist/redistrib_12.4.1.json
}

@test "an unknown version gets a suggestion and the releases that exist" {
    try cudaenv install 12.4.2
    assert_error 1 "there is no CUDA 12.4.2" "did you mean 12.4.1?" "12.4.0, 12.4.1"
    try cudaenv install 12.7
    assert_error 1 "12.1.1, 12.4.1, 12.9.1, 12.10.0"
    try cudaenv install 124
    assert_error 1 "did you mean 12.4?" "10.1.243" "13.3.0"
}

@test "one mirror is never served another's cached manifest" {
    start_server
    cudaenv install --dry-run 12.4.1
    mkdir "$SANDBOX/empty"
    start_server "$SANDBOX/empty"
    try cudaenv install --dry-run 12.4.1
    assert_error 1 "there is no CUDA 12.4.1"
}

@test "a 404, a login page and a cut manifest are not cached" {
    own_mirror
    local manifest=$MIRROR/cuda/redist/redistrib_12.4.1.json
    mv "$manifest" whole.json
    start_server

    try cudaenv install 12.4
    assert_error 1 "redistrib_12.4.1.json" 404
    echo '<!DOCTYPE html><html><form>Sign in</form></html>' >"$manifest"
    try cudaenv install 12.4
    assert_error 1 "web page"
    head -c 200 whole.json >"$manifest"
    try cudaenv install 12.4
    assert_error 1 "is not a valid manifest"

    mv whole.json "$manifest"
    given_installed 12.4
}

@test "a damaged copy in the cache is fetched again" {
    start_server
    cudaenv install --dry-run 12.4.1
    truncate -s 100 "$ROOT"/cache/manifests/*12.4.1.json
    given_installed 12.4.1
}

@test "a portal's page in place of the index is an error, not an empty list" {
    own_mirror
    echo '<html><h1>Accept the terms to go on</h1></html>' >"$MIRROR/cuda/redist/index.html"
    start_server
    try cudaenv install 11
    assert_error 1 "lists no release" "login page"
}

@test "a manifest whose path leaves its folder installs nothing" {
    own_mirror
    sed -i 's|"cuda_nvcc/linux-|"../../&|; s|/"cuda_nvcc|/cuda_nvcc|' \
        "$MIRROR/cuda/redist/redistrib_12.4.1.json"
    try cudaenv install 12.4
    assert_error 1 "cuda_nvcc" "not a plain path"
    refute_exists "$ROOT/versions/12.4.1"
}

@test "a manifest that lacks an essential component fails by its name" {
    own_mirror
    sed -i 's/"cccl":/"renamed_again":/' "$MIRROR/cuda/redist/redistrib_13.3.0.json"
    try cudaenv install 13.3
    assert_error 1 "lacks cuda_cccl or cccl"
}

@test "old releases are listed when the server cannot be reached" {
    start_server
    stop_server
    CUDAENV_RETRIES=0 try cudaenv install --list
    assert_success
    assert_output_has 10.1.243 11.4.1
    assert_stderr_has "only the old releases of CUDA are listed"
}

@test "a mirror's copy of an old release must have NVIDIA's hash" {
    own_mirror
    given_installed 11.8
    local folder=$MIRROR/redist/cudnn/v8.1.1
    mkdir -p "$folder" cuda/include
    touch cuda/include/cudnn.h
    tar czf "$folder/cudnn-11.2-linux-x64-v8.1.1.33.tgz" cuda
    cp "$folder"/cudnn-11.2-linux-{x64,aarch64sbsa}-v8.1.1.33.tgz
    try cudaenv install 11.8 cudnn=8.1
    assert_error 1 "SHA-256"
    refute_exists "$ROOT/versions/cudnn-8.1.1-cuda11"
}

@test "--from refuses an official name with other bytes until the user vouches for them" {
    [[ $HOSTTYPE == x86_64 ]] || skip "the file is for x86-64"
    local file=cudnn-10.1-linux-x64-v7.6.5.32.tgz
    mkdir -p cuda/include cuda/lib64
    touch cuda/include/cudnn.h cuda/lib64/libcudnn.so.7
    tar czf "$file" cuda

    try cudaenv install --from "$file"
    assert_error 1 "SHA-256" ".sha256"
    refute_exists "$ROOT/versions/cudnn-7.6.5-cuda10.1"

    sha256sum "$file" >"$file.sha256"
    given_installed "--from $file"
    assert_exists "$ROOT/versions/cudnn-7.6.5-cuda10.1/include/cudnn.h"
}

@test "--from shows the expected form of a name that it cannot read" {
    touch download.bin
    try cudaenv install --from download.bin
    assert_error 1 "download.bin" "cuda_10.1.243_418.87.00_linux.run"
}
