# Its guess stays in the buffer, so both sides wait.
import sys

sys.stdout.write(sys.stdin.readline())
sys.stdin.readline()
