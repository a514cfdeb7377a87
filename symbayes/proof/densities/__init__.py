"""Named distributions, closed forms and integrals, with the rules and the inferences that use them."""
