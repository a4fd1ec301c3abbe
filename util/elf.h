/* Reads the sections of a 64-bit ELF object that a compiler has just written. */
#ifndef UTIL_ELF_H
#define UTIL_ELF_H

#include "util/files.h"

#include <elf.h>

typedef struct {
    Text bytes;
    const Elf64_Shdr *sections;
    uint32_t count;
    const char *names;
} Elf;

/* `elf` is to be freed, even on failure. */
bool elf_read(Elf *elf, const char *path, Error *error);
void elf_free(Elf *elf);

static inline const char *elf_name(const Elf *elf, uint32_t section) {
    return elf->names + elf->sections[section].sh_name;
}

static inline const void *elf_contents(const Elf *elf, uint32_t section) {
    return elf->bytes.bytes + elf->sections[section].sh_offset;
}

/* Returns the section of that name, or 0 if there is none. */
uint32_t elf_find(const Elf *elf, const char *name);

/* Marks that section, and all that its relocations lead to. */
void elf_reach(const Elf *elf, uint32_t section, bool *reached);

#endif
