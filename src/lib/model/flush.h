/* Flushes and cancellation: what threads tell each other outside any construct. */
#pragma once

#include "model/records.h"

void flush_pass(struct thread *thread);

/* The running task is about to cancel a construct, or has found one cancelled. */
void flush_before_cancel(struct thread *thread);
void flush_after_cancel(struct thread *thread);
