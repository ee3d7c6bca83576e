// omp_control_tool.
#include "archer/archer.h"
#include "ompt/runtime.h"

enum { DONE, IGNORED };

static int on_control_tool(MAYBE_UNUSED(uint64_t command, uint64_t modifier, void *argument,
                                        const void *code)) {
  if (status.stopped)
    return IGNORED;
  switch (command) {
  case ARCHER_CONTROL_START:
    status.paused = false;
    break;
  case ARCHER_CONTROL_PAUSE:
    status.paused = true;
    status_limit(LIMIT_PAUSED);
    break;
  case ARCHER_CONTROL_END:
    status.paused = true;
    status_stop(STOP_ENDED);
    break;
  case ARCHER_CONTROL_FLUSH: // reports are never buffered
  case ARCHER_CONTROL_PING:
    return DONE;
  default:
    return IGNORED;
  }
  struct thread *thread = thread_current();
  if (thread)
    ignore_follow_pause(thread);
  return DONE;
}

SECTION_ENTRY(archer_callbacks)
static const struct callback callback = {ompt_callback_control_tool,
                                         (ompt_callback_t)on_control_tool, true};
