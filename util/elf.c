#include "util/elf.h"

bool elf_read(Elf *elf, const char *path, Error *error) {
    *elf = (Elf){0};
    if (!file_read(path, 1 << 30, &elf->bytes, error)) {
        return false;
    }
    const Elf64_Ehdr *const header = (const void *)elf->bytes.bytes;
    if (elf->bytes.length < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_shnum == 0 ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > elf->bytes.length) {
        return FAIL(error, ERROR_UNAVAILABLE, "%s is not an ELF object of fewer than %d sections", path, SHN_LORESERVE);
    }
    elf->sections = (const void *)(elf->bytes.bytes + header->e_shoff);
    elf->count = header->e_shnum;
    elf->names = elf_contents(elf, header->e_shstrndx);
    return true;
}

void elf_free(Elf *elf) {
    text_free(&elf->bytes);
}

uint32_t elf_find(const Elf *elf, const char *name) {
    uint32_t section = elf->count - 1;
    while (section > 0 && strcmp(elf_name(elf, section), name) != 0) {
        --section;
    }
    return section;
}

/* True if it marked a new one. */
static bool follow(const Elf *elf, uint32_t relocations, bool *reached) {
    const Elf64_Shdr *const header = &elf->sections[relocations];
    const Elf64_Rela *const entries = elf_contents(elf, relocations);
    const Elf64_Sym *const symbols = elf_contents(elf, header->sh_link);
    bool grew = false;
    for (size_t i = 0; i < header->sh_size / sizeof *entries; ++i) {
        const uint32_t target = symbols[ELF64_R_SYM(entries[i].r_info)].st_shndx;
        if (target != SHN_UNDEF && target < elf->count && !reached[target]) {
            reached[target] = grew = true;
        }
    }
    return grew;
}

void elf_reach(const Elf *elf, uint32_t section, bool *reached) {
    reached[section] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < elf->count; ++i) {
            grew |=
                elf->sections[i].sh_type == SHT_RELA && reached[elf->sections[i].sh_info] && follow(elf, i, reached);
        }
    }
}
