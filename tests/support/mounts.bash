# Other contents for system folders, seen by one command only.

# try_with_mounts [FROM OVER]... -- COMMAND...: `try`, with each FROM in the place of its OVER for
# that command alone. Skips the test where there are no mount namespaces.
try_with_mounts() {
    unshare --map-root-user --mount true 2>/dev/null || skip "needs a mount namespace"
    [[ $TEST_BUILD != /opt/* && $TEST_BUILD != /usr/local/* ]] || skip "the build would be hidden"
    # shellcheck disable=SC2016 # for the inner shell
    try unshare --map-root-user --mount sh -ec \
        'while [ "$1" != -- ]; do mount --bind "$1" "$2"; shift 2; done; shift; exec "$@"' sh "$@"
}
