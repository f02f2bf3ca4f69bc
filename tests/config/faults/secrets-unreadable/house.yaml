# The secret may well be in the file that could not be read.
switches:
  lamp: {name: !secret name}
