/*
 * decode FILE: decodes an xz file on one core and drops the result. It skips xz's own checksum,
 * as an install does. No install of that archive can take less.
 */
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 256 * 1024 };

static lzma_ret decode(FILE *file)
{
    static uint8_t input[BUFFER_SIZE];
    static uint8_t output[BUFFER_SIZE];
    lzma_stream xz = LZMA_STREAM_INIT;
    lzma_ret result = lzma_stream_decoder(&xz, UINT64_MAX, LZMA_CONCATENATED | LZMA_IGNORE_CHECK);
    while (result == LZMA_OK) {
        if (xz.avail_in == 0) {
            xz.next_in = input;
            xz.avail_in = fread(input, 1, sizeof input, file);
        }
        xz.next_out = output;
        xz.avail_out = sizeof output;
        result = lzma_code(&xz, xz.avail_in ? LZMA_RUN : LZMA_FINISH);
    }
    lzma_end(&xz);
    return result;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts(lzma_version_string()) < 0;
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    lzma_ret result = decode(file);
    return fclose(file) == 0 && result == LZMA_STREAM_END ? EXIT_SUCCESS : EXIT_FAILURE;
}
