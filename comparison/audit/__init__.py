"""Whether some shuffles can be told from random, with no model of them."""
