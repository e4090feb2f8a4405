#include "select/env.h"

const struct variable_info variables[VAR_COUNT] = {
    [VAR_PATH] = { "PATH", ':' },
    [VAR_CUDA_HOME] = { .name = "CUDA_HOME" },
    [VAR_CUDA_PATH] = { .name = "CUDA_PATH" },
    [VAR_CUDACXX] = { .name = "CUDACXX" },
    [VAR_CUDA_ROOT] = { .name = "CUDA_ROOT" },
    [VAR_CUDA_TOOLKIT_ROOT] = { .name = "CUDA_TOOLKIT_ROOT" },
    [VAR_CUDA_TOOLKIT_ROOT_DIR] = { .name = "CUDA_TOOLKIT_ROOT_DIR" },
    [VAR_CUDATOOLKIT_ROOT] = { .name = "CUDAToolkit_ROOT" },
    [VAR_CUDA_BIN_PATH] = { .name = "CUDA_BIN_PATH" },
    [VAR_CUDA_NVCC_EXECUTABLE] = { .name = "CUDA_NVCC_EXECUTABLE" },
    [VAR_CUDNN_ROOT] = { .name = "CUDNN_ROOT" },
    [VAR_CUDNN_HOME] = { .name = "CUDNN_HOME" },
    [VAR_NCCL_ROOT] = { .name = "NCCL_ROOT" },
    [VAR_NCCL_HOME] = { .name = "NCCL_HOME" },
    [VAR_CUTENSOR_ROOT] = { .name = "CUTENSOR_ROOT" },
    [VAR_CUTENSOR_PATH] = { .name = "CUTENSOR_PATH" },
    [VAR_CUSPARSELT_ROOT] = { .name = "CUSPARSELT_ROOT" },
    [VAR_CUSPARSELT_PATH] = { .name = "CUSPARSELT_PATH" },
    [VAR_CUDSS_ROOT] = { .name = "CUDSS_ROOT" },
    [VAR_CUDSS_DIR] = { .name = "CUDSS_DIR" },
    [VAR_CPATH] = { "CPATH", ':' },
    [VAR_C_INCLUDE_PATH] = { "C_INCLUDE_PATH", ':' },
    [VAR_CPLUS_INCLUDE_PATH] = { "CPLUS_INCLUDE_PATH", ':' },
    [VAR_LIBRARY_PATH] = { "LIBRARY_PATH", ':' },
    [VAR_PKG_CONFIG_PATH] = { "PKG_CONFIG_PATH", ':' },
    [VAR_CMAKE_PREFIX_PATH] = { "CMAKE_PREFIX_PATH", ':' },
    [VAR_CUDAHOSTCXX] = { .name = "CUDAHOSTCXX" },
    [VAR_NVCC_CCBIN] = { .name = "NVCC_CCBIN" },
    [VAR_CC] = { .name = "CC" },
    [VAR_CXX] = { .name = "CXX" },
    [VAR_HOST_BIN] = { .name = "CUDAENV_HOST_BIN" },
    [VAR_TORCH_CUDA_ARCH_LIST] = { .name = "TORCH_CUDA_ARCH_LIST" },
    [VAR_CUDAARCHS] = { .name = "CUDAARCHS" },
    [VAR_RUN_PATH] = { .name = "CUDAENV_RUN_PATH" },
    [VAR_COMPILER_PATH] = { "COMPILER_PATH", ':' },
    [VAR_NVCC_APPEND_FLAGS] = { "NVCC_APPEND_FLAGS", ' ' },
    [VAR_LD_LIBRARY_PATH] = { "LD_LIBRARY_PATH", ':' },
    [VAR_XLA_FLAGS] = { "XLA_FLAGS", ' ' },
    [VAR_PIN] = { .name = "CUDAENV_PIN" },
    [VAR_FAULT] = { .name = "CUDAENV_FAULT" },
    [VAR_DEPTH] = { .name = "CUDAENV_DEPTH" },
    [VAR_VERSION] = { .name = "CUDAENV_VERSION" },
    [VAR_UNDO] = { .name = "CUDAENV_UNDO" },
};

enum variable variable_named(const char *name, size_t length)
{
    EACH_VARIABLE (variable) {
        const char *known = variables[variable].name;
        if (*known == *name && strncmp(known, name, length) == 0 && !known[length])
            return variable;
    }
    return VAR_NONE;
}

static enum variable variable_of(const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    return equals ? variable_named(assignment, (size_t)(equals - assignment)) : VAR_NONE;
}

void env_load(struct env *env)
{
    *env = (struct env){ 0 };
    for (char **assignment = environ; *assignment; assignment++) {
        enum variable variable = variable_of(*assignment);
        if (variable != VAR_NONE && !env->value[variable])
            env->value[variable] = strchr(*assignment, '=') + 1;
    }
}

const char *const *env_export(const struct env *env)
{
    struct strlist all = { 0 };
    for (char **assignment = environ; *assignment; assignment++)
        if (variable_of(*assignment) == VAR_NONE)
            strlist_push(&all, *assignment);
    EACH_VARIABLE (variable)
        if (env->value[variable])
            strlist_push(&all, str_concat(variables[variable].name, "=", env->value[variable]));
    strlist_push(&all, NULL);
    return all.items;
}

const char *env_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

struct strlist variable_split(enum variable variable, const char *value)
{
    if (variables[variable].separator)
        return str_split(value, variables[variable].separator);
    struct strlist single = { 0 };
    if (value)
        strlist_push(&single, value);
    return single;
}

const char *variable_join(enum variable variable, const struct strlist *elements)
{
    const char separator[] = { variables[variable].separator, '\0' };
    return elements->count == 1 ? elements->items[0] : strlist_join(elements, separator);
}
