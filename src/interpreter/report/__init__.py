"""Documents for people: an answer goes in, and a `Document` comes out, with the answer first.

A document is plain data (`blocks`), made by one module for each question. The `writers` turn any
document into text for a terminal, one HTML file that needs nothing else, or Markdown.
"""
