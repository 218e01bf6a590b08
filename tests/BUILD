load("//tools/build:pytest.bzl", "end_to_end_test")

end_to_end_test(name = "cli_test")

end_to_end_test(name = "durability_test")

end_to_end_test(name = "grader_test")

end_to_end_test(
    name = "install_test",
    data = [
        "//:install",
        "//docs",
    ],
    tags = ["unsanitized"],
)

end_to_end_test(name = "plugin_host_test")

end_to_end_test(name = "saved_files_test")

end_to_end_test(name = "server_test")

end_to_end_test(name = "judge_test")

end_to_end_test(name = "juries_test")

end_to_end_test(name = "task_kinds_test")

end_to_end_test(
    name = "olympiad_formats_test",
    tags = ["unsanitized"],
)

end_to_end_test(name = "packages_test")

end_to_end_test(
    name = "programs_test",
    tags = ["unsanitized"],
)

end_to_end_test(
    name = "sandbox_test",
    data = ["//:install"],
    tags = ["unsanitized"],
)

end_to_end_test(name = "stress_test")

end_to_end_test(name = "harden_test")

end_to_end_test(
    name = "export_test",
    tags = ["unsanitized"],
)

end_to_end_test(name = "access_test")

end_to_end_test(name = "chaos_test")

end_to_end_test(
    name = "cluster_test",
    data = ["//docs"],
)

end_to_end_test(name = "operations_test")

end_to_end_test(
    name = "release_test",
    data = ["//:tarball"],
    tags = ["unsanitized"],
)

end_to_end_test(name = "timing_test")

end_to_end_test(name = "upgrade_test")

end_to_end_test(name = "cache_test")

end_to_end_test(name = "catalog_test")

end_to_end_test(name = "faults_test")

end_to_end_test(name = "limits_test")

end_to_end_test(name = "outage_test")

end_to_end_test(name = "queue_test")

end_to_end_test(name = "waiting_test")

end_to_end_test(
    name = "formats_test",
    tags = ["unsanitized"],
)

end_to_end_test(name = "definitions_test")

end_to_end_test(name = "changes_test")

end_to_end_test(
    name = "site_guide_test",
    data = [
        "//docs",
        "@site_example_modules//:package.json",
    ],
    tags = ["unsanitized"],
)

end_to_end_test(
    name = "plugin_sdk_test",
    data = [
        "//:install",
        "//docs",
    ],
    tags = ["unsanitized"],
)

end_to_end_test(
    name = "sdk_parity_test",
    data = [
        "//solvers/sdk:parity_plugin",
        "//solvers/sdk:parity_plugin.py",
    ],
)

end_to_end_test(
    name = "languages_test",
    data = [
        "//docs",
        "//tools:language_table.py",
    ],
)

# It downloads toolchains, so only tools/conformance runs it.
end_to_end_test(
    name = "conformance_test",
    data = ["//:install"],
    tags = [
        "external",
        "manual",
    ],
)

end_to_end_test(name = "http_test")

end_to_end_test(
    name = "judge0_test",
    data = ["//docs"],
)

end_to_end_test(name = "callbacks_test")

end_to_end_test(
    name = "run_code_test",
    tags = ["unsanitized"],
)
