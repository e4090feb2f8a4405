/*
 * The step between GCC and the linker that gives a program of CUDA libraries its RUNPATH.
 *
 * No variable does that alone: any -rpath cancels LD_RUN_PATH, and CMake and conda's GCC both
 * pass one; LDFLAGS would displace a Makefile's own. But GCC prefers a `real-ld` in COMPILER_PATH
 * to `ld`. Ours sees the whole link, and passes one that takes none of our libraries on unchanged.
 */
#pragma once

#include "store/finish.h"

/* Fills the draft's PLAN_LINKER. */
int linker_add(struct draft *draft, struct error *err);
