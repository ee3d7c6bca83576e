// From addresses to lines and functions, by the debug information.
#include "binary/binary.h"

Dwarf *binary_dwarf(const struct binary *binary) {
  return dwfl_module_getdwarf(binary->module, &(Dwarf_Addr){0});
}

bool binary_find_unit(const struct binary *binary, uint64_t address, Dwarf_Die *unit) {
  Dwarf *dwarf = binary_dwarf(binary);
  // clang writes no .debug_aranges, which libdwfl needs to find a unit.
  for (Dwarf_CU *next = NULL;
       dwarf && dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
    if (dwarf_haspc(unit, address) > 0)
      return true;
  return false;
}

static const char *text_of(Dwarf_Die *die, unsigned name) {
  return dwarf_formstring(dwarf_attr_integrate(die, name, &(Dwarf_Attribute){0}));
}

static long number_of(Dwarf_Die *die, unsigned name) {
  Dwarf_Word value;
  return dwarf_formudata(dwarf_attr(die, name, &(Dwarf_Attribute){0}), &value) ? 0 : (long)value;
}

const char *binary_unit_producer(Dwarf_Die *unit) {
  return text_of(unit, DW_AT_producer);
}

const char *binary_source_path(Dwarf_Die *unit, const char *file) {
  const char *folder = text_of(unit, DW_AT_comp_dir);
  if (!file)
    return NULL;
  return *file != '/' && folder ? path_join(folder, file) : string_keep(file);
}

struct frame binary_row_frame(Dwarf_Die *unit, Dwarf_Line *row) {
  int line = 0, column = 0;
  dwarf_lineno(row, &line);
  dwarf_linecol(row, &column);
  const char *file = binary_source_path(unit, dwarf_linesrc(row, NULL, NULL));
  return file ? (struct frame){.file = file, .line = line, .column = column} : (struct frame){0};
}

// Adds the frames of the inlined functions, and gives the call of the outermost.
static struct frame add_inlined(frame_list *frames, Dwarf_Die *unit, uint64_t address) {
  struct frame frame = binary_row_frame(unit, dwarf_getsrc_die(unit, address));
  SCOPED Dwarf_Die *innermost = NULL;
  SCOPED Dwarf_Die *scopes = NULL;
  Dwarf_Files *files;
  if (dwarf_getscopes(unit, address, &innermost) <= 0 || dwarf_getsrcfiles(unit, &files, NULL))
    return frame;
  // dwarf_getscopes goes on to where an inlined function was defined, not to its caller.
  for (int i = 0, count = dwarf_getscopes_die(innermost, &scopes); i < count; i++) {
    if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
      continue;
    const char *symbol = text_of(&scopes[i], DW_AT_linkage_name);
    frame.function = symbol ? symbol : dwarf_diename(&scopes[i]);
    *LIST_ADD(*frames) = frame;
    const char *file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
    frame.file = binary_source_path(unit, file);
    frame.line = number_of(&scopes[i], DW_AT_call_line);
    frame.column = number_of(&scopes[i], DW_AT_call_column);
  }
  return frame;
}

frame_list binary_frames(struct binary *binary, uint64_t address) {
  frame_list *frames = TABLE_AT(&binary->frames_by_address, NUMBER_KEY(address), frame_list);
  if (frames->count)
    return *frames;
  Dwarf_Die unit;
  struct frame outermost = {0};
  if (binary_find_unit(binary, address, &unit))
    outermost = add_inlined(frames, &unit, address);
  const struct symbol *function = binary_function_at(binary, address);
  outermost.function = function ? function->name : NULL;
  *LIST_ADD(*frames) = outermost;
  return *frames;
}

static struct place place_of(struct frame frame, const char *symbol) {
  const char *function = function_name_of(frame.function);
  return (struct place){.file = frame.file,
                        .line = frame.line,
                        .column = frame.column,
                        .function = function ? function : function_name_of(symbol)};
}

struct place binary_place(struct binary *binary, uint64_t address) {
  frame_list frames = binary_frames(binary, address);
  return place_of(*frames.items, LIST_LAST(frames)->function);
}

// Several rows of the line table may share an address, and libdw gives the last.
struct place binary_entry_place(const struct binary *binary, const struct symbol *function) {
  Dwarf_Die unit;
  Dwarf_Lines *rows;
  size_t count = 0;
  if (binary_find_unit(binary, function->start, &unit))
    dwarf_getsrclines(&unit, &rows, &count);
  for (size_t i = 0; i < count; i++) {
    Dwarf_Line *row = dwarf_onesrcline(rows, i);
    Dwarf_Addr start;
    bool ends;
    if (dwarf_lineaddr(row, &start) == 0 && start == function->start &&
        dwarf_lineendsequence(row, &ends) == 0 && !ends)
      return place_of(binary_row_frame(&unit, row), function->name);
  }
  return (struct place){0};
}
