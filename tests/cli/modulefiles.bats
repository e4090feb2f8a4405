# Which files `modulefiles` writes and removes. tests/real/modules.bats loads them.

load helper

@test "each toolkit gets a module, and each add-on one for every toolkit that it fits" {
    given_installed 12.1 "12.4 cudnn=8.9" 13.0
    try cudaenv modulefiles modules
    assert_output \
        cuda/12.1.1 'cuda/12.1.1 cuda-libs/12.1.1' \
        'cuda/12.1.1 cudnn/8.9.7' 'cuda/12.1.1 cudnn/8.9.7 cudnn-libs/8.9.7' \
        cuda/12.4.1 'cuda/12.4.1 cuda-libs/12.4.1' \
        'cuda/12.4.1 cudnn/8.9.7' 'cuda/12.4.1 cudnn/8.9.7 cudnn-libs/8.9.7' \
        cuda/13.0.2 'cuda/13.0.2 cuda-libs/13.0.2'
    assert_stderr_has "module use $PWD/modules"
}

@test "the files do not depend on the folder or the shell that they were written from" {
    given_installed 11.8 "12.4 cudnn=8.9"
    cudaenv modulefiles "$HOME/modules"
    before=$(snapshot "$HOME/modules")
    pin . 12.4 cudnn=8.9 arch=8.0
    CC=clang CUDA_ROOT=/opt/cuda cudaenv exec -- cudaenv modulefiles "$HOME/modules/"
    assert_equal "$(snapshot "$HOME/modules")" "$before"
}

@test "the modules of what was removed go, and the site's own files stay" {
    given_installed 12.1 13.0
    mkdir -p modules/cuda
    printf '#%%Module\n' | tee modules/cuda/{10.2,13.0.2} >/dev/null
    ln -s 12.1.1 modules/cuda/default
    try cudaenv modulefiles modules
    assert_stderr_has 'cuda/13.0.2 was not written by cudaenv'
    before=$(snapshot modules)

    given_installed "11.8 cudnn=8.9"
    cudaenv modulefiles modules
    assert_exists modules/cuda/11.8.0
    cudaenv uninstall 11.8
    cudaenv modulefiles modules
    assert_equal "$(snapshot modules)" "$before"
    assert_equal "$(cat modules/cuda/{10.2,13.0.2})" $'#%Module\n#%Module'
    assert_equal "$(readlink modules/cuda/default)" 12.1.1
}

@test "a module that the site copied to a name of its own stays" {
    given_installed 12.4
    cudaenv modulefiles modules
    cp modules/cuda/12.4.1 modules/cuda/12.4-site
    echo 'setenv SITE 1' >>modules/cuda/12.4-site
    before=$(snapshot modules)
    cudaenv modulefiles modules
    assert_equal "$(snapshot modules)" "$before"
}

@test "a toolkit that two roots have gets one module" {
    CUDAENV_ROOT=$HOME/site given_installed 12.4
    given_installed 12.4
    CUDAENV_SHARED=$HOME/site try cudaenv modulefiles modules
    assert_output cuda/12.4.1 'cuda/12.4.1 cuda-libs/12.4.1'
}

@test "with nothing installed it says so and makes nothing" {
    try cudaenv modulefiles modules
    assert_success
    assert_stderr_has 'Nothing is installed'
    refute_exists modules
}

@test "a folder that cannot hold modules is refused" {
    given_installed 12.4
    try cudaenv modulefiles a:b
    assert_error 1 "cannot name $PWD/a:b"
    touch file
    try cudaenv modulefiles file
    assert_error 1 file 'Not a directory'
}

@test "a root whose name Lmod would run or change gets no modules" {
    given_installed 12.4
    for name in 'a"b' 'a\b' '$(touch ran)' é; do
        cp -a "$HOME/.cudaenv" "$name"
        CUDAENV_SHARED=$PWD/$name try cudaenv modulefiles modules
        assert_error 1 "cannot name $PWD/$name"
    done
    refute_exists modules
}
