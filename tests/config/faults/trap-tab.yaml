switches:
	lamp: {}

# expect 2:1 indented with a tab
