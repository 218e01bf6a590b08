# Takes every tree for a path.
print(int(input()) - 1)
