/* What a module's full symbol table, which is in its file alone, tells of it. */
#pragma once

#include "sanitizer/module.h"

/* Whether the file has a symbol that `matches`, which is shown them in order. */
enum symbol_search { SYMBOL_UNKNOWN, SYMBOL_ABSENT, SYMBOL_PRESENT };
typedef bool symbol_test(const char *name, const ElfW(Sym) * symbol, void *context);
enum symbol_search symbols_search(const struct module *module, symbol_test *matches, void *context);

/* False if all reductions in the module that holds `site` surely have built-in combiners. */
bool symbols_allow_user_combiners(const void *site);
