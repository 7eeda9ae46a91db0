import pytest

from figloom.project.store.journal import open_journal
from tests.support.providers import ProviderServer


@pytest.fixture
def server():
    with ProviderServer() as running:
        yield running


@pytest.fixture
def journal(tmp_path):
    return open_journal(tmp_path / "calls.sqlite")
