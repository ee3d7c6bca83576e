// What the library itself finds wrong with a program. A finding goes into the run record at once,
// or else, with no command to read that, to standard error.
#pragma once

#include "finding_text.h"

#define FINDING_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

enum { FINDING_STATUS = 66, FINDING_NO_THREAD = -1 };

// NULL if a finding of this kind at these two sites, in either order, has been begun before. That
// answer is cheap. Otherwise TSan sees nothing of the calling thread until finding_end.
struct finding *finding_begin(enum kind kind, const void *site, const void *other_site);

// Each call adds to the text so far.
FINDING_FORMAT(2) void finding_append(finding_text text, const char *format, ...);
#define finding_detail(finding, ...) finding_append((finding)->detail, __VA_ARGS__)
#define finding_cure(finding, ...) finding_append((finding)->cure, __VA_ARGS__)
#define finding_variable(finding, ...) finding_append((finding)->variable, __VA_ARGS__)

// These add a stack, with an OpenMP thread number and what that thread does there. Threads that do
// the same in the same place share one. A site is a return address.
FINDING_FORMAT(4)
void finding_add_stack(struct finding *finding, int thread, const struct stack *stack,
                       const char *format, ...);
#define finding_add_site(finding, thread, site, ...)                                               \
  finding_add_stack(finding, thread, &(struct stack){(site) != NULL, 0, {site}}, __VA_ARGS__)

void finding_end(struct finding *finding);

// Whether a thread is between finding_begin and finding_end.
bool findings_in_progress(void);

// In a forked child: the findings so far are its parent's.
void findings_forget(void);

// As the process exits: makes its status FINDING_STATUS if a finding was printed.
void findings_set_exit_status(void);

// TSan's `exitcode` where findings are printed, or else FINDING_STATUS.
int findings_exit_status(void);
