joinscope_tests(simulator joinscope::simulator)
