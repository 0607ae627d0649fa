#import "parts.typ": greeting
= Invoice #formatted.number
#greeting #formatted.customer, you owe #formatted.total (#values.total). #formatted.margin
