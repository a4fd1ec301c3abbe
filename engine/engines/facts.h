/* What a source's compiler, and a run of its host code without a GPU, show of some calls. */
#ifndef ENGINE_ENGINES_FACTS_H
#define ENGINE_ENGINES_FACTS_H

#include "engine/compile/plan.h"
#include "util/text.h"

/* A source's algorithms come in families, of which the first are our primitives. A set of them is a bit for each. */
enum { MOST_FAMILIES = 32, PRIMITIVE_FAMILIES = (1U << PRIMITIVE_COUNT) - 1, MOST_SURVEYED_SMS = 32 };

/* One call of a source's public interface. */
typedef struct {
    uint32_t family;
    uint32_t variant; /* which call, in a family that is no primitive */
    Plan plan;        /* in such a family, only its type and its width of offsets count */
    uint32_t sms;     /* a bit for each of the survey's SMs whose machine code is wanted */
    char name[128];   /* no two calls share one */
} Specimen;

typedef struct {
    ShortText name; /* without namespaces or template arguments */
    uint64_t hash;  /* of its instructions, constants, attributes and shared memory's size */
    uint32_t code_bytes, shared_bytes, registers, spill_bytes, stack_bytes;
    uint32_t most_threads; /* that it was compiled for; 0 for any number */
    uint32_t target;       /* the SM that it was compiled for */
    uint64_t cubin;        /* the hash of the file that holds it */
} MachineCode;

typedef enum {
    FACT_KERNEL,   /* the call can launch `code` on that SM; the text is its symbol */
    FACT_POLICY,   /* the text is what the call says that it selects there */
    FACT_LAUNCHES, /* what it does there with n items. "; " parts the steps, and a kernel's name stands in [ ] */
    FACT_MISFIT,   /* how a kernel or a launch there is not what the policy describes */
    FACT_LACK,     /* why nothing is known of the call */
    FACT_CUBIN     /* only in the cache: the text is the file `code.cubin` */
} FactKind;

typedef struct {
    FactKind kind;
    uint32_t specimen, sm;
    uint64_t n;
    bool is_broken; /* of a lack: the compiler refused the call */
    MachineCode code;
    size_t text_bytes; /* that follow, before a NUL and padding */
} Fact;

static inline const char *fact_text(const Fact *fact) {
    return (const char *)(fact + 1);
}

static inline size_t fact_padding(const Fact *fact) {
    return _Alignof(Fact) - fact->text_bytes % _Alignof(Fact);
}

/* A Text holds them one after another. These two are for a loop, and give NULL at its end. */
static inline const Fact *facts_first(const Text *facts) {
    return facts->length > 0 ? (const Fact *)(const void *)facts->bytes : NULL;
}

static inline const Fact *facts_next(const Text *facts, const Fact *fact) {
    const char *const next = fact_text(fact) + fact->text_bytes + fact_padding(fact);
    return next < facts->bytes + facts->length ? (const Fact *)(const void *)next : NULL;
}

static inline void facts_add_bytes(Text *facts, Fact fact, const void *bytes, size_t length) {
    fact.text_bytes = length;
    text_add(facts, &fact, sizeof fact);
    text_add(facts, bytes, length);
    text_add(facts, (const char[_Alignof(Fact)]){0}, fact_padding(&fact));
}

static inline void facts_add(Text *facts, Fact fact, const char *text) {
    facts_add_bytes(facts, fact, text, strlen(text));
}

static inline ShortText cubin_file_name(uint64_t cubin) {
    return short_printf("%016llx.cubin", (unsigned long long)cubin);
}

#endif
