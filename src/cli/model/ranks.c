#include "model/finding.h"

enum { MOST_NAMED = 16, SHORTEST_RANGE = 5 };

static int compare_ranks(const void *one, const void *other) {
  return COMPARE(*(const long *)one, *(const long *)other);
}

void ranks_sort(rank_list *ranks) {
  LIST_SORT(*ranks, compare_ranks);
  size_t kept = 0;
  LIST_EACH (rank, *ranks)
    if (!kept || ranks->items[kept - 1] != *rank)
      ranks->items[kept++] = *rank;
  ranks->count = kept;
}

const char *ranks_name(rank_list ranks) {
  struct text names = {0};
  size_t next = 0;
  for (int named = 0; next < ranks.count && named < MOST_NAMED; named++) {
    const long *first = &ranks.items[next];
    size_t length = 1;
    while (next + length < ranks.count && first[length] == *first + (long)length)
      length++;
    length = length < SHORTEST_RANGE ? 1 : length;
    text_add_item(&names, ", ", string_format("%ld", *first));
    if (length > 1)
      text_add_format(&names, "-%ld", first[length - 1]);
    next += length;
  }
  if (next < ranks.count)
    text_add_format(&names, " and %zu more", ranks.count - next);
  const char *noun = ranks.count == 1 ? "rank" : "ranks";
  return ranks.count ? string_join(noun, " ", text_finish(&names)) : NULL;
}

const char *ranks_name_missing(job_rank_list present) {
  enum { LARGEST_JOB = 1 << 24 };
  SCOPED struct table seen = {0};
  LIST_EACH (member, present)
    table_mark(&seen, digest_number(NUMBER_KEY(member->job_size), member->rank));
  SCOPED rank_list missing = {0};
  LIST_EACH (member, present) {
    long size = member->job_size;
    bool is_new_job = size <= LARGEST_JOB && table_mark(&seen, NUMBER_KEY(size));
    for (long rank = 0; is_new_job && rank < size; rank++)
      if (!table_get(&seen, digest_number(NUMBER_KEY(size), rank)))
        *LIST_ADD(missing) = rank;
    if (missing.count)
      return string_format("%s of %ld ranks", ranks_name(missing), size);
  }
  return NULL;
}
