// Reads what processes and earlier runs of the command left behind. Each report is symbolized and
// grouped as soon as it is read, so that a log of any length fits in memory.
#pragma once

#include "group/group.h"
#include "symbolize/symbolize.h"
#include "json/layout.h"

// All zero is empty. Records and logs are added to the result's last run.
struct pipeline {
  struct groups groups;
  struct result result;
};

// Reads every record and log in a folder. A damaged one makes the run unchecked. `launched` says
// that `archer run` filled the folder, so that a log without a record shows a missing library.
void collect_folder(struct pipeline *pipeline, const char *folder, bool launched);
// Adds what --json wrote, with its runs. False after a message that names `path`.
bool saved_result_add(struct pipeline *pipeline, json_t *document, const char *path);

// Gives NULL, or an error that names the file. Free the record in either case.
const char *record_read(struct record *record, const char *path);
void record_free(struct record *record);

// ThreadSanitizer's logs.

struct log_origin {
  long rank;          // -1 outside MPI.
  bool unguided;      // The library was not at work, so reports from OpenMP code mean nothing.
  bool mpi_is_serial; // It is known that only one thread at a time was inside MPI.
  bool checks_mpi;    // The library checked MPI's calls, so what MPI does inside says nothing.
};

// Adds one report, of the sanitizer or the library, and clears it.
void collect_report(struct pipeline *pipeline, struct finding *report, long rank, const char *raw);
// Gives the number of reports that were left out as meaningless. The caller checks the stream for
// errors.
long log_read(struct pipeline *pipeline, FILE *stream, struct log_origin origin);

// The text after a frame's number, or NULL if the line is no frame.
const char *frame_text(const char *line);
// Takes that text in FRAME_FORMAT or the default layout of clang or gcc.
struct frame frame_parse(const char *text);

// Sets the kind and title from the text after "WARNING: ThreadSanitizer: ".
void heading_read_title(struct finding *report, const char *title);
// Records what a heading says. Gives the site that its frames belong to, or NULL if they do not
// matter; the pointer is valid until the next heading.
struct site *heading_read(struct finding *report, const char *heading);
struct access *heading_add_access(struct finding *report, const char *action);

// The library whose own hidden synchronization a freshly parsed report is put down to, or NULL.
const char *set_aside_library_of(const struct finding *report, bool mpi_is_serial);
// Words a freshly parsed report in MPI's terms, if the library made one of its accesses for MPI.
void mpi_describe_report(struct finding *report);
