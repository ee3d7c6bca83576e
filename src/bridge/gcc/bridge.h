// Every definition is weak, so a runtime that is linked statically keeps its own.
#pragma once

#define BRIDGE __attribute__((weak, visibility("default")))

int __kmpc_global_thread_num(void *location);
