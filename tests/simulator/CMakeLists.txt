joinscope_tests(simulator joinscope::formats joinscope::simulator)
