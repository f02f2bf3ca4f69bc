parameters:
  rows: integer
constants: {most: 16}
functions:
  area: {parameters: [side], expr: side * side}
requires:
  - {test: area(rows) <= most, message: "${{ area(rows) }} cells are more than ${{ most }}"}
