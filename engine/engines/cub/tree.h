/* A CCCL tree and all that its selectors answer. */
#ifndef ENGINE_ENGINES_CUB_TREE_H
#define ENGINE_ENGINES_CUB_TREE_H

#include "engine/engines/cub/entries.h"
#include "engine/engines/cub/questions.h"
#include "engine/engines/source.h"

/* Some selections wait for a newer compiler. */
typedef enum { NVCC_IN_USE, NVCC_NEWEST, NVCC_COUNT } Nvcc;

/* It holds from its SM up to that of the question's next answer. */
typedef struct {
    const char *question;
    uint32_t sm;
    const char *accumulator, *printed;
} TreeAnswer;

typedef struct {
    Opened opened;
    Cccl cccl;
    Text text;                             /* which the answers point into */
    List answers;                          /* of TreeAnswer, by question and SM */
    const char *refusals[PRIMITIVE_COUNT]; /* why a primitive that was asked about has no answers */
} CubTree;

/* The call forms for which a selector may answer otherwise. The plain one is first. */
typedef struct {
    CallForm form;
    Called called;
} AskedForm;

extern const AskedForm ASKED_FORMS[4];

bool tree_asks_form(const Problem *problem, const AskedForm *asked);

/* It starts a line of the output that has a primitive, a tab, and why its selector gave no answers. */
#define TREE_REFUSAL '!'

typedef struct {
    char text[96];
} QuestionText;

QuestionText tree_question(const Cccl *cccl, Nvcc nvcc, Problem problem, Called called);
Primitive tree_primitive_asked(const char *question);

/* asking.c: compiles and runs the programs that ask, or finds their output in the cache. The output answers for the
 * questions, and for every usual problem of their primitives. */
bool tree_ask(const Cccl *cccl, const Sources *sources, const List *questions, Text *output, Error *error);

/* The same, but a selector that does not answer gets a refusal, and is no failure. There may be no questions. */
bool tree_ask_what_answers(const Cccl *cccl, const Sources *sources, const List *questions, Text *output, Error *error);

/* Takes over that output. The tree is to be freed, even on failure. */
bool tree_read(CubTree *tree, const Cccl *cccl, Text *output, Error *error);
void tree_free(CubTree *tree);

/* The size only decides the offsets' width. CALLED_SCATTERED is for primitives whose lookahead has no lookback part. */
const TreeAnswer *tree_answer(const CubTree *tree, Nvcc nvcc, const Problem *problem, Called called, uint32_t sm);

bool tree_was_asked(const CubTree *tree, const Problem *problem);

/* The last SM for which that answer holds. */
uint32_t tree_last_sm(const CubTree *tree, const TreeAnswer *answer);

/* "CCCL 3.6.0 (h0123456789abcdef)" */
typedef struct {
    char text[96];
} TreeName;

TreeName tree_name(const Cccl *cccl);

#endif
