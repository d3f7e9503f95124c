"""The audio formats that we read."""

# What to call each container over HTTP, by the name of FFmpeg's demuxer.
MEDIA_TYPES = {
    "aac": "audio/aac",
    "aiff": "audio/aiff",
    "ape": "audio/x-ape",
    "asf": "audio/x-ms-wma",
    "caf": "audio/x-caf",
    "dsf": "audio/x-dsf",
    "flac": "audio/flac",
    "matroska": "audio/webm",
    "mov": "audio/mp4",
    "mp3": "audio/mpeg",
    "mpc": "audio/x-musepack",
    "mpc8": "audio/x-musepack",
    "ogg": "audio/ogg",
    "tak": "audio/x-tak",
    "tta": "audio/x-tta",
    "w64": "audio/x-w64",
    "wav": "audio/wav",
    "wv": "audio/x-wavpack",
}

# An extension only makes a file worth opening. Its content decides the format.
EXTENSIONS = (
    *(".aac", ".aif", ".aifc", ".aiff", ".alac", ".ape", ".bwf", ".caf", ".dsf", ".flac", ".m4a"),
    *(".m4b", ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".rf64", ".spx", ".tak"),
    *(".tta", ".w64", ".wav", ".wave", ".weba", ".wma", ".wv"),
)
