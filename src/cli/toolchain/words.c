#include "toolchain/compiler.h"

void words_add_list(string_list *list, string_list more) {
  LIST_EACH (word, more)
    *LIST_ADD(*list) = *word;
}

string_list words_join(string_list first, string_list second) {
  string_list both = {0};
  words_add_list(&both, first);
  words_add_list(&both, second);
  return both;
}

const char **words_find(string_list list, const char *word) {
  return LIST_FIND(item, list, string_is(*item, word));
}

const char *words_quote(string_list list) {
  struct text line = {0};
  LIST_EACH (word, list)
    text_add_shell_word(&line, *word ? *word : "");
  return text_finish(&line);
}

const char *words_read_line(string_list *list, const char *at) {
  while (*(at += strspn(at, " \t\r\f\v")) && *at != '\n') {
    struct text word = {0};
    for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
      if (*at == '\\' && at[1])
        text_add_bytes(&word, ++at, 1);
      else if (*at == quote)
        quote = 0;
      else if (!quote && (*at == '"' || *at == '\''))
        quote = *at;
      else
        text_add_bytes(&word, at, 1);
    }
    *LIST_ADD(*list) = text_finish(&word);
  }
  return at + (*at == '\n');
}
