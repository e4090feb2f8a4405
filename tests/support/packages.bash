# Installed Python packages and LibTorch, as far as cudaenv reads them. The files have the shapes
# of the real ones, which tests/real/frameworks.bats reads.

# given_python PREFIX: makes it the active virtualenv, and sets SITE.
given_python() {
    export VIRTUAL_ENV=$1
    SITE=$1/lib/python3.11/site-packages
    mkdir -p "$SITE"
    echo 'include-system-site-packages = false' >"$1/pyvenv.cfg"
}

# given_text FILE LINE...
given_text() {
    mkdir -p "${1%/*}" && printf '%s\n' "${@:2}" >"$1"
}

# given_wheel NAME-VERSION...
given_wheel() {
    local wheel
    for wheel; do
        mkdir -p "$SITE/$wheel.dist-info"
        [[ $wheel != nvidia_* ]] || mkdir -p "$SITE/nvidia/${wheel%-*}/lib"
    done
}

# given_torch VERSION [CUDA]
given_torch() {
    local cuda=None
    [[ -z ${2-} ]] || cuda="'$2'"
    given_text "$SITE/torch/version.py" "__all__ = ['__version__', 'debug', 'cuda', 'hip']" \
        "__version__ = '$1'" "cuda: Optional[str] = $cuda"
    given_wheel "torch-$1"
}

# given_tensorflow VERSION CUDA CUDNN
given_tensorflow() {
    given_text "$SITE/tensorflow/python/platform/build_info.py" \
        "build_info = collections.OrderedDict([('cuda_compute_capabilities', ['sm_80']), ('cuda_version', '$2'), ('cudnn_version', '$3'), ('is_cuda_build', True)])"
    given_wheel "tensorflow-$1"
}

# given_libtorch FOLDER BUILD_VERSION
given_libtorch() {
    given_text "$1/build-version" "$2"
    given_text "$1/lib/libtorch_cuda.so"
    given_text "$1/lib/libcudart-9335f6a2.so.12"
}
