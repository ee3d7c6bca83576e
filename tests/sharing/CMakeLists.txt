archer_lit_suite(sharing)
