"""Events, formulas and problems, as they are written."""
