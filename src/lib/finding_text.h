// A finding's content, and its text where no command reads the run record.
#pragma once

#include "abi/kinds.h"
#include "elf/elf.h"

enum { FINDING_STACKS = 32, FINDING_THREADS = 1024 };

typedef char finding_text[768];

struct finding {
  enum kind kind;
  int saved_errno;
  finding_text detail, cure;
  finding_text variable; // as the source names it; reports put it in the headline
  unsigned stack_count;
  struct finding_stack {
    bool threads[FINDING_THREADS];
    finding_text action;
    struct stack stack;
    const struct module *modules[STACK_FRAMES]; // of its frames
  } stacks[FINDING_STACKS];
};

// As in "1-3,5", or "-" for none.
void finding_list_threads(const struct finding_stack *entry, char *text, size_t size);

// False if TSan's suppressions hide it.
bool finding_print(const struct finding *finding);
