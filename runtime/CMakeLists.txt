# The archives that compiled programs link with.
