#include "symbolize/annotate.h"

#include "base/path.h"
#include "base/string.h"
#include "base/table.h"
#include "binary/binary.h"
#include "source/assignment.h"
#include "source/fortran_line.h"
#include "source/fortran_names.h"
#include "source/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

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

// gcc's sanitizer leaves `../src/a.c` relative to the folder that it was compiled in.
static const char *absolute_file(const struct frame *frame) {
  static struct table known;
  uint64_t key = digest_number(
      digest_string(digest_string(DIGEST_START, frame->file), frame->module), frame->offset);
  const char *file = table_get(&known, key);
  if (!file) {
    struct binary *binary = binary_open(frame->module);
    Dwarf_Die unit;
    if (binary && binary_find_unit(binary, frame->offset, &unit))
      file = binary_source_path(&unit, frame->file);
    file = memory_check(strdup(file && access(file, R_OK) == 0 ? file : frame->file));
    table_set(&known, key, (void *)file);
  }
  return string_keep(file);
}

void annotate_site(struct site *site) {
  LIST_EACH (frame, site->stack)
    if (frame->file && *frame->file != '/' && frame->module)
      frame->file = absolute_file(frame);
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
const char *annotate_fingerprint(const struct finding *report, const struct site *site,
                                 const char *source) {
  const struct frame *frame = site_frame(site);
  if (!frame)
    return NULL;
  uint64_t digest = digest_string(digest_string(DIGEST_START, report->kind), report->variable.name);
  digest = digest_string(digest, path_name(frame->file ? frame->file : frame->module));
  if (frame->function)
    digest = digest_bytes(digest, frame->function, strcspn(frame->function, " (<["));
  else if (!frame->file)
    digest = digest_number(digest, frame->offset);
  const char *code = source && fortran_is_source(site->file) ? fortran_line_code(source) : source;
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
    access->fingerprint = annotate_fingerprint(report, site, site->source);
    if (site->source && !site->via && site_frame(site) == site->stack.items &&
        string_is(access->action, "write"))
      access->expression = fortran_is_source(site->file)
                               ? fortran_line_target(site->source)
                               : assignment_target(site->source, site->column);
  }
}
