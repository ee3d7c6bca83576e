#include "model/feature.h"

enum { MOST_LISTENERS = 63 };

SECTION_DECLARE(const struct feature, archer_features);
SECTION_DECLARE(const struct feature_state, archer_states);

struct events listeners[MOST_LISTENERS + 1];
ompt_get_task_info_t runtime_get_task_info;
size_t record_sizes[RECORD_KINDS] = {
    [RECORD_THREAD] = sizeof(struct thread),         [RECORD_TEAM] = sizeof(struct team),
    [RECORD_MEMBER] = sizeof(struct member),         [RECORD_TASK] = sizeof(struct task),
    [RECORD_ACTIVATION] = sizeof(struct activation), [RECORD_LOCK] = sizeof(struct lock)};

void features_start(void) {
  typedef void (*listener)(void);
  enum { EVENTS = sizeof(struct events) / sizeof(listener) };
  unsigned counts[EVENTS] = {0};
  SECTION_EACH (const struct feature, feature, archer_features)
    if (feature->start)
      *feature->is_on = feature->start();
  SECTION_EACH (const struct feature_state, state, archer_states)
    if (*state->is_on) {
      *state->offset = (record_sizes[state->kind] + state->alignment - 1) & -state->alignment;
      record_sizes[state->kind] = *state->offset + state->size;
    }
  SECTION_EACH (const struct feature, feature, archer_features) {
    listener wanted[EVENTS];
    memcpy(wanted, &feature->on, sizeof wanted);
    for (size_t i = 0; i < EVENTS; i++)
      if (wanted[i] && *feature->is_on && counts[i] < MOST_LISTENERS)
        memcpy((listener *)&listeners[counts[i]++] + i, &wanted[i], sizeof(listener));
  }
}
