// Every definition is weak, so a runtime that is linked statically keeps its own.
#pragma once

#define BRIDGE __attribute__((weak, visibility("default")))
#define IF_LINKED __attribute__((weak, visibility("hidden")))
