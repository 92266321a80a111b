#include "debug_names.h"
#include "emit/spelling.h"
#include "files.h"
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

static bool debug_names_holds(const Text *image, uint64_t offset, uint64_t size) {
  return offset <= image->length && size <= image->length - offset;
}

static Elf64_Shdr debug_names_section(const Text *image, const Elf64_Ehdr *header, size_t index) {
  Elf64_Shdr section;
  memcpy(&section, image->bytes + header->e_shoff + index * sizeof section, sizeof section);
  return section;
}

// These are the symbols' names and the debug data's. A program's own strings are loaded.
static bool debug_names_is_table(const Elf64_Shdr *section) {
  bool has_strings = section->sh_type == SHT_STRTAB || (section->sh_flags & SHF_STRINGS);
  return has_strings && section->sh_size > 0 && !(section->sh_flags & (SHF_ALLOC | SHF_COMPRESSED));
}

static bool debug_names_rewrite(Text *image) {
  Elf64_Ehdr header;
  if (!debug_names_holds(image, 0, sizeof header)) return false;
  memcpy(&header, image->bytes, sizeof header);
  if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      !debug_names_holds(image, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)))
    return false;
  for (size_t i = 0; i < header.e_shnum; i++) {
    Elf64_Shdr section = debug_names_section(image, &header, i);
    if (!debug_names_is_table(&section)) continue;
    if (!debug_names_holds(image, section.sh_offset, section.sh_size)) return false;
    char *next = image->bytes + section.sh_offset;
    const char *end = next + section.sh_size;
    if (end[-1] != '\0') return false;
    while (next < end) {
      char *name = next;
      next += strlen(name) + 1;
      spelling_restore(name);
    }
  }
  return true;
}

bool debug_names_restore(Arena *arena, const char *path) {
  Text image = {.arena = arena};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0 || !files_read_and_close(file, &image)) return false;
  if (!debug_names_rewrite(&image)) {
    errno = ENOEXEC;
    return false;
  }
  file = open(path, O_WRONLY | O_CLOEXEC);
  return file >= 0 && files_write_and_close(file, image.bytes, image.length);
}
