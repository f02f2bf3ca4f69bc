# The test of a large house fills this in.
{}
