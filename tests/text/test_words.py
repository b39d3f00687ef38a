import pytest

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
