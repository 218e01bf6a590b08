"""Tokens and certificates for tests, and what each role may call."""

import subprocess

from assay.v1 import grader_service_pb2, judge_service_pb2, problem_service_pb2

ROLES = {"nagios": "monitor", "kim": "submit", "lee": "submit", "site": "judge", "root": "admin"}
METHODS = {
    method.name: method
    for module in (grader_service_pb2, judge_service_pb2, problem_service_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
OPEN_TO = {
    "nagios": "ListTimings GetHost",
    "kim": "ListProblems GetProblem CreateSubmission WatchSubmission WaitSubmission "
    "CancelSubmission GetSubmission ListSubmissions RunProgram BatchGetSubmissions WatchChanges",
}
ADMIN_ONLY = {
    "UploadProblem",
    "AddTest",
    "VerifyProblem",
    "HardenProblem",
    "ExportProblem",
    "Rejudge",
    "DeleteSubmissions",
}
ADMIN_ONLY |= {"PutProblem", "UpdateProblem", "DeleteProblem", "PutTest", "RemoveTest"}


def token(name):
    return f"secret-token-of-{name}"


def write_tokens(path, roles=ROLES):
    lines = (f"{name} {role} {token(name)}\n" for name, role in roles.items())
    draft = path.with_suffix(".new")
    draft.write_text("# name role token\n" + "".join(lines))
    return draft.replace(path)


def certify(folder, name, signer=None):
    """Returns the flags that present the certificate."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-noenc", "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    if signer:
        command += ["-CA", folder / f"{signer}.pem", "-CAkey", folder / f"{signer}.key"]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return "--tls-cert", certificate, "--tls-key", key
