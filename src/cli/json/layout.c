#include "json/layout.h"

// Sums of many numbers this large still fit in a long.
#define SUMMABLE (1L << 48)

// A member has the same name in the struct and in JSON.
#define ROW(type, member, ...)                                                                     \
  {#member, .offset = offsetof(struct type, member), .form = __VA_ARGS__}
#define STRING(type, member) ROW(type, member, FORM_STRING)
#define REQUIRED(type, member) ROW(type, member, FORM_STRING, .required = true)
#define NUMBER(type, member) ROW(type, member, FORM_NUMBER, .largest = SUMMABLE)
#define LARGE(type, member) ROW(type, member, FORM_NUMBER, .largest = LONG_MAX)
#define NONZERO(type, member) ROW(type, member, FORM_NONZERO, .largest = LONG_MAX)
#define RANK(type, member) ROW(type, member, FORM_RANK, .largest = SUMMABLE)
#define BOOLEAN(type, member) ROW(type, member, FORM_BOOLEAN)
#define FLAG(type, member) ROW(type, member, FORM_FLAG)
#define SPOOLED(type, member) ROW(type, member, FORM_SPOOLED)
#define OBJECT(type, member, name) ROW(type, member, FORM_OBJECT, .inner = name##_rows)
#define INLINE(type, member, name) ROW(type, member, FORM_INLINE, .inner = name##_rows)
#define STRINGS(type, member) ROW(type, member, FORM_LIST, .inner = &string_item)
#define OBJECTS(type, member, name) ROW(type, member, FORM_LIST, .inner = &json_##name##_layout)
#define REQUIRED_LIST(type, member, item)                                                          \
  ROW(type, member, FORM_LIST, .inner = &(item), .required = true)
#define MEMBERS(type, ...)                                                                         \
  static const struct json_layout type##_rows[] = {__VA_ARGS__, {0}};                              \
  const struct json_layout json_##type##_layout = {"", FORM_OBJECT, .inner = type##_rows,          \
                                                   .item_size = sizeof(struct type)}

static const struct json_layout number_item = {"", FORM_NUMBER, .item_size = sizeof(long),
                                               .largest = SUMMABLE};
static const struct json_layout string_item = {"", FORM_STRING, .item_size = sizeof(const char *)};

MEMBERS(frame, STRING(frame, function), STRING(frame, symbol), STRING(frame, file),
        NONZERO(frame, line), NONZERO(frame, column), STRING(frame, module), NONZERO(frame, offset),
        BOOLEAN(frame, system), FLAG(frame, helper), FLAG(frame, caller));

MEMBERS(construct, STRING(construct, text), STRING(construct, file), NONZERO(construct, line));

MEMBERS(site, STRING(site, file), STRING(site, path), NONZERO(site, line), NONZERO(site, column),
        STRING(site, function), STRING(site, source), STRING(site, via),
        OBJECT(site, construct, construct), OBJECTS(site, stack, frame));

MEMBERS(excerpt, STRING(excerpt, file), NONZERO(excerpt, line), STRING(excerpt, text));

MEMBERS(access, REQUIRED(access, action), BOOLEAN(access, atomic), NONZERO(access, size),
        STRING(access, thread), STRING(access, expression), STRING(access, fingerprint),
        STRING(access, call_fingerprint), STRING(access, call_source), INLINE(access, site, site),
        OBJECT(access, statement, excerpt));

MEMBERS(variable, STRING(variable, storage), STRING(variable, name), NONZERO(variable, size),
        STRING(variable, thread), OBJECT(variable, allocation, site));

MEMBERS(edit, STRING(edit, file), STRING(edit, path), NONZERO(edit, line), STRING(edit, before),
        STRING(edit, after));

MEMBERS(cure, STRING(cure, kind), STRING(cure, text), STRING(cure, evidence),
        STRING(cure, directive), OBJECTS(cure, edits, edit));

MEMBERS(explanation, STRING(explanation, name), FLAG(explanation, guess),
        STRING(explanation, sharing), OBJECT(explanation, declaration, excerpt),
        OBJECT(explanation, origin, excerpt), OBJECT(explanation, cure, cure));

MEMBERS(finding, REQUIRED(finding, kind), STRING(finding, title), STRING(finding, detail),
        STRING(finding, help), REQUIRED(finding, fingerprint), STRING(finding, library),
        NUMBER(finding, count), BOOLEAN(finding, known), BOOLEAN(finding, truncated),
        FLAG(finding, warning), NUMBER(finding, run),
        ROW(finding, ranks, FORM_LIST, .inner = &number_item), OBJECT(finding, variable, variable),
        OBJECTS(finding, accesses, access), OBJECT(finding, explanation, explanation),
        SPOOLED(finding, raw));

MEMBERS(process, STRING(process, program), STRING(process, host), NUMBER(process, pid),
        RANK(process, rank), BOOLEAN(process, finished), FLAG(process, worker),
        STRING(process, stop_cause), STRING(process, stop_text), BOOLEAN(process, instrumented),
        STRING(process, unreadable), NUMBER(process, threads), NUMBER(process, concurrent),
        NUMBER(process, largest_team), NUMBER(process, tasks), NUMBER(process, locks),
        STRING(process, unlisted), NONZERO(process, job_size), FLAG(process, deadlocked),
        NONZERO(process, stretches), NONZERO(process, checked_stretches), STRINGS(process, limits),
        NONZERO(process, mpi_calls));

MEMBERS(crash, REQUIRED(crash, description), ROW(crash, signal, FORM_NONZERO, .largest = SCHAR_MAX),
        NONZERO(crash, pid), INLINE(crash, site, site), OBJECT(crash, after, construct),
        SPOOLED(crash, raw));

MEMBERS(limit, STRING(limit, id), REQUIRED(limit, text));

MEMBERS(run, STRING(run, command), STRING(run, ending),
        ROW(run, status, FORM_NUMBER, .largest = UCHAR_MAX), NONZERO(run, pid),
        STRING(run, unchecked), STRING(run, repeat), FLAG(run, idle), RANK(run, rank),
        BOOLEAN(run, varied), OBJECTS(run, processes, process), OBJECTS(run, crashes, crash),
        NONZERO(run, job_size), OBJECTS(run, limits, limit));

MEMBERS(place, STRING(place, file), STRING(place, path), NONZERO(place, line),
        NONZERO(place, column), STRING(place, function), STRING(place, module),
        NONZERO(place, offset));

MEMBERS(timer, REQUIRED(timer, kind), INLINE(timer, place, place), NONZERO(timer, team_size),
        LARGE(timer, count), LARGE(timer, inclusive_ns), LARGE(timer, exclusive_ns),
        LARGE(timer, imbalance_ns), STRING(timer, schedule), NONZERO(timer, iterations),
        NONZERO(timer, chunk), OBJECTS(timer, children, timer));

MEMBERS(region, STRING(region, kind), INLINE(region, place, place), NUMBER(region, team_size),
        NUMBER(region, count), NUMBER(region, checked), BOOLEAN(region, instrumented),
        FLAG(region, external), FLAG(region, merged), FLAG(region, uncertain),
        NONZERO(region, paused), NONZERO(region, level), NONZERO(region, iterations));

MEMBERS(saved_profile, OBJECTS(saved_profile, tree, timer));

MEMBERS(saved_result, OBJECTS(saved_result, runs, run),
        REQUIRED_LIST(saved_result, races, json_finding_layout),
        OBJECTS(saved_result, warnings, finding), OBJECTS(saved_result, set_aside_races, finding),
        OBJECTS(saved_result, thread_states, finding), NUMBER(saved_result, suppressed),
        OBJECTS(saved_result, regions, region), OBJECTS(saved_result, loops, region),
        STRINGS(saved_result, notes), OBJECT(saved_result, profile, saved_profile));
const struct json_format json_result_format = {"a result written by --json", "format", 1,
                                               &json_saved_result_layout};

MEMBERS(baseline_entry, STRING(baseline_entry, path), STRING(baseline_entry, function),
        STRING(baseline_entry, variable), STRING(baseline_entry, kind),
        STRINGS(baseline_entry, fingerprints), STRINGS(baseline_entry, calls),
        STRING(baseline_entry, region_path), STRING(baseline_entry, region_function),
        NONZERO(baseline_entry, region_number), NONZERO(baseline_entry, region_count));

MEMBERS(saved_baseline, REQUIRED_LIST(saved_baseline, findings, json_baseline_entry_layout));
const struct json_format json_baseline_format = {"a baseline", "archer_baseline", 1,
                                                 &json_saved_baseline_layout};
