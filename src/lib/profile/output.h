/* The merged profile: in the run record, or as text for those who do without the command. */
#pragma once

#include "profile/timer.h"

#include <stdio.h>

void profile_write(FILE *file, const struct timer *timer);
void profile_print(const struct timer *outermost);
