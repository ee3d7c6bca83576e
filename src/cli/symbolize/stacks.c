#include "symbolize/symbolize.h"

static void add_frames(struct site *site, struct binary *binary, struct frame address) {
  // The offset is that of the return address, which may belong to the next line.
  frame_list frames =
      binary ? binary_frames(binary, address.offset - 1) : (frame_list){&address, 1};
  LIST_EACH (found, frames) {
    struct frame frame = *found;
    frame.function = function_name_demangled(found->function);
    frame.module = address.module;
    frame.offset = address.offset - 1;
    struct stack_line line = frame_classify(frame);
    // A stack may begin in the sanitizer only because a signal found the thread there.
    if (line.owner == CODE_OF_USER)
      frame_add_to_site(site, &line);
  }
}

// Threads that run one line are at different addresses, or inside different runtime functions.
static uint64_t key_of_lines(const struct access *access) {
  uint64_t key = STRING_KEY(access->action);
  LIST_EACH (frame, access->site.stack)
    if (frame->file)
      key = digest_number(digest_string(key, frame->file), frame->line);
    else
      key = digest_string(key, frame->function ? frame->function : frame->module);
  return key;
}

static void merge_equal_stacks(struct finding *finding) {
  SCOPED struct table first_by_key = {0};
  size_t kept = 0;
  LIST_EACH (access, finding->accesses) {
    struct access *first = table_get(&first_by_key, key_of_lines(access));
    if (first && first->thread && access->thread) {
      first->thread = string_format("%s,%s", first->thread, access->thread);
      LIST_FREE(access->site.stack);
    } else {
      finding->accesses.items[kept] = *access;
      table_set(&first_by_key, key_of_lines(access), &finding->accesses.items[kept++]);
    }
  }
  finding->accesses.count = kept;
}

void stacks_symbolize(const struct record *record, struct finding *finding) {
  LIST_EACH (access, finding->accesses) {
    SCOPED frame_list addresses = access->site.stack;
    access->site.stack = (frame_list){0};
    LIST_EACH (address, addresses)
      add_frames(&access->site, record_binary(record, address->module), *address);
  }
  merge_equal_stacks(finding);
  LIST_EACH (access, finding->accesses)
    if (access->thread)
      access->thread = string_format("OpenMP thread%s %s", strpbrk(access->thread, ",-") ? "s" : "",
                                     access->thread);
}
