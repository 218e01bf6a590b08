exports_files([
    "install.sh",
    "licenses.py",
    "run.sh",
    "scratch-postgres",
    "systemd/assay@.service",
    "tarball.sh",
])
