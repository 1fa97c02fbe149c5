# Python runs this before the program. Only the memory limit is to end a recursion.
import sys

sys.setrecursionlimit(2**31 - 1)
