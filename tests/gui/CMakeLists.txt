if(JOINSCOPE_GUI)
  find_package(Qt6 CONFIG REQUIRED COMPONENTS Test)
  joinscope_tests(gui joinscope::gui Qt6::Test)
endif()
