joinscope_tests(scenario joinscope::app)
