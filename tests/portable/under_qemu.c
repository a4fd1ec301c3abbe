/* Preloaded into a program that runs under qemu-user, for .ci/portable. The kernel cannot start that program's workers
 * by itself, so this starts them through $QEMU. */
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>

/* The compilers are the host's own programs, which could not load this. */
__attribute__((constructor)) static void leave_environment(void) {
    (void)unsetenv("LD_PRELOAD");
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    __typeof__(posix_spawn) *real = NULL;
    void *const address = dlsym(RTLD_NEXT, "posix_spawn");
    char program[PATH_MAX];
    char *const through[] = {getenv("QEMU"), realpath(path, program), arguments[1], arguments[2], NULL};
    memcpy(&real, &address, sizeof address);
    return real(child, through[0], actions, attributes, through, environment);
}
