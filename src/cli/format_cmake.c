/* `env` as a CMake toolchain file, for an IDE that starts CMake with an environment of its own. */
#include "cli/format.h"
#include "cli/output.h"

static const char *quoted(const char *value)
{
    value = str_replace(str_replace(value, "\\", "\\\\"), "\"", "\\\"");
    value = str_replace(str_replace(value, "$", "\\$"), "@", "\\@");
    return str_concat("\"", str_replace(value, "\n", "\\n"), "\"");
}

/* CMake's own names for what the plan puts in the environment. */
static const struct {
    enum variable variable;
    const char *name;
    const char *type;
} cached[] = {
    { VAR_CUDACXX, "CMAKE_CUDA_COMPILER", "FILEPATH" },
    { VAR_CUDAHOSTCXX, "CMAKE_CUDA_HOST_COMPILER", "FILEPATH" },
    { VAR_CUDA_HOME, "CUDAToolkit_ROOT", "PATH" },
    { VAR_CUDA_HOME, "CUDA_TOOLKIT_ROOT_DIR", "PATH" },
    { VAR_CC, "CMAKE_C_COMPILER", "FILEPATH" },
    { VAR_CXX, "CMAKE_CXX_COMPILER", "FILEPATH" },
    { VAR_CUDAARCHS, "CMAKE_CUDA_ARCHITECTURES", "STRING" },
};

static void show_step(const struct step *step)
{
    const struct variable_info *variable = &variables[step->variable];
    if (!variable->separator)
        output_line("set(ENV{%s} %s)", variable->name, quoted(step->value));
    if (step->variable == VAR_CMAKE_PREFIX_PATH)
        output_line("list(APPEND CMAKE_PREFIX_PATH %s)", quoted(step->value));
    if (step->variable == VAR_RUN_PATH && *step->value)
        output_line("list(APPEND CMAKE_BUILD_RPATH %s)",
                    quoted(str_replace(step->value, ":", ";")));
    for (size_t i = 0; i < COUNT_OF(cached); i++)
        if (cached[i].variable == step->variable)
            output_line("set(%s %s CACHE %s \"\")", cached[i].name, quoted(step->value),
                        cached[i].type);
}

int format_cmake(const struct rendering *rendering, struct error *err)
{
    (void)err;
    output_line("# From `cudaenv env --format cmake`. Give it to CMake with --toolchain.");
    output_line("set(ENV{CUDAENV_VERSION} %s)", quoted(rendering->env.value[VAR_VERSION]));
    LIST_EACH (step, &rendering->plan)
        if (step->kind != STEP_OVERRIDE && step->variable != VAR_PIN)
            show_step(step);
    return 0;
}
