#include "engine/engines/cub/others.h"

const CubFamily CUB_FAMILIES[] = {
    [PRIMITIVE_SCAN] = {"scan", "scan"},
    [PRIMITIVE_SCAN_BY_KEY] = {"scan_by_key", "scan_by_key"},
    [PRIMITIVE_RLE] = {"rle", "rle_encode run_length_encode"},
    [PRIMITIVE_UNIQUE] = {"unique", "select_if"},
    [PRIMITIVE_SELECT] = {"select", "select_if"},
    [PRIMITIVE_PARTITION] = {"partition", "select_if"},
    [PRIMITIVE_REDUCE_BY_KEY] = {"reduce_by_key", "reduce_by_key"},
    [PRIMITIVE_NON_TRIVIAL_RUNS] = {"non_trivial_runs", "rle_non_trivial_runs run_length_encode"},
    [PRIMITIVE_UNIQUE_BY_KEY] = {"unique_by_key", "unique_by_key"},
    [PRIMITIVE_SEGMENTED_SCAN] = {"segmented_scan", "segmented_scan"},
    [PRIMITIVE_THREE_WAY_PARTITION] = {"three_way_partition", "three_way_partition"},
    [PRIMITIVE_COUNT] = {"reduce", "reduce reduce_deterministic reduce_nondeterministic"},
    {"radix_sort", "radix_sort"},
    {"merge_sort", "merge_sort"},
    {"merge", "merge"},
    {"transform", "transform transform_tile"},
    {"for_each", "for"},
    {"histogram", "histogram"},
    {"topk", "topk"},
    {"batched_topk", "batched_topk"},
    {"find", "find find_bound_sorted_values"},
    {"batched_copy", "batch_memcpy"},
    {"adjacent_difference", "adjacent_difference"},
    {"segmented_reduce", "segmented_reduce"},
    {"segmented_sort", "segmented_sort three_way_partition"},
    {"segmented_radix_sort", "segmented_radix_sort radix_sort"},
};
_Static_assert(COUNT_OF(CUB_FAMILIES) <= 32, "a set of families is a bit for each");

const Names CUB_FAMILY_NAMES = NAMES_OF("primitive", CUB_FAMILIES);

/* Older trees have other names for the parts of an environment. */
enum { FIRST_ENVIRONMENTS = 3002000 };

#define SEGMENTS "segments, offsets, offsets + 1"
#define WITH_ENVIRONMENT(statement, wishes)                                                                            \
    "dispatch_in(call, cuda::execution::require(" wishes "), [&](auto environment) { return " statement "; })"
#define DETERMINISM "cuda::execution::determinism::"
#define ANY_ORDER DETERMINISM "not_guaranteed, cuda::execution::output_ordering::unsorted"

/* kernels/cub_calls/others.h defines the names in these. */
const CubOther CUB_OTHERS[] = {
    {"reduce", "Sum", "reduce", "Sum", "cub::DeviceReduce::Sum(scratch, bytes, in, out, n, stream)"},
    {"reduce", "Min", "reduce", "Min", "cub::DeviceReduce::Min(scratch, bytes, in, out, n, stream)"},
    {"reduce", "ArgMax", "reduce", "ArgMax", "cub::DeviceReduce::ArgMax(scratch, bytes, in, out, count, n, stream)"},
    {"reduce", "TransformReduce", "reduce", "TransformReduce",
     "cub::DeviceReduce::TransformReduce(scratch, bytes, in, out, n, Add{}, Twice{}, T(), stream)"},
    {"reduce", "Sum, the same on any GPU", "reduce", "gpu_to_gpu",
     WITH_ENVIRONMENT("cub::DeviceReduce::Sum(in, out, n, environment)", DETERMINISM "gpu_to_gpu"), true, true},
    {"reduce", "Sum, in any order", "reduce", "not_guaranteed",
     WITH_ENVIRONMENT("cub::DeviceReduce::Sum(in, out, n, environment)", DETERMINISM "not_guaranteed"), true, true},
    {"radix_sort", "SortKeys", "radix_sort", "SortKeys",
     "cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n, 0, sizeof(T) * 8, stream)"},
    {"radix_sort", "SortPairsDescending", "radix_sort", "SortPairsDescending",
     "cub::DeviceRadixSort::SortPairsDescending(scratch, bytes, in, out, in2, out2, n, 0, sizeof(T) * 8, stream)"},
    {"merge_sort", "SortKeys", "merge_sort", "SortKeys",
     "cub::DeviceMergeSort::SortKeys(scratch, bytes, in, n, Less{}, stream)"},
    {"merge_sort", "SortPairsCopy", "merge_sort", "SortPairsCopy",
     "cub::DeviceMergeSort::SortPairsCopy(scratch, bytes, in, in2, out, out2, n, Less{}, stream)"},
    {"merge", "MergeKeys", "merge", "MergeKeys",
     "cub::DeviceMerge::MergeKeys(scratch, bytes, in, n, in2, n, out, Less{}, stream)"},
    {"merge", "MergePairs", "merge", "MergePairs",
     "cub::DeviceMerge::MergePairs(scratch, bytes, in, in2, n, in2, in, n, out, out2, Less{}, stream)"},
    {"transform", "Transform", "transform", "Transform",
     "scratch == nullptr ? cudaSuccess : cub::DeviceTransform::Transform(cuda::std::make_tuple(in, in2), out, n, "
     "Add{}, stream)"},
    {"transform", "Transform, of an iterator", "transform", "Transform",
     "scratch == nullptr ? cudaSuccess : cub::DeviceTransform::Transform(Cursor<T, T>{in}, out, n, Twice{}, "
     "OwnStream{stream})"},
    {"transform", "TransformIf", "transform", "TransformIf",
     "scratch == nullptr ? cudaSuccess : cub::DeviceTransform::TransformIf(in, out, n, Below<9>{}, Twice{}, stream)"},
    {"transform", "Fill", "transform", "Fill",
     "scratch == nullptr ? cudaSuccess : cub::DeviceTransform::Fill(out, n, T(), stream)"},
    {"for_each", "Bulk", "for", "Bulk", "cub::DeviceFor::Bulk(scratch, bytes, n, Mark<T>{out}, stream)"},
    {"for_each", "ForEachCopyN", "for", "ForEachCopyN",
     "cub::DeviceFor::ForEachCopyN(scratch, bytes, offsets, n, Mark<T>{out}, stream)"},
    {"for_each", "ForEachInExtents", "for", "ForEachInExtents",
     "cub::DeviceFor::ForEachInExtents(scratch, bytes, cuda::std::dextents<N, 2>(segments, 1000), Mark<T>{out}, "
     "stream)"},
    {"histogram", "HistogramEven", "histogram", "HistogramEven",
     "cub::DeviceHistogram::HistogramEven(scratch, bytes, in, bins, 101, T(0), T(100), n, stream)"},
    {"histogram", "HistogramRange", "histogram", "HistogramRange",
     "cub::DeviceHistogram::HistogramRange(scratch, bytes, in, bins, 1001, in2, n, stream)"},
    {"histogram", "HistogramEven, of bytes", "histogram", "HistogramEven",
     "cub::DeviceHistogram::HistogramEven(scratch, bytes, at<uint8_t>(call.arrays[0]), bins, 257, 0, 256, n, stream)"},
    /* Its later passes read plain pointers, so this call loads vectors through both. */
    {"topk", "MaxKeys, of a contiguous iterator", "topk", "MaxKeys",
     WITH_ENVIRONMENT(
         "cub::DeviceTopK::MaxKeys(scratch, bytes, cuda::std::counted_iterator(in, n), out, n, segments, environment)",
         ANY_ORDER),
     .has_environment = true},
    {"topk", "MinPairs", "topk", "MinPairs",
     WITH_ENVIRONMENT("cub::DeviceTopK::MinPairs(scratch, bytes, in, out, in2, out2, n, segments, environment)",
                      ANY_ORDER),
     .has_environment = true},
    {"batched_topk", "MaxKeys", "batched_topk", "MaxKeys",
     WITH_ENVIRONMENT(
         "cub::DeviceBatchedTopK::MaxKeys(scratch, bytes, pointers, pointers, "
         "cuda::args::constant<512>{}, cuda::args::constant<8>{}, cuda::args::immediate{int64_t(segments)}, "
         "environment)",
         ANY_ORDER ", cuda::execution::tie_break::unspecified"),
     .has_environment = true},
    {"find", "FindIf", "find", "FindIf", "cub::DeviceFind::FindIf(scratch, bytes, in, count, Below<9>{}, n, stream)"},
    {"find", "LowerBound", "find", "range_num_items",
     "cub::DeviceFind::LowerBound(scratch, bytes, in, n, in2, n, offsets, Less{}, stream)"},
    {"find", "UpperBoundSortedValues", "find", "UpperBoundSortedValues",
     "cub::DeviceFind::UpperBoundSortedValues(scratch, bytes, in, n, in2, n, offsets, Less{}, stream)"},
    {"batched_copy", "DeviceMemcpy::Batched", "memcpy", "Batched",
     "cub::DeviceMemcpy::Batched(scratch, bytes, pointers, pointers, offsets, segments, stream)"},
    {"batched_copy", "DeviceCopy::Batched", "copy", "Batched",
     "cub::DeviceCopy::Batched(scratch, bytes, pointers, pointers, offsets, segments, stream)"},
    {"adjacent_difference", "SubtractLeftCopy", "adjacent_difference", "SubtractLeftCopy",
     "cub::DeviceAdjacentDifference::SubtractLeftCopy(scratch, bytes, in, out, n, Add{}, stream)"},
    {"adjacent_difference", "SubtractRight", "adjacent_difference", "SubtractRight",
     "cub::DeviceAdjacentDifference::SubtractRight(scratch, bytes, in, n, Add{}, stream)"},
    {"segmented_reduce", "Sum", "segmented_reduce", "Sum",
     "cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, " SEGMENTS ", stream)"},
    {"segmented_reduce", "ArgMin", "segmented_reduce", "ArgMin",
     "cub::DeviceSegmentedReduce::ArgMin(scratch, bytes, in, at<cub::KeyValuePair<int32_t, "
     "T>>(call.arrays[2]), " SEGMENTS ", stream)"},
    {"segmented_reduce", "Sum, of rows", "segmented_reduce", "segment_size",
     "cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, segments, 1000, stream)"},
    {"segmented_sort", "SortPairs", "segmented_sort", "SortPairs",
     "cub::DeviceSegmentedSort::SortPairs(scratch, bytes, in, out, in2, out2, n, " SEGMENTS ", stream)"},
    {"segmented_radix_sort", "SortKeys", "segmented_radix_sort", "SortKeys",
     "cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, in, out, n, " SEGMENTS ", 0, sizeof(T) * 8, stream)"},
};

const uint32_t CUB_OTHER_COUNT = COUNT_OF(CUB_OTHERS);

ShortText other_header(const CubOther *other) {
    return short_printf("cub/device/device_%s.cuh", other->header);
}

bool other_write(const Cccl *cccl, const CubOther *other, Type type, bool wide_offsets, Text *entry, Error *error) {
    Text header = {0};
    const bool has_call = (!other->has_environment || cccl->version >= FIRST_ENVIRONMENTS) &&
                          file_read(cccl_cub_path(cccl, other_header(other).text).text, 1 << 26, &header, error) &&
                          strstr(text_string(&header), other->word) != NULL;
    text_free(&header);
    text_printf(entry,
                "using T = %s;\nusing N = int%d_t;\ncudaError_t entry(SsCubCall &call) {\n    SS_GIVEN(call);\n"
                "    return %s;\n}\n",
                type_info(type)->cpp, wide_offsets ? 64 : 32, other->statement);
    return has_call || FAIL(error, ERROR_UNAVAILABLE, "the tree has no such call");
}
