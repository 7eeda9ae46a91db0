"""`figloom bench`."""
