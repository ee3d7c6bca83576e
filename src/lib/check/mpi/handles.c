// A word stands for each object, and a call that needs the object for itself writes it. TSan then
// says whether two calls are ordered, and the archer command knows the rule by the array's name.
#include "check/mpi/checks.h"
#include "memory/access.h"

enum { WORDS = 1 << 12 };

// A word holds the hash of the object that it stands for. All are written under the lock.
__attribute__((visibility("default"))) uint64_t archer_state_of_MPI_collectives[WORDS],
    archer_state_of_MPI_handles[WORDS];
static struct spin lock;
static atomic_uint generations[WORDS];

void handle_renew(struct mpi_object object) {
  generations[table_hash(object.handle, object.kind) % WORDS]++;
}

// An object that takes over another's word starts with no history, so that it is never blamed.
void handle_use_alone(const struct mpi_call *call, struct mpi_object object, uintptr_t key) {
  uint64_t name = table_hash(object.handle, object.kind);
  uint64_t hash = table_hash(name, table_hash(key, generations[name % WORDS]));
  bool is_collective = object.kind != REQUEST && object.kind != INFO;
  uint64_t *words = is_collective ? archer_state_of_MPI_collectives : archer_state_of_MPI_handles;
  uint64_t *word = &words[hash % WORDS];
  spin_lock(&lock);
  if (*word != hash)
    access_forget(word, sizeof *word);
  *word = hash;
  span_access(call, (struct span){(intptr_t)word, sizeof *word, true});
  spin_unlock(&lock);
}
