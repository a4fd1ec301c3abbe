// An iterator over an array that does not give the array away, so that CUB must take its general paths.
#pragma once

#include <cstddef>
#include <cuda/std/iterator>

namespace adapter {

// An input's Reference is T itself, as that of a transforming iterator would be.
template <class T, class Reference, ptrdiff_t Step = 1> struct Cursor {
    using value_type = T;
    using reference = Reference;
    using pointer = void;
    using difference_type = ptrdiff_t;
    using iterator_category = cuda::std::random_access_iterator_tag;

    T *place;

    __host__ __device__ Reference operator*() const {
        return *place;
    }
    __host__ __device__ Reference operator[](ptrdiff_t items) const {
        return place[Step * items];
    }
    __host__ __device__ Cursor operator+(ptrdiff_t items) const {
        return {place + Step * items};
    }
    __host__ __device__ Cursor operator-(ptrdiff_t items) const {
        return {place - Step * items};
    }
    __host__ __device__ ptrdiff_t operator-(Cursor other) const {
        return Step * (place - other.place);
    }
    __host__ __device__ Cursor &operator+=(ptrdiff_t items) {
        return *this = *this + items;
    }
    __host__ __device__ Cursor &operator++() {
        return *this += 1;
    }
    __host__ __device__ bool operator==(Cursor other) const {
        return place == other.place;
    }
    __host__ __device__ bool operator!=(Cursor other) const {
        return place != other.place;
    }
};

} // namespace adapter
