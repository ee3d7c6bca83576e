#include "report/report.h"

// The file as it is found now, which may be in another checkout than the run's.
static const char *file_of(const struct edit *edit) {
  if (!edit->file || !edit->path || *edit->path == '/')
    return edit->path;
  const char *in_root = path_join(source_root(), edit->path),
             *as_built = path_resolve(source_locate(edit->file));
  return as_built && !path_is_file(in_root) ? as_built : in_root;
}

// The name of an edit's file in the patch, or NULL if it is not below the folder.
static const char *patch_folder_name(const char *folder, const struct edit *edit) {
  const char *name = path_below(string_is(folder, "/") ? "" : folder, file_of(edit));
  return name ? string_keep(name) : NULL;
}

// The folder that the patch's paths start from: the source root if it has an edited file, as it has
// unless the build folder is outside the tree.
static const char *patch_folder_for(finding_list findings) {
  const char *outermost_tree = NULL, *common = source_root();
  LIST_EACH (finding, findings)
    LIST_EACH (edit, (*finding)->explanation.cure.edits) {
      const char *file = file_of(edit);
      if (!string_after(file, "/"))
        continue;
      if (patch_folder_name(source_root(), edit))
        return source_root();
      while (!patch_folder_name(common, edit))
        common = path_folder(common);
      const char *tree = source_work_tree_around(path_folder(file));
      if (tree && (!outermost_tree || path_below(tree, outermost_tree)))
        outermost_tree = tree;
    }
  return outermost_tree ? outermost_tree : common;
}

// Git relates a patch's paths to the top of the work tree, and skips in silence each file that is
// not below the folder in which it runs.
const char *patch_command(finding_list findings, const char *patch) {
  const char *folder = patch_folder_for(findings), *top = source_work_tree_around(folder);
  top = top ? top : folder;
  bool is_here = string_is(top, path_resolve("."));
  struct text line = {0};
  text_add(&line, is_here ? "git" : "git -C");
  if (!is_here)
    text_add_shell_word(&line, top);
  text_add(&line, " apply");
  if (path_below(top, folder))
    text_add_shell_word(&line, string_format("--directory=%s", path_below(top, folder)));
  text_add_shell_word(&line, is_here && *patch != '-' ? patch : path_resolve(patch));
  return text_finish(&line);
}

enum { CONTEXT_LINES = 3 };

typedef LIST(const struct edit *) edit_list;

static uint64_t line_key(const struct edit *edit) {
  return digest_number(STRING_KEY(edit->path), edit->line);
}

// NULL if the edit can be made.
static const char *obstacle_to(const struct edit *edit, const char *folder,
                               const struct table *taken) {
  if (!edit->file || !edit->path || !edit->after)
    return "the saved edit is incomplete";
  if (!patch_folder_name(folder, edit))
    return "its file is not below the source root; see --source-root";
  if (!string_is(source_line(source_open(file_of(edit)), edit->line), edit->before))
    return "its file has changed or is missing";
  const struct edit *other = table_get(taken, line_key(edit));
  return other && other->after != edit->after ? "another cure changes the same line" : NULL;
}

// A cure is taken whole or not at all.
static edit_list gather_edits(finding_list findings, const char *folder) {
  edit_list edits = {0};
  SCOPED struct table taken = {0};
  LIST_EACH (entry, findings) {
    const struct finding *finding = *entry;
    const char *obstacle = NULL;
    LIST_EACH (edit, finding->explanation.cure.edits)
      obstacle = obstacle || finding->known ? obstacle : obstacle_to(edit, folder, &taken);
    if (obstacle)
      message_print("the patch leaves out the cure for the %s: %s", wording_headline(finding),
                    obstacle);
    LIST_EACH (edit, finding->explanation.cure.edits)
      if (!obstacle && !finding->known && !table_get(&taken, line_key(edit)))
        table_set(&taken, line_key(edit), (void *)(*LIST_ADD(edits) = edit));
  }
  return edits;
}

static int compare_edits(const void *one_entry, const void *other_entry) {
  const struct edit *one = *(const struct edit *const *)one_entry;
  const struct edit *other = *(const struct edit *const *)other_entry;
  int order = strcmp(one->path, other->path);
  return order ? order : COMPARE(one->line, other->line);
}

// As Git quotes it.
static const char *quoted(const char *prefix, const char *path) {
  struct text text = {0};
  bool is_plain = true;
  for (; *path; path++) {
    bool is_special = (unsigned char)*path <= ' ' || strchr("\"\\", *path);
    is_plain = is_plain && !is_special;
    text_add(&text,
             is_special && *path != ' ' ? string_format("\\%03o", *path) : string_slice(path, 1));
  }
  return string_format(is_plain ? "%s%s" : "\"%s%s\"", prefix, text_finish(&text));
}

static void write_lines(FILE *stream, char mark, const char *text, size_t size) {
  for (const char *end = text + size, *next; text < end; text = next) {
    next = memchr(text, '\n', (size_t)(end - text));
    next = next ? next + 1 : end;
    putc(mark, stream);
    fwrite(text, 1, (size_t)(next - text), stream);
    if (next[-1] != '\n')
      fputs("\n\\ No newline at end of file\n", stream);
  }
}

// Writes a line of the file, and what `edit` makes of it unless that is NULL.
static void write_line(FILE *stream, const struct source *source, long line,
                       const struct edit *edit) {
  const char *data = source->contents.data, *code = data + source->line_starts.items[line - 1];
  const char *start = line == 1 ? data : code, *end = strchrnul(code, '\n'); // With any BOM.
  end += *end != '\0';
  write_lines(stream, edit ? '-' : ' ', start, (size_t)(end - start));
  if (!edit)
    return;
  const char *line_end = code + strlen(edit->before);
  const char *after = string_format("%.*s%s%.*s", (int)(code - start), start, edit->after,
                                    (int)(end - line_end), line_end);
  write_lines(stream, '+', after, strlen(after));
}

static long lines_added(const struct edit *edit) {
  long count = 0;
  for (const char *at = edit->after; (at = strchr(at, '\n')); at++)
    count++;
  return count;
}

// Writes the edits that share context with the first, and gives their number. `shift` counts the
// lines that the file has gained.
static size_t write_hunk(FILE *stream, const struct edit *const *edits, size_t count, long *shift) {
  size_t taken = 1;
  long added = lines_added(edits[0]);
  while (taken < count && edits[taken]->path == edits[0]->path &&
         edits[taken]->line - edits[taken - 1]->line <= 2L * CONTEXT_LINES)
    added += lines_added(edits[taken++]);
  const struct source *source = source_open(file_of(edits[0]));
  long first = MAX(edits[0]->line - CONTEXT_LINES, 1);
  long last = MIN(edits[taken - 1]->line + CONTEXT_LINES, (long)source->line_starts.count);
  fprintf(stream, "@@ -%ld,%ld +%ld,%ld @@\n", first, last - first + 1, first + *shift,
          last - first + 1 + added);
  size_t next = 0;
  for (long line = first; line <= last; line++)
    write_line(stream, source, line,
               next < taken && edits[next]->line == line ? edits[next++] : NULL);
  *shift += added;
  return taken;
}

void patch_write(FILE *stream, const struct view *view) {
  const char *folder = patch_folder_for(view->result->findings.reported);
  SCOPED edit_list edits = gather_edits(view->result->findings.reported, folder);
  LIST_SORT(edits, compare_edits);
  long shift = 0;
  for (size_t i = 0; i < edits.count;
       i += write_hunk(stream, edits.items + i, edits.count - i, &shift)) {
    if (i && edits.items[i]->path == edits.items[i - 1]->path)
      continue;
    const char *name = patch_folder_name(folder, edits.items[i]);
    const char *before = quoted("a/", name), *after = quoted("b/", name);
    fprintf(stream, "diff --git %s %s\n--- %s\n+++ %s\n", before, after, before, after);
    shift = 0;
  }
}
