// The run record, which tells the command what was checked. See docs/internals/run-records.md.
#pragma once

#include "elf/elf.h"

// Writes the first record, if ARCHER_RECORD_DIR asks for one, and keeps it up to date.
void record_start(void);

// Whether one was asked for, and could be written.
bool record_is_kept(void);

// Replaces the record now.
void record_save(void);

void record_finish(void);

// Has a function add its lines to each record, even if checking never began. Its calls to libc are
// unseen, and it must not save the record or change the status.
typedef void (*const record_writer)(FILE *file);
#define RECORD_WRITER(function)                                                                    \
  SECTION_ENTRY(archer_writers) static record_writer writer_##function = function

// For writers: the two fields " module offset".
void record_place(FILE *file, const struct module *module, const void *site);
