joinscope_tests(tune joinscope::app)
