// Reads ThreadSanitizer's logs, one report at a time.
#ifndef ARCHER_CLI_LOG_H
#define ARCHER_CLI_LOG_H

#include "model/result.h"

#include <stdio.h>

struct log_origin {
  long rank;     // -1 outside MPI.
  bool unguided; // The library was not at work, so reports from OpenMP code mean nothing.
  bool mpi_is_serial;
};

// Where the parts of a log go.
struct log_sinks {
  struct report_sink reports;
  struct run *run; // Gets the crashes.
  string_list *notes;
};

// Gives the number of reports that were left out as meaningless. The caller checks the stream for
// errors.
long log_read(FILE *stream, struct log_origin origin, struct log_sinks sinks);

#endif
