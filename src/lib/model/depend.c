#include "model/model.h"

struct depend_set {
  enum depend_kind kind;
  atomic_uint references; // from the parent's table and from links, on any thread
  struct clock completed;
};

// The two latest sets of one address.
struct depend_item {
  struct table_entry entry;
  struct depend_set *previous, *current;
};

// Written by the parent task alone.
struct depend_table {
  struct table items;
  struct depend_set *all_memory;
  struct depend_link *passed_on; // by waits with nowait, to each later dependence
};

struct depend_link {
  struct depend_link *next;
  struct depend_set *follows, *belongs_to; // either may be NULL
};

static struct depend_set *set_new(struct thread *thread, enum depend_kind kind) {
  struct depend_set *set = pool_get(&thread->pools[RECORD_DEPEND_SET], sizeof *set);
  set->kind = kind;
  atomic_init(&set->references, 1);
  return set;
}

static struct depend_set *set_hold(struct depend_set *set) {
  if (set)
    atomic_fetch_add_explicit(&set->references, 1, memory_order_relaxed);
  return set;
}

static void set_drop(struct thread *thread, struct depend_set *set) {
  if (set && atomic_fetch_sub_explicit(&set->references, 1, memory_order_acq_rel) == 1)
    pool_put(&thread->pools[RECORD_DEPEND_SET], set);
}

static void link_add(struct thread *thread, struct task *task, struct depend_set *follows,
                     struct depend_set *belongs_to) {
  if (!follows && !belongs_to)
    return;
  struct depend_link **links = task ? &task->links : &thread->running->task->awaited;
  struct depend_link *link = pool_get(&thread->pools[RECORD_DEPEND_LINK], sizeof *link);
  link->follows = set_hold(follows);
  link->belongs_to = set_hold(belongs_to);
  link->next = *links;
  *links = link;
}

static void links_drop(struct thread *thread, struct depend_link **links) {
  for (struct depend_link *link; (link = *links);) {
    *links = link->next;
    set_drop(thread, link->follows);
    set_drop(thread, link->belongs_to);
    pool_put(&thread->pools[RECORD_DEPEND_LINK], link);
  }
}

static struct depend_table *table_of_running_task(struct thread *thread) {
  struct task *parent = thread->running->task;
  if (!parent->table)
    parent->table = pool_get(&thread->pools[RECORD_DEPEND_TABLE], sizeof *parent->table);
  return parent->table;
}

static void item_drop(struct thread *thread, struct depend_item *item) {
  set_drop(thread, item->previous);
  set_drop(thread, item->current);
  pool_put(&thread->pools[RECORD_DEPEND_ITEM], item);
}

static void follow_for_any_address(struct thread *thread, struct task *task,
                                   const struct depend_table *table) {
  link_add(thread, task, table->all_memory, NULL);
  for (const struct depend_link *link = table->passed_on; link; link = link->next)
    link_add(thread, task, link->follows, NULL);
}

void depend_add(struct thread *thread, struct task *task, const void *address,
                enum depend_kind kind) {
  struct depend_table *table = table_of_running_task(thread);
  follow_for_any_address(thread, task, table);
  struct depend_item *item = table_find(&table->items, (uintptr_t)address, 0);
  bool joins = item && item->current->kind == kind && kind != DEPENDENCE_OUT;
  if (!task) {
    if (item)
      link_add(thread, NULL, joins ? item->previous : item->current, NULL);
    return;
  }
  if (!item) {
    item = pool_get(&thread->pools[RECORD_DEPEND_ITEM], sizeof *item);
    table_insert(&table->items, &item->entry, (uintptr_t)address, 0);
  }
  if (!joins) {
    set_drop(thread, item->previous);
    item->previous = item->current;
    item->current = set_new(thread, kind);
  }
  link_add(thread, task, item->previous, item->current);
}

void depend_add_all_memory(struct thread *thread, struct task *task, bool certain) {
  struct depend_table *table = table_of_running_task(thread);
  for (struct table_entry *entry = table_take_all(&table->items), *next; entry; entry = next) {
    struct depend_item *item = (struct depend_item *)entry;
    next = entry->next;
    link_add(thread, task, item->current, NULL);
    if (certain)
      item_drop(thread, item);
    else
      table_insert(&table->items, entry, entry->key, 0);
  }
  follow_for_any_address(thread, task, table);
  if (!task)
    return;
  if (certain || !table->all_memory) {
    set_drop(thread, table->all_memory);
    table->all_memory = set_new(thread, DEPENDENCE_OUT);
  }
  link_add(thread, task, NULL, table->all_memory);
}

void depend_acquire(struct thread *thread, const struct depend_link *links) {
  for (const struct depend_link *link = links; link; link = link->next) {
    if (link->follows)
      clock_acquire(&link->follows->completed, thread->fiber);
    // These tasks exclude each other, so each follows those of its set that have already run.
    if (link->belongs_to && link->belongs_to->kind == DEPENDENCE_MUTEXINOUTSET)
      clock_acquire(&link->belongs_to->completed, thread->fiber);
  }
}

void depend_release(struct thread *thread, const struct depend_link *links) {
  // A task precedes its dependent tasks. Acquired in depend_acquire.
  for (const struct depend_link *link = links; link; link = link->next)
    if (link->belongs_to)
      clock_release(&link->belongs_to->completed, thread->fiber);
}

void depend_waited(struct thread *thread) {
  struct task *task = thread->running->task;
  depend_acquire(thread, task->awaited);
  links_drop(thread, &task->awaited);
}

// The runtime has really waited, so past a bound the running task may as well acquire.
void depend_waited_nowait(struct thread *thread) {
  enum { MOST_PASSED_ON = 32 };
  struct task *task = thread->running->task;
  if (!task->awaited)
    return;
  int count = 0;
  for (const struct depend_link *link = task->awaited; link; link = link->next)
    count++;
  links_drop(thread, &task->table->passed_on); // they are among the awaited
  if (count > MOST_PASSED_ON) {
    depend_waited(thread);
    return;
  }
  task->table->passed_on = task->awaited;
  task->awaited = NULL;
}

void depend_forget_children(struct thread *thread, struct task *task) {
  struct depend_table *table = task->table;
  if (!table)
    return;
  for (struct table_entry *entry = table_take_all(&table->items), *next; entry; entry = next) {
    next = entry->next;
    item_drop(thread, (struct depend_item *)entry);
  }
  set_drop(thread, table->all_memory);
  table->all_memory = NULL;
  links_drop(thread, &table->passed_on);
}

void depend_discard(struct thread *thread, struct task *task) {
  links_drop(thread, &task->links);
  if (task->table) {
    depend_forget_children(thread, task);
    table_shrink(&task->table->items);
    pool_put(&thread->pools[RECORD_DEPEND_TABLE], task->table);
    task->table = NULL;
  }
}
