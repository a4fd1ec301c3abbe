#include "engine/compile/operator_unit.h"

/* What makes the file mean here what it does in CUDA C++, whichever -std is given. glibc's isinf gives -1 for -inf, and
 * its signbit any number. kernels/operators/maths.h has the same ss_abs, which like C++'s abs takes no unsigned type.
 */
static const char PREAMBLE[] =
    "#define _DEFAULT_SOURCE 1\n"
    "#include <float.h>\n#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n"
    "long labs(long);\nlong long llabs(long long);\n"
    "#undef isinf\n#define isinf(x) (__builtin_isinf(x) != 0)\n"
    "#undef signbit\n#define signbit(x) (__builtin_signbit(x) != 0)\n"
    "static inline int ss_abs_32(int x) { return x < 0 ? -x : x; }\n"
    "static inline long ss_abs_64(long x) { return x < 0 ? -x : x; }\n"
    "static inline __int128_t ss_abs_128(__int128_t x) { return x < 0 ? -x : x; }\n"
    "#line 1 \"abs takes a signed integer or a float\"\n"
    "#define ss_abs(x) _Generic(+(x), int: ss_abs_32, long: ss_abs_64, long long: ss_abs_64, __int128_t: ss_abs_128, "
    "float: fabsf, double: fabs)(x)\n"
    "#line 1 \"scanscope\"\n";

static void put_item(Type item, Text *out) {
    const Parts parts = type_parts(item);
    text_put(out, parts.count > 1 ? "typedef struct {" : "typedef");
    for (uint32_t i = 0; i < parts.count; ++i) {
        text_printf(out, parts.count > 1 ? " %s %c;" : " %s", type_info(parts.types[i])->cpp, 'a' + i);
    }
    text_printf(out, "%s item;\n", parts.count > 1 ? " }" : "");
    text_put(out, "static void ss_store(void *to, item x) {\n    __builtin_memset(to, 0, sizeof x);\n");
    for (uint32_t i = 0; i < parts.count; ++i) {
        text_printf(out, "    __builtin_memcpy((char *)to + %u, (char *)&x + %u, %u);\n", parts.offsets[i],
                    parts.offsets[i], type_info(parts.types[i])->bytes);
    }
    text_put(out,
             "}\nstatic item ss_load(const void *from) { item x; __builtin_memcpy(&x, from, sizeof x); return x; }\n");
}

/* Each function is assigned to a pointer of the right type, on a line whose name tells the user what was expected. */
static void put_pointer(const char *name, const char *parameters, Text *out) {
    text_printf(out, "#line 1 \"" OPERATOR_UNIT_SIGNATURE "%s(%s)\"\nstatic item (*const ss_own_%s)(%s) = %s;\n", name,
                parameters, name, parameters, name);
}

void operator_unit_write(const OperatorFile *file, Type item, Text *out) {
    text_put(out, PREAMBLE);
    put_item(item, out);
    text_put(out, text_string(&file->plain));
    put_pointer("identity", "void", out);
    put_pointer("combine", "item earlier, item later", out);
    if (file->generates) {
        put_pointer("generate", "uint64_t random", out);
    }
    text_put(out, "#line 1 \"scanscope\"\n"
                  "void ss_identity(void *to) { ss_store(to, ss_own_identity()); }\n"
                  "void ss_combine(void *to, const void *a, const void *b) {\n"
                  "    ss_store(to, ss_own_combine(ss_load(a), ss_load(b)));\n}\n");
    if (file->generates) {
        text_put(out, "void ss_generate(void *to, uint64_t random) { ss_store(to, ss_own_generate(random)); }\n");
    }
}

void operator_unit_write_cuda(const OperatorFile *file, const char *item, const char *maths, Text *out) {
    text_printf(out, "namespace on_host {\nusing item = %s;\n%s\n%s}\n", item, maths, text_string(&file->plain));
    text_printf(out, "namespace on_device {\nusing item = %s;\n%s\n%s}\n", item, maths, text_string(&file->on_device));
}
