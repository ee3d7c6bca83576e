/* omp_control_tool. */
#include "archer/archer.h"
#include "model/ignore.h"
#include "ompt/runtime.h"
#include "status.h"

enum { DONE, IGNORED };

static int on_control_tool(uint64_t command, uint64_t modifier, void *argument, const void *code) {
  (void)modifier, (void)argument, (void)code;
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
  case ARCHER_CONTROL_FLUSH: /* reports are never buffered */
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

CALLBACK(control_tool, false, NULL);
