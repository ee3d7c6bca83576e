// Which of the program's parallel regions were checked.
#include "judge/judge.h"

enum region_state coverage_state(const struct region *region) {
  if (!region->count)
    return region->uncertain ? REGION_UNKNOWN : REGION_NEVER_REACHED;
  if (region->team_size < 2)
    return REGION_ONE_THREAD;
  if (!region->instrumented)
    return REGION_UNCHECKED;
  // Sampling always checks the first executions.
  if (!region->checked)
    return REGION_PAUSED;
  return region->checked < region->count ? REGION_SAMPLED : REGION_CHECKED;
}

const struct state_name region_states[REGION_STATES] = {
    [REGION_SAMPLED] = {"sampled", "sampled"},
    [REGION_CHECKED] = {"checked", "checked"},
    [REGION_PAUSED] = {"paused", "paused"},
    [REGION_UNCHECKED] = {"unchecked", "not instrumented"},
    [REGION_ONE_THREAD] = {"one-thread", "run by one thread only"},
    [REGION_UNKNOWN] = {"unknown", "not known to have run"},
    [REGION_NEVER_REACHED] = {"never-reached", "never reached"}};

// Within a site: by team size, and those without executions last, the best first.
static int by_place(const void *left, const void *right) {
  const struct region *one = left, *other = right;
  int order = place_compare(&one->place, &other->place);
  order = order ? order : !one->count - !other->count;
  order = order ? order : COMPARE(one->team_size, other->team_size);
  order = order ? order : (int)coverage_state(one) - (int)coverage_state(other);
  return order ? order : strcmp(one->kind ? one->kind : "", other->kind ? other->kind : "");
}

// Only a few are named, and a long loop is the likelier to have been meant for sharing.
static int longest_first(const void *left, const void *right) {
  const struct region *one = left, *other = right;
  int order = COMPARE(other->iterations, one->iterations);
  return order ? order : by_place(left, right);
}

static void tidy_regions(struct regions *regions) {
  struct regions old = *regions;
  LIST_SORT(old, by_place);
  *regions = (struct regions){0};
  LIST_EACH (region, old)
    if (region->count || region == old.items ||
        place_compare(&region[-1].place, &region->place) != 0)
      regions_add(regions, region);
  regions_free(&old);
}

static bool is_counted(const struct region *region) {
  return (region->place.module || region->place.file) && !region->external && !region->merged;
}

static void add_to_sites(struct coverage *coverage, const struct region *region) {
  enum region_state state = coverage_state(region);
  struct covered_site *site =
      coverage->sites.count ? &coverage->sites.items[coverage->sites.count - 1] : NULL;
  if (!site || place_compare(&site->regions->place, &region->place) != 0) {
    site = LIST_ADD(coverage->sites);
    *site = (struct covered_site){.regions = region, .state = state};
  }
  site->region_count = (size_t)(region - site->regions) + 1;
  site->state = state < site->state ? state : site->state;
}

struct coverage coverage_measure(struct regions *regions, const struct regions *loops,
                                 run_list runs) {
  struct coverage coverage = {0};
  tidy_regions(regions);
  LIST_EACH (region, *regions) {
    if (is_counted(region))
      add_to_sites(&coverage, region);
    if (region->instrumented && region->team_size > 1 && (is_counted(region) || region->merged)) {
      coverage.executions += region->count;
      coverage.checked_executions += region->checked;
      coverage.paused_executions += region->paused;
    }
  }
  LIST_EACH (site, coverage.sites)
    coverage.in_state[site->state]++;
  LIST_EACH (run, runs)
    LIST_EACH (process, run->processes) {
      coverage.unlisted = coverage.unlisted ? coverage.unlisted : process->unlisted;
      coverage.stretches += process->stretches;
      coverage.checked_stretches += process->checked_stretches;
    }
  LIST_EACH (loop, *loops)
    if (loop->count && !loop->checked)
      *LIST_ADD(coverage.unshared_loops) = *loop;
  LIST_SORT(coverage.unshared_loops, longest_first);
  coverage.covered = coverage.in_state[REGION_CHECKED] + coverage.in_state[REGION_SAMPLED];
  coverage.whole = (long)(coverage.sites.count + coverage.unshared_loops.count);
  return coverage;
}

void coverage_free(struct coverage *coverage) {
  LIST_FREE(coverage->sites);
  LIST_FREE(coverage->unshared_loops);
}

double coverage_percent(long part, long whole) {
  if (part >= whole)
    return whole ? 100 : 0;
  return (double)(long)((double)part * 1000 / (double)whole) / 10;
}

void coverage_require(const struct coverage *coverage, double percent, struct verdict *verdict) {
  long covered = coverage->covered, all = coverage->whole;
  bool is_enough = all && (double)covered * 100 / (double)all >= percent;
  if (percent <= 0 || (is_enough && !coverage->unlisted))
    return;
  const char *lack = string_format("coverage is %g%%, below the required %g%%",
                                   coverage_percent(covered, all), percent);
  if (coverage->unlisted)
    lack = string_format("coverage of %g%% is required, but the regions of %s cannot be listed",
                         percent, path_name(coverage->unlisted));
  verdict_add_lack(verdict, "not checked enough", lack);
}
