import pytest
from cluster import Cluster, Postgres

from harness import TESTDATA, Cli, Server


@pytest.fixture
def assay(tmp_path):
    return Cli(tmp_path)


@pytest.fixture
def serve(tmp_path):
    """Starts servers that share one data folder."""
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path / "data", tmp_path / "log", *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve):
    return serve("--problems", TESTDATA / "plugins")


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    server = Postgres(tmp_path_factory.mktemp("postgres"))
    yield server
    server.stop("immediate")


@pytest.fixture
def cluster(postgres, tmp_path):
    members = Cluster(tmp_path, postgres.new_database())
    yield members
    members.stop()
