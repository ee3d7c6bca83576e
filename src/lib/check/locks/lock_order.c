// Locks and criticals that are taken in opposite orders by code that can run at once. Each lock
// keeps a few of the latest cases in which another was taken while it was held. A new case is
// checked for a way back, through cases that may all coincide and that share no gate lock.
#include "check/locks/locks.h"

OPTION(lock_order, 1, "report locks and criticals that are taken in opposite orders");

enum { ORDERS = 8, LONGEST_CYCLE = 16, SEARCH_STEPS = 128 };

// One lock was taken while another was held.
struct order {
  const struct lock *second;
  uint64_t second_number;
  struct moment moment;
  const void *first_site, *second_site;
  uint64_t held; // a bit for each lock held then, by its number; two that share one pass as a gate
  int thread;
  bool first_is_critical, second_is_critical;
};

// Written by the lock's holder. Others copy an order under `lock`.
struct orders {
  struct pool_link unused; // the pool overwrites this while a search may still read the rest
  struct spin lock;
  uint64_t number; // of the lock that has these; never reused, and 0 once it is destroyed
  unsigned count;  // ever added
  struct order latest[ORDERS];
};

STATE(thread, struct pool, pool_of);
STATE(lock, struct orders *, orders_in);

// For the lock's holder.
static struct orders *orders_of(const struct thread *thread, const struct lock *lock) {
  static _Atomic uint64_t last_number;
  struct orders **orders = orders_in(lock);
  if (!*orders) {
    *orders = pool_get(pool_of(thread), sizeof **orders);
    (*orders)->number = ++last_number;
  }
  return *orders;
}

struct search {
  const struct thread *thread;
  uint64_t goal;
  unsigned length, steps;
  struct order cycle[LONGEST_CYCLE];
};

static bool may_join(const struct search *search, const struct order *order) {
  if (moment_may_be_signalled(search->thread, &order->moment))
    return false;
  for (unsigned i = 0; i < search->length; i++)
    if (search->cycle[i].held & order->held ||
        !moments_may_coincide(&search->cycle[i].moment, &order->moment))
      return false;
  return true;
}

// Extends the path until it comes back to the goal.
static bool close_cycle(struct search *search) {
  const struct order *last = &search->cycle[search->length - 1];
  if (last->second_number == search->goal)
    return true;
  struct orders *orders = *orders_in(last->second);
  for (unsigned i = 0; orders && i < ORDERS && i < orders->count; i++) {
    if (search->length == LONGEST_CYCLE || ++search->steps > SEARCH_STEPS)
      return false;
    if (!may_join(search, &orders->latest[i]))
      continue;
    struct order *next = &search->cycle[search->length];
    spin_lock(&orders->lock);
    *next = orders->latest[i];
    bool alive = orders->number == last->second_number;
    spin_unlock(&orders->lock);
    if (!alive || !may_join(search, next))
      continue;
    search->length++;
    if (close_cycle(search))
      return true;
    search->length--;
  }
  return false;
}

static void report(const struct search *search) {
  const struct order *cycle = search->cycle;
  struct finding *finding =
      finding_begin(KIND_LOCK_ORDER, cycle[0].second_site, cycle[search->length - 1].second_site);
  if (!finding)
    return;
  finding_detail(finding,
                 "%u locks or criticals are taken in %s by code that can run at once. This run got "
                 "through, but another schedule ends in a deadlock.",
                 search->length, search->length == 2 ? "opposite orders" : "a circular order");
  finding_cure(finding, "Take them in one order everywhere, such as by index or address; or take "
                        "the second with omp_test_lock, and give up the first if that fails.");
  for (unsigned i = 0; i < search->length; i++) {
    const struct order *order = &cycle[i];
    const char *first = order->first_is_critical ? "critical" : "lock";
    struct stack stack = {1, 0, {order->second_site}};
    if (i == 0)
      stack_of_caller(&stack, order->second_site);
    finding_add_stack(finding, order->thread, &stack, "takes %s %c while it holds %s %c",
                      order->second_is_critical ? "critical" : "lock",
                      'A' + (i + 1) % search->length, first, 'A' + i);
    finding_add_site(finding, order->thread, order->first_site, "took %s %c", first, 'A' + i);
  }
  finding_end(finding);
}

// Whether the order adds nothing to what is known: it has been seen from this task, or from two.
static bool is_known(const struct orders *orders, const struct order *order) {
  unsigned alike = 0;
  for (unsigned i = 0; i < ORDERS && i < orders->count; i++) {
    const struct order *known = &orders->latest[i];
    if (known->second_number == order->second_number && known->moment.team == order->moment.team &&
        known->moment.stretch == order->moment.stretch && !(known->held & ~order->held))
      alike += known->moment.task == order->moment.task
                   ? 2
                   : known->moment.siblings == order->moment.siblings;
  }
  return alike >= 2;
}

static void add_order(struct thread *thread, struct orders *first, struct order *order) {
  if (is_known(first, order))
    return;
  order->moment.time = moments_advance();
  order->thread = thread_number(thread);
  spin_lock(&first->lock);
  first->latest[first->count++ % ORDERS] = *order;
  spin_unlock(&first->lock);
  struct search search; // An initializer would call memset, which TSan checks.
  search.thread = thread;
  search.goal = first->number;
  search.length = 1;
  search.steps = 0;
  search.cycle[0] = *order;
  if (close_cycle(&search))
    report(&search);
}

ON(mutex_acquired, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  if (thread->held_count < 2 || !mutex_has_holder(kind))
    return;
  struct lock *taken = lock_of(thread, kind, id), **end = thread->held + thread->held_count;
  struct order order = {.second = taken,
                        .second_number = orders_of(thread, taken)->number,
                        .second_site = site,
                        .second_is_critical = taken->holder.is_critical};
  for (struct lock **held = thread->held; held < end; held++) {
    order.held |= *held == taken ? 0 : (uint64_t)1 << orders_of(thread, *held)->number % 64;
    (*held)->holder.is_nested = true;
  }
  if (thread->untracked || thread->request.is_test || !moment_now(thread, &order.moment))
    return;
  for (struct lock **first = thread->held; first < end; first++) {
    order.first_site = (*first)->holder.site;
    order.first_is_critical = (*first)->holder.is_critical;
    if (*first != taken && (*first)->holder.owner == taken->holder.owner)
      add_order(thread, *orders_in(*first), &order);
  }
}

// A lock that was held by itself may have guarded a flag that says when to go on.
ON(mutex_released, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  if (mutex_has_holder(kind) && !lock_of(thread, kind, id)->holder.is_nested)
    moments_note_signal(thread);
}

ON(lock_forget, struct thread *thread, struct lock *lock) {
  struct orders *orders = *orders_in(lock);
  if (!orders)
    return;
  *orders_in(lock) = NULL;
  spin_lock(&orders->lock);
  orders->number = 0;
  spin_unlock(&orders->lock);
  pool_put(pool_of(thread), orders);
}

FEATURE_IF(check_start(&option_lock_order));
