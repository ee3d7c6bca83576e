// Where a team's implicit tasks are, among the regions that not every thread runs alike.
#pragma once

#include "check/check.h"

// Whether the team has met an illegally nested construct, which explains what else goes wrong.
bool nesting_was_reported(const struct team *team);

// The single construct whose block the thread's running task is certain to be in, or NULL.
const void *nesting_single_site(const struct thread *thread);
