import pytest

from bot.cards.card import worded
from bot.evaluation.examples import read_examples
from engine.notice import ArbiterError
from locales.translator import Translator

EN = Translator("en")
YES, NO = "Paris, a city, is in France", "Лёд горячий; это известно"


def read(text):
    return [
        (each.text, [f"{number.value:f}" for number in each.values] or each.truth)
        for each in read_examples(text, EN)
    ]


@pytest.mark.parametrize(
    "text",
    [
        f'{{"text": "{YES}", "label": true}}\n\n{{"claim": "{NO}", "label": "FALSE"}}\n',
        f'{{"question": "{YES}", "answers": [], "label": 1}}\n{{"Текст": "{NO}", "Ответ": 0}}',
        f'text,label\n"{YES}",yes\n{NO},no\n',
        f'sep=;\nНаши примеры;;\n№;Правильный ответ;Утверждение\n1;да;{YES}\n;;\n2;Нет;"{NO}"\n',
        f'Утверждение;Верно?\n{YES};ИСТИНА\n"{NO}";ЛОЖЬ\n',
        f"{YES}\t1\n{NO}\t0\n",
        f"true\t{YES}\nfalse\t{NO}",
        f"1\t{YES}\t1\n2\t{NO}\t0\n",
        f"Our sentence\tOK?\n{YES}\ty\n{NO}\tn\n",
    ],
)
def test_claims_as_people_save_them(text):
    assert read(text) == [(YES, True), (NO, False)]


@pytest.mark.parametrize(
    "text",
    [
        "Сколько всего?\t1 890,5\nСколько ещё?\t1",
        "задача;ответ\nСколько всего?;1890,5 ₽\nСколько ещё?;1",
        'Сколько всего?,"1890,5"\nСколько ещё?,1',
        '{"problem": "Сколько всего?", "target": 1890.5}\n{"text": "Сколько ещё?", "answer": "1"}',
    ],
)
def test_problems_as_people_save_them(text):
    assert read(text) == [("Сколько всего?", ["1890.5"]), ("Сколько ещё?", ["1"])]


def test_a_label_with_two_readings_keeps_both():
    assert read("Сколько всего деталей?\t2,125") == [("Сколько всего деталей?", ["2.125", "2125"])]


def test_the_heading_tells_amounts_from_yes_and_no():
    assert read("problem,answer\nWhat is 3 - 2?,1") == [("What is 3 - 2?", ["1"])]
    assert read("claim,answer\nIt is 3 - 2,1") == [("It is 3 - 2", True)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no examples"),
        ("text,label\n", "no examples"),
        ("Only some text here\nAnd some more of it", "which column"),
        ("A long problem\t3\t4\nAnother long problem\t5\t6", "which column"),
        ('text,label\n"Two\nlines",true\nThe sky is blue,maybe', "Line 4: the label “maybe”"),
        ("text,label\nThe sky is blue,true\nGrass is red", "Line 3: the label “”"),
        ("text,label\n,true", "Line 2: There is nothing"),
        (f"text,label\n{YES},true", "Line 2 has more cells"),
        ('text,label\n"The sky is blue,true\nGrass is red,false', "Line 2"),
        ("problem,answer\nWhat is it?,3 or 4", "Line 2: the label"),
        ('{"text": "It is so", "label": NaN}', "Line 1: the label"),
        ('{"text": "It is so", "label": [1]}', "Line 1: the label"),
        ('{"text": "It is so"}', "Line 1 needs"),
    ],
)
def test_what_cannot_be_read_says_why(text, words):
    with pytest.raises(ArbiterError) as caught:
        read(text)
    assert words in worded(caught.value.notice, EN)


def test_claims_labelled_1_and_0_stay_claims_among_problems():
    rows = "text,label\nIce floats,1\nWhat is 15% of 80?,12\nHow many suns have we?,1\nPigs fly,0"
    assert [each.truth for each in read_examples(rows, Translator("en"))] == [
        True,
        None,
        None,
        False,
    ]
