"""The workbench: one page in the browser, in front of the Python API."""
