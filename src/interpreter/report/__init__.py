"""Reports: an analysis's figures go in, and a `Report` comes out, with the answer first.

A report is plain data (`blocks`), which a terminal can show and `page` writes as one HTML file that
needs nothing else. Only `charts` imports matplotlib, and only when a page is written.
"""
