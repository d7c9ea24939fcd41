joinscope_tests(planner joinscope::formats)
