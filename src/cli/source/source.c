#include "source/source.h"

enum { LARGEST_SOURCE = 64 << 20, LONGEST_LINE = 1000 };

struct mapping {
  const char *recorded, *actual;
};

static struct table sources;
static const char *root;
static LIST(struct mapping) mappings;

void source_set_root(const char *folder) {
  root = folder;
}

const char *source_work_tree_around(const char *folder) {
  for (; folder[0] == '/' && folder[1]; folder = path_folder(folder))
    if (access(path_join(folder, ".git"), F_OK) == 0)
      return folder;
  return NULL;
}

const char *source_root(void) {
  if (!root) {
    const char *current = path_resolve(".");
    const char *tree = current ? source_work_tree_around(current) : NULL;
    root = tree ? tree : current ? current : "/";
  }
  return root;
}

void source_map_folder(const char *recorded, const char *actual) {
  *LIST_ADD(mappings) = (struct mapping){recorded, actual};
}

const char *source_locate(const char *file) {
  if (!file || !mappings.count || path_is_file(file))
    return file;
  LIST_EACH (mapping, mappings) {
    const char *rest = string_after(file, mapping->recorded);
    const char *found = rest ? path_resolve(path_join(mapping->actual, rest)) : NULL;
    if (found)
      return found;
  }
  return file;
}

static const char *path_from_root(const char *file) {
  const char *resolved = path_resolve(file);
  const char *below = path_below(source_root(), resolved ? resolved : file);
  if (!below && resolved) {
    // A build folder may lie outside the checkout.
    const char *tree = source_work_tree_around(path_folder(resolved));
    below = tree ? path_below(tree, resolved) : NULL;
  }
  return below ? string_keep(below) : resolved ? resolved : file;
}

static void load(struct source *source, const char *file) {
  if (!path_is_file(file) && file[0] != '/')
    file = path_join(root, file);
  if (!path_is_file(file) || !path_read(file, LARGEST_SOURCE, &source->contents)) {
    text_free(&source->contents);
    return;
  }
  struct stat status;
  if (stat(file, &status) == 0)
    source->modified = status.st_mtim.tv_sec * 1000000000L + status.st_mtim.tv_nsec;
  const char *data = source->contents.data;
  source->digest = digest_bytes(DIGEST_START, data, source->contents.length);
  for (const char *line = string_skip_bom(data); *line;) {
    *LIST_ADD(source->line_starts) = (size_t)(line - data);
    line = strchrnul(line, '\n');
    line += *line != '\0';
  }
}

const struct source *source_open(const char *file) {
  struct source *source = table_get(&sources, STRING_KEY(file));
  if (!source)
    table_set(&sources, STRING_KEY(file), source = memory_zeroed(sizeof *source));
  else if (source->contents.length || source->mappings_tried == mappings.count)
    return source;
  source->mappings_tried = mappings.count;
  source->path = path_from_root(source_locate(file));
  load(source, source_locate(file));
  return source;
}

const char *source_line(const struct source *source, long line) {
  if (line < 1 || (size_t)line > source->line_starts.count)
    return NULL;
  const char *start = source->contents.data + source->line_starts.items[line - 1];
  size_t length = strcspn(start, "\r\n");
  return string_slice(start, length < LONGEST_LINE ? length : LONGEST_LINE);
}
