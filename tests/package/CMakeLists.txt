metamarch_add_python_test(Package.Install test_install.py)
metamarch_add_python_test(Package.FetchContent test_fetch_content.py)
metamarch_add_python_test(Package.Scripts test_scripts.py)
metamarch_add_python_test(Package.Architectures test_architectures.py)
set_tests_properties(Package.Install Package.FetchContent Package.Scripts Package.Architectures
  PROPERTIES LABELS unsanitized)
