/* The program's fences, which TSan takes for nothing. */
#pragma once

/* Called, if set, for each flush in gcc's code: a fence, which raises no OMPT event. */
extern void (*atomics_on_flush)(void);
