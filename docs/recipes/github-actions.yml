name: build
on: [push, pull_request]

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      # Set the repository variable CUDAENV_URL to where you keep the tarball of `make dist`.
      - name: Get cudaenv
        env:
          CUDAENV_URL: ${{ vars.CUDAENV_URL }}
        run: |
          mkdir "$RUNNER_TEMP/cudaenv"
          curl -fsSL "$CUDAENV_URL" | tar -xz -C "$RUNNER_TEMP/cudaenv" --strip-components=1
          echo "$RUNNER_TEMP/cudaenv/bin" >>"$GITHUB_PATH"

      - uses: actions/cache@v4
        with:
          path: ~/.cudaenv
          key: cudaenv-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('.cuda-version*') }}

      # With the cache restored, this downloads nothing.
      - name: Select CUDA
        run: |
          cudaenv install
          cudaenv env --format github

      - name: Build
        run: make
