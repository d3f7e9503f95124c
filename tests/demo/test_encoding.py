import av
import numpy as np
import pytest

from demo.encoding import FORMATS, write_audio

RATE = 22050


def tones(*hz):
    return (0.5 * np.sin(2 * np.pi * np.outer(hz, np.arange(2 * RATE) / RATE))).astype(np.float32)


def decoded(path):
    with av.open(str(path)) as file:
        planar = av.AudioResampler("fltp", rate=RATE)
        frames = [part for frame in file.decode(audio=0) for part in planar.resample(frame)]
    return np.hstack([frame.to_ndarray() for frame in frames])


def strongest_hz(channel):
    return np.abs(np.fft.rfft(channel)).argmax() * RATE / len(channel)


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("hz", [(440,), (440, 660)], ids=["mono", "stereo"])
def test_every_format_keeps_pitch_length_and_channel_order(tmp_path, extension, hz):
    path = tmp_path / f"tone{extension}"
    write_audio(path, tones(*hz).squeeze(), RATE)
    channels = decoded(path)
    assert [strongest_hz(channel) for channel in channels[: len(hz)]] == pytest.approx(hz, abs=1)
    assert channels.shape[1] / RATE == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "alac"), ("a.wv", None), ("a.flac", None)])
def test_lossless_codecs_keep_sixteen_bits(tmp_path, name, codec):
    write_audio(tmp_path / name, tones(440), RATE, codec=codec)
    assert np.abs(decoded(tmp_path / name) - tones(440)).max() < 2**-15


def test_container_options_and_metadata_are_obeyed(tmp_path):
    path = tmp_path / "misnamed.mp3"
    write_audio(
        path,
        tones(440),
        RATE,
        codec="pcm_s24le",
        container="wav",
        options={"rf64": "always"},
        metadata={"title": "Tone"},
    )
    assert path.read_bytes().startswith(b"RF64")
    with av.open(str(path)) as file:
        assert file.metadata["title"] == "Tone"


def test_empty_vorbis_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no samples"):
        write_audio(tmp_path / "empty.ogg", np.zeros(0, np.float32), RATE)
