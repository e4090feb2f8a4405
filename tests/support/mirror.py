"""A small mirror in NVIDIA's layout, with archives of a few hundred bytes.

    mirror.py DIR        writes the standard mirror: TOOLKITS and CUDNN on PLATFORMS

A test makes an odd mirror from the same parts:

    components = toolkit("12.4.1")                     # {component: {path: entry}}
    components["cuda_nvcc"]["bin/extra"] = Program("echo hi")
    publish(folder, "cuda", "12.4.1", components)

An entry is text or bytes (a plain file), a Program, a ReadOnly or a Link. In place of its
entries, a component may be the bytes of a finished archive.
"""

import hashlib
import io
import json
import sys
import tarfile
from collections import namedtuple
from pathlib import Path, PurePosixPath

Program = namedtuple("Program", "script")
ReadOnly = namedtuple("ReadOnly", "text")
Link = namedtuple("Link", "target")

# Each platform's folder below targets/.
PLATFORMS = {
    "linux-x86_64": "x86_64-linux",
    "linux-sbsa": "sbsa-linux",
    "linux-aarch64": "aarch64-linux",
}
TOOLKITS = ["11.8.0", "12.1.1", "12.4.0", "12.4.1", "12.9.1", "12.10.0", "13.0.2", "13.3.0"]
CUDNN = {"8.9.7": [11, 12], "9.1.0": [11, 12], "9.12.0": [12, 13]}

# The newest GCC that toolkits accept, from each release on.
GCC_CEILINGS = {(0, 0): 8, (11, 0): 9, (11, 1): 10, (11, 4): 11, (12, 0): 12, (12, 4): 13,
                (12, 8): 14, (13, 0): 15}

TOOL = """\
case ${1-} in
--version | -V)
    echo '@NAME@: NVIDIA (R) @TITLE@'
    echo 'Copyright (c) 2005-2024 NVIDIA Corporation'
    echo 'Built on Thu_Mar_28_02:18:24_PDT_2024'
    echo 'Cuda compilation tools, release @SERIES@, V@RELEASE@'
    echo 'Build cuda_@SERIES@.r@SERIES@/compiler.34097967_0'
    ;;
--dump)
    shift
    printf 'argv0=%s\\n' "$0"
    for word; do printf 'arg=%s\\n' "$word"; done
    exec /usr/bin/env
    ;;
--exit) exit "$2" ;;
*)
    while [ $# -gt 1 ]; do
        if [ "$1" = -o ]; then
            printf '#!/bin/sh\\necho built by @RELEASE@\\n' >"$2" && /bin/chmod +x "$2" || exit
        fi
        shift
    done
    ;;
esac
"""

NVCC_PROFILE = """
TOP              = $(_HERE_)/..

NVVMIR_LIBRARY_DIR = $(TOP)/$(_NVVM_BRANCH_)/libdevice

LD_LIBRARY_PATH += $(TOP)/lib:
PATH            += $(TOP)/$(_NVVM_BRANCH_)/bin:$(_HERE_):

INCLUDES        +=  "-I$(TOP)/$(_TARGET_DIR_)/include" $(_SPACE_)

LIBRARIES        =+ $(_SPACE_) "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)"
"""


def numbers(release):
    return tuple(int(part) for part in release.split("."))


def series(release):
    return ".".join(release.split(".")[:2])


def tool(name, release, title="Cuda tool"):
    """Answers --version, `--dump ARGS` and `--exit N`; otherwise it makes the file after -o."""
    fields = {"NAME": name, "TITLE": title, "SERIES": series(release), "RELEASE": release}
    script = TOOL
    for field, value in fields.items():
        script = script.replace(f"@{field}@", value)
    return {f"bin/{name}": Program(script)}


def library(name, release):
    """A shared library with its chain of links, its static twin and its header."""
    soname = f"lib{name}.so.{numbers(release)[0]}"
    real = f"lib{name}.so.{release}"
    return {
        f"lib/{real}": f"{name} {release}\n",
        f"lib/{soname}": Link(real),
        f"lib/lib{name}.so": Link(soname),
        f"lib/lib{name}_static.a": "!<arch>\n",
        f"include/{name}.h": f"/* {name} {release} */\n",
    }


def pkg_config(name, release, platform):
    target = "${cudaroot}/targets/" + PLATFORMS[platform]
    return {
        f"pkg-config/{name}-{series(release)}.pc":
            f"cudaroot=/usr/local/cuda-{series(release)}\n"
            f"libdir={target}/lib\nincludedir={target}/include\n\n"
            f"Name: {name}\nDescription: {name}\nVersion: {series(release)}\n"
            f"Libs: -L${{libdir}} -l{name}\nCflags: -I${{includedir}}\n"
    }


def host_config(release):
    ceiling = max(gcc for since, gcc in GCC_CEILINGS.items() if since <= numbers(release))
    return (f"#if defined(__GNUC__)\n\n#if __GNUC__ > {ceiling}\n\n"
            f"#error -- unsupported GNU version! gcc versions later than {ceiling} are not "
            f"supported!\n\n#endif /* __GNUC__ > {ceiling} */\n\n#endif /* __GNUC__ */\n")


def compiler_components(release, platform):
    major, minor = numbers(release)[:2]
    nvcc = {
        **tool("nvcc", release, "Cuda compiler driver"),
        **tool("ptxas", release, "Ptx optimizing assembler"),
        "bin/nvcc.profile": ReadOnly(NVCC_PROFILE),
        "bin/crt/link.stub": "/* stub */\n",
    }
    cudart = {
        **library("cudart", release),
        **pkg_config("cudart", release, platform),
        "include/cuda.h": f"#define CUDA_VERSION {major * 1000 + minor * 10}\n",
        "include/cuda_runtime.h": '#include "cuda_runtime_api.h"\n',
        "include/cuda_runtime_api.h": f"#define CUDART_VERSION {major * 1000 + minor * 10}\n",
        "lib/libcudadevrt.a": "!<arch>\n",
        "lib/stubs/libcuda.so": "stub\n",
    }
    thrust = "include/cccl/thrust" if major >= 13 else "include/thrust"
    components = {
        "cuda_nvcc": nvcc,
        "cuda_cudart": cudart,
        "cccl" if (major, minor) >= (13, 3) else "cuda_cccl": {
            f"{thrust}/version.h": f"/* thrust {release} */\n",
            "include/nv/target": "/* target */\n",
        },
    }
    own_components_from_13 = [
        ("cuda_crt", nvcc, {
            "include/crt/host_config.h": host_config(release),
            "include/crt/math_functions.h": "/* math */\n",
        }),
        ("libnvvm", nvcc, {
            "nvvm/bin/cicc": Program("exit 0\n"),
            "nvvm/lib64/libnvvm.so": "nvvm\n",
            "nvvm/libdevice/libdevice.10.bc": b"BC\xc0\xde",
        }),
        ("libnvptxcompiler", nvcc, {"lib/libnvptxcompiler_static.a": "!<arch>\n"}),
        ("cuda_culibos", cudart, {"lib/libculibos.a": "!<arch>\n"}),
    ]
    for name, earlier_home, entries in own_components_from_13:
        if major >= 13:
            components[name] = entries
        else:
            earlier_home.update(entries)
    return components


def toolkit(release, platform="linux-x86_64"):
    """The compiler's components, some of the default and full profiles, and a driver."""
    components = {
        **compiler_components(release, platform),
        "libcublas": {
            **library("cublas", release),
            **pkg_config("cublas", release, platform),
            "include/cublas_v2.h": '#include "cublas.h"\n',
            "lib/stubs/libcublas.so": "stub\n",
        },
        "libcufft": library("cufft", release),
        "cuda_nvrtc": library("nvrtc", release),
        "cuda_cuobjdump": tool("cuobjdump", release),
        "cuda_gdb": tool("cuda-gdb", release),
        "cuda_sanitizer_api": tool("compute-sanitizer", release),
        "nvidia_driver": {**tool("nvidia-smi", release), "lib/libcuda.so.550.54": "driver\n"},
    }
    if numbers(release) < (12,):
        components["cuda_memcheck"] = tool("cuda-memcheck", release)
    return components


def cudnn(release, cuda_major):
    macros = zip(["MAJOR", "MINOR", "PATCHLEVEL"], numbers(release))
    return {
        **library("cudnn", release),
        "include/cudnn.h": f'/* for CUDA {cuda_major} */\n#include "cudnn_version.h"\n',
        "include/cudnn_version.h": "".join(f"#define CUDNN_{k} {v}\n" for k, v in macros),
    }


def add_entry(tar, name, entry):
    member = tarfile.TarInfo(name)
    content = b""
    if isinstance(entry, Link):
        member.type, member.linkname = tarfile.SYMTYPE, entry.target
    elif isinstance(entry, Program):
        member.mode, content = 0o755, b"#!/bin/sh\n" + entry.script.encode()
    elif isinstance(entry, ReadOnly):
        member.mode, content = 0o444, entry.text.encode()
    else:
        content = entry.encode() if isinstance(entry, str) else entry
    member.size = len(content)
    tar.addfile(member, io.BytesIO(content))


def archive(top, entries):
    """The bytes of a .tar.xz with the entries below the folder `top`. Always the same bytes."""
    folders = {str(folder) for path in entries for folder in PurePosixPath(top, path).parents}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=0, format=tarfile.GNU_FORMAT) as tar:
        for folder in sorted(folders - {"."}):
            member = tarfile.TarInfo(folder)
            member.type, member.mode = tarfile.DIRTYPE, 0o755
            tar.addfile(member)
        for path, entry in sorted(entries.items()):
            add_entry(tar, f"{top}/{path}", entry)
    return packed.getvalue()


def write_archive(redist, component, platform, version, content):
    """Writes one archive and returns its leaf of the manifest."""
    top = f"{component}-{platform}-{version}-archive"
    if not isinstance(content, bytes):
        content = archive(top, {"LICENSE": ReadOnly(f"Licence of {component}\n"), **content})
    path = f"{component}/{platform}/{top}.tar.xz"
    (redist / path).parent.mkdir(parents=True, exist_ok=True)
    (redist / path).write_bytes(content)
    return {
        "relative_path": path,
        "sha256": hashlib.sha256(content).hexdigest(),
        "md5": hashlib.md5(content).hexdigest(),
        "size": str(len(content)),
    }


def write_index(redist):
    names = sorted(path.name for path in redist.iterdir() if path.name != "index.html")
    rows = "".join(f"<li><a href='{name}'>{name}</a></li>\n" for name in names)
    (redist / "index.html").write_text(f"<!doctype html>\n<ul>\n{rows}</ul>\n")


def publish(folder, product, release, components, platform="linux-x86_64", cuda_major=None):
    """Adds archives to a release, for one platform and variant, and lists it in the index."""
    redist = Path(folder, product, "redist")
    path = redist / f"redistrib_{release}.json"
    manifest = {"release_date": "2024-04-03", "release_label": release, "release_product": product}
    if path.exists():
        manifest = json.loads(path.read_text())
    for name, content in components.items():
        component = manifest.setdefault(name, {
            "name": name.replace("_", " "),
            "license": "CUDA Toolkit" if product == "cuda" else product,
            "license_path": f"{name}/LICENSE.txt",
            "version": release,
        })
        if cuda_major is None:
            component[platform] = write_archive(redist, name, platform, release, content)
            continue
        leaf = write_archive(redist, name, platform, f"{release}_cuda{cuda_major}", content)
        component.setdefault(platform, {})[f"cuda{cuda_major}"] = leaf
        component["cuda_variant"] = sorted({*component.get("cuda_variant", []), str(cuda_major)})
    path.write_text(json.dumps(manifest, indent=4) + "\n")
    write_index(redist)


def publish_standard(folder):
    for platform in PLATFORMS:
        for release in TOOLKITS:
            # From CUDA 13 on, Jetson takes the archives for Arm servers.
            if platform != "linux-aarch64" or numbers(release) < (13,):
                publish(folder, "cuda", release, toolkit(release, platform), platform)
        for release, majors in CUDNN.items():
            for major in majors:
                publish(folder, "cudnn", release, {"cudnn": cudnn(release, major)}, platform, major)


if __name__ == "__main__":
    publish_standard(sys.argv[1])
