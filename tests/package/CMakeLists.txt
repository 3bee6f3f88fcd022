metamarch_add_python_test(Package.Install test_install.py)
metamarch_add_python_test(Package.FetchContent test_fetch_content.py)
metamarch_add_python_test(Package.Scripts test_scripts.py)
set_tests_properties(Package.Install Package.FetchContent Package.Scripts PROPERTIES
  LABELS unsanitized)
