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

static int compare_job_ranks(const void *left, const void *right) {
  const struct job_rank *one = left, *other = right;
  int order = compare_ranks(&one->job_size, &other->job_size);
  return order ? order : compare_ranks(&one->rank, &other->rank);
}

const char *ranks_name_missing(job_rank_list present) {
  enum { LARGEST_JOB = 1 << 24 };
  LIST_SORT(present, compare_job_ranks);
  SCOPED rank_list missing = {0};
  long size = 0;
  LIST_EACH (member, present) {
    if (missing.count || member->job_size == size)
      continue;
    size = member->job_size;
    for (long rank = 0; rank < size && size <= LARGEST_JOB; rank++)
      if (!bsearch(&(struct job_rank){size, rank}, present.items, present.count,
                   sizeof *present.items, compare_job_ranks))
        *LIST_ADD(missing) = rank;
  }
  return missing.count ? string_format("%s of %ld ranks", ranks_name(missing), size) : NULL;
}
