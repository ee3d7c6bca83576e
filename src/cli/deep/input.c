// Gives every run of a deep check the standard input and other descriptors that the first one had,
// and takes no more from them than that run read.
#include "deep/deep.h"

#include <sys/ioctl.h>
#include <sys/socket.h>

// A pipe of this size has one buffer, so it is writable only when its reader has taken everything.
enum { PIPE_SIZE = 4096 };

static struct input input = {.file = -1};
static bool is_lost;

// A pipe may never end, so it is copied while the run reads it.
static int relay[2] = {-1, -1}; // The program's pipe.
static ssize_t offered;         // Bytes that are in there, and still in our standard input too.
static char block[PIPE_SIZE];

const struct input *input_prepare(const char *folder) {
  SCOPED string_list links = path_matches("/proc/self/fd", "*");
  LIST_EACH (link, links) {
    int descriptor = (int)strtol(path_name(*link), NULL, 10);
    if (fcntl(descriptor, F_GETFD) != 0)
      continue;
    int mode = fcntl(descriptor, F_GETFL) & O_ACCMODE;
    bool is_output = mode == O_WRONLY || descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO;
    off_t start = is_output || isatty(descriptor) ? -1 : lseek(descriptor, 0, SEEK_CUR);
    bool is_updated = start >= 0 && mode == O_RDWR && path_is_file(*link);
    *LIST_ADD(input.inherited) =
        (struct inherited_file){descriptor, start, -1, is_updated ? path_resolve(*link) : NULL};
    if (descriptor == STDIN_FILENO && start < 0) {
      input.terminal = isatty(descriptor) ? path_resolve(*link) : NULL;
      input.copy = path_join(folder, "input");
    }
  }
  if (input.copy)
    input.file = open(input.copy, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  return &input;
}

// Puts our next bytes in the program's pipe, and leaves them in ours.
static ssize_t offer(void) {
  ssize_t size = tee(STDIN_FILENO, relay[1], PIPE_SIZE, SPLICE_F_NONBLOCK);
  if (size >= 0 || errno != EINVAL)
    return size;
  size = recv(STDIN_FILENO, block, PIPE_SIZE, MSG_PEEK | MSG_DONTWAIT);
  return size > 0 ? write(relay[1], block, size) : size;
}

// Moves what the program has read from our standard input to the copy.
static void take(ssize_t size) {
  if (size > 0 &&
      (read(STDIN_FILENO, block, size) != size || write(input.file, block, size) != size))
    is_lost = true;
  offered = 0;
}

static struct pollfd feed(void) {
  struct pollfd emptied = {.fd = relay[1], .events = POLLOUT};
  if (relay[1] < 0 || poll(&emptied, 1, 0) <= 0)
    return emptied;
  take(offered);
  offered = offer();
  if (offered < 0 && errno == EAGAIN)
    return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
  if (offered <= 0) {
    close(relay[1]);
    relay[1] = emptied.fd = -1;
  }
  return emptied;
}

void input_record(struct launch *launch) {
  if (!input.copy || input.terminal)
    return;
  is_lost = pipe2(relay, O_CLOEXEC) != 0 || fcntl(relay[0], F_SETPIPE_SZ, PIPE_SIZE) < 0;
  launch->input = is_lost ? STDIN_FILENO : relay[0];
  launch->feed = is_lost ? NULL : feed;
}

bool input_stop_recording(void) {
  int unread = 0;
  ioctl(relay[0], FIONREAD, &unread);
  take(offered - unread);
  close(relay[1]);
  LIST_EACH (file, input.inherited)
    file->end = file->start < 0 ? -1 : lseek(file->descriptor, 0, SEEK_CUR);
  return !is_lost && (!input.copy || input.file >= 0);
}

void input_replay(struct launch *launch) {
  close(input.file);
  if (input.copy)
    launch->input = input.file = open(input.copy, O_RDONLY | O_CLOEXEC);
  LIST_EACH (file, input.inherited)
    if (file->start >= 0)
      lseek(file->descriptor, file->start, SEEK_SET);
    else if (file->descriptor != STDIN_FILENO)
      *LIST_ADD(launch->discarded) = file->descriptor;
}

void input_finish(void) {
  LIST_EACH (file, input.inherited)
    if (file->end >= 0)
      lseek(file->descriptor, file->end, SEEK_SET);
  if (input.copy)
    unlink(input.copy);
}
