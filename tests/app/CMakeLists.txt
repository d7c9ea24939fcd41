joinscope_tests(app joinscope::app)
