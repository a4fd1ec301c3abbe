// The other primitives, as loops of one thread. `launch` is the including file's.
#define RUN(...) cudaError_t ss_run(void *scratch, size_t &bytes, __VA_ARGS__, int64_t n, cudaStream_t stream)
#define LOOP(...) { return launch(scratch, bytes, n, stream, [=] __device__() { __VA_ARGS__ }); }

#if SS_SCAN_BY_KEY
RUN(const ss_key *keys, const ss_value *values, ss_result *out)
LOOP(ss_total total = ss_init();
     for (int64_t i = 0; i < n; ++i) {
         const ss_total before = i > 0 && keys[i] == keys[i - 1] ? total : ss_init();
         total = ss_op{}(before, ss_total(values[i]));
         out[i] = ss_result(ss_inclusive ? total : before);
     })
#elif SS_RLE || SS_NON_TRIVIAL_RUNS
#if SS_RLE
RUN(const ss_key *keys, ss_key *firsts, ss_length *lengths, int64_t *count)
#define LISTS(start, length) (firsts[runs] = keys[start], true)
#else
RUN(const ss_key *keys, ss_length *offsets, ss_length *lengths, int64_t *count)
#define LISTS(start, length) (length > 1 && (offsets[runs] = start, true))
#endif
LOOP(int64_t runs = 0;
     for (int64_t start = 0, end = 1; start < n; start = end++) {
         while (end < n && keys[end] == keys[end - 1]) ++end;
         if (LISTS(start, end - start)) lengths[runs++] = end - start;
     }
     *count = runs;)
#elif SS_UNIQUE
RUN(const ss_key *keys, ss_key *firsts, int64_t *count)
LOOP(int64_t runs = 0;
     ss_key last = {};
     for (int64_t i = 0; i < n; ++i) {
         const ss_key key = keys[i];
         if (i == 0 || !(key == last)) firsts[runs++] = key;
         last = key;
     }
     *count = runs;)
#elif SS_SELECT || SS_PARTITION
#if SS_WHERE
#define IS_KEPT(i) ss_where{}(values[i])
#else
#define IS_KEPT(i) (flags[i] != 0)
#endif
#if SS_PARTITION
#define REJECT(i) out[n - 1 - (i - kept)] = values[i]
#else
#define REJECT(i)
#endif
RUN(const ss_value *values, const uint8_t *flags, ss_value *out, int64_t *count)
LOOP(int64_t kept = 0;
     for (int64_t i = 0; i < n; ++i) {
         if (IS_KEPT(i)) out[kept++] = values[i];
         else REJECT(i);
     }
     *count = kept;)
#elif SS_REDUCE_BY_KEY
RUN(const ss_key *keys, const ss_value *values, ss_key *firsts, ss_result *totals, int64_t *count)
LOOP(int64_t runs = 0;
     for (int64_t start = 0, end = 1; start < n; start = end++) {
         ss_total total = ss_total(values[start]);
         for (; end < n && keys[end] == keys[end - 1]; ++end) total = ss_op{}(total, ss_total(values[end]));
         firsts[runs] = keys[start];
         totals[runs++] = ss_result(total);
     }
     *count = runs;)
#elif SS_UNIQUE_BY_KEY
RUN(const ss_key *keys, const ss_value *values, ss_key *firsts, ss_value *first_values, int64_t *count)
LOOP(int64_t runs = 0;
     for (int64_t i = 0; i < n; ++i) {
         if (i == 0 || !(keys[i] == keys[i - 1])) firsts[runs] = keys[i], first_values[runs++] = values[i];
     }
     *count = runs;)
#elif SS_SEGMENTED_SCAN
RUN(const ss_value *values, const ss_length *offsets, ss_result *out, int64_t segments)
LOOP(for (int64_t segment = 0; segment < segments; ++segment) {
         ss_total total = ss_init();
         for (int64_t i = offsets[segment]; i < offsets[segment + 1]; ++i) {
             const ss_total before = total;
             total = ss_op{}(before, ss_total(values[i]));
             out[i] = ss_result(ss_inclusive ? total : before);
         }
     })
#elif SS_THREE_WAY_PARTITION
RUN(const ss_value *values, ss_value *first, ss_value *second, ss_value *rest, int64_t *counts)
LOOP(int64_t listed[3] = {};
     for (int64_t i = 0; i < n; ++i) {
         const int part = ss_where{}(values[i]) ? 0 : ss_where_second{}(values[i]) ? 1 : 2;
         (part == 0 ? first : part == 1 ? second : rest)[listed[part]++] = values[i];
     }
     counts[0] = listed[0];
     counts[1] = listed[1];)
#endif
