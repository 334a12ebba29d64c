from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.text.credentials import moved_by_redaction, redact, without_folders

SECRET = "Zq7xK2mPv9Lw4Rt8Yb3NcD5fGh6J"
HOLDERS = [
    "https://ann:{}@x.example/a",
    "https://ann@corp.example:p@{}@x.example/a",
    "https://ann:p/#{}@x.example/a",
    "git+https://{}@x.example/a.git",
    "postgresql://ann:{}@[::1]/db",
    "x.example/a?page=2&api_key={}",
    "/a?X-Amz-Credential={0}%2F2026%2Fs3&X-Amz-Signature={0}",
    "https://x.example/a?sv=2024&amp;sig={}%3D",
    "https://x.example/a?auth[token]={}",
    "https://x.example/a#access_token={}&expires_in=60",
    "https://x.example/a;jsessionid={}?b=1",
    "https://x.example/cb?code={}",
    "https://x.example/a?PASSWORD={}",
    r"[a](https://x.example/a?access\_token=ab\_{})",
    r'{{"next": "https://x.example/a?b=1\u0026token={}"}}',
    "https://x.example/go?to=https://y.example/a?token={}",
    "https://x.example/go?to=https%3A%2F%2Fy.example%2Fa%3Ftoken%3D{}",
    "https://x.example/a?t=ghp_{}",
    "https://x.example/share/eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.{}/view",
    "https://hooks.example/services/T01/B02/{}",
    "https://x.example/a?zugang={}&page=2",
    "https://x.example/a?k={}%3D%3D",
    "https://x.example/a#x-grant=v2.{}",
    "https://x.example/a?Kennwort={}",
]


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_credential_goes_and_the_rest_stays(holder):
    clean = redact(f"See {holder.format(SECRET)}. Then more.")
    assert SECRET not in clean
    assert clean.endswith(". Then more.")
    assert redact(clean) is clean


@pytest.mark.parametrize(
    "text",
    [
        "https://x.example/a?id=12345678901234567890&q=token&code=FR&key=title&token=ETH#section",
        "https://medium.example/@ann/post?author=Ann+Lee&design=modernist&keyword=signature",
        f"https://x.example/open?id={SECRET}&docId={SECRET}&fbclid={SECRET}&list={SECRET}",
        "https://x.example/a?name=HarbourBridgeAnnualReport2024&f=report_2024_Q3_v2_EN.pdf&pii=S0140673620301835",
        "https://www.bing.com/ck/a?u=a1aHR0cHM6Ly94LmV4YW1wbGUvYQ",
        "https://x.example:8080/a?mail=ann@x.example",
        "https://x.example:8080,ann@x.example",
        "https://x.example,2026-01-01T10:00,ann@x.example",
        "ssh://git@x.example/a.git mailto:ann@x.example",
        "ok = a&&b.token==other; t = c?d.secret=make():0",
    ],
)
def test_what_is_no_credential_is_left_alone(text):
    assert redact(text) is text


@pytest.mark.parametrize(
    "secret",
    [
        "9f86d081884c7d659a2feaa0c55ad015",
        "3f2b8c1e-7a44-4d0b-9c55-1e2f3a4b5c6d",
        "k3j9x0qm2v8b7n1zr5t4",
        "aB3/dE5fG7hJ9kL1mN2p+Q4",
    ],
)
def test_a_random_value_goes_whatever_its_name(secret):
    assert redact(f"https://x.example/a?door={secret}").startswith("https://x.example/a?door=redacted_")


def test_two_tokens_stay_two_addresses_however_they_are_encoded():
    first, second = (f"https://x.example/doc?token={end}" for end in ("aaaa/1111", "bbbb/2222"))
    assert redact(first) != redact(second)
    assert redact(first) == redact(first.replace("a/1", "a%2F1"))
    assert redact(f"/go?url={quote(first, safe='')}") == f"/go?url={quote(redact(first), safe='')}"


@given(st.lists(st.sampled_from([*HOLDERS, "word", "é"]), max_size=6))
def test_a_place_in_a_text_follows_its_words(holders):
    words = [holder.format(SECRET) for holder in holders]
    text = " ".join(words)
    moved, start = moved_by_redaction(text), 0
    for word in words:
        assert redact(text)[moved(start) : moved(start + len(word))] == redact(word)
        start += len(word) + 1


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("/Users/Jo Smith/a.md: not UTF-8", "a.md: not UTF-8"),
        (r"model C:\Users\jo\nli", "model nli"),
        ("/a/b leads to /c/d, outside", "b leads to d, outside"),
        ("org/model at https://x.example/a/b, 1 / 2", "org/model at https://x.example/a/b, 1 / 2"),
    ],
)
def test_a_message_loses_its_folders(message, expected):
    assert without_folders(message) == expected
