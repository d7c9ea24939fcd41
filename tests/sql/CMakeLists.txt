joinscope_tests(sql joinscope::formats)
