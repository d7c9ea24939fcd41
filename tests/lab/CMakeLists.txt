# The recorded cases, replayed with no JVM and no tables.
find_program(python python REQUIRED)
foreach(mode IN ITEMS observed whatif)
  foreach(spark IN ITEMS 4.1 3.5)
    add_test(NAME lab_${mode}_${spark}
      COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/score.py" ${mode} --spark ${spark} --no-timing
              --binary $<TARGET_FILE:joinscope>)
  endforeach()
endforeach()

add_test(NAME lab_predicted
  COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/score.py" predicted --no-timing --binary $<TARGET_FILE:joinscope>)
