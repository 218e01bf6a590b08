exports_files([
    "install.sh",
    "run.sh",
])
