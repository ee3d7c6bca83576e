// Adds to a parsed report what its stacks and the sources tell: lines, constructs, fingerprints.
#ifndef ARCHER_CLI_ANNOTATE_H
#define ARCHER_CLI_ANNOTATE_H

#include "model/finding.h"

void annotate_site(struct site *site);
void annotate_report(struct finding *report);
// `source` is the text of the site's line, or NULL for a run that does not have it.
const char *annotate_fingerprint(const struct finding *report, const struct site *site,
                                 const char *source);

#endif
