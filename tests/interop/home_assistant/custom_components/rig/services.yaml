make:
clear:
put:
run:
read:
count:
