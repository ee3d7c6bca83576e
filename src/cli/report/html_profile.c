#include "report/report.h"

// A box narrower than this part of the picture could not be seen.
enum { NARROWEST_PART = 2000 };

// A share as a CSS length.
static const char *html_share(long part, long whole) {
  return string_format("%.2f%%",
                       part >= whole ? 100.0 * (whole > 0) : 100 * (double)part / (double)whole);
}

static const char *class_of(const struct timer *timer) {
  return profile_is_waiting(timer) ? "wait" : "work";
}

static const char *describe(const struct timer *timer) {
  const char *loop = wording_loop(timer);
  return string_format("%s\n%s, %s inclusive, %s exclusive%s%s%s%s", wording_timer(timer),
                       string_counted(timer->count, "execution"), wording_time(timer->inclusive_ns),
                       wording_time(timer->exclusive_ns), timer->imbalance_ns ? "\nimbalance " : "",
                       timer->imbalance_ns ? wording_time(timer->imbalance_ns) : "",
                       loop ? "\n" : "", loop ? loop : "");
}

// `whole` is the time of their parent, and `total` that of the picture.
static void write_boxes(timer_list timers, long whole, long total) {
  HTML("<div class=\"row\">");
  profile_sort(timers);
  LIST_EACH (timer, timers) {
    if (timer->inclusive_ns < total / NARROWEST_PART)
      break;
    HTML("<div style=\"width:%\"><div class=\"box %\" title=\"%\">",
         html_share(timer->inclusive_ns, whole), class_of(timer), describe(timer));
    if (timer->imbalance_ns)
      HTML("<i class=\"imbalance\" style=\"width:%\"></i>",
           html_share(timer->imbalance_ns, timer->inclusive_ns));
    HTML("<span><b>%</b> %</span></div>", timer->kind, wording_place(&timer->place));
    write_boxes(timer->children, timer->inclusive_ns, total);
    HTML("</div>\n");
  }
  HTML("</div>");
}

static void write_site(const struct timer *site, long longest) {
  HTML("<tr><td><code>%</code> <span class=\"faint\">%</span></td>", wording_timer(site),
       wording_loop(site));
  HTML("<td class=\"bar\"><div class=\"%\" title=\"%\" style=\"width:%\"></div></td>",
       class_of(site), class_of(site), html_share(site->exclusive_ns, longest));
  const char *cells[] = {wording_time(site->exclusive_ns), wording_time(site->inclusive_ns),
                         site->imbalance_ns ? wording_time(site->imbalance_ns) : NULL,
                         html_number(site->count)};
  ARRAY_EACH (cell, cells)
    HTML("<td class=\"number\">%</td>", *cell);
  HTML("</tr>\n");
}

void html_write_profile(const struct profile *profile) {
  SCOPED timer_list sites = profile_by_site(profile);
  html_begin_section("profile", NULL);
  if (!sites.count) {
    HTML("<p class=\"faint\">None. <code>archer run --profile</code> records one.</p>"
         "</section>\n");
    return;
  }
  HTML("<p>%.</p>\n", wording_profile(sites));
  long total = 0;
  LIST_EACH (timer, profile->timers)
    total += MIN(timer->inclusive_ns, LONG_MAX - total);
  HTML("<figure>");
  write_boxes(profile->timers, total, total);
  HTML("<figcaption><span><i class=\"work\"></i>work</span><span><i class=\"wait\"></i>"
       "waiting</span><span><i class=\"imbalance\"></i>imbalance: from a barrier's first "
       "arrival to its last</span><span>Width is time; a construct lies below the one it "
       "ran in.</span></figcaption></figure>\n");
  HTML("<div class=\"table\"><table><thead><tr><th>Site</th><th></th>"
       "<th class=\"number\">Exclusive</th><th class=\"number\">Inclusive</th>"
       "<th class=\"number\">Imbalance</th><th class=\"number\">Count</th></tr></thead>"
       "<tbody>\n");
  LIST_EACH (site, sites)
    write_site(site, sites.items->exclusive_ns);
  HTML("</tbody></table></div></section>\n");
}
