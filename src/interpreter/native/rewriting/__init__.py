"""IR goes in, and IR that means the same and compiles better comes out. `simplify` is the door."""
