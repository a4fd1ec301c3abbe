// A problem as C++ types. Each primitive's header has a struct that takes one:
//
//   run(call, after, before...)   calls CUB. `before` and `after` are the scratch arguments and the stream, or nothing
//                                 and an environment that holds them all.
//   Accumulator                   what CUB combines in, or void
//   Selector                      with SS_SELECTORS: what that call asks for its policy, from CCCL 3.4
//   Hub, Agent                    with SS_HUBS: the same for older trees
//   as_tuning(policy)             only where a tuning must return another type than the Selector does
//
// The last four follow CUB's private interface, so they are compiled only where they are needed.
#pragma once

#include <cub/version.cuh>
#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "cub_calls/call.h"
#include "cub_calls/cursor.h"
#include "cub_calls/operators.h"
#include "cub_calls/tuple.h"

#define SS_SELECTORS (SS_ASKS && CUB_VERSION >= 300400)
#define SS_HUBS (SS_ASKS && CUB_VERSION < 300400)

namespace adapter {

// An input that is not an array, which rules out CUB's lookahead.
template <class T> struct Scattered {
    using value_type = T;
    using reference = T;
    using pointer = T *;
    using difference_type = ptrdiff_t;
    using iterator_category = cuda::std::random_access_iterator_tag;
};

enum class Form { plain, in_place, computed_flags, flagged_if, distinct_outputs, iterators };

// SCATTERED, IN_PLACE and DISTINCT only make a selector answer for that form.
enum Option : uint32_t {
    INCLUSIVE = 1,
    HAS_INIT = 2,
    STABLE = 4,
    SCATTERED = 8,
    FLAGGED = 16,
    OWN_START = 32,
    IN_PLACE = 64,
    DISTINCT = 128
};

// Left alone, CUB joins 2-byte floats in their own type. A typed operator and InitialT make it use f32, as our kernels
// do.
template <class ItemT, class KeyT, class LengthT, class OffsetT, class OpT, uint32_t Flags, class ResultT = ItemT,
          class InitialT = ResultT>
struct Problem {
    using Item = ItemT;
    using Key = KeyT;
    using Length = LengthT;
    using Offset = OffsetT;
    using Op = OpT; // or the predicate
    using Result = ResultT;
    using Initial = InitialT;
    using Input = cuda::std::conditional_t<(Flags & SCATTERED) != 0, Scattered<Item>, Item *>;
    static constexpr Form form = Form::plain;
    static constexpr bool flagged = (Flags & FLAGGED) != 0;
    static constexpr bool inclusive = (Flags & INCLUSIVE) != 0;
    static constexpr bool has_init = (Flags & HAS_INIT) != 0;
    static constexpr bool own_start = (Flags & OWN_START) != 0;
    static constexpr bool in_place = (Flags & IN_PLACE) != 0;
    static constexpr bool distinct = (Flags & DISTINCT) != 0;
    static constexpr bool stable = (Flags & STABLE) != 0;
};

// A primitive's call, of a problem that derives from its own. The engine's forms.c writes those.
template <class Call, template <class> class Changed> struct Recast;
template <template <class> class Primitive, class P, template <class> class Changed>
struct Recast<Primitive<P>, Changed> {
    using Type = Primitive<Changed<P>>;
};

// Any number but 0 is true in C++. This one has no bit in its lowest byte, and would spoil a sum of flags.
constexpr int32_t WIDE_TRUE = 0x100;

template <class T> T *at(uint64_t address) {
    return reinterpret_cast<T *>(address);
}

template <class P, class T> auto input(const SsCubCall &call, uint32_t array) {
    return cuda::std::conditional_t<P::form == Form::iterators, Cursor<T, T>, T *>{at<T>(call.arrays[array])};
}

template <class P, class T> auto output(const SsCubCall &call, uint32_t array) {
    return cuda::std::conditional_t<P::form == Form::iterators, Cursor<T, T &>, T *>{at<T>(call.arrays[array])};
}

template <class P> typename P::Initial initial_value(const SsCubCall &call) {
    if constexpr (P::own_start) {
        return P::Op::start();
    } else {
        typename P::Result given;
        memcpy(static_cast<void *>(&given), call.init, sizeof given);
        return given;
    }
}

#if SS_ASKS
template <class P> using Combined = cuda::std::__accumulator_t<typename P::Op, typename P::Item, typename P::Initial>;
#endif

} // namespace adapter
