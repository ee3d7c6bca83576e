// One line of a stack in a sanitizer log.
#include "collect/collect.h"

static const char *known_text(const char *start, const char *end) {
  const char *text = string_trim(start, (size_t)(end - start));
  return !*text || string_is(text, "<null>") || string_is(text, "??") ? NULL : text;
}

// Takes a trailing ":NUMBER" off the text.
static bool take_number(const char *start, const char **end, long *number) {
  const char *digits = *end;
  while (digits > start && isdigit((unsigned char)digits[-1]))
    digits--;
  if (digits == *end || digits == start || digits[-1] != ':' || *end - digits > 9)
    return false;
  *number = strtol(digits, NULL, 10);
  *end = digits - 1;
  return true;
}

// Takes a trailing "(module+0xOFFSET)" off the text, and gives the new end.
static const char *take_module(const char *start, const char *end, struct frame *frame) {
  if (end == start || end[-1] != ')')
    return end;
  const char *open = memrchr(start, '\t', (size_t)(end - start));
  if (open && open[1] == '(') {
    open++;
  } else {
    open = end - 1;
    for (long depth = 1; depth && open > start;) {
      open--;
      depth += (*open == ')') - (*open == '(');
    }
    if (open == start || !isblank((unsigned char)open[-1]))
      return end;
  }
  const char *plus = memrchr(open, '+', (size_t)(end - open));
  if (string_after(plus, "+0x")) {
    frame->module = known_text(open + 1, plus);
    frame->offset = strtol(plus + 1, NULL, 16);
  }
  return open - 1;
}

// In the default layout only the shape of the text tells where the name ends.
static const char *find_end_of_function(const char *start, const char *end) {
  const char *tab = memchr(start, '\t', (size_t)(end - start));
  if (tab)
    return tab;
  static const char *const name_parts[] = {"const ",  "volatile ", "& ",     "&& ", "(.",
                                           "[clone ", "new",       "delete", NULL};
  const char *last_space = end, *first_free_space = NULL;
  long depth = 0;
  for (const char *at = start; at < end; at++) {
    depth += (*at == '(' || *at == '<' || *at == '[') - (*at == ')' || *at == '>' || *at == ']');
    if (*at != ' ')
      continue;
    if (string_starts_any(at + 1, STRING_ARRAY("/", "./", "../", "<null>")) && at[2] != ' ')
      return at;
    if (!depth && !first_free_space && !string_starts_any(at + 1, name_parts) &&
        !memchr(at, '(', (size_t)(end - at)))
      first_free_space = at;
    last_space = at;
  }
  return first_free_space ? first_free_space : last_space;
}

const char *frame_text(const char *line) {
  const char *number = string_after(line + strspn(line, " "), "#");
  size_t digits = number ? strspn(number, "0123456789") : 0;
  return digits ? string_after(number + digits, " ") : NULL;
}

struct frame frame_parse(const char *text) {
  struct frame frame = {0};
  const char *end = strstr(text, " (BuildId: ");
  end = take_module(text, end ? end : text + strlen(text), &frame);
  const char *split = find_end_of_function(text, end);
  frame.function = known_text(text, split);
  // The last number is the column only if there are two.
  if (take_number(split, &end, &frame.column) && !take_number(split, &end, &frame.line)) {
    frame.line = frame.column;
    frame.column = 0;
  }
  frame.file = known_text(split, end);
  return frame;
}
