// The table of facts, which the plugin writes into each module and the command reads. It is a
// sequence of records in a section that is never loaded. Each is a header, the struct of its kind,
// and a string that ends with a zero.
#pragma once

#include <stdint.h>

#define FACTS_SECTION ".archer.facts"

// Any change below the header needs a new version. The header itself never changes, so that a
// reader can step over the records of another version.
enum { FACTS_VERSION = 1 };
enum fact_kind { FACT_SITE, FACT_VARIABLE, FACT_ACCESS };
struct __attribute__((packed)) fact_header {
  uint32_t size; // Of the whole record.
  uint8_t version, kind;
};

// Code that is in the binary: the linker drops the record with it. The string is the source's path.
enum site_kind { SITE_FUNCTION, SITE_PARALLEL, SITE_TEAMS };
struct __attribute__((packed)) site_record {
  uint64_t start, end; // Around the call that starts it; for a function, one address within it.
  uint32_t kind, line, column;
};

// The other records describe source text. They know a file by the FNV-1a digest of its contents,
// so they follow a file that has moved, and say nothing of one that has changed. A template, or a
// header that is compiled twice, has several records for one place.
struct __attribute__((packed)) fact_place {
  uint64_t source;
  uint32_t line;
};

// What may happen in one run of a construct's body: an iteration, a task, or a thread's part of a
// region. The absence of a flag is proved, so the flags of several records can be joined.
enum variable_flag {
  VARIABLE_READ = 1 << 0,
  VARIABLE_WRITTEN = 1 << 1,
  VARIABLE_READ_FIRST = 1 << 2,     // A read may see a value that this run did not write.
  VARIABLE_LEFT_UNWRITTEN = 1 << 3, // The run may end without a write to all of it.
  VARIABLE_READ_AFTER = 1 << 4,     // Later code may read what the construct leaves in it.
  VARIABLE_ALIASED = 1 << 5,        // The construct may reach it by another name.
  VARIABLE_IN_NESTED = 1 << 6,      // A region or a task inside the construct uses it.
  VARIABLE_IN_HEAD = 1 << 7,        // The directive's clauses or the loop's bounds use it.
  VARIABLE_COMPOUND = 1 << 8,       // It is neither a number nor a pointer.
};

enum accumulation {
  ACCUMULATES_NOT,
  ACCUMULATES_SUM,
  ACCUMULATES_PRODUCT,
  ACCUMULATES_AND,
  ACCUMULATES_OR,
  ACCUMULATES_XOR,
  ACCUMULATES_MAX,
  ACCUMULATES_MIN,
  ACCUMULATION_COUNT
};

// A variable that is declared outside a construct and used in it. The string is its name.
struct __attribute__((packed)) variable_record {
  struct fact_place
      place; // Of the directive. A combined construct is described as its innermost part.
  uint16_t flags;
  uint8_t accumulation; // The one operation that all of its uses there belong to.
};

// A load or a store that another thread may see. The string is the name of the variable that its
// address starts from, or empty if that is unknown.
struct __attribute__((packed)) access_record {
  struct fact_place place;
  uint16_t column;
  uint8_t writes;
};
