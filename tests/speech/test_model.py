import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from speech import model


@pytest.fixture
def site(tmp_path):
    """A folder, and the address at which it is served."""
    (folder := tmp_path / "site").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def pack(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for part in parts:
            archive.writestr(f"{model.NAME}/{part}", "weights")


def test_a_downloaded_model_is_found_the_next_time(site, tmp_path, monkeypatch):
    folder, address = site
    pack(folder / "model.zip", model.PARTS)
    unpacked = model.download(tmp_path / "home", f"{address}/model.zip")
    assert model.is_model(unpacked)
    monkeypatch.delenv("TABLEREF_MODEL")
    assert model.find(None, tmp_path / "home") == unpacked


@pytest.mark.parametrize("name", ["missing.zip", "cut.zip", "other.zip"])
def test_a_failed_download_leaves_nothing(site, tmp_path, name):
    folder, address = site
    pack(folder / "other.zip", model.PARTS[:2])
    (folder / "cut.zip").write_bytes((folder / "other.zip").read_bytes()[:100])
    with pytest.raises(OSError):
        model.download(tmp_path / "home", f"{address}/{name}")
    assert list((tmp_path / "home").iterdir()) == []


def test_a_named_folder_must_be_a_model(tmp_path):
    with pytest.raises(OSError, match="not a small Vosk model"):
        model.find(tmp_path, tmp_path)
