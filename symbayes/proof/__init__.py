"""The rule table, and the kernel that accepts or refuses each step."""
