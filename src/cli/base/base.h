// What every part of the command builds on.
#pragma once

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Allocation that cannot fail, and growable lists.

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ARRAY_EACH(item, array)                                                                    \
  for (__typeof__(*(array)) *item = (array); /* NOLINT(bugprone-macro-parentheses) */              \
       (item) != (array) + COUNT_OF(array); (item)++)

// All zero is the empty list. Adding an item may move the others.
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items; /* NOLINT(bugprone-macro-parentheses) */                                          \
    size_t count;                                                                                  \
  }

// Appends one zeroed item and gives its address.
#define LIST_ADD(list)                                                                             \
  ((list).items = memory_extend((list).items, (list).count, sizeof(__typeof__(*(list).items))),    \
   &(list).items[(list).count++])

#define LIST_LAST(list) (&(list).items[(list).count - 1])

// NOLINTBEGIN(bugprone-assignment-in-if-condition,bugprone-inc-dec-in-conditions)
#define LIST_EACH(item, list)                                                                      \
  for (__typeof__(*(list).items) *item = (list).items; /* NOLINT(bugprone-macro-parentheses) */    \
       (item) && (item) != (list).items + (list).count; (item)++)

// The first item of which the condition holds, or NULL.
#define LIST_FIND(item, list, condition)                                                           \
  __extension__({                                                                                  \
    __typeof__(*(list).items) *item##_found = NULL;                                                \
    LIST_EACH (item, list)                                                                         \
      if (condition) {                                                                             \
        item##_found = item;                                                                       \
        break;                                                                                     \
      }                                                                                            \
    item##_found;                                                                                  \
  })
// NOLINTEND(bugprone-assignment-in-if-condition,bugprone-inc-dec-in-conditions)

// The order of two numbers, as sorting wants it.
#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

#define LIST_FREE(list) (free((void *)(list).items), (list).items = NULL, (list).count = 0)

#define LIST_SORT(list, compare)                                                                   \
  ((list).count > 1                                                                                \
       ? qsort((list).items, (list).count, sizeof(__typeof__(*(list).items)), compare)             \
       : (void)0)

typedef LIST(const char *) string_list;

// Frees a local list, text, table or allocated pointer when it goes out of scope.
#define SCOPED __attribute__((cleanup(memory_release)))
// Each of those starts with the pointer to its block.
void memory_release(void *variable);

// Ends the command if an allocation gave NULL.
__attribute__((returns_nonnull)) void *memory_check(void *block);
__attribute__((returns_nonnull)) void *memory_zeroed(size_t size);
// Makes room for item number `count` and zeroes it. The capacity is implied by the count.
__attribute__((returns_nonnull)) void *memory_extend(void *items, size_t count, size_t item_size);

// The command's own messages and exit statuses.

enum {
  STATUS_USAGE = 2,
  STATUS_FINDING = 66,
  STATUS_TIMEOUT = 124,
  STATUS_UNCHECKED = 125,
  STATUS_CANNOT_RUN = 126,
  STATUS_NOT_FOUND = 127,
  STATUS_SIGNAL_BASE = 128,
};
// What a shell makes of the status that waitpid gives.
#define STATUS_OF(end) (WIFEXITED(end) ? WEXITSTATUS(end) : STATUS_SIGNAL_BASE + WTERMSIG(end))

// Prints one line on standard error. Gives false, so that a failing function can return it.
__attribute__((format(printf, 1, 2))) bool message_print(const char *format, ...);
#define message_exit(status, ...) (message_print(__VA_ARGS__), exit(status))
// For a lack of memory or scratch space, after which no verdict can be trusted.
#define message_fatal(...) message_exit(STATUS_UNCHECKED, __VA_ARGS__)
// For wrong usage, before anything has run.
#define message_exit_usage(...) message_exit(STATUS_USAGE, __VA_ARGS__)

// Pooled strings. Each is stored once, is never freed, and equals another only if it is the same
// pointer. Every `const char *` that the command keeps is one of these or outlives them.

__attribute__((returns_nonnull)) const char *string_slice(const char *start, size_t length);
__attribute__((returns_nonnull)) const char *string_keep(const char *string);
__attribute__((returns_nonnull, format(printf, 1, 2))) const char *string_format(const char *format,
                                                                                 ...);
// Not pooled: valid until the next text is formatted.
__attribute__((returns_nonnull, format(printf, 1, 0))) char *string_scratch(const char *format,
                                                                            va_list values);
// Without the white space at either end.
__attribute__((returns_nonnull)) const char *string_trim(const char *start, size_t length);
// Without the separator if either part is empty or NULL.
const char *string_join(const char *first, const char *separator, const char *second);
// "1 task", "2 tasks", "2 processes".
const char *string_counted(long count, const char *noun);

// These take any string; NULL matches nothing.
const char *string_after(const char *string, const char *prefix);
bool string_ends(const char *string, const char *suffix);
bool string_has(const char *string, const char *part);
bool string_is(const char *string, const char *other);
// The lists end with NULL, as those of STRING_ARRAY do.
#define STRING_ARRAY(...) ((const char *const[]){__VA_ARGS__, NULL})
bool string_is_any(const char *string, const char *const *list);
bool string_starts_any(const char *string, const char *const *prefixes);
bool string_has_any(const char *string, const char *const *parts);
// Skips the UTF-8 byte order mark that some editors write.
const char *string_skip_bom(const char *string);

// A string under construction. All zero is empty.

struct text {
  char *data; // Ends with a zero byte once anything was added.
  size_t length;
  size_t capacity;
};

void text_add_bytes(struct text *text, const char *bytes, size_t size);
void text_add(struct text *text, const char *string);
#define text_add_format(text, ...) text_add(text, string_format(__VA_ARGS__))
// Adds `separator` first unless the text is empty.
void text_add_item(struct text *text, const char *separator, const char *string);
// Adds one word of a command line, quoted for a POSIX shell if it needs that.
void text_add_shell_word(struct text *text, const char *word);
// Gives the pooled string and frees the text.
const char *text_finish(struct text *text);
void text_free(struct text *text);

// A map from 64-bit digests to pointers, and the digest itself.

// FNV-1a. Fingerprints in users' baselines are made of it, so it must never change.
#define DIGEST_START UINT64_C(0xcbf29ce484222325)
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);
// NULL counts as the empty string.
uint64_t digest_string(uint64_t digest, const char *string);
uint64_t digest_number(uint64_t digest, uint64_t number);
#define STRING_KEY(string) digest_string(DIGEST_START, string)
#define NUMBER_KEY(number) digest_number(DIGEST_START, number)

struct table_entry {
  uint64_t key;
  void *value;
};

// All zero is the empty table. Values are never NULL.
struct table {
  struct table_entry *entries;
  size_t capacity;
  size_t count;
};

void *table_get(const struct table *table, uint64_t key);
void table_set(struct table *table, uint64_t key, void *value);
// The value for a key, which is made of zeros on first use.
#define TABLE_AT(table, key, type) ((type *)table_at(table, key, sizeof(type)))
void *table_at(struct table *table, uint64_t key, size_t size);
// Uses the table as a set. Gives true if the key is new.
bool table_mark(struct table *table, uint64_t key);
// Empties the table, passing each value to `release` unless that is NULL.
void table_free(struct table *table, void (*release)(void *));

// Files and folders by name. Results are pooled strings.

// The last component; NULL for NULL.
const char *path_name(const char *path);
const char *path_folder(const char *path);
const char *path_join(const char *folder, const char *name);
// Absolute and without symbolic links, or NULL if it does not exist.
const char *path_resolve(const char *path);
// The target of a symbolic link, or NULL.
const char *path_read_link(const char *path);
// The part of `path` below `folder`, or NULL.
const char *path_below(const char *folder, const char *path);
// Of what the path leads to; 0 if that does not exist.
mode_t path_mode(const char *path);
bool path_is_folder(const char *path);
bool path_is_file(const char *path);
// The permissions that a new file gets if it asks for these.
mode_t path_without_umask(mode_t mode);
// Where a shell would find this program, or NULL.
const char *path_find_program(const char *name);
// The names in a folder, sorted, without hidden ones. False sets errno.
bool path_list(const char *folder, string_list *names);
// The whole paths of those that match a shell's pattern. The caller frees the list.
string_list path_matches(const char *folder, const char *pattern);
// Appends a file's contents. False sets errno, to EFBIG for more than `limit` bytes.
bool path_read(const char *path, size_t limit, struct text *contents);
// A text file, of which a few kilobytes past `limit` may be given; empty if it cannot be read.
const char *path_text(const char *path, size_t limit);
#define path_start(path) path_text(path, BUFSIZ - 1)
#define path_contents(path) path_text(path, SIZE_MAX)
bool path_make_folders(const char *path);
const char *path_scratch_folder(void);
// Makes our folder below an XDG variable's, or else below `usual` at home. NULL if it is unusable.
const char *path_user_folder(const char *variable, const char *usual);
// Makes a new folder `parent/prefix-XXXXXX` and gives its absolute path; NULL after a message.
const char *path_make_unique_folder(const char *parent, const char *prefix);
void path_remove_tree(const char *path);

// A file that is replaced as a whole or not at all. "-", devices and pipes are written in place.

struct output_file {
  FILE *stream;
  const char *target;
  const char *draft; // NULL when the target is written in place.
};

// Each of these sets errno when it gives false.
bool output_file_is_writable(const char *path);
bool output_file_open(struct output_file *file, const char *path);
bool output_file_commit(struct output_file *file);
bool output_file_write(const char *path, const char *contents);

bool output_file_is_stdout(const char *path);
// Whether writing the output would put another file in the place of `path`, which may be NULL.
bool output_file_replaces(const char *output, const char *path);
// One name for all the spellings of a path, which need not exist yet.
const char *output_file_target(const char *path);

// Long texts that are rarely read again, kept in a scratch file so that memory stays small.

// All zero is the empty text.
struct spooled {
  off_t offset;
  size_t size;
};

struct spooled spool_write(const char *bytes, size_t size);
// The caller frees the string.
char *spool_read(struct spooled text);

// Makes a file a constant string. The assembler finds the file on the include path.

#define EMBED(name, file)                                                                          \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection")
