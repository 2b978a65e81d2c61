#include <Python.h>

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "change_data_ptr"};

PyMODINIT_FUNC PyInit_change_data_ptr() { return PyModule_Create(&definition); }
