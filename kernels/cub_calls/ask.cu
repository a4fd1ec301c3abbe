// Prints what a CCCL tree selects. It runs on the host alone; the engine's tree.c writes settings.h, names.h and
// questions.h. For each question there is a line wherever the answer changes, from the oldest SM up:
//
//   question <TAB> SM <TAB> accumulator <TAB> the policy, as CUB prints it
#ifndef __CUDA_ARCH__

#if SS_NEWEST_NVCC
#include <cuda/std/version>
#undef __cccl_ptx_isa
#define __cccl_ptx_isa 9999ULL
#undef _CCCL_CUDACC_BELOW
#define _CCCL_CUDACC_BELOW(...) 0
#endif

#include "settings.h"

#include <iostream>

namespace adapter {

template <class T> constexpr const char *type_name = "other";
template <> constexpr const char *type_name<void> = "";
#include "names.h"

struct Question {
    const char *text, *accumulator;
};

inline std::ostream &begin_line(Question question, int32_t sm) {
    return std::cout << question.text << '\t' << sm << '\t' << question.accumulator << '\t';
}

#if SS_SELECTORS

template <class Selector> void answer(Question question) {
    const auto at = [](int32_t sm) { return Selector{}(cuda::compute_capability{sm / 10, sm % 10}); };
    for (int32_t sm = SS_OLDEST_SM; sm <= SS_NEWEST_SM; ++sm) {
        if (sm == SS_OLDEST_SM || !(at(sm) == at(sm - 1))) {
            begin_line(question, sm) << at(sm) << '\n';
        }
    }
}

template <class Call> void ask(const char *text) {
    answer<typename Call::Selector>({text, type_name<typename Call::Accumulator>});
}

#else
#include "cub_calls/hubs.h"
#endif

void ask_all() {
#include "questions.h"
}

} // namespace adapter

int main() {
    adapter::ask_all();
}

#endif
