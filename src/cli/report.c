// archer report
#include "publish.h"

int report_main(void) {
  if (!options.operands.count)
    message_exit_usage("name what to report on: archer report [options] FILE-OR-FOLDER...");
  publish_prepare();
  LIST_EACH (path, options.operands)
    if (!pipeline_read(&publication.pipeline, *path))
      return STATUS_USAGE;
  return publish_finish(stdout, NULL);
}
