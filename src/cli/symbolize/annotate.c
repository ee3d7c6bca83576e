// Adds to a parsed report what its stacks and the sources tell: lines, constructs, fingerprints.
#include "symbolize/symbolize.h"

static struct construct construct_around(const struct frame *frame, const struct frame *end) {
  for (; frame != end; frame++) {
    const struct node *directive =
        frame->file ? tree_directive_at(tree_open(frame->file), frame->line) : NULL;
    if (directive)
      return (struct construct){directive_spell(directive), frame->file, directive->first->line};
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

static void annotate_site(struct site *site) {
  const struct frame *frame = site_frame(site);
  if (!frame)
    return;
  site->function = frame->function;
  site->file = frame->file;
  site->line = frame->line;
  site->column = frame->column;
  struct construct construct = construct_around(frame, site->stack.items + site->stack.count);
  if (!construct.text && site->construct.file) {
    const struct frame given = {.file = site->construct.file, .line = site->construct.line};
    construct = construct_around(&given, &given + 1);
  }
  site->construct = construct.text ? construct : site->construct;
  if (frame->file) {
    const struct source *source = source_open(frame->file);
    site->path = source->path;
    site->source = source_line(source, frame->line);
  }
}

// A crash in serial code often comes of the region before it, which set only its private copies.
void annotate_crash(struct crash *crash) {
  annotate_site(&crash->site);
  LIST_EACH (frame, crash->site.stack) {
    const struct tree *tree = frame->file ? tree_open(frame->file) : NULL;
    if (!tree || crash->site.construct.text || crash->after.text)
      continue;
    const struct node *function =
        node_around(tree_statement_at(tree, frame->line, 0), NODE_FUNCTION);
    LIST_EACH (node, tree->directives) {
      long line = (*node)->first->line;
      bool is_outermost =
          (*node)->traits & OMP_TEAM && !directive_around((*node)->parent, OMP_TEAM);
      if (is_outermost && line < frame->line && node_contains(function, *node))
        crash->after = (struct construct){directive_spell(*node), frame->file, line};
    }
  }
}

// Fingerprints are made of this, so it cannot follow the changes of the reader of source text.
static const char *without_fortran_comment(const char *line) {
  line += strspn(line, " \t");
  const char *at = string_after(line, "!$") ? line + 2 : line;
  for (char quote = 0; *at && (quote || *at != '!'); at++)
    if (*at == quote)
      quote = 0;
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
  return string_slice(line, (size_t)(at - line));
}

// Layout and comments may change without making a race new.
static uint64_t digest_code(uint64_t digest, const char *file, const char *code) {
  code = code && fortran_is_source(file) ? without_fortran_comment(code) : code;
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
  uint64_t digest = digest_string(STRING_KEY(report->kind), report->variable.name);
  digest = digest_string(digest, path_name(frame->file ? frame->file : frame->module));
  if (frame->function)
    digest = digest_bytes(digest, frame->function, strcspn(frame->function, " (<["));
  else if (!frame->file)
    digest = digest_number(digest, frame->offset);
  return string_format("%016" PRIx64, digest_code(digest, site->file, source));
}

// Users' baselines hold this fingerprint too. Compilers name inlined functions differently, so only
// the caller's name goes in.
static void annotate_calls(struct access *access) {
  helpers_mark(&access->site);
  const struct frame *caller = site_caller(&access->site);
  if (!caller)
    return;
  const char *name = caller->function ? caller->function : "";
  uint64_t digest = digest_bytes(DIGEST_START, name, strcspn(name, " (<["));
  LIST_EACH (frame, access->site.stack)
    if (frame->file && (frame->helper || frame->caller)) {
      access->call_source = source_line(source_open(frame->file), frame->line);
      digest = digest_string(digest, path_name(frame->file));
      digest = digest_code(digest, frame->file, access->call_source);
    }
  access->call_source = caller->file ? access->call_source : NULL;
  access->call_fingerprint = string_format("%s:%016" PRIx64, access->fingerprint, digest);
}

// The target of the assignment at the site's column or, failing a column, of its line's only one.
// Fortran's columns are not those of the operator.
static const char *assignment_target(const struct site *site) {
  const struct tree *tree = tree_open(site->file);
  const struct node *first = tree ? tree_statement_at(tree, site->line, 0) : NULL;
  if (!first)
    return NULL;
  bool has_column = site->column && !node_is_fortran(first);
  const struct reference *found = NULL;
  EACH_REFERENCE (use, first->first, tree_token_at(tree, site->line + 1)) {
    if (!use->sign || use->sign->line != site->line ||
        (has_column && use->sign->column != site->column))
      continue;
    if (found)
      return NULL;
    found = use;
  }
  return found ? reference_spell(found) : NULL;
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
    if (finding_is_race(report))
      annotate_calls(access);
    if (site->source && !site->via && site_frame(site) == site->stack.items &&
        string_is(access->action, "write"))
      access->expression = assignment_target(site);
  }
}
