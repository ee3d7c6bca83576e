// Turns the addresses of a run record into the lines of the user's directives.
#ifndef ARCHER_CLI_SITES_H
#define ARCHER_CLI_SITES_H

#include "binary/binary.h"
#include "model/result.h"

// These complete a place that has a module and an offset.
void sites_locate(struct place *place, struct binary *binary, const char *kind);
void sites_locate_timer(struct timer *timer, struct binary *binary);
// Adds a region that ran, given its module and offset.
void sites_add_executed(struct regions *regions, struct binary *binary, struct region *region);

struct listing {
  const char *module;
  bool uncertain;    // The process did not say all that it ran.
  bool hidden_sites; // The runtime hid the site of a construct, as it does for some leagues.
};

// Adds each region of a binary with no executions. False if there may be others.
bool sites_list_regions(struct regions *regions, struct binary *binary, struct listing listing);

#endif
