# Real micromamba, mamba and conda, for the tests in tests/real.
# shellcheck disable=SC2034 # test files read MICROMAMBA

# Sets MICROMAMBA, or skips the test.
need_micromamba() {
    MICROMAMBA=$(as_caller sh -c 'command -v micromamba') || skip "needs micromamba"
}

# given_conda PROGRAM: puts it on PATH, with the caller's way to the network. It trusts the
# system's authorities, which the certificates that mamba and conda bring along may lack.
given_conda() {
    local wrapper=$SANDBOX/conda/${1##*/}
    mkdir -p "$SANDBOX/conda"
    printf '#!/bin/bash\n%s\nas_caller env {CONDA,MAMBA}_SSL_VERIFY=%s %q "$@"\n' "$(declare -f as_caller)" \
        /etc/ssl/certs/ca-certificates.crt "$1" >"$wrapper"
    chmod +x "$wrapper"
    PATH=$SANDBOX/conda:$PATH
}
