// A tuple, as CUB is given it: a plain struct, whose sum goes member by member.
#pragma once

namespace adapter {

template <class... Members> struct Tuple;

template <class A, class B> struct Tuple<A, B> {
    A a;
    B b;
    __host__ __device__ Tuple operator+(const Tuple &later) const {
        return {A(a + later.a), B(b + later.b)};
    }
};

template <class A, class B, class C> struct Tuple<A, B, C> {
    A a;
    B b;
    C c;
    __host__ __device__ Tuple operator+(const Tuple &later) const {
        return {A(a + later.a), B(b + later.b), C(c + later.c)};
    }
};

template <class A, class B, class C, class D> struct Tuple<A, B, C, D> {
    A a;
    B b;
    C c;
    D d;
    __host__ __device__ Tuple operator+(const Tuple &later) const {
        return {A(a + later.a), B(b + later.b), C(c + later.c), D(d + later.d)};
    }
};

} // namespace adapter
