#!/bin/bash
#SBATCH --gpus=1
set -e

# `cudaenv shell`, `cudaenv exec` and `module load` set this, and it would outrank the pin.
unset CUDAENV_VERSION
eval "$(cudaenv env)"

make
srun ./train
