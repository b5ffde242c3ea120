import pytest


@pytest.fixture(autouse=True)
def keep_out_of_the_users_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RIFFLELAB_CACHE", str(tmp_path))
