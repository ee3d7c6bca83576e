// C++ names that fit on a line of a terminal.
#ifndef ARCHER_CLI_SHORT_NAME_H
#define ARCHER_CLI_SHORT_NAME_H

// A long name loses its template arguments and then its parameters: `Graph<...>::visit(...)`.
const char *short_name_of(const char *function);

#endif
