joinscope_tests(report joinscope::app nlohmann_json::nlohmann_json)
