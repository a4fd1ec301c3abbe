/* Shows the emulator a kernel's accesses through pointers. The kernel is compiled with -fsanitize=thread, which makes
 * gcc and clang call these before each load and store. No sanitizer's library is linked. */
#ifndef SS_INTRINSICS_EMU_HOOKS_H
#define SS_INTRINSICS_EMU_HOOKS_H

#define SS_HOOK __attribute__((no_sanitize_thread, used, visibility("hidden")))

/* A thread's variables and the launch's parameters are no one else's. */
#define SS_NOTE_POINTER(start, bytes, writes)                                                                          \
    if ((uintptr_t)(start)-ss_host->private_start >= ss_host->private_bytes) {                                         \
        SS_NOTE(start, bytes, writes);                                                                                 \
    }

#define SS_ACCESS_HOOK(name, bytes, writes)                                                                            \
    SS_HOOK void __tsan_##name(void *start) {                                                                          \
        SS_NOTE_POINTER(start, bytes, writes)                                                                          \
    }

#define SS_ACCESS_HOOKS(bytes)                                                                                         \
    SS_ACCESS_HOOK(read##bytes, bytes, false)                                                                          \
    SS_ACCESS_HOOK(write##bytes, bytes, true)

SS_ACCESS_HOOKS(1)
SS_ACCESS_HOOKS(2)
SS_ACCESS_HOOKS(4)
SS_ACCESS_HOOKS(8)
SS_ACCESS_HOOKS(16)

SS_HOOK void __tsan_init(void) {}

SS_HOOK void __tsan_func_entry(void *caller) {
    (void)caller;
}

#ifndef __clang__

SS_HOOK void __tsan_func_exit(void *unused) {
    (void)unused;
}

SS_HOOK void __tsan_read_range(void *start, long bytes){SS_NOTE_POINTER(start, (size_t)bytes, false)}

SS_HOOK void __tsan_write_range(void *start, long bytes){SS_NOTE_POINTER(start, (size_t)bytes, true)}

/* gcc calls a hook for a memcpy only where that becomes one load and one store. */
#define copy_bytes(to, from, bytes)                                                                                    \
    (__builtin_constant_p(bytes) && (bytes) <= 16 && ((bytes) & ((bytes)-1)) == 0                                      \
         ? (void)0                                                                                                     \
         : (__tsan_read_range((void *)(from), (long)(bytes)), __tsan_write_range(to, (long)(bytes))),                  \
     __builtin_memcpy(to, from, bytes))

#else

#define copy_bytes __builtin_memcpy

SS_HOOK void __tsan_func_exit(void) {}

#define SS_UNALIGNED_HOOKS(bytes)                                                                                      \
    SS_ACCESS_HOOK(unaligned_read##bytes, bytes, false)                                                                \
    SS_ACCESS_HOOK(unaligned_write##bytes, bytes, true)

SS_UNALIGNED_HOOKS(2)
SS_UNALIGNED_HOOKS(4)
SS_UNALIGNED_HOOKS(8)
SS_UNALIGNED_HOOKS(16)

/* Clang copies and clears a struct by a call, under a name that depends on its version. */
SS_HOOK void *__tsan_memmove(void *to, const void *from, size_t bytes) {
    SS_NOTE_POINTER(from, bytes, false)
    SS_NOTE_POINTER(to, bytes, true)
    return ss_host->move(to, from, bytes);
}

SS_HOOK void *__tsan_memset(void *to, int byte, size_t bytes) {
    SS_NOTE_POINTER(to, bytes, true)
    return ss_host->fill(to, byte, bytes);
}

#define SS_HOOK_ALIAS(name) __attribute__((alias(name), visibility("hidden")))

SS_HOOK_ALIAS("__tsan_memmove") void *__tsan_memcpy(void *to, const void *from, size_t bytes);
SS_HOOK_ALIAS("__tsan_memmove") void *memcpy(void *to, const void *from, size_t bytes);
SS_HOOK_ALIAS("__tsan_memmove") void *memmove(void *to, const void *from, size_t bytes);
SS_HOOK_ALIAS("__tsan_memset") void *memset(void *to, int byte, size_t bytes);

#endif

#endif
