joinscope_tests(executor joinscope::executor joinscope::formats)
