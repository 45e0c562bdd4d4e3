import json

import pytest


def tree(*scores, **fields):
    arguments = [
        {
            "id": str(number),
            "parent": None,
            "stance": "for" if score > 0 else "against",
            "text": f"Point {number}",
            "models": [f"model-{number}"],
            "score": abs(score),
        }
        for number, score in enumerate(scores, 1)
    ]
    return json.dumps({"text": "A claim", "base_score": 0.5, "arguments": arguments, **fields})


async def test_each_tree_gets_a_line_and_no_model_is_asked(arbiter, models, tmp_path):
    text = "\r\n".join([tree(0.8, -0.3, id="first"), "", tree(-0.9, -0.9, -0.9), ""])
    (tmp_path / "trees.jsonl").write_bytes(text.encode("utf-8-sig"))
    first, second = (await arbiter("weigh", "trees.jsonl", "--json")).lines
    assert (first["id"], first["strength"]) == ("first", pytest.approx(0.75))
    assert (second["outcome"], second["strength"]) == ("false", pytest.approx(0.0005))
    assert not models.calls
    assert not (await arbiter("export")).lines


async def test_without_json_a_tree_is_a_card_in_its_language(arbiter):
    ended = await arbiter(
        "weigh", "-", stdin=tree(0.9, 0.9, 0.9, text="Волга длиннее Оки").encode()
    )
    assert "«Волга длиннее Оки»" in ended.out


async def test_the_threshold_setting_applies(arbiter, monkeypatch):
    monkeypatch.setenv("ARBITER_THRESHOLD", "0.8")
    ended = await arbiter("weigh", "-", "--json", stdin=tree(0.8, -0.3).encode())
    assert ended.json["outcome"] == "disputed"


@pytest.mark.parametrize(
    "bad", ["{oops", "[1]", "[" * 100_000, tree(1.5), tree(text="\ud83d"), "{}"], ids=range(6)
)
async def test_a_bad_line_is_named_and_ends_the_run(arbiter, bad):
    piped = "\n".join([tree(0.8), "", bad, tree(0.8)]).encode()
    ended = await arbiter("weigh", "-", "--json", stdin=piped)
    assert (ended.code, len(ended.out.splitlines())) == (1, 1)
    (line,) = ended.err.splitlines()
    assert line.startswith("Line 3")
