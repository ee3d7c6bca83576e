#include "check/mpi/checks.h"

// A request, window or file, or one of its parts. A part's key is its owner's address.
//
// MPI gives one handle to all operations that are over when their call returns, and the standard
// still has the program wait for each. So a request has a part for each variable that received it.
struct hold {
  struct table_entry entry;
  struct hold *next;          // An owner's first part, or a part's sibling.
  struct operation operation; // The latest. A part has only the messages.
  struct clock done;          // An owner's stands for the parts that it has dropped.
  long open;                  // How many requests with this handle, or in this variable, are left.
  uint64_t fibers;
};

// All of these are written under the lock.
static struct spin lock;
static struct table holds;
static struct pool pool;
static bool requests_move; // The program copies requests, so a variable does not tell them apart.

static struct hold *find_owner(struct mpi_object object) {
  return table_find(&holds, object.kind, object.handle);
}

static struct hold *get(uintptr_t key, uintptr_t subkey, struct hold *owner) {
  struct hold *hold = table_find(&holds, key, subkey);
  if (hold)
    return hold;
  hold = pool_get(&pool, sizeof *hold);
  table_insert(&holds, &hold->entry, key, subkey);
  if (owner) {
    hold->next = owner->next;
    owner->next = hold;
  }
  return hold;
}

static void drop(struct hold *hold) {
  table_remove(&holds, hold->entry.key, hold->entry.subkey);
  free(hold->operation.spans.items);
  pool_put(&pool, hold);
}

static void start(struct hold *owner, intptr_t number, struct hold *also) {
  struct hold *part = get((uintptr_t)owner, number, owner);
  part->open++;
  part->operation.messages = owner->operation.messages;
  fibers_access(&owner->operation, number * owner->operation.partition_extent, &part->fibers,
                (struct clock *[]){&part->done, also ? &also->done : NULL});
}

void pending_add(const struct operation *operation, struct part part, const struct part *also) {
  spin_lock(&lock);
  struct hold *owner = get(part.object.kind, part.object.handle, NULL);
  struct hold *window = also ? get(also->object.kind, also->object.handle, NULL) : NULL;
  free(owner->operation.spans.items);
  owner->operation = *operation;
  if (part.object.kind == REQUEST) {
    owner->open++;
    handle_renew(part.object);
  }
  if (!operation->is_persistent)
    start(owner, part.number, window ? get((uintptr_t)window, also->number, window) : NULL);
  spin_unlock(&lock);
}

// A report names the routine that made the request, at the line that starts it.
void pending_start(const void *site, struct part partition) {
  spin_lock(&lock);
  struct hold *owner = find_owner(partition.object);
  if (owner) {
    owner->operation.call.site = site;
    messages_begin(&owner->operation.messages);
    bool is_whole = partition.number == ALL_PARTS;
    for (intptr_t i = 0; i < (is_whole ? owner->operation.started_at_once : 1); i++)
      start(owner, is_whole ? i : partition.number, NULL);
  }
  spin_unlock(&lock);
}

// Completion: an operation's accesses precede what follows the call that completes it.
static void acquire(struct hold *hold) {
  clock_acquire(&hold->done, FIBER_NONE);
  fibers_give_back(&hold->fibers);
  messages_end(&hold->operation.messages);
}

// Another thread may complete the same operations again, and rely on that. So a single part stays,
// and the owner's clock takes over when all go.
static void complete(struct hold *owner, intptr_t number) {
  struct hold *part = table_find(&holds, (uintptr_t)owner, number);
  acquire(owner);
  if (part && number != ALL_PARTS) {
    acquire(part);
    part->open = 0;
  } else if (owner->next && number == ALL_PARTS) {
    while ((part = owner->next)) {
      owner->next = part->next;
      acquire(part);
      drop(part);
    }
    clock_release(&owner->done, FIBER_SEVERAL);
  }
}

// Where the variable does not say which operation is meant, all that have the handle are completed.
void pending_complete(struct part part, bool is_gone) {
  spin_lock(&lock);
  struct hold *owner = find_owner(part.object);
  if (owner && !is_gone) {
    complete(owner, part.number);
  } else if (owner && --owner->open > 0) {
    const struct hold *meant = table_find(&holds, (uintptr_t)owner, part.number);
    requests_move |= !meant || meant->open != 1;
    complete(owner, requests_move ? ALL_PARTS : part.number);
  } else if (owner) {
    complete(owner, ALL_PARTS);
    drop(owner);
  }
  spin_unlock(&lock);
}

// Threads that have one handle for different operations do not share a request.
void pending_use(const struct mpi_call *call, struct mpi_object request) {
  spin_lock(&lock);
  const struct hold *owner = find_owner(request);
  if (owner && owner->open == 1)
    handle_use_alone(call, request, 0);
  spin_unlock(&lock);
}
