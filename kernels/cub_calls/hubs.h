// ask.cu's answers from a tree up to CCCL 3.3, whose policies are types in a chain. They are printed as later trees
// print theirs.

struct Delay {
    const char *kind;
    uint32_t ns, l2_write_ns;
};

template <uint32_t L2> Delay delay_of(cub::detail::no_delay_constructor_t<L2> *) {
    return {"no_delay", 0, L2};
}

template <uint32_t Ns, uint32_t L2, uint32_t Grid>
Delay delay_of(cub::detail::reduce_by_key_delay_constructor_t<Ns, L2, Grid> *) {
    return {"__reduce_by_key", Ns, L2};
}

inline Delay delay_of(void *) { // a kernel that never looks back
    return {nullptr, 0, 0};
}

#define SS_DELAY(kind)                                                                                                 \
    template <uint32_t Ns, uint32_t L2> Delay delay_of(cub::detail::kind##_constructor_t<Ns, L2> *) {                  \
        return {#kind, Ns, L2};                                                                                        \
    }
SS_DELAY(fixed_delay)
SS_DELAY(exponential_backoff)
SS_DELAY(exponential_backoff_jitter)
SS_DELAY(exponential_backoff_jitter_window)
SS_DELAY(exponential_backon_jitter_window)
SS_DELAY(exponential_backon_jitter)
SS_DELAY(exponential_backon)

// Loads and stores number their ways alike.
constexpr const char *accesses[] = {"DIRECT",    "STRIPED",        "VECTORIZE",
                                    "TRANSPOSE", "WARP_TRANSPOSE", "WARP_TRANSPOSE_TIMESLICED"};
constexpr const char *modifiers[] = {"DEFAULT", "CA", "CG", "CS", "CV", "LDG", "VOLATILE"};
constexpr const char *block_scans[] = {"RAKING", "RAKING_MEMOIZE", "WARP_SCANS"};
static_assert(cub::BLOCK_LOAD_WARP_TRANSPOSE == 4 && cub::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED == 5 &&
                  cub::LOAD_LDG == 5 && cub::BLOCK_SCAN_WARP_SCANS == 2,
              "this tree numbers its enumerators in a way that scanscope does not know");

struct Link {
    int32_t sm, threads, items, load, modifier, store, time_slicing, block_scan;
    Delay delay;
};

template <class Agent> auto store_of(int32_t) -> decltype(int32_t(Agent::STORE_ALGORITHM)) {
    return Agent::STORE_ALGORITHM;
}

template <class Agent> int32_t store_of(...) {
    return -1;
}

template <class Agent> auto slicing_of(int32_t) -> decltype(int32_t(Agent::STORE_WARP_TIME_SLICING)) {
    return Agent::STORE_WARP_TIME_SLICING;
}

template <class Agent> int32_t slicing_of(...) {
    return -1;
}

inline void print(Question question, Link link) {
    begin_line(question, link.sm)
        << "Policy { .algorithm = lookback, .lookback = LookbackPolicy { .threads_per_block = " << link.threads
        << ", .items_per_thread = " << link.items << ", .load_algorithm = BLOCK_LOAD_" << accesses[link.load]
        << ", .load_modifier = LOAD_" << modifiers[link.modifier];
    if (link.store >= 0) {
        std::cout << ", .store_algorithm = BLOCK_STORE_" << accesses[link.store];
    }
    if (link.time_slicing >= 0) {
        std::cout << ", .store_with_time_slicing = " << link.time_slicing;
    }
    std::cout << ", .scan_algorithm = BLOCK_SCAN_" << block_scans[link.block_scan];
    if (link.delay.kind != nullptr) {
        std::cout << ", .lookback_delay = LookbackDelayPolicy { .kind = " << link.delay.kind
                  << ", .delay = " << link.delay.ns << ", .l2_write_latency = " << link.delay.l2_write_ns << " }";
    }
    std::cout << " } }\n";
}

// The chain runs from the newest SM down, and its last link serves all older ones.
template <class Call, int Version, class Policy, class Earlier>
void walk(Question question, cub::ChainedPolicy<Version, Policy, Earlier> *) {
    constexpr bool oldest = cuda::std::is_same<Policy, Earlier>::value || Version / 10 <= SS_OLDEST_SM;
    using Agent = typename Call::template Agent<Policy>;
    if constexpr (!oldest) {
        walk<Call>(question, static_cast<Earlier *>(nullptr));
    }
    print(question,
          {oldest ? SS_OLDEST_SM : Version / 10, Agent::BLOCK_THREADS, Agent::ITEMS_PER_THREAD, Agent::LOAD_ALGORITHM,
           Agent::LOAD_MODIFIER, store_of<Agent>(0), slicing_of<Agent>(0), Agent::SCAN_ALGORITHM,
           delay_of(static_cast<typename Agent::detail::delay_constructor_t *>(nullptr))});
}

template <class Call> void ask(const char *text) {
    walk<Call>({text, type_name<typename Call::Accumulator>}, static_cast<typename Call::Hub::MaxPolicy *>(nullptr));
}
