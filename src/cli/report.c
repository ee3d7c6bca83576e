// archer report
#include "base/message.h"
#include "publish.h"
#include "subcommands.h"

int report_main(const struct options *options) {
  if (!options->operands.count) {
    message_print("name what to report on: archer report [options] FILE-OR-FOLDER...");
    return STATUS_USAGE;
  }
  struct publication publication;
  bool good = publish_prepare(&publication, options);
  LIST_EACH (path, options->operands)
    good = good && pipeline_read(&publication.pipeline, *path);
  int status = good ? publish_finish(&publication, stdout) : STATUS_USAGE;
  publish_free(&publication);
  return status;
}
