#let greeting = "Dear"
