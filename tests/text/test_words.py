import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.core.names import fold
from sightgraph.text import words
from sightgraph.text.words import MOST_TERMS, terms


@pytest.mark.parametrize(
    ("one", "other"), [("The LOTUS pond", "lotus!"), ("满池荷花", "荷花池"), ("วัดพระแก้ว", "พระแก้วมรกต")]
)
def test_texts_that_share_a_word_share_a_term(one, other):
    assert set(terms(one)) & set(terms(other))
    assert not set(terms(one)) & set(terms("steam 蒸汽机 รถไฟ"))


def test_numbers_are_no_words_and_long_texts_are_cut():
    assert terms("17 2024") == []
    assert len(terms("".join(map(chr, range(0x4E00, 0x6000))))) == MOST_TERMS


@given(
    st.lists(
        st.sampled_from([*"山水园林寺塔，（…！\u3000\xa0 é́ﬁ", "lotus", "pond ", "พระแก้ว"]), min_size=150, max_size=400
    )
)
def test_the_shortcuts_for_long_texts_change_nothing(pieces):
    text = "".join(pieces)
    assert fold(text) == " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    found = terms(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(words, "_OPENING", 1500)
        assert terms(text) == found
