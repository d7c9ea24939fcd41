joinscope_tests(model joinscope::model)
