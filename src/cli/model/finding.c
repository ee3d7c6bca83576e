#include "model/finding.h"

void finding_clear(struct finding *finding) {
  LIST_EACH (access, finding->accesses)
    LIST_FREE(access->site.stack);
  LIST_FREE(finding->accesses);
  LIST_FREE(finding->variable.allocation.stack);
  LIST_FREE(finding->explanation.cure.edits);
  LIST_FREE(finding->ranks);
  *finding = (struct finding){0};
}

bool finding_is_race(const struct finding *finding) {
  return string_is(finding->kind, KIND_RACE);
}

const struct kind_row *finding_kind(const struct finding *finding) {
  for (enum kind kind = 0; kind < KIND_COUNT; kind++)
    if (string_is(finding->kind, kind_row(kind)->id))
      return kind_row(kind);
  return NULL;
}

enum kind_role finding_role(const struct finding *finding) {
  const struct kind_row *kind = finding_kind(finding);
  return finding->warning ? ROLE_WARNS : kind ? kind->role : ROLE_FAILS_RUN;
}

const struct frame *site_frame(const struct site *site) {
  const struct frame *own = LIST_FIND(frame, site->stack, frame->file && !frame->system);
  own = own ? own : LIST_FIND(frame, site->stack, !frame->system);
  return own || !site->stack.count ? own : site->stack.items;
}

uint64_t site_key(const struct site *site) {
  const struct frame *frame = site->file && site->line ? NULL : site_frame(site);
  if (!frame)
    return digest_number(STRING_KEY(site->path ? site->path : site->file), site->line);
  return digest_number(STRING_KEY(path_name(frame->module)), frame->offset);
}

finding_list findings_with_warnings(const struct findings *findings) {
  finding_list all = {0}, lists[] = {findings->reported, findings->warnings};
  for (int known = 0; known < 2; known++)
    ARRAY_EACH (list, lists)
      LIST_EACH (finding, *list)
        if ((*finding)->known == known)
          *LIST_ADD(all) = *finding;
  return all;
}

const struct frame *site_caller(const struct site *site) {
  return LIST_FIND(frame, site->stack, frame->caller);
}

bool site_lacks_caller(const struct site *site) {
  const struct frame *frame = site_frame(site);
  if (frame && frame->system)
    return !site->stack.items[site->stack.count - 1].symbol;
  return frame && frame->helper && !site_caller(site);
}

bool site_is_complete(const struct site *site) {
  return (site->file || site->stack.count) && !site_lacks_caller(site);
}

const struct access *finding_complete_side(const struct finding *finding) {
  return LIST_FIND(access, finding->accesses, site_is_complete(&access->site));
}

uint64_t site_call_key(const struct site *site) {
  uint64_t key = site_key(site);
  LIST_EACH (frame, site->stack)
    if (frame->helper || frame->caller)
      key = digest_number(digest_string(key, path_name(frame->file)),
                          frame->file ? frame->line : frame->offset);
  return site_lacks_caller(site) ? digest_number(key, site->construct.line) : key;
}

long findings_count_reports(finding_list findings) {
  long reports = 0;
  LIST_EACH (finding, findings)
    reports += (*finding)->count;
  return reports;
}
