#include "report/report.h"

// Past MOST_FINDINGS a browser would take minutes over the page.
enum { CONTEXT_LINES = 3, OPEN_FINDINGS = 3, MOST_FINDINGS = 5000 };

// The lines of an access are one list, so that two of them can stand side by side.
static bool is_in_access;

static void end_access(void) {
  HTML(is_in_access ? "</ul>\n" : "");
  is_in_access = false;
}

static void write_context(const struct source *source, long first) {
  for (long line = first; source && line < first + CONTEXT_LINES; line++)
    if (source_line(source, line))
      HTML("<span><i>%</i>%\n</span>", html_number(line), source_line(source, line));
}

// A saved result has only these lines. Their neighbours come from the file, if that still has them.
static void write_source(const char *file, long line, const char *text) {
  const struct source *source = file && is_in_access ? source_open(file) : NULL;
  if (source && !string_is(source_line(source, line), string_slice(text, strcspn(text, "\n"))))
    source = NULL;
  HTML(is_in_access ? "<li><pre class=\"source\">" : "<pre class=\"source\">");
  write_context(source, line - CONTEXT_LINES);
  for (; text; text = string_after(strchr(text, '\n'), "\n"))
    HTML(is_in_access ? "<mark><i>%</i>%\n</mark>" : "<span><i>%</i>%\n</span>",
         html_number(line++), string_slice(text, strcspn(text, "\n")));
  write_context(source, line);
  HTML("</pre>");
}

static void write_line(const struct line *line) {
  static const char *const markup[] = {
      [LINE_TEXT] = "<p>$</p>",
      [LINE_ACCESS] = "<ul class=\"access stack\"><li><h4>$</h4>",
      [LINE_CONSTRUCT] = "<li class=\"directive\">%",
      [LINE_FRAME] = "<li class=\"faint\">%",
      [LINE_CURE] = "<p class=\"cure\">$</p>",
      [LINE_DIRECTIVE] = "<p class=\"cure\"><code class=\"directive\">%</code></p>",
      [LINE_REMARK] = "<p class=\"cure faint\">$</p>",
      [LINE_RAW] = "<pre>%</pre>"};
  if (line->kind == LINE_SOURCE) {
    write_source(line->site.file, line->site.line, line->text);
    return;
  }
  if (line->kind != LINE_CONSTRUCT && line->kind != LINE_FRAME)
    end_access();
  is_in_access = is_in_access || line->kind == LINE_ACCESS;
  HTML(markup[line->kind], line->text);
}

static void end_entry(void) {
  end_access();
  HTML("</div></details>\n");
}

static void write_finding(const struct medium *medium, const struct finding *finding,
                          size_t number) {
  const char *id = html_number((long)number);
  HTML("<details class=\"finding%%\" id=\"finding-%\"%><summary><i>%</i><b>$</b><code>",
       finding->warning ? " warning" : "", finding->known ? " known" : "", id,
       number <= OPEN_FINDINGS && !finding->known ? " open" : "", id, wording_headline(finding));
  for (size_t i = 0; i < finding->accesses.count && i < 2; i++) {
    const struct site site = wording_owner(&finding->accesses.items[i]);
    HTML(i ? " &harr; %" : "%", wording_site_place(&site));
  }
  HTML("</code><span class=\"faint\">%%</span></summary>\n<div>",
       finding->known ? "in the baseline, " : "", wording_tally(finding));
  describe_finding(medium, finding);
  end_entry();
}

void html_write_findings(const struct view *view) {
  const struct medium medium = {view, write_line, .is_raw = view->raw};
  const struct result *result = view->result;
  SCOPED finding_list findings = findings_with_warnings(&result->findings);
  html_begin_section("findings", findings.count > 1 ? ".finding" : NULL);
  LIST_EACH (run, result->runs)
    LIST_EACH (crash, run->crashes) {
      HTML("<details class=\"finding\" open><summary><b>%</b></summary><div>",
           wording_crash(crash));
      describe_crash(&medium, crash, run - result->runs.items);
      end_entry();
    }
  size_t written = 0;
  for (; written < MIN(findings.count, MOST_FINDINGS); written++)
    write_finding(&medium, findings.items[written], written + 1);
  if (!written)
    HTML("<p class=\"faint\">None. The coverage shows what that is worth.</p>");
  if (written < findings.count)
    HTML("<p class=\"note\">% more are not shown; <code>--json</code> has them all.</p>",
         html_number((long)(findings.count - written)));
  LIST_EACH (states, result->findings.thread_states)
    write_finding(&medium, *states, ++written);
  HTML("</section>\n");
}
