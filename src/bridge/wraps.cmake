# Writes STEM.flags: one word that has the linker wrap whatever STEM.o has a __wrap_ function for.
execute_process(COMMAND ${NM} --defined-only ${STEM}.o OUTPUT_VARIABLE symbols
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " __wrap_[A-Za-z0-9_]+" wraps "${symbols}")
list(TRANSFORM wraps REPLACE "^ __wrap_" ",--wrap=")
list(JOIN wraps "" word)
if(word)
  set(word "-Wl${word}")
endif()
file(WRITE ${STEM}.flags "${word}")
