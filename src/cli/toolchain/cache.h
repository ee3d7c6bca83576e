// What probes of the compilers have shown. A probe takes longer than most compilations.
#ifndef ARCHER_CLI_CACHE_H
#define ARCHER_CLI_CACHE_H

#include <stdint.h>

// Changes when the file is replaced.
uint64_t cache_digest_file(uint64_t digest, const char *path);
// NULL if the user has no folder for caches. The others accept that.
const char *cache_file(const char *question, uint64_t key);
// NULL if nothing was written.
const char *cache_read(const char *file);
void cache_write(const char *file, const char *answer);

#endif
