archer_lit_suite(misuse)
