"""What a file's headers say, uninterpreted, from mediafile and from FFmpeg.

mediafile is the quicker and knows each format's names for a field. FFmpeg reads what it misses:
RIFF INFO, Broadcast WAV, RF64, AIFF text, and the rarer containers.
"""

import struct
from dataclasses import dataclass, field
from io import BufferedReader, FileIO
from pathlib import Path

import av
import mediafile as mf

from indexer.audio.decoding import open_audio
from indexer.sources import loose_tags
from indexer.sources.formats import MEDIA_TYPES
from indexer.sources.values import decoded

# The containers that mediafile reads, with the extension that makes it expect each.
MEDIAFILE_EXTENSIONS = {
    **{name: name for name in ("aiff", "ape", "dsf", "flac", "mp3", "mpc", "ogg", "wav", "wv")},
    "asf": "wma",
    "mov": "m4a",
    "mpc8": "mpc",
}
CODECS = {"asf": "wma", "ogg": "vorbis", "wv": "wavpack"}  # Where mediafile names the container.
# For each of our fields: mediafile's attribute, then FFmpeg's keys in lower case.
FIELDS = {
    "title": ("title", "title", "inam"),
    "artist": ("credits", "artist", "author", "performer"),
    "artists": ("artists", "artists"),
    "album": ("album", "album"),
    "album_artist": ("albumartist", "album_artist", "albumartist", "album artist"),
    "compilation": ("comp", "compilation"),
    "track": ("track", "track"),
    "disc": ("disc", "disc"),
    "date": ("date_text", "date", "year"),
    "genre": ("genres", "genre"),
    "composer": ("composers", "composer"),
    "label": ("label", "label", "publisher"),
    "bpm": ("bpm_text", "bpm", "tbpm"),
    "key": ("initial_key", "initialkey", "tkey"),
    "isrc": ("isrc", "isrc", "tsrc"),
    "recording_id": ("mb_trackid", "musicbrainz_trackid"),
    "release_id": ("mb_albumid", "musicbrainz_albumid", "musicbrainz album id"),
    "artist_ids": ("mb_artistids", "musicbrainz_artistid", "musicbrainz artist id"),
}
# What mediafile and mutagen raise on a damaged header or picture.
MEDIAFILE_ERRORS = (mf.UnreadableFileError, ValueError, LookupError, TypeError, struct.error)


@dataclass(frozen=True)
class Headers:
    container: str
    codec: str
    duration_s: float | None
    fields: dict[str, list[str]] = field(default_factory=dict)
    cover: bytes | None = None
    # From an MP3's length header, which not all have: how much audio there should be.
    promised_bytes: float | None = None


class _MediaFile(mf.MediaFile):  # type: ignore[misc]
    """Adds the fields that mediafile cuts short: to one artist, a whole number, an ISO date."""

    credits = mf.ListMediaField(
        mf.MP3ListStorageStyle("TPE1"),
        mf.MP4ListStorageStyle("©ART"),
        mf.ListStorageStyle("ARTIST"),
        mf.ASFStorageStyle("Author"),
    )
    bpm_text = mf.MediaField(
        mf.MP3StorageStyle("TBPM"),
        mf.MP4StorageStyle("tmpo"),
        mf.StorageStyle("BPM"),
        mf.ASFStorageStyle("WM/BeatsPerMinute"),
    )
    date_text = mf.MediaField(
        *map(mf.MP3StorageStyle, ("TDRC", "TDRL", "TDOR")),
        mf.MP4StorageStyle("©day"),
        *map(mf.StorageStyle, ("DATE", "YEAR", "ORIGINALDATE")),
        mf.ASFStorageStyle("WM/Year"),
    )


def from_mediafile(path: Path, container: str) -> Headers | None:
    if container not in MEDIAFILE_EXTENSIONS:
        return None
    with FileIO(path) as raw:
        raw.name = f"audio.{MEDIAFILE_EXTENSIONS[container]}"  # The real name may lie.
        try:
            media = _MediaFile(BufferedReader(raw))
            values = {name: getattr(media, sources[0]) for name, sources in FIELDS.items()}
            values |= loose_tags.from_mutagen(media.mgfile)
            cover = media.art
        except MEDIAFILE_ERRORS:
            return None
    info = media.mgfile.info
    return Headers(
        container=container,
        codec=CODECS.get(media.type) or media.type,
        duration_s=info.length or None,
        fields={
            name: [str(item) for item in (value if isinstance(value, list) else [value])]
            for name, value in values.items()
            if value
        },
        cover=cover or None,
        promised_bytes=info.length * info.bitrate / 8 if getattr(info, "bitrate_mode", 0) else None,
    )


def from_ffmpeg(path: Path) -> Headers:
    with open_audio(path) as decoder:
        container = decoder.container
        metadata = {
            key.lower(): decoded(value.encode(errors="surrogateescape"))
            for key, value in (decoder.stream.metadata | container.metadata).items()
        }
        description = metadata.get("comment", "")
        # Broadcast WAV's description is its title, unless a recorder has filled it with settings.
        if "time_reference" in metadata and "=" not in description:
            metadata.setdefault("title", description)
        # Outside Ogg, a stream's language is the muxer's default, which is often English.
        if container.format.name != "ogg" and "language" not in map(str.lower, container.metadata):
            metadata.pop("language", None)
        pictures = (
            bytes(next(container.demux(stream)))
            for stream in container.streams.video
            if stream.disposition & av.stream.Disposition.attached_pic
        )
        return Headers(
            container=next(
                name for name in container.format.name.split(",") if name in MEDIA_TYPES
            ),
            codec=decoder.stream.codec_context.codec.canonical_name,
            duration_s=decoder.duration_s,
            fields={
                name: values[:1]
                for name, sources in FIELDS.items()
                if (values := [metadata[key] for key in sources[1:] if metadata.get(key)])
            }
            | loose_tags.from_ffmpeg(metadata),
            cover=next(pictures, None),
        )
