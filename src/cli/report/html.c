#include "report/report.h"

EMBED(html_style, "report/html.css");
EMBED(html_script, "report/html.js");
__attribute__((visibility("hidden"))) extern const char html_style[], html_script[];

enum { MOST_COMMANDS = 3 };

// Where the page in hand goes.
static FILE *page;

static void write_escaped(const char *text) {
  json_t *valid = json_text(text);
  for (const char *at = json_string_value(valid); at && *at; at++)
    if (strchr("<>&\"'", *at))
      fprintf(page, "&#%d;", *at);
    else if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
      putc('?', page);
    else
      putc(*at, page);
  json_decref(valid);
}

static void write_prose(const char *text) {
  const char *opening, *closing;
  while (text && (opening = strchr(text, '`')) && (closing = strchr(opening + 1, '`'))) {
    HTML("%<code>%</code>", string_slice(text, (size_t)(opening - text)),
         string_slice(opening + 1, (size_t)(closing - opening - 1)));
    text = closing + 1;
  }
  write_escaped(text);
}

void html_fill(const char *const *markup_and_strings) {
  for (const char *at = *markup_and_strings; *at; at++)
    if (*at == '%')
      write_escaped(*++markup_and_strings);
    else if (*at == '$')
      write_prose(*++markup_and_strings);
    else
      putc(*at, page);
}

const char *html_number(long number) {
  return string_format("%ld", number);
}

void html_begin_section(const char *name, const char *filtered) {
  HTML("<section id=\"%\"><div class=\"title\"><h2>%</h2>", name, name);
  if (filtered)
    HTML("<output></output><input type=\"search\" data-filters=\"%\" hidden "
         "placeholder=\"Filter by any word\" aria-label=\"Filter the %\">",
         filtered, name);
  HTML("</div>\n");
}

static void write_header(const struct view *view) {
  const struct result *result = view->result;
  HTML("<header class=\"%\"><nav><b>Archer</b><a href=\"#findings\">Findings</a>",
       verdict_outcome_name(view->verdict.outcome));
  HTML("<a href=\"#coverage\">Coverage</a><a href=\"#profile\">Profile</a></nav>\n");
  HTML("<h1>$</h1><p class=\"faint\">", wording_summary(view));
  for (size_t i = 0; i < result->runs.count && i < MOST_COMMANDS; i++)
    if (result->runs.items[i].command)
      HTML("<code>%</code> &middot; ", result->runs.items[i].command);
  if (result->runs.count > 1)
    HTML("% runs &middot; ", html_number((long)result->runs.count));
  HTML("exit status %</p>\n", html_number(view->verdict.status));
  LIST_EACH (note, result->notes)
    HTML("<p class=\"note\">$</p>\n", *note);
  HTML("</header>\n");
}

void html_write(FILE *stream, const struct view *view) {
  page = stream;
  HTML("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
       "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
       "<meta name=\"generator\" content=\"Archer " ARCHER_VERSION "\">\n"
       "<title>Archer: %</title>\n",
       verdict_outcome_name(view->verdict.outcome));
  fprintf(stream, "<style>\n%s</style></head><body>\n", html_style);
  write_header(view);
  html_write_findings(view);
  html_write_coverage(view);
  html_write_profile(&view->result->profile);
  fprintf(stream, "<script>\n%s</script></body></html>\n", html_script);
}
