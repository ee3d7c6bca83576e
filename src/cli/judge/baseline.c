// A finding is known when each of its lines is. Lines are matched one by one because the pair that
// the sanitizer reports for one bug changes with the schedule. Equal lines in one function share a
// fingerprint, so the baseline accepts only as many of them as it has.
#include "judge/baseline.h"

#include "base/table.h"

static uint64_t line_key(const struct access *access) {
  return digest_string(site_key(&access->site), access->fingerprint);
}

static size_t allowance(const struct table *allowances, const char *fingerprint) {
  size_t stored = (size_t)table_get(allowances, digest_string(DIGEST_START, fingerprint));
  return stored ? stored - 1 : 0;
}

static void set_allowance(struct table *allowances, const char *fingerprint, size_t count) {
  table_set(allowances, digest_string(DIGEST_START, fingerprint), (void *)(count + 1));
}

static bool has_fingerprinted_access(const struct finding *finding) {
  LIST_EACH (access, finding->accesses)
    if (access->fingerprint)
      return true;
  return false;
}

static struct table count_allowances(finding_list baseline) {
  struct table allowances = {0}, seen = {0};
  LIST_EACH (finding, baseline) {
    if (!has_fingerprinted_access(*finding))
      set_allowance(&allowances, (*finding)->fingerprint, 1);
    LIST_EACH (access, (*finding)->accesses)
      if (access->fingerprint && table_mark(&seen, line_key(access)))
        set_allowance(&allowances, access->fingerprint,
                      allowance(&allowances, access->fingerprint) + 1);
  }
  table_free(&seen, NULL);
  return allowances;
}

static bool accept_line(struct table *allowances, struct table *accepted,
                        const struct access *access) {
  if (!access->fingerprint || table_get(accepted, line_key(access)))
    return true;
  size_t left = allowance(allowances, access->fingerprint);
  if (!left)
    return false;
  set_allowance(allowances, access->fingerprint, left - 1);
  return table_mark(accepted, line_key(access));
}

void baseline_apply(finding_list baseline, finding_list findings) {
  struct table allowances = count_allowances(baseline), accepted = {0};
  LIST_EACH (entry, findings) {
    struct finding *finding = *entry;
    finding->known =
        has_fingerprinted_access(finding) || allowance(&allowances, finding->fingerprint);
    LIST_EACH (access, finding->accesses) {
      access->known = accept_line(&allowances, &accepted, access);
      finding->known = finding->known && access->known;
    }
  }
  table_free(&allowances, NULL);
  table_free(&accepted, NULL);
}
