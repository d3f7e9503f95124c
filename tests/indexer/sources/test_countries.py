import pytest

from indexer.sources.countries import country_name

WRITTEN = {
    "Brazil": ["BR", "bra", "brazil", "Brasil", "Brésil"],
    "United Kingdom": ["GB", "UK", "England", "the United Kingdom"],
    "United States": ["US", "USA", "U.S.A.", "United States of America"],
    "Japan": ["JPN", "日本"],
    "Trinidad & Tobago": ["Trinidad and Tobago"],
    "Hong Kong": ["HKG"],
    "Soviet Union": ["SU", "USSR"],
    "Worldwide": ["XW", "[Worldwide]"],
}


@pytest.mark.parametrize("name", WRITTEN)
def test_a_country_has_one_name(name):
    assert set(map(country_name, [name, *WRITTEN[name]])) == {name}


@pytest.mark.parametrize("text", ["", "??", "ZZ", "XXX", "1", "Atlantis"])
def test_what_names_no_country(text):
    assert country_name(text) is None
