// The one way in for accesses. Code from the plugin sends them here, and from here they go to the
// features that listen to the event `access`, and to the thread's footprint or TSan. Its marks become
// the event `mark`.
//
// The plugin checks the regular accesses of a loop that cannot synchronize as ranges before it, joins
// others into spans that come when they end, and leaves out repeats and locals that never escape. So
// a listener learns which bytes were touched between two marks, and not in which order.
#pragma once

#include "model/feature.h"

// The next two are counted: each call with `true` needs one with `false`.

// While the calling thread is observed, listeners get all its accesses, and its code is slow. The
// change shows at the next entry of a function or loop. A thread that TSan ignores is not observed.
void accesses_observe(struct thread *thread, bool begins);

// While an operation of MPI is pending, even serial code is checked, and TSan sees every access.
void accesses_meet_mpi(bool begins);

// Whether the plugin has built all instrumented code of the process.
bool accesses_are_all_described(void);

// For an access that the library makes on the program's behalf. It goes to TSan, on the calling
// thread's current fiber, and not to listeners.
void access_check(const void *address, size_t size, bool writes, const void *site);

// Erases the history of memory that is about to hold a new object.
void access_forget(const void *address, size_t size);

// Has TSan check now all that the calling thread has held back, as before it frees memory unseen.
void accesses_hand_over(void);
