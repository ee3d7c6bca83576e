// TSan reports one race for each address, so every case needs a part of the stack to itself.
#pragma once

#include <alloca.h>

static volatile size_t fresh_bytes = 1024;

#define ON_FRESH_STACK(call) (*(volatile char *)alloca(fresh_bytes) = 0, call)
