archer_lit_suite(scripts)
