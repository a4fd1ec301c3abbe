// For tiles.c: prints whether CUB keeps a policy for a call, and the shared memory that it would take.
#include <iostream>

namespace adapter {

template <class Policy, class Item, class Flag, class Op, class Equal, cub::SelectImpl Way>
using Selecting = cub::detail::select::AgentSelectIf<Policy, Item *, Flag *, Item *, Op, Equal, int32_t,
                                                     cub::detail::select::streaming_context_t<int64_t, true>, Way>;

template <class Policy, class P, cub::SelectImpl Way>
using Keeping = Selecting<Policy, typename P::Item, cuda::std::conditional_t<P::flagged, uint8_t, cub::NullType>,
                          cuda::std::conditional_t<P::flagged, cub::NullType, Where>, cub::NullType, Way>;

template <class Policy, class Key, class Value, class Op, class Total>
using Reducing = cub::detail::reduce_by_key::AgentReduceByKey<Policy, Key *, Key *, Value *, Total *, int64_t *,
                                                              cuda::std::equal_to<>, Op, int32_t, Total, cub::NullType>;

template <class Policy, class P> Keeping<Policy, P, cub::SelectImpl::Select> *agent(select<P>);
template <class Policy, class P> Keeping<Policy, P, cub::SelectImpl::Partition> *agent(partition<P>);
template <class Policy, class P>
Selecting<Policy, typename P::Item, cub::NullType, cub::NullType, cuda::std::equal_to<>, cub::SelectImpl::Select> *
    agent(unique<P>);
template <class Policy, class P>
Reducing<Policy, typename P::Item, typename P::Length, sum, typename P::Length> *agent(rle<P>);
template <class Policy, class P>
Reducing<Policy, typename P::Key, typename P::Item, typename P::Op, typename reduce_by_key<P>::Accumulator> *
    agent(reduce_by_key<P>);

template <int32_t Threads, int32_t Items, cub::BlockLoadAlgorithm Load, cub::BlockScanAlgorithm Scan, class Call>
void print_fit(Call call) {
    using Policy = cub::detail::agent_select_if_policy<Threads, Items, Load, cub::LOAD_DEFAULT, Scan>;
    using Agent = cuda::std::remove_pointer_t<decltype(agent<Policy>(call))>;
    using Fallback = cuda::std::remove_pointer_t<decltype(agent<cub::detail::policy_wrapper_t<Policy, 64, 1>>(call))>;
    std::cout << !cub::detail::use_fallback_agent<Agent, Fallback>() << ", for " << sizeof(typename Agent::TempStorage)
              << " bytes\n";
}

} // namespace adapter
