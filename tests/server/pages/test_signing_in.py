import pytest

from server.listeners import access, passwords


@pytest.fixture
def browser(collection, client_for):
    return client_for(collection, role=None)


@pytest.fixture
def link(collection):
    return f"/sign-in/{access.create_link(collection.library)}"


def is_signed_in(browser):
    return browser.get("/api/v1/me").status_code == 200


def sign_in(browser, password, name="admin"):
    return browser.post("/sign-in", data={"name": name, "password": password}).status_code


def test_the_link_signs_the_admin_in_once(browser, link):
    assert browser.get("/").location == "/sign-in"
    browser.head(link)
    cookie = browser.get(link).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert browser.get("/api/v1/me").json == {"account": "admin", "role": "admin"}
    assert browser.application.test_client().get(link).status_code == 401


def test_an_old_link_has_expired(browser, collection, monkeypatch):
    monkeypatch.setitem(access.LIFE_S, "link", -1)
    assert browser.get(f"/sign-in/{access.create_link(collection.library)}").status_code == 401


def test_signing_out_ends_the_session_on_the_server(browser, link):
    name, _, secret = browser.get(link).headers["Set-Cookie"].split(";")[0].partition("=")
    browser.post("/sign-out")
    browser.set_cookie(name, secret)
    assert not is_signed_in(browser)


def test_a_password_can_be_set_later_and_signs_other_browsers_out(browser, link, collection):
    assert sign_in(browser, "") == 401
    other = browser.application.test_client()
    other.get(f"/sign-in/{access.create_link(collection.library)}")
    browser.get(link)
    assert browser.put("/api/v1/me/password", json={"password": "short"}).status_code == 400
    assert browser.put("/api/v1/me/password", json={"password": "long enough"}).status_code == 204
    assert (is_signed_in(browser), is_signed_in(other)) == (True, False)
    assert sign_in(other, "long enough!") == 401
    assert sign_in(other, "long enough", name=" Admin") == 303
    assert is_signed_in(other)


def test_guessing_is_cut_off(browser, link, collection, monkeypatch):
    monkeypatch.setattr(passwords, "GUESSES_FOR_A_NAME", 2)
    passwords.set_password(collection.library, "admin", "long enough")
    assert [sign_in(browser, guess) for guess in ("a", "b", "long enough")] == [401, 401, 429]
    assert browser.get(link).status_code == 303


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_only_our_own_page_can_act_with_the_cookie(browser, link, headers, status):
    browser.get(link)
    assert browser.post("/api/v1/pause", headers=headers).status_code == status
