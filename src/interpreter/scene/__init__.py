"""What to draw: a game goes in, and a `Scene` comes out, which says how each value is laid out.

`drawables` lists what has a value to draw, `mistakes` checks the file's `table` section against
that, and `areas` joins the two. With what a seat observes, a scene gives a `Picture`.
`faces` says what stands on an item, and `maps` where the places of a map lie.

There are three painters. `still` here writes SVG, and `terminal.drawing` text, both from a picture.
`table.painting` sends the scene to the browser, which fills in each frame's values itself.
"""
