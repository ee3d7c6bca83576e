// The process's modules: their imports, symbols and stack frames, and hooks for their calls.
#pragma once

#include "base/base.h"

#include "abi/link.h"
#include <link.h>

// The executable and the shared libraries of the process.

// Stays valid after its module is unloaded.
struct module {
  struct module *older;
  unsigned index;
  uintptr_t bias, start, end;
  // Any thread may fill these in; see symbols.c.
  atomic_int combiners;
  _Atomic uintptr_t combiner_lock;
  char path[PATH_MAX];
};

// The module that holds an address, or NULL.
struct module *module_of(const void *address);

static inline bool module_contains(const struct module *module, const void *address) {
  return module && (uintptr_t)address >= module->start && (uintptr_t)address < module->end;
}

// Makes the module at an address, or all for NULL, count as returned by module_of.
void modules_add(const void *address);

// The latest of the modules that module_of has returned.
const struct module *module_newest(void);

// Visits the modules. It gives up, with false, unless they still number `loaded`, since one may then
// be half loaded; 0 stands for any number.
typedef void module_visitor(const struct dl_phdr_info *info, void *context);
bool modules_visit(unsigned long long loaded, module_visitor *visit, void *context);

bool module_holds(const struct dl_phdr_info *info, const void *address);

// What the loader says of the module that holds an address. It has no segments if there is none.
struct dl_phdr_info module_info_at(const void *address);

// The module's first segment of a type, or NULL.
const ElfW(Phdr) * module_segment(const struct dl_phdr_info *info, unsigned type);

// The content of the module's first note of a type whose owner is "Archer", or NULL.
const void *module_note(const struct dl_phdr_info *info, unsigned type);

// NULL if the module has no bridge of this version; see abi/link.h.
const struct bridge *bridge_of(const struct dl_phdr_info *info);

// A number that changes whenever a module is loaded.
unsigned long long modules_loaded(void);

// What a module's full symbol table, which is in its file alone, tells of it.

// Whether the file has a symbol that `matches`, which is shown them in order.
enum symbol_search { SYMBOL_UNKNOWN, SYMBOL_ABSENT, SYMBOL_PRESENT };
typedef bool symbol_test(const char *name, const ElfW(Sym) * symbol, void *context);
enum symbol_search symbols_search(const struct module *module, symbol_test *matches, void *context);

// NULL if the module does not define the name.
void *symbols_address(const struct module *module, const char *name);

static inline bool symbols_define(const struct module *module, const char *name) {
  return symbols_address(module, name);
}

// What the reductions of the module that holds an address may combine with.
enum combiners { COMBINERS_BUILT_IN = 1, COMBINERS_WITHOUT_DESTRUCTORS, COMBINERS_ANY };
enum combiners symbols_combiners(const void *address);

// Whether a critical region's variable is the one for COMBINERS_WITHOUT_DESTRUCTORS.
bool symbols_is_combiner_lock(const void *variable);

// Reads and rewrites the slots through which a module calls other modules' functions, and
// those that src/bridge adds.

// Points each import for which `replacement` gives an address at that address. Returns how many
// slots now point there, or -1 if one could not be written. `with_pointers` includes the variables
// that are initialized with a function's address.
typedef void *import_replacement(const char *name, void *context);
int imports_rebind(const struct dl_phdr_info *module, bool with_pointers,
                   import_replacement *replacement, void *context);

// Whether the name of an import, an export or a symbol version starts with `prefix`.
bool imports_mention(const struct dl_phdr_info *module, const char *prefix);

// The same for the module that holds an address.
bool imports_mention_at(const void *address, const char *prefix);

// For a function whose imports are to be rebound: the definition that the program's calls go to, or NULL.
void *definition_of(const char *name);

// Calls that OMPT does not report, caught by rebinding the imports of libomp and of the program.
//
//   HOOK(HOOK_PROGRAM, int, omp_get_level, (void)) { return real_omp_get_level(); }
//
// Hooks for one name, which must have one scope, call each other in no particular order.

enum hook_scope {
  HOOK_RUNTIME_PAST_TSAN = 1, // libomp's import; goes on to libc itself
  HOOK_RUNTIME = 2,           // libomp's import; goes on to TSan's interceptor
  HOOK_PROGRAM = 4,           // any other module's import
  HOOK_ALLOCATOR = 8,         // the same, unless the module's allocator is libgomp's
  HOOK_BEFORE_REGIONS = 16,   // the same, if loaded before any region, so that teams agree
  HOOK_TSAN = 32,             // any module's call to TSan
  HOOK_LIBC = 64,             // the call to libc from TSan's interceptor, or else from any module
};

struct hook {
  const char *name;
  enum hook_scope scope;
  const int *wanted;  // read once, after the features have started; NULL for always
  void (*hook)(void); // NULL to bind the import straight to the real function
  void *real_pointer; // where the hook looks for the real function
  void *target;       // what the import is bound to; NULL to leave it alone
};

// Declares hook_NAME, whose body follows, and real_NAME, the function that it stands in for.
// NOLINTBEGIN(bugprone-macro-parentheses): a parameter list takes no more of them
#define HOOK_IF(wanted, scope, result, name, parameters)                                           \
  static result(*real_##name) parameters;                                                          \
  static result hook_##name parameters;                                                            \
  SECTION_ENTRY(archer_hooks)                                                                      \
  static struct hook entry_##name = {                                                              \
      #name, scope, wanted, (void (*)(void))hook_##name, (void *)&real_##name, NULL};              \
  static result hook_##name parameters
// NOLINTEND(bugprone-macro-parentheses)

#define HOOK(scope, result, name, parameters) HOOK_IF(NULL, scope, result, name, parameters)

// Has libomp call libc's own function, and not TSan's interceptor.
#define HOOK_PAST_TSAN(name)                                                                       \
  SECTION_ENTRY(archer_hooks)                                                                      \
  static struct hook entry_##name = {#name, HOOK_RUNTIME_PAST_TSAN, NULL, NULL, NULL, NULL}

// The OpenMP runtime's module; NULL if it is linked into the program.
extern const struct module *runtime_module;

// Whether an instrumented module has OpenMP code from gcc.
extern atomic_bool hooks_saw_gcc_code;

// Whether a HOOK_LIBC that has been called sits behind TSan's interceptor.
static inline bool hooks_intercepted(const struct hook *hook) {
  return !hook->target;
}

// Comes first.
void hooks_find_runtime(const void *address_in_it);

// The OpenMP runtime's own definition of a function, or NULL.
void *hooks_runtime_function(const char *name);

// Finds the real functions.
void hooks_start(void);

// Rebinds all modules, which number `loaded`. It may wait for the loader, so a worker must not call
// it: the thread that opened its region could be inside dlopen.
enum hooks_outcome { HOOKS_BOUND, HOOKS_FAILED, HOOKS_TRY_LATER };
enum hooks_outcome hooks_bind(unsigned long long loaded);

// Call stacks, from the unwinder that TSan's runtime brings into the process. Too slow for anything
// but a finding. Without an unwinder, a stack is the one address that the caller knows.

enum { STACK_FRAMES = 32 };

// Return addresses, innermost first, but for those of OpenMP's runtime and of a thread's start.
struct stack {
  unsigned depth;
  unsigned in_runtime; // how many of the first are of calls that the runtime made
  const void *frames[STACK_FRAMES];
};

// Adds an outermost frame, unless that is NULL or there is no room.
void stack_append(struct stack *stack, const void *site);

// For a thread that is known to wait in the runtime: drops the frames of how it does so.
void stack_drop_waiting(struct stack *stack);

// Whether the two are equal as far as the shorter goes. A worker's ends at its region.
bool stack_agrees(const struct stack *one, const struct stack *other);

// Comes first.
void unwind_start(void);

// The calling thread's stack from the frame that returns to `site`; from the runtime's
// caller if that is NULL.
void unwind_from(struct stack *stack, const void *site);

// In a signal handler: visits the frames that were interrupted until `visit` returns false.
// `bottom` is the stack pointer in that frame.
typedef bool unwind_visitor(const void *site, uintptr_t bottom, void *context);
void unwind_visit_interrupted(unwind_visitor *visit, void *context);

// In a signal handler: the stack that was interrupted.
void unwind_interrupted(struct stack *stack);

// What fibers on one thread share besides its stack. Calls to libc must be unseen.

// Whether instrumented code may have thread-local variables. The library's own are told by their
// names, which must begin with `__archer_`.
bool thread_locals_in_program(void);

// Erases the access history of the calling thread's, such as errno. Those of an executable that holds
// TSan are mostly TSan's own, and are left out unless `with_program`.
void thread_locals_forget(bool with_program);
