#include "elf/elf.h"

#include "tsan/tsan.h"

SECTION_DECLARE(struct hook, archer_hooks);

const struct module *runtime_module;
atomic_bool hooks_saw_gcc_code;
static void *runtime_library, *tsan_library; // NULL if linked into the executable
static bool runtime_is_global;
static unsigned program_scopes = HOOK_PROGRAM | HOOK_BEFORE_REGIONS;

void hooks_find_runtime(const void *address_in_it) {
  const struct module *module = module_of(address_in_it);
  runtime_module = module == module_of(tsan_runtime_address()) ? NULL : module;
  runtime_library = runtime_module ? dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void *hooks_runtime_function(const char *name) {
  return runtime_library ? dlsym(runtime_library, name) : NULL;
}

// The outermost of the hooks for a name.
static void *replacement(const char *name, void *scopes) {
  for (const struct hook *hook = __stop_archer_hooks; hook-- > __start_archer_hooks;) {
    const char *rest = text_after(name, hook->name);
    if (rest && !*rest && (hook->scope & *(unsigned *)scopes) && hook->target)
      return hook->target;
  }
  return NULL;
}

static void *real_function(const struct hook *hook) {
  unsigned scope = hook->scope;
  void *earlier_hook = replacement(hook->name, &scope);
  if (earlier_hook)
    return earlier_hook;
  if (scope == HOOK_RUNTIME_PAST_TSAN)
    return imports_from_libc(hook->name);
  void *first = dlsym(RTLD_DEFAULT, hook->name), *own = hooks_runtime_function(hook->name);
  if (scope == HOOK_LIBC || scope == HOOK_TSAN) {
    // The first definition may be another library's, or only the executable's stub for a call.
    void *sanitizers = tsan_library ? dlsym(tsan_library, hook->name) : NULL;
    return (scope == HOOK_TSAN && !tsan_library) || first == sanitizers ||
                   first == imports_from_libc(hook->name)
               ? first
               : NULL;
  }
  if (scope == HOOK_RUNTIME || (!own && runtime_library))
    return first;
  // An extension module may have loaded libomp outside the global scope. If the program's calls go
  // to some other definition, they must keep going there.
  return !first || first == own ? own : NULL;
}

// An interceptor calls libc through a pointer, which is __interception::real_NAME.
static bool hook_interceptor(const char *name, const ElfW(Sym) * symbol, void *module) {
  static const char prefix[] = "_ZN14__interception", real[] = "real_";
  name = ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT ? text_after(name, prefix) : NULL;
  if (!name)
    return false;
  while (*name >= '0' && *name <= '9')
    name++;
  name = text_after(name, real);
  void **pointer = (void **)(((const struct module *)module)->bias + symbol->st_value);
  SECTION_EACH (struct hook, hook, archer_hooks) {
    const char *rest = name && hook->scope == HOOK_LIBC ? text_after(name, hook->name) : NULL;
    if (rest && rest[0] == 'E' && !rest[1] && *pointer) {
      memcpy(hook->real_pointer, (void *)pointer, sizeof *pointer);
      hook->target = NULL;
      __atomic_store_n(pointer, (void *)(uintptr_t)hook->hook, __ATOMIC_RELEASE);
    }
  }
  return false;
}

void hooks_start(void) {
  runtime_is_global = dlsym(RTLD_DEFAULT, "__kmpc_barrier");
  struct module *tsan = module_of(tsan_runtime_address());
  if (tsan && tsan != module_of((void *)getauxval(AT_PHDR)))
    tsan_library = dlopen(tsan->path, RTLD_LAZY | RTLD_NOLOAD);
  SECTION_EACH (struct hook, hook, archer_hooks) {
    void *real = !hook->wanted || *hook->wanted ? real_function(hook) : NULL;
    if (hook->real_pointer)
      memcpy(hook->real_pointer, (void *)&real, sizeof real);
    hook->target = real && hook->hook ? (void *)(uintptr_t)hook->hook : real;
  }
  symbols_search(tsan, hook_interceptor, tsan);
  dlerror(); // a failed look-up is not the program's error
}

static void bind_module(const struct dl_phdr_info *module, void *outcome) {
  if (module->dlpi_name[0] && module_holds(module, tsan_runtime_address()))
    return;
  bool is_runtime = runtime_module && module_holds(module, (void *)runtime_module->start);
  unsigned scopes =
      is_runtime ? HOOK_RUNTIME | HOOK_RUNTIME_PAST_TSAN : program_scopes | HOOK_TSAN | HOOK_LIBC;
  // Unless libomp is global, a module that needs libgomp alone has its locks from there.
  if (!runtime_is_global && imports_mention(module, "libgomp") &&
      !imports_mention(module, "libomp"))
    scopes &= ~HOOK_PROGRAM;
  // libomp lacks these symbol versions, so such a module's allocator is libgomp's.
  if (!is_runtime && !imports_mention(module, "OMP_5.0."))
    scopes |= HOOK_ALLOCATOR;
  if (!is_runtime && imports_mention(module, "GOMP_") &&
      imports_mention(module, TSAN_INSTRUMENTATION_SYMBOL))
    hooks_saw_gcc_code = true;
  int rebound = imports_rebind(module, false, replacement, &scopes);
  if (rebound < 0 || (is_runtime && rebound == 0))
    *(enum hooks_outcome *)outcome = HOOKS_FAILED;
}

enum hooks_outcome hooks_bind(unsigned long long loaded) {
  Dl_info unused;
  dladdr(&program_scopes, &unused); // returns only once a dlopen on another thread has finished
  enum hooks_outcome outcome = runtime_library ? HOOKS_BOUND : HOOKS_FAILED;
  bool finished = modules_visit(loaded, bind_module, &outcome);
  program_scopes = HOOK_PROGRAM;
  return finished ? outcome : HOOKS_TRY_LATER;
}
