"""Wordtide's window. Keep this file free of imports: the worker process loads it, and must not load Qt."""
