#include "report/report.h"

static void write_site(const struct covered_site *site) {
  const struct place *place = &site->regions->place;
  HTML("<tr><td><span class=\"state %\">%</span></td><td><code>%</code></td>",
       region_states[site->state].id, region_states[site->state].phrase, wording_place(place));
  HTML("<td><code>%</code></td><td>", place->function);
  long count = 0, checked = 0;
  for (size_t i = 0; i < site->region_count && site->regions[i].count; i++) {
    const struct region *region = &site->regions[i];
    HTML("%% &times; %", i ? ", " : "", html_number(region->count),
         string_counted(region->team_size, string_is(region->kind, "teams") ? "team" : "thread"));
    count += region->count;
    checked += coverage_state(region) <= REGION_CHECKED ? region->checked : 0;
  }
  HTML("</td><td class=\"number\">%</td><td class=\"number\">%</td></tr>\n", html_number(count),
       html_number(checked));
}

void html_write_coverage(const struct view *view) {
  const struct coverage *coverage = &view->coverage;
  const char *summary = wording_coverage(coverage);
  html_begin_section("coverage", summary ? "tbody tr" : NULL);
  if (!summary) {
    HTML("<p class=\"faint\">No parallel region is on record.</p></section>\n");
    return;
  }
  HTML("<p>$.</p><div class=\"meter\">", summary);
  for (enum region_state state = 0; state < REGION_STATES; state++)
    if (coverage->in_state[state])
      HTML("<span class=\"%\" style=\"flex:%\" title=\"% %\"></span>", region_states[state].id,
           html_number(coverage->in_state[state]), html_number(coverage->in_state[state]),
           region_states[state].phrase);
  HTML("</div>\n<div class=\"table\"><table><thead><tr><th>State</th><th>Region</th>"
       "<th>Function</th><th>Ran as</th><th class=\"number\">Executions</th>"
       "<th class=\"number\">Checked</th></tr></thead><tbody>\n");
  // What was missed comes first.
  for (int state = REGION_STATES - 1; state >= 0; state--)
    LIST_EACH (site, coverage->sites)
      if ((int)site->state == state)
        write_site(site);
  HTML("</tbody></table></div></section>\n");
}
