print(int(input()), flush=True)
print(int(input()), flush=True)
