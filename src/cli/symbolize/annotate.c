#include "symbolize/annotate.h"

#include "base/path.h"
#include "base/string.h"
#include "base/table.h"
#include "source/assignment.h"
#include "source/fortran_line.h"
#include "source/fortran_names.h"
#include "source/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static struct construct construct_around(const struct frame *frame, const struct frame *end) {
  for (; frame != end; frame++) {
    const struct directive *directive =
        frame->file ? source_directive_around(source_open(frame->file), frame->line) : NULL;
    if (directive)
      return (struct construct){directive->text, frame->file, directive->first_line};
    if (!frame->symbol)
      continue;
    // Without the source, clang's wrapper around an outlined body still has the directive's line.
    const struct frame *wrapper = frame + 1 != end && frame[1].symbol ? frame + 1 : NULL;
    const char *text =
        wrapper && string_has(wrapper->symbol, "task") ? "an OpenMP task" : "an OpenMP region";
    return (struct construct){text, wrapper ? wrapper->file : NULL, wrapper ? wrapper->line : 0};
  }
  return (struct construct){0};
}

void annotate_site(struct site *site) {
  const struct frame *frame = site_frame(site);
  if (!frame)
    return;
  site->function = frame->function;
  site->file = frame->file;
  site->line = frame->line;
  site->column = frame->column;
  site->construct = construct_around(frame, site->stack.items + site->stack.count);
  if (frame->file) {
    const struct source *source = source_open(frame->file);
    site->path = source->path;
    site->source = source_line(source, frame->line);
  }
}

// Layout and comments may change without making a race new.
static uint64_t digest_code(uint64_t digest, const char *code) {
  for (; code && *code && !string_after(code, "//"); code++) {
    if (string_after(code, "/*")) {
      code = strstr(code + 2, "*/");
      if (!code++)
        break;
    } else if (!isspace((unsigned char)*code)) {
      digest = digest_bytes(digest, code, 1);
    }
  }
  return digest;
}

// Users' baselines hold these: what goes in must never change. Folders, line numbers and the
// numbers of outlined functions stay out.
static const char *fingerprint_of(const struct finding *report, const struct site *site) {
  const struct frame *frame = site_frame(site);
  if (!frame)
    return NULL;
  uint64_t digest = digest_string(digest_string(DIGEST_START, report->kind), report->variable.name);
  digest = digest_string(digest, path_name(frame->file ? frame->file : frame->module));
  if (frame->function)
    digest = digest_bytes(digest, frame->function, strcspn(frame->function, " (<["));
  else if (!frame->file)
    digest = digest_number(digest, frame->offset);
  bool is_fortran = site->source && fortran_is_source(site->file);
  const char *code = is_fortran ? fortran_line_code(site->source) : site->source;
  return string_format("%016" PRIx64, digest_code(digest, code));
}

void annotate_report(struct finding *report) {
  annotate_site(&report->variable.allocation);
  const char *fortran_file = NULL;
  LIST_EACH (access, report->accesses) {
    const struct frame *frame = site_frame(&access->site);
    if (frame && fortran_is_source(frame->file))
      fortran_file = frame->file;
  }
  report->variable.name = fortran_variable_name(report->variable.name, fortran_file);
  LIST_EACH (access, report->accesses) {
    struct site *site = &access->site;
    annotate_site(site);
    access->fingerprint = fingerprint_of(report, site);
    if (site->source && !site->via && site_frame(site) == site->stack.items &&
        string_is(access->action, "write"))
      access->expression = fortran_is_source(site->file)
                               ? fortran_line_target(site->source)
                               : assignment_target(site->source, site->column);
  }
}
