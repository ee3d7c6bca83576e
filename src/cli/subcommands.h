// The subcommands that take our own options. Each gives the exit status.
#pragma once

#include "options.h"

int run_main(void);
int report_main(void);
int doctor_main(void);
