import pytest

from speech import arrays


def test_an_array_is_recognised_only_with_its_raw_channels():
    assert arrays.recognise("ReSpeaker 4 Mic Array (UAC1.0): USB Audio", 6) == "respeaker-usb"
    assert arrays.recognise("ReSpeaker 4 Mic Array (UAC1.0): USB Audio", 1) is None
    assert arrays.recognise("Webcam", 6) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_geometry_file_lists_each_channel(tmp_path, encoding):
    path = tmp_path / "mics.json"
    path.write_text("[null, [0, 0.04],\r\n [-0.04, 0]]", encoding)
    assert arrays.positions(path) == (None, (0, 0.04), (-0.04, 0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must be a JSON list"),
        ("[[0, NaN]]", "must be a JSON list"),
        ("[null]", "must list a microphone"),
        ("[[0, 0], [0, 0]]", "same place"),
        ("[[0, 0], [32, 0]]", "give metres"),
    ],
)
def test_a_bad_geometry_file_is_refused_with_its_cause(tmp_path, text, cause):
    path = tmp_path / "mics.json"
    path.write_text(text)
    with pytest.raises(OSError, match=f"mics.json: .*{cause}"):
        arrays.positions(path)
