find_package(TBB CONFIG REQUIRED)
find_package(Qt6 CONFIG REQUIRED COMPONENTS LinguistTools Svg Widgets GLOBAL)
# Qwt ships no CMake package, and its pkg-config file names Qt 5.
find_library(QWT_LIBRARY qwt REQUIRED)

# All but main, so that tests and benchmarks can drive the real widgets.
joinscope_library(gui <QtWidgets>)
get_target_property(sources joinscope_gui SOURCES)
list(REMOVE_ITEM sources main.cpp)
qt_wrap_cpp(sources kit/session.h TARGET joinscope_gui)
set_target_properties(joinscope_gui PROPERTIES SOURCES "${sources}")
target_link_libraries(joinscope_gui PUBLIC joinscope::app Qt6::Widgets PRIVATE Qt6::Svg TBB::tbb ${QWT_LIBRARY})
target_compile_definitions(joinscope_gui PUBLIC QT_NO_KEYWORDS)

set(compiled "${CMAKE_CURRENT_BINARY_DIR}/zh.qm")
add_custom_command(OUTPUT "${compiled}" DEPENDS language/zh.ts
  COMMAND Qt6::lrelease -silent "${CMAKE_CURRENT_SOURCE_DIR}/language/zh.ts" -qm "${compiled}")
set_source_files_properties("${compiled}" PROPERTIES QT_RESOURCE_ALIAS language/zh.qm)
qt_add_resources(joinscope_gui language PREFIX / FILES language/zh.ts "${compiled}")

add_executable(joinscope-gui main.cpp)
target_link_libraries(joinscope-gui PRIVATE joinscope::gui)
