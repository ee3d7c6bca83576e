// Finds the OpenMP directives of a Fortran file, in free or fixed form, and the lines that each
// governs. Their text is in lower case, with the sentinel `!$omp`.
#ifndef ARCHER_CLI_FORTRAN_DIRECTIVES_H
#define ARCHER_CLI_FORTRAN_DIRECTIVES_H

#include "source/directives.h"

directive_list fortran_directives_scan(const char *code);

#endif
