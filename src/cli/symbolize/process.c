// What the binaries of a process tell of its run record.
#include "symbolize/symbolize.h"

struct binary *record_binary(const struct record *record, const char *path) {
  static struct table held;
  // File servers and compute nodes do not share one clock.
  const long clock_slack = 300 * 1000000000L;
  uint64_t key = digest_string(STRING_KEY(record->path), path);
  struct binary *binary = table_get(&held, key);
  if (binary || !path)
    return binary;
  binary = binary_open(path);
  if (!binary ||
      (record->start && record->process.finished && binary->modified - clock_slack > record->start))
    return NULL;
  table_set(&held, key, binary);
  return binary;
}

// Gives false if the region's binary is gone.
static bool add_region(const struct record *record, struct region *region,
                       struct regions *regions) {
  const char *module = region->place.module;
  struct binary *binary = record_binary(record, module ? module : record->process.program);
  if (!binary)
    return false;
  region->instrumented =
      module ? instrumentation_covers(binary, region->place.offset - 1) : binary->instrumented;
  region->external =
      binary != record_binary(record, record->process.program) && !binary->instrumented;
  if (process_was_unguided(&record->process))
    return true;
  if (module)
    sites_locate_executed(regions, binary, region);
  regions_add(regions, region);
  return true;
}

static void list_regions(struct record *record, struct regions *regions, limit_list *limits) {
  struct process *process = &record->process;
  struct listing listing = {.uncertain = !process->finished || process->stop_cause};
  listing.hidden_sites = LIST_FIND(region, record->regions, !region->place.module);
  for (size_t i = 0; i <= record->modules.count; i++) {
    listing.module = i ? record->modules.items[i - 1] : process->program;
    struct binary *binary = record_binary(record, listing.module);
    if (binary ? binary->instrumented && !sites_list_regions(regions, binary, listing) : !i)
      process->unlisted = listing.module;
    if (binary && binary->instrumented && binary->has_target_regions)
      limit_add(limits, LIMIT_MAPPINGS,
                "Archer does not check the data mappings of target constructs; to find a wrong "
                "`map` clause, compare the results on a device with those on the host");
  }
}

static void add_timers(const struct record *record, struct profile *profile) {
  struct timer *timers = record->timers.items;
  LIST_EACH (timer, record->timers) {
    struct place *place = &timer->place;
    struct binary *binary = record_binary(record, place->module);
    if (binary)
      sites_locate(place, binary, timer->kind);
    // gcc makes the same call for both kinds of barrier.
    if (place->file && string_is(timer->kind, "implicit_barrier") &&
        string_has(source_line(source_open(place->file), place->line), "omp barrier"))
      timer->kind = "barrier";
    const struct timer *parent = timer->parent ? &timers[timer->parent - 1] : NULL;
    // Only the first thread of gcc's `parallel for` is told the loop's site, which is the region's.
    if (parent && !place->module && string_is(timer->kind, "loop") &&
        string_is(parent->kind, "parallel"))
      *place = parent->place;
    if (parent && place->module && !place->function)
      place->function = parent->place.function;
  }
  // A timer comes after its parent, so from the last on each has all its children when it is added.
  for (size_t i = record->timers.count; i-- > 0;)
    profile_add(timers[i].parent ? &timers[timers[i].parent - 1].children : &profile->timers,
                &timers[i]);
}

static void add_loops(const struct record *record, struct regions *loops) {
  LIST_EACH (loop, record->loops) {
    struct binary *binary = record_binary(record, loop->place.module);
    if (binary && instrumentation_covers(binary, loop->place.offset - 1)) {
      loop->instrumented = true;
      sites_locate(&loop->place, binary, loop->kind);
      regions_add(loops, loop);
    }
  }
}

void process_symbolize(struct record *record, struct result *result, limit_list *limits) {
  struct regions *regions = &result->regions;
  limits_add_all(limits, record->limits);
  struct process *process = &record->process;
  bool any_concurrent = false;
  const char *missing = NULL;
  LIST_EACH (region, record->regions) {
    if (!add_region(record, region, regions)) {
      missing = region->place.module ? region->place.module : process->program;
    } else if (!process_was_unguided(process) && region->team_size > 1) {
      any_concurrent = true;
      process->instrumented = process->instrumented || region->instrumented;
      if (region->instrumented && region->place.module)
        gaps_add_limits(record_binary(record, region->place.module), limits);
    }
  }
  process->unlisted = missing;
  list_regions(record, regions, limits);
  add_timers(record, &result->profile);
  add_loops(record, &result->loops);
  if (!any_concurrent && !missing) {
    struct binary *program = record_binary(record, process->program);
    missing = program ? NULL : process->program;
    process->instrumented = (program && program->instrumented) ||
                            LIST_FIND(region, record->regions, region->instrumented);
  }
  process->unreadable = process->instrumented ? NULL : missing;
}
