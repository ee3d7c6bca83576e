if(NOT ARCHER_BUILD_LIBRARY)
  return()
endif()

foreach(name options pool stagger table timer)
  add_executable(test_${name} ${name}.c)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit-${name} COMMAND test_${name})
endforeach()
foreach(name options pool table timer)
  target_link_libraries(test_${name} PRIVATE archer_objects pthread ${CMAKE_DL_LIBS})
endforeach()

# One feature alone, which also shows that it needs no other.
target_include_directories(test_stagger PRIVATE $<TARGET_PROPERTY:archer_objects,INTERFACE_INCLUDE_DIRECTORIES>)
target_sources(test_stagger PRIVATE
  "$<FILTER:$<TARGET_OBJECTS:archer_objects>,INCLUDE,/(base/[a-z]+|stagger|feature|options|log|tsan)\\.c\\.o$>")
