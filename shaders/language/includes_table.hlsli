ENTRY(walk, 1)
ENTRY(climb, 20)
