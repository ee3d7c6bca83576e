// One line of a stack in a sanitizer log.
#ifndef ARCHER_CLI_FRAME_H
#define ARCHER_CLI_FRAME_H

#include "model/finding.h"

struct stack_line {
  enum { CODE_OF_USER, CODE_OF_SANITIZER, CODE_OF_OPENMP, CODE_OF_PLUMBING } owner;
  struct frame frame; // Under a readable name.
};

// Tells whose code a frame is, and gives it a readable name.
struct stack_line frame_classify(struct frame frame);
// The text after a frame's number, or NULL if the line is no frame.
const char *frame_text(const char *line);
// Takes that text in FRAME_FORMAT or the default layout of clang or gcc.
struct stack_line frame_parse(const char *text);
// Appends the frame, unless it belongs to a runtime.
void frame_add_to_site(struct site *site, const struct stack_line *line);

#endif
