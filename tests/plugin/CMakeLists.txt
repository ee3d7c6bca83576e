archer_lit_suite(plugin)
