"""Which of the words for a sound name an instrument or a voice."""

INSTRUMENTS = (
    *("cello", "drums", "flute", "guitar", "harp", "harpsichord", "piano", "sitar", "strings"),
    *("synth", "violin"),
)
VOICES = {
    "female vocals": "female",
    "male vocals": "male",
    "choir": "choir",
    "opera": "opera",
    "instrumental": "none",
}
