import pytest

from demo.library import PIECES
from indexer.sources.languages import detect_language, language_name


@pytest.mark.parametrize(
    "text", ["fr", "FRA", "fre", "fr-CA", "fr_FR", " french ", "français", "Francais", "Francés"]
)
def test_a_language_has_one_name(text):
    assert language_name(text) == "French"


@pytest.mark.parametrize("text", ["", "und", "zxx", "XXX", "mul", "Unknown", "\0\0\0", "--"])
def test_what_names_no_language(text):
    assert language_name(text) is None


@pytest.mark.parametrize(
    ("tag", "name"), [("ger", "German"), ("nob", "Norwegian"), ("yue", "Cantonese")]
)
def test_three_letter_codes(tag, name):
    assert language_name(tag) == name


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("Na na na, hey hey\nDance with me tonight\nLa la oh yeah\n" * 5, "English"),
        ("la la oh yeah, baby hold me close\nla la la la oh oh\n" * 9, "English"),
        ("A chuva cai na janela\neu espero por você\nla la la", "Portuguese"),
        ("La lluvia cae en la ventana\ny yo te espero aquí", "Spanish"),
        ("Onte chovía moito na miña aldea e eu non tiña onde durmir, xa non volvo", "Galician"),
        ("mado no soto ni ame ga furu\nkimi no koe wo matte iru yo", None),
        ("la la la\noh oh yeah\n" * 20, None),
        ("Tequila", None),
        ("", None),
    ],
)
def test_lyrics_show_their_language_or_leave_it_open(words, language):
    assert detect_language(words) == language


def test_the_demos_languages_are_all_recognised():
    sung = {" ".join(line.text for line in piece.lyrics()) for piece in PIECES} - {""}
    assert set(map(detect_language, sung)) == {"English", "French", "German", "Russian"}
